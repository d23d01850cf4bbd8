package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/NimbleMarkets/ntcharts/sparkline"

	"github.com/agentodds/agentodds/internal/plot"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// LeastStream is the height that a stream needs.
const LeastStream = 6

// StreamKeys explain the marks on a stream, the longest first.
var StreamKeys = []string{"★ worst step · w write · W blind write · ▼ checkpoint", "★ worst · w W write · ▼ checkpoint"}

// A stream lays stages out over a number of columns. Where they are too many, they share columns.
type stream struct {
	plot.Stream
	width int
}

// Stream draws the stages in a row, and under them each lane to one scale.
// Each stage is a row for the mouse, unless chosen is negative.
func Stream(c canvas.Canvas, chart plot.Stream, chosen int) {
	const leastForNames, rowsOfNames = 5, 2
	const longLabelsFrom = 50
	chart.Lanes = slices.Clone(chart.Lanes)
	labels := 0
	for i := range chart.Lanes {
		lane := &chart.Lanes[i]
		if c.W < longLabelsFrom {
			lane.Label = cmp.Or(lane.Short, lane.Label)
		}
		labels = max(labels, c.Width(" "+lane.Value+" "+lane.Label))
	}
	s := stream{chart, c.W - labels}
	if c.H < LeastStream || s.width < 1 {
		return
	}
	heading, lanes := c.SplitTop(2)
	if s.Stages[0].Name != "" && s.width/len(s.Stages) >= leastForNames && c.H >= LeastStream+rowsOfNames+1 {
		heading, lanes = c.SplitTop(2 + rowsOfNames)
	}
	s.drawStages(heading, chosen)
	s.drawLanes(lanes)
	for i := 0; i < len(s.Stages) && chosen >= 0; i++ {
		s.span(c, i).Mark(canvas.OnRow, i)
	}
}

// span is a stage's part of c, with the gap to the next.
func (s stream) span(c canvas.Canvas, stage int) canvas.Canvas {
	from, to := stage*s.width/len(s.Stages), (stage+1)*s.width/len(s.Stages)
	return c.Sub(from, 0, max(to-from, 1), c.H)
}

// gap is 1 where stages are wide enough to stand apart.
func (s stream) gap() int { return min(s.width/len(s.Stages)/3, 1) }

// drawStages gives a row to the numbers, one to the marks, and any more to the names.
func (s stream) drawStages(c canvas.Canvas, chosen int) {
	c.Fill(0, 1, s.width, "─", theme.Border)
	c.Text(s.width+1, 0, "step", theme.Muted)
	for i, stage := range s.Stages {
		span := s.span(c, i)
		if s.gap() > 0 {
			span.Put(s.middle(span), 1, "●", theme.Plain)
		}
		if stage.Checkpoint {
			span.Put(span.W-1, 1, "▼", theme.Accent)
		}
		s.drawName(c.Sub(0, 2, s.width, c.H), i)
	}
	for i, stage := range s.Stages { // last, since they matter most where stages share a column
		span := s.span(c, i)
		if glyph, style := WriteMark(stage.Write); glyph != "" {
			span.Put(s.middle(span), 1, glyph, style)
		}
	}
	s.drawNumbers(c.Sub(0, 0, s.width, 1), chosen)
}

func (s stream) middle(span canvas.Canvas) int { return (span.W - s.gap() - 1) / 2 }

// WriteMark is the letter for how a step writes, if it does.
func WriteMark(write string) (glyph string, style theme.Style) {
	switch write {
	case "":
		return "", theme.Plain
	case "blind":
		return "W", theme.Bad
	}
	return "w", theme.Accent
}

