package chart

import (
	"cmp"
	"math"
	"slices"

	ntcanvas "github.com/NimbleMarkets/ntcharts/canvas"
	"github.com/NimbleMarkets/ntcharts/canvas/graph"
	"github.com/NimbleMarkets/ntcharts/canvas/runes"
	"github.com/muesli/termenv"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// A plot is the inside of a chart. Areas go on it first, then lines, and then marks and labels.
type plot struct {
	canvas.Canvas
	spots []spot
}

// A spot is what is known of a cell of a plot.
type spot struct {
	fill      theme.Style // that has most of it, or Plain
	taken     bool        // by an edge, a line or text
	isMarker  bool        // or a label
	isOutline bool        // it has the top of the areas
}

func newPlot(c canvas.Canvas) plot { return plot{c, make([]spot, c.W*c.H)} }

func (p plot) spot(x, y int) *spot { return &p.spots[y*p.W+x] }

// A layer is an area in one column. It reaches from the top of the layer before it to its own, which is in rows.
type layer struct {
	top  float64
	fill theme.Style
}

// stack fills a column from the bottom, to an eighth of a row.
func (p plot) stack(x int, layers ...layer) {
	for row := range p.H {
		y := p.H - 1 - row
		lower, upper, height := splitCell(layers, float64(row))
		edge := runes.LowerBlockElementFromFloat64(height)
		most := upper
		if height >= 0.5 {
			most = lower
		}
		*p.spot(x, y) = spot{fill: most}
		switch hasEdge := edge != runes.Null && edge != runes.FullBlock; {
		case hasEdge && p.canSplit(lower, upper):
			p.On(upper).Put(x, y, string(edge), lower)
			p.spot(x, y).taken = true
			p.spot(x, y).isOutline = upper == theme.Plain
		case most != theme.Plain:
			p.On(most).Put(x, y, textures[most], most)
		case hasEdge && row == 0: // an area that is thin all along must not vanish
			p.Put(x, y, "▁", lower)
		}
	}
}

// canSplit reports whether a part of a cell can be told from the rest. Without colour, only the solid texture has parts.
func (p plot) canSplit(lower, upper theme.Style) bool {
	return !p.ASCII && (p.Profile != termenv.Ascii || lower == theme.GreenFill && upper == theme.Plain)
}

// splitCell gives the two fills of a cell, and the height of the lower. A cell has room for no third, so the outline
// of the stack comes first, then the top of the lowest layer, and the layer that has most of the rest stands for it.
func splitCell(layers []layer, row float64) (lower, upper theme.Style, height float64) {
	var parts []layer // with their heights in this cell
	filled := 0.0
	for _, l := range layers {
		if top := min(l.top-row, 1); top > filled+1e-9 {
			parts = append(parts, layer{top - filled, l.fill})
			filled = top
		}
	}
	largest := func(parts []layer) theme.Style {
		return slices.MaxFunc(parts, func(a, b layer) int { return cmp.Compare(a.top, b.top) }).fill
	}
	const nearlyFull = 15.0 / 16
	switch {
	case parts == nil:
		return theme.Plain, theme.Plain, 0
	case filled < nearlyFull || len(parts) == 1:
		return largest(parts), theme.Plain, filled
	}
	return parts[0].fill, largest(parts[1:]), parts[0].top
}

// mark draws a glyph on the fill that is there.
func (p plot) mark(x, y int, glyph string, style theme.Style) {
	p.On(p.spot(x, y).fill).Put(x, y, glyph, style)
	p.spot(x, y).taken = true
}

// A stroke is the manner of a line.
type stroke int

const (
	thick   stroke = iota // two dots. It passes behind the outline of an area, which it would fray.
	dotted                // likewise, with one dot in every other column of dots
	overAll               // thick, and never hidden
)

// line joins points in braille. They run from 0 to 1 each way, and a Y that is not a number leaves a gap.
func (p plot) line(points []doc.Point, manner stroke, style theme.Style) {
	grid := graph.NewBrailleGrid(p.W, p.H, 0, 1, 0, 1)
	onGrid := func(at doc.Point) ntcanvas.Point { return grid.GridPoint(ntcanvas.Float64Point(at)) }
	for i, to := range points {
		from := points[max(i-1, 0)]
		if math.IsNaN(to.Y) {
			continue
		}
		if math.IsNaN(from.Y) {
			from = to
		}
		for _, dot := range graph.GetLinePoints(onGrid(from), onGrid(to)) {
			if manner != dotted || dot.X%2 == 0 {
				grid.Set(dot)
			}
			if manner != dotted && !p.ASCII {
				grid.Set(ntcanvas.Point{X: dot.X, Y: min(dot.Y, 4*p.H-2) + 1})
				grid.Set(ntcanvas.Point{X: dot.X, Y: min(dot.Y, 4*p.H-2)})
			}
		}
	}
	for y, row := range grid.BraillePatterns() {
		for x, dots := range row {
			switch {
			case dots == runes.BrailleBlockOffset:
			case manner != overAll && p.spot(x, y).isOutline:
			case p.ASCII:
				p.mark(x, y, [...]string{thick: "*", dotted: "-", overAll: "*"}[manner], style)
			default:
				p.mark(x, y, string(dots), style)
			}
		}
	}
}

// cell is where a point from 0 to 1 each way lies. One on the edge between two rows is in the lower.
func (p plot) cell(at doc.Point) (x, y int) {
	return int(math.Round(at.X * float64(p.W-1))), canvas.Clamp(int((1-at.Y)*float64(p.H)+1e-9), 0, p.H-1)
}

// label centres text as near to a point as there is clear room on a fill that suits it, up to so many rows away.
// It reports whether there was any.
func (p plot) label(text string, style theme.Style, near doc.Point, reach int, suits func(fill theme.Style) bool) bool {
	const columnsToARow = 4
	wide := p.Width(text)
	if wide == 0 {
		return true
	}
	middle, row := p.cell(near)
	bestX, bestY, least := 0, 0, columnsToARow*reach+wide/2+1
	for y := max(row-reach, 0); y <= min(row+reach, p.H-1); y++ {
		for x := 1; x+wide <= p.W; x++ {
			distance := max(x+wide/2-middle, middle-x-wide/2) + columnsToARow*max(y-row, row-y)
			if distance < least && suits(p.spot(x, y).fill) && p.isClear(x-1, min(x+wide+1, p.W), y) {
				bestX, bestY, least = x, y, distance
			}
		}
	}
	if least > columnsToARow*reach+wide/2 {
		return false
	}
	p.On(p.spot(bestX, bestY).fill).Text(bestX, bestY, text, style)
	for x := range wide {
		p.spot(bestX+x, bestY).taken = true
		p.spot(bestX+x, bestY).isMarker = true
	}
	return true
}

// labelNextTo writes text in a cell's own row, on a side where no other marker is near. It may cover the edge of an area.
func (p plot) labelNextTo(text string, style theme.Style, x, y int) {
	const gap = 2
	wide := p.Width(text)
	for _, side := range [][3]int{{x - 1 - wide, x - 1 - wide - gap, x}, {x + 2, x + 1, x + 2 + wide + gap}} {
		start, around := side[0], p.spots[y*p.W+max(side[1], 0):y*p.W+min(side[2], p.W)]
		if wide == 0 || start < 0 || start+wide > p.W || slices.ContainsFunc(around, func(s spot) bool { return s.isMarker }) {
			continue
		}
		p.On(p.spot(start+wide/2, y).fill).Text(start, y, text, style)
		for i := range wide {
			*p.spot(start+i, y) = spot{taken: true, isMarker: true}
		}
		return
	}
}

// isClear reports whether a stretch of a row is all of one fill, with nothing on it.
func (p plot) isClear(from, to, y int) bool {
	clear := spot{fill: p.spot(from, y).fill}
	return !slices.ContainsFunc(p.spots[y*p.W+from:y*p.W+to], func(s spot) bool { return s != clear })
}

// ScaleWidth holds "100%" and a gap.
const ScaleWidth = 5

// splitScale writes round values of an axis on the left of c, each in the row that holds it, and returns the rest of c.
func splitScale(c canvas.Canvas, axis doc.Axis) canvas.Canvas {
	const leastRowsApart = 3
	gaps := slices.Max(axis.Divisions(min(c.H/leastRowsApart, 5)))
	if axis.Min == 0 && axis.Max == 1 && gaps > 1 {
		gaps = min(gaps/4*2+2, 4) // halves and quarters are found at a glance
	}
	margin := ScaleWidth
	labels := make([]string, gaps+1)
	for i := range labels {
		labels[i] = axis.Label(axis.At(float64(i) / float64(gaps)))
		margin = max(margin, c.Width(labels[i])+1)
	}
	if margin >= c.W {
		return c
	}
	for i, label := range labels {
		c.Right(margin-1, min((gaps-i)*c.H/gaps, c.H-1), label, theme.Muted)
	}
	return c.Sub(margin, 0, c.W, c.H)
}
