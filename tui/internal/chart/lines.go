package chart

import (
	"iter"
	"math"
	"slices"

	ntcanvas "github.com/NimbleMarkets/ntcharts/canvas"
	"github.com/NimbleMarkets/ntcharts/canvas/graph"
	"github.com/NimbleMarkets/ntcharts/canvas/runes"

	"github.com/agentodds/agentodds/internal/plot"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

var markerGlyphs = [...]rune{plot.Diamond: '◆', plot.Ring: '○', plot.Disc: '●', plot.Star: '★'}

// LeastLines is the height that a line chart needs.
const LeastLines = 4

// Lines draws a line chart, if there is room. Main lines are thick enough for a projector.
func Lines(c canvas.Canvas, l plot.Lines) {
	if c.H < LeastLines {
		return
	}
	a := newAxes(c, l.X, l.Y)
	if a == nil {
		return
	}
	for _, s := range l.Series {
		switch {
		case s.Dotted:
			a.drawDotted(s)
		case s.Main, !a.allowsThin(c.ASCII):
			a.drawThick(s, c.ASCII)
		default:
			a.drawThin(s)
		}
	}
	for _, m := range l.Markers {
		a.put(a.cell(m.Point), markerGlyphs[m.Shape], styles[m.Ink])
	}
	headroom := c.H - a.Height()
	moveCells(c.Sub(0, headroom, c.W, c.H), a.Canvas)
	a.labelX(c.Row(c.H - 1))
	left := a.Origin().X + 1
	inside := labeller{c.Sub(left, 0, c.W, c.H-2), a, ntcanvas.Point{X: -left, Y: headroom}}
	inside.label(l)
}

// segments joins each point to the one before it, or to itself after a gap.
func segments(s plot.Series) iter.Seq2[plot.Point, plot.Point] {
	return func(yield func(from, to plot.Point) bool) {
		for i, to := range s.Points {
			from := s.Points[max(i-1, 0)]
			if math.IsNaN(from.Y) {
				from = to
			}
			if !math.IsNaN(to.Y) && !yield(from, to) {
				return
			}
		}
	}
}

// allowsThin is false for a low chart, since a thin line is placed only to the
// nearest row, and for a tall one, in which it would be lost from afar.
func (a *axes) allowsThin(ascii bool) bool {
	const fewestRows, mostRows = 8, 17
	return ascii || a.GraphHeight() >= fewestRows && a.GraphHeight() <= mostRows
}

func (a *axes) drawThin(s plot.Series) {
	style := styles[s.Ink].Tag()
	for from, to := range segments(s) {
		a.DrawLineWithStyle(a.along(from), a.along(to), runes.ArcLineStyle, style)
	}
}

func (a *axes) drawDotted(s plot.Series) {
	for from, to := range segments(s) {
		for _, at := range graph.GetLinePoints(a.cell(from), a.cell(to)) {
			if at.X > a.Origin().X {
				a.put(at, '╌', styles[s.Ink])
			}
		}
	}
}

// drawThick draws in half blocks, which the model has no line of.
func (a *axes) drawThick(s plot.Series, ascii bool) {
	const upper, lower = 1, 2
	glyphs := [...]rune{upper: '▀', lower: '▄', upper | lower: '█'}
	if ascii {
		glyphs = [...]rune{upper: '*', lower: '*', upper | lower: '*'}
	}
	halves := map[ntcanvas.Point]int{}
	for from, to := range segments(s) {
		for _, at := range graph.GetLinePoints(a.halfCell(from), a.halfCell(to)) {
			halves[ntcanvas.Point{X: at.X, Y: at.Y / 2}] |= upper << (at.Y % 2)
		}
	}
	for at, filled := range halves {
		a.put(at, glyphs[filled], styles[s.Ink])
	}
}

// A labeller writes inside the axes, to which the model's cells are offset.
type labeller struct {
	canvas.Canvas
	axes   *axes
	offset ntcanvas.Point
}

func (l labeller) label(chart plot.Lines) {
	for _, m := range chart.Markers {
		l.near([]plot.Point{m.Point}, m.Label, styles[m.Ink], 3)
	}
	for _, s := range slices.Backward(chart.Series) {
		var places []plot.Point
		for _, along := range []float64{0.7, 0.55, 0.85, 0.4, 1, 0.3, 0.2, 0.1} {
			if at, ok := s.At(along); ok {
				places = append(places, at)
			}
		}
		if s.Label != "" && !l.near(places, s.Label, styles[s.Ink], 2) {
			l.inKey(s)
		}
	}
}

// inKey writes a label that has no room by its line towards the top right, after a piece of that line.
func (l labeller) inKey(s plot.Series) {
	sample := "─ "
	if s.Main || !l.axes.allowsThin(l.ASCII) {
		sample = "▄ "
	}
	wide := l.Width(sample + s.Label)
	for y := range l.H {
		for x := l.W - wide; x > 0; x-- {
			if l.Blank(x-1, y, min(wide+2, l.W-x+1)) {
				l.Text(x, y, sample+s.Label, styles[s.Ink])
				return
			}
		}
	}
}

// near writes a label in the blank space nearest to any of the places, and reports whether there was one.
func (l labeller) near(places []plot.Point, label string, style theme.Style, furthest int) bool {
	wide := l.Width(label)
	for rows := 1; rows <= furthest && label != ""; rows++ {
		for _, place := range places {
			at := l.axes.cell(place).Add(l.offset)
			x, y := at.X, at.Y
			for _, try := range [][2]int{{x + 1, y - rows}, {x - wide, y + rows}, {x + 3, y + 1 - rows}, {x - wide - 2, y - 1 + rows}, {x - wide, y - rows}, {x + 1, y + rows}} {
				before, after := min(try[0], 2), min(l.W-try[0]-wide, 2) // room on each side, but for the edges
				if before >= 0 && after >= 0 && l.Blank(try[0]-before, try[1], wide+before+after) {
					l.Text(try[0], try[1], label, style)
					return true
				}
			}
		}
	}
	return false
}
