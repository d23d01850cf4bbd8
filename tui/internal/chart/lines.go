package chart

import (
	"iter"
	"math"

	ntcanvas "github.com/NimbleMarkets/ntcharts/canvas"
	"github.com/NimbleMarkets/ntcharts/canvas/graph"
	"github.com/NimbleMarkets/ntcharts/canvas/runes"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/tui/internal/canvas"
)

var markerGlyphs = [...]rune{doc.Diamond: '◆', doc.Ring: '○', doc.Disc: '●', doc.Star: '★'}

// LeastLines is the height that a line chart needs.
const LeastLines = 4

// Lines draws a line chart, if there is room. Main lines are thick enough for a projector.
func Lines(c canvas.Canvas, l doc.Lines) {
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
		a.put(a.cell(m.Point), markerGlyphs[m.Shape], styles[m.Tone])
	}
	headroom := c.H - a.Height()
	moveCells(c.Sub(0, headroom, c.W, c.H), a.Canvas)
	a.labelX(c.Row(c.H - 1))
	left := a.Origin().X + 1
	inside := labeller{c.Sub(left, 0, c.W, c.H-2), a, ntcanvas.Point{X: -left, Y: headroom}}
	inside.label(l)
	for _, band := range l.Bands {
		inside.shade(band)
	}
}

// shade fills the cells of a band that no line or label has taken.
func (l labeller) shade(band doc.Band) {
	type rows struct{ top, bottom int }
	columns := map[int]rows{}
	for _, edge := range [][]doc.Point{band.Low, band.High} {
		for from, to := range segments(doc.Series{Points: edge}) {
			for _, at := range graph.GetLinePoints(l.axes.cell(from), l.axes.cell(to)) {
				column, seen := columns[at.X]
				if !seen {
					column = rows{at.Y, at.Y}
				}
				columns[at.X] = rows{min(column.top, at.Y), max(column.bottom, at.Y)}
			}
		}
	}
	for x, column := range columns {
		for y := column.top; y <= column.bottom; y++ {
			if at := (ntcanvas.Point{X: x, Y: y}).Add(l.offset); l.Blank(at.X, at.Y, 1) {
				l.Put(at.X, at.Y, "░", styles[doc.Faint])
			}
		}
	}
}

// segments joins each point to the one before it, or to itself after a gap.
func segments(s doc.Series) iter.Seq2[doc.Point, doc.Point] {
	return func(yield func(from, to doc.Point) bool) {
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

func (a *axes) drawThin(s doc.Series) {
	style := styles[s.Tone].Tag()
	for from, to := range segments(s) {
		a.DrawLineWithStyle(a.along(from), a.along(to), runes.ArcLineStyle, style)
	}
}

func (a *axes) drawDotted(s doc.Series) {
	for from, to := range segments(s) {
		for _, at := range graph.GetLinePoints(a.cell(from), a.cell(to)) {
			if at.X > a.Origin().X {
				a.put(at, '╌', styles[s.Tone])
			}
		}
	}
}

// drawThick draws in half blocks, which the model has no line of.
func (a *axes) drawThick(s doc.Series, ascii bool) {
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
		a.put(at, glyphs[filled], styles[s.Tone])
	}
}
