package doc

import (
	"cmp"
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/stats"
)

// A Chart says what a picture shows, and nothing of cells or pixels, so that any medium can draw it.
type Chart interface{ isChart() }

func (Lines) isChart()     {}
func (Columns) isChart()   {}
func (Stacks) isChart()    {}
func (Intervals) isChart() {}
func (Heatmap) isChart()   {}
func (Stream) isChart()    {}
func (Timeline) isChart()  {}
func (Areas) isChart()     {}

// Tone says how a row or a part of a chart should strike the reader. A medium gives it a colour, and the words say it too.
type Tone uint8

// The tones.
const (
	Plain Tone = iota
	Strong
	Muted
	Faint
	Accent
	Good
	Warning
	Bad
	Second
)

// Point is a place on a chart. A Y that is not a number leaves a gap.
type Point struct{ X, Y float64 }

// Series is a line, labelled where it runs.
type Series struct {
	Label  string
	Points []Point
	Tone   Tone
	Dotted bool
	Main   bool // one to look at. A screen fills it, in front of any before it.
}

// At finds the point that is that share of the way across the series.
func (s Series) At(along float64) (Point, bool) {
	if len(s.Points) == 0 {
		return Point{}, false
	}
	x := s.Points[0].X + along*(s.Points[len(s.Points)-1].X-s.Points[0].X)
	y := s.ValueAt(x)
	return Point{x, y}, !math.IsNaN(y)
}

// ValueAt reads the line between the points, which must ascend. A point beside a gap holds for half of the way to it.
// Beyond the ends, the value is not a number.
func (s Series) ValueAt(x float64) float64 {
	i, found := slices.BinarySearchFunc(s.Points, x, func(p Point, x float64) int { return cmp.Compare(p.X, x) })
	switch {
	case found:
		return s.Points[i].Y
	case i == 0, i == len(s.Points):
		return math.NaN()
	}
	near, far := s.Points[i-1], s.Points[i]
	if x-near.X > far.X-x {
		near, far = far, near
	}
	return near.Y + orZero((x-near.X)/(far.X-near.X)*(far.Y-near.Y))
}

// Shape tells markers apart without colour.
type Shape uint8

// The shapes.
const (
	Diamond Shape = iota // the present settings
	Ring                 // recorded runs
	Disc
	Star
	Dot // one of many, whose label must not pass for another's
)

// Marker is a single point, with a label beside it.
type Marker struct {
	Point
	Shape Shape
	Label string
	Tone  Tone
}

// Band is the 95% range round a line. Its edges have their points at the same places.
type Band struct{ Low, High []Point }

// Lines is a line chart. Later series lie over earlier ones, and all over the bands.
type Lines struct {
	Title   string
	X, Y    Axis
	Bands   []Band
	Series  []Series
	Markers []Marker
}

// An AxisTable stands under a line chart, with each column at its place on the x axis.
type AxisTable struct {
	Head    string // the name of the axis
	Rows    []AxisRow
	Columns []AxisColumn // the present one first, and then the most wanted
}

// An AxisRow names a row of an AxisTable.
type AxisRow struct {
	Label string
	Tone  Tone
}

// An AxisColumn has its place in figures, and then a cell for each row.
type AxisColumn struct {
	X     float64
	Cells []string
}

// Segment is a share of a whole.
type Segment struct {
	Share float64
	Label string
	Tone  Tone
}

// Columns is a histogram of shares.
type Columns struct {
	Title    string
	Segments []Segment
}

// Stack is one bar, divided among its parts.
type Stack []Segment

// Heatmap is a grid of values. One that is not a number leaves a gap.
type Heatmap struct {
	Title         string
	Columns, Rows []string    // labels, left to right and bottom to top
	Values        [][]float64 // by column, then row
	Format        func(float64) string
	Column, Row   int // the place to mark
}

// Scale runs from the least value to the greatest.
func (h Heatmap) Scale() Axis {
	return Spanning(slices.Concat(h.Values...), h.Format)
}

// Stream is a whole that is shared among lanes, and moves between them stage by stage.
type Stream struct {
	Title  string
	Stages []Stage
	Worst  int // the stage to mark, or -1
	Lanes  []Lane
}

// Stage is one step of a stream.
type Stage struct {
	Name       string
	Lost       [2]Segment // the shares of all tasks that it leaves silently wrong, and that give up at it
	LostInAll  string     // both, in figures
	Write      string     // how it writes, or ""
	Checkpoint bool       // one follows it
	Reviewed   bool       // a review follows it, before any checkpoint
	Awaits     []int      // the stages since the last checkpoint that end before it starts
	Early      bool       // it does not wait for the stage before it
	Branching  []string   // its branches in words, the longest first; nil if it has one
}

// Lane is a share after each stage.
type Lane struct {
	Shares       []float64
	Value, Label string  // the last share in figures, and what it is of
	Start        float64 // the share before the first stage
	Tone         Tone
}

// Stacks is bars of the same segments, one below the other.
type Stacks struct {
	Title string
	Bars  []Bar
}

// A Bar is a stack, with what it is of, which may be empty.
type Bar struct {
	Label    string
	Segments Stack
}

// Intervals is rows of estimates over one axis.
type Intervals struct {
	Title string
	Axis  Axis
	Zero  string // the name of a line at 0, or "" for none
	Rows  []IntervalRow
}

// An IntervalRow is an estimate with its 95% interval.
type IntervalRow struct {
	Label, Note string // what it is of, and the estimate in figures
	stats.Estimate
	Tone Tone
}

// Areas is panels of stacked layers, one below the other, over one axis of time that starts at 0.
type Areas struct {
	Time   Axis
	Panels []Panel
	Spells []Spell
	Behind string // the name of what the panels draw behind their layers, or ""
}

// A Panel stacks its layers from the first up.
type Panel struct {
	ID, Title string
	Layers    []Layer
	Behind    []Layer // another run's; may be nil
	Shares    bool    // each layer is drawn as its share of all
	Limit     float64 // a level to mark; 0 is none
	LimitName string
}

// A Layer has a value for each Step of time.
type Layer struct {
	Label  string
	Tone   Tone
	Step   float64
	Values []float64
}

// A Spell is stretches of time to shade, each from its first number to its second.
type Spell struct {
	Label     string
	Tone      Tone
	Hatched   bool
	Stretches [][2]float64
}

// Touches reports whether any of the spell is in that time.
func (s Spell) Touches(from, to float64) bool {
	return slices.ContainsFunc(s.Stretches, func(stretch [2]float64) bool { return stretch[0] < to && stretch[1] > from })
}

// Mean is over a stretch of time. The layer is 0 past its end.
func (l Layer) Mean(from, to float64) (mean float64) {
	for i := int(from / l.Step); i < len(l.Values) && float64(i)*l.Step < to; i++ {
		overlap := min(to, float64(i+1)*l.Step) - max(from, float64(i)*l.Step)
		mean += l.Values[i] * overlap / (to - from)
	}
	return mean
}

// Tops gives where each layer ends, over a stretch of time.
func (p Panel) Tops(from, to float64) []float64 {
	tops, total := make([]float64, len(p.Layers)), 0.0
	for i, layer := range p.Layers {
		total += layer.Mean(from, to)
		tops[i] = total
	}
	for i := 0; p.Shares && i < len(tops); i++ {
		tops[i] /= math.Max(total, math.SmallestNonzeroFloat64)
	}
	return tops
}
