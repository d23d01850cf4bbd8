package chart

import (
	"math"

	ntcanvas "github.com/NimbleMarkets/ntcharts/canvas"
	"github.com/NimbleMarkets/ntcharts/canvas/graph"
	"github.com/NimbleMarkets/ntcharts/canvas/runes"

	"github.com/agentodds/agentodds/internal/plot"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// An area is the part of a line chart inside its axes, with the dots that one cell holds.
type area struct {
	canvas.Canvas
	chart        *plot.Lines
	solid        bool
	across, down int
}

var markerGlyphs = [...]string{plot.Diamond: "◆", plot.Ring: "○", plot.Disc: "●", plot.Star: "★"}

// Lines draws a line chart, if there is room. With solid, the main lines are
// thick enough for a projector.
func Lines(c canvas.Canvas, l plot.Lines, solid bool) {
	rows := c.H - 2
	ticks := l.Y.Ticks(min(max((rows-1)/2, 1), 5))
	margin := 0
	for _, tick := range ticks {
		margin = max(margin, c.Width(l.Y.Label(tick)))
	}
	if rows < 2 || c.W < margin+8 {
		return
	}
	p := area{c.Sub(margin+1, 0, c.W, rows), &l, solid, 2, 4}
	if c.ASCII {
		p.across, p.down = 1, 1
	}
	for y := range rows {
		c.Put(margin, y, "│", theme.Border)
	}
	for _, tick := range ticks {
		_, y := p.cell(plot.Point{Y: tick})
		c.Right(margin, y, l.Y.Label(tick), theme.Muted)
		c.Put(margin, y, "┤", theme.Border)
	}
	p.drawXAxis(c.Sub(0, rows, c.W, 2), margin+1)
	for i, s := range l.Series {
		p.drawSeries(s, len(l.Series)-1-i)
	}
	p.drawLabels()
}

func (p area) dot(at plot.Point) ntcanvas.Point {
	span := (p.H - 1) * p.down // from the middle of the top row to that of the last, where the labels are
	return ntcanvas.Point{X: place(p.chart.X, at.X, p.W*p.across), Y: p.down/2 + span - place(p.chart.Y, at.Y, span+1)}
}

func (p area) cell(at plot.Point) (x, y int) {
	dot := p.dot(at)
	return dot.X / p.across, dot.Y / p.down
}

func (p area) drawXAxis(c canvas.Canvas, left int) {
	axis := p.chart.X
	c.Put(left-1, 0, "└", theme.Border)
	c.Fill(left, 0, p.W, "─", theme.Border)
	widest := max(c.Width(axis.Label(axis.Min)), c.Width(axis.Label(axis.Max)))
	for _, tick := range axis.Ticks(min(max(p.W/(widest+3), 2), 10)) {
		x, _ := p.cell(plot.Point{X: tick})
		label := axis.Label(tick)
		wide := c.Width(label)
		c.Put(left+x, 0, "┬", theme.Border)
		if start := max(min(left+x-wide/2, c.W-wide), 1); c.Blank(start-1, 1, wide+1) {
			c.Text(start, 1, label, theme.Muted)
		}
	}
}

// drawSeries gathers a line's dots in one grid, and then draws each cell once.
func (p area) drawSeries(s plot.Series, depth int) {
	dots := make([]runes.PatternDots, p.W*p.H)
	for i, to := range s.Points {
		from := s.Points[max(i-1, 0)]
		if math.IsNaN(from.Y) {
			from = to
		}
		if math.IsNaN(to.Y) || i > 0 && from != to && p.dot(from) == p.dot(to) {
			continue
		}
		for _, dot := range graph.GetLinePoints(p.dot(from), p.dot(to)) {
			if !s.Dotted || dot.X%(p.across+1) == 0 {
				dots[dot.Y/p.down*p.W+dot.X/p.across][brailleOrder[dot.X%p.across][dot.Y%p.down]] = true
			}
		}
	}
	for i, cell := range dots {
		if cell != (runes.PatternDots{}) {
			p.Put(i%p.W, i/p.W, p.glyph(cell, s, depth), styles[s.Ink])
		}
	}
}

// brailleOrder numbers the dots of a cell, by column and row.
var brailleOrder = [2][4]int{{0, 1, 2, 6}, {3, 4, 5, 7}}

func (p area) glyph(dots runes.PatternDots, s plot.Series, depth int) string {
	upper, lower := dots[0] || dots[1] || dots[3] || dots[4], dots[2] || dots[5] || dots[6] || dots[7]
	switch {
	case p.ASCII && s.Dotted:
		return "'"
	case p.ASCII:
		return []string{"*", "+", "."}[min(depth, 2)]
	case !p.solid || !s.Main:
		return string(runes.BraillePatternFromPatternDots(dots))
	case upper && lower:
		return "█"
	case upper:
		return "▀"
	}
	return "▄"
}

func (p area) drawLabels() {
	for _, m := range p.chart.Markers {
		x, y := p.cell(m.Point)
		p.Put(x, y, markerGlyphs[m.Shape], styles[m.Ink])
	}
	for _, m := range p.chart.Markers {
		p.labelNear([]plot.Point{m.Point}, m.Label, styles[m.Ink], 3)
	}
	for i := len(p.chart.Series) - 1; i >= 0; i-- {
		s := p.chart.Series[i]
		var places []plot.Point
		for _, along := range []float64{0.7, 0.55, 0.85, 0.4, 1, 0.3, 0.2, 0.1} {
			if at, ok := s.At(along); ok {
				places = append(places, at)
			}
		}
		p.labelNear(places, s.Label, styles[s.Ink], p.H)
	}
}

// labelNear writes a label in the blank space nearest to any of the places.
func (p area) labelNear(places []plot.Point, label string, style theme.Style, furthest int) {
	wide := p.Width(label)
	for rows := 1; rows <= furthest && label != ""; rows++ {
		for _, at := range places {
			x, y := p.cell(at)
			for _, try := range [][2]int{{x + 1, y - rows}, {x - wide, y + rows}, {x + 3, y + 1 - rows}, {x - wide - 2, y - 1 + rows}, {x - wide, y - rows}, {x + 1, y + rows}} {
				before, after := min(try[0], 1), min(p.W-try[0]-wide, 1) // a space on each side, but for the edges
				if before >= 0 && after >= 0 && p.Blank(try[0]-before, try[1], wide+before+after) {
					p.Text(try[0], try[1], label, style)
					return
				}
			}
		}
	}
}
