package doc

import (
	"math"
	"slices"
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
	Main   bool // the line to look at
}

// At finds the point that is that share of the way across the series.
func (s Series) At(along float64) (Point, bool) {
	if len(s.Points) == 0 {
		return Point{}, false
	}
	x := s.Points[0].X + along*(s.Points[len(s.Points)-1].X-s.Points[0].X)
	for i, to := range s.Points {
		if from := s.Points[max(i-1, 0)]; to.X >= x {
			y := to.Y - orZero((to.X-x)/(to.X-from.X))*(to.Y-from.Y)
			return Point{x, y}, !math.IsNaN(y)
		}
	}
	return Point{}, false
}

// Shape tells markers apart without colour.
type Shape uint8

// The shapes.
const (
	Diamond Shape = iota // the present settings
	Ring                 // recorded runs
	Disc
	Star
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
	Floor  float64 // the first lane stays well above it, and may be drawn from there up
}

// Magnified returns the lanes as shares of what lies above the floor.
func (s Stream) Magnified() (lanes []Lane) {
	floor := s.Floor
	for _, lane := range s.Lanes {
		lane.Shares = slices.Clone(lane.Shares)
		for i, share := range lane.Shares {
			lane.Shares[i] = (share - floor) / (1 - s.Floor)
		}
		lanes = append(lanes, lane)
		floor = 0
	}
	return lanes
}

// Stage is one step of a stream.
type Stage struct {
	Name       string
	Write      string   // how it writes, or ""
	Checkpoint bool     // one follows it
	Reviewed   bool     // a review follows it, before any checkpoint
	Awaits     []int    // the stages since the last checkpoint that end before it starts
	Early      bool     // it does not wait for the stage before it
	Branching  []string // its branches in words, the longest first; nil if it has one
}

// Lane is a share after each stage.
type Lane struct {
	Shares       []float64
	Value, Label string // the last share in figures, and what it is of
	Short        string // for the label, where room is scarce; may be empty
	Tone         Tone
}

// Stacks is bars of the same segments, one below the other.
type Stacks struct {
	Title string
	Bars  []Bar
}

// A Bar is a stack, with what it is of and a figure. Both may be empty.
type Bar struct {
	Label, Note string
	Segments    Stack
}