// drawName wraps a name under its stage or, where stages are narrow, takes turns with its neighbours.
func (s stream) drawName(rows canvas.Canvas, stage int) {
	const wrapFrom = 11
	if rows.H == 0 {
		return
	}
	c, name, pitch := s.span(rows, stage), s.Stages[stage].Name, s.width/len(s.Stages)
	if pitch < wrapFrom {
		from := max(c.X-rows.X-pitch/2, 0)
		to := min(c.X-rows.X+pitch*3/2-1, rows.W)
		name = c.Fit(name, to-from)
		x := canvas.Clamp(c.X-rows.X+s.middle(c)-c.Width(name)/2, from, to-c.Width(name))
		rows.Text(x, stage%2, name, theme.Plain)
		return
	}
	c = c.Sub(0, 0, c.W-1, c.H)
	lines := c.Wrap(name, c.W)
	for y, line := range lines[:min(len(lines), c.H)] {
		if y == c.H-1 && len(lines) > c.H {
			line = c.Fit(line+" "+lines[y+1], c.W)
		}
		centre(c, y, line, theme.Plain)
	}
}

// drawNumbers numbers the chosen stage and the worst, and then round numbers as they fit.
func (s stream) drawNumbers(row canvas.Canvas, chosen int) {
	number := func(stage int) {
		label, style := fmt.Sprint(stage+1), theme.Muted
		if stage == s.Worst {
			label, style = "★"+label, theme.Bad
		}
		if stage == chosen {
			style = theme.Selected
		}
		span, wide := s.span(row, stage), row.Width(label)
		x := canvas.Clamp(span.X-row.X+s.middle(span)-wide/2, 0, row.W-wide)
		from, to := max(x-1, 0), min(x+wide+1, row.W)
		if row.Blank(from, 0, to-from) {
			row.Text(x, 0, label, style)
		}
	}
	for _, stage := range []int{s.Worst, chosen} {
		if stage >= 0 {
			number(stage)
		}
	}
	count := len(s.Stages)
	numbers := plot.Axis{Max: float64(count), Whole: true}
	for _, n := range numbers.Ticks(min(s.width/(len(fmt.Sprint(count))+1), count)) {
		number(max(int(n)-1, 0))
	}
}

func (s stream) drawLanes(c canvas.Canvas) {
	scale := c.H // the rows of all tasks
	for scale > 1 && s.height(scale) > c.H {
		scale--
	}
	_, c = c.SplitTop(c.H - s.height(scale))
	for _, lane := range s.Lanes {
		var area canvas.Canvas
		area, c = c.SplitTop(laneHeight(lane, scale))
		s.drawLane(area, lane, scale)
	}
}

func laneHeight(lane plot.Lane, scale int) int {
	rows := 1
	for _, share := range lane.Shares {
		rows = max(rows, int(math.Ceil(share*float64(scale)-1e-9)))
	}
	return rows
}

func (s stream) height(scale int) (rows int) {
	for _, lane := range s.Lanes {
		rows += laneHeight(lane, scale)
	}
	return rows
}

func (s stream) drawLane(c canvas.Canvas, lane plot.Lane, scale int) {
	columns := min(len(lane.Shares), s.width)
	model := sparkline.New(columns, c.H, sparkline.WithStyle(styles[lane.Ink].Tag()), sparkline.WithNoAutoMaxValue(),
		sparkline.WithMaxValue(float64(c.H)/float64(scale)))
	for i := range columns { // a column that stages share shows the last of them
		model.Push(visible(lane.Shares[(i+1)*len(lane.Shares)/columns-1], scale))
	}
	model.DrawColumnsOnly()
	for i := range columns {
		from, to := i*s.width/columns, (i+1)*s.width/columns
		stretchColumn(c.Sub(from, 0, to-from-s.gap(), c.H), &model.Canvas, i)
	}
	last := int(math.Round(lane.Shares[len(lane.Shares)-1] * float64(scale))) // the label goes where the lane ends
	c.Line(s.width+1, c.H-max(last, 1), canvas.Line{{Text: lane.Value, Style: theme.Strong}, {Text: " " + lane.Label, Style: styles[lane.Ink]}})
}
