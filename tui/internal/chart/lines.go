package chart

import (
	"iter"
	"math"
	"slices"

	ntcanvas "github.com/NimbleMarkets/ntcharts/canvas"
	"github.com/NimbleMarkets/ntcharts/canvas/graph"
	"github.com/NimbleMarkets/ntcharts/canvas/runes"
	"github.com/NimbleMarkets/ntcharts/linechart"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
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

// axes is a line chart's model, sized so that its ticks are a whole number of
// cells apart. The model runs from 0 to 1 each way.
type axes struct {
	linechart.Model
	x, y   doc.Axis
	xTicks []float64
}

// newAxes needs at least 4 rows, and returns nil where the labels leave no room.
func newAxes(c canvas.Canvas, x, y doc.Axis) *axes {
	const leastWidth = 8
	gaps := gapsThatFill(y, c.H-2)
	rowsPerGap := (c.H - 2) / gaps
	labels := make([]string, gaps+1)
	margin := 0
	for i := range labels {
		labels[i] = y.Label(y.At(float64(i) / float64(gaps)))
		margin = max(margin, len(labels[i]))
	}
	width := c.W - margin - 1
	if width < leastWidth {
		return nil
	}
	widest := max(c.Width(x.Label(x.Min)), c.Width(x.Label(x.Max)))
	ticks := x.Ticks(canvas.Clamp(width/(widest+4), 2, 10))
	if len(ticks) > 1 {
		width, x = snapped(width, x, ticks[1]-ticks[0])
	}
	model := linechart.New(0, 0, 0, 1, 0, 1,
		linechart.WithStyles(theme.Border.Tag(), theme.Muted.Tag(), theme.Plain.Tag()),
		linechart.WithYLabelFormatter(func(row int, _ float64) string { return labels[row/rowsPerGap] }),
		linechart.WithXLabelFormatter(func(int, float64) string { return "" }), // it cannot centre them
		linechart.WithXYSteps(width, rowsPerGap))
	model.Canvas = blankCells(min(margin+1+width, c.W), gaps*rowsPerGap+2)
	model.UpdateGraphSizes()
	a := &axes{model, x, y, ticks}
	a.DrawXYAxisAndLabel()
	for i := 1; i <= gaps; i++ {
		a.put(a.Origin().Sub(ntcanvas.Point{Y: i * rowsPerGap}), '┤', theme.Border)
	}
	for _, tick := range ticks {
		if at := a.cell(doc.Point{X: tick, Y: y.Min}); at != a.Origin() {
			a.put(at, '┬', theme.Border)
		}
	}
	return a
}

// snapped narrows an axis, and lets it run on by under a cell, so that a step is a whole number of cells.
func snapped(width int, axis doc.Axis, step float64) (int, doc.Axis) {
	steps := (axis.Max - axis.Min) / step
	cellsPerStep := max(math.Floor(float64(width)/steps+1e-9), 1)
	cells := math.Ceil(steps*cellsPerStep - 1e-9)
	axis.Max = axis.Min + cells/cellsPerStep*step
	return int(cells), axis
}

// gapsThatFill divides an axis into round steps of equal height, with few rows left over.
func gapsThatFill(axis doc.Axis, rows int) int {
	const leastRowsPerGap, preferredRowsPerGap = 2, 4
	best, leastCost := 1, math.Inf(1)
	for _, gaps := range axis.Divisions(min(rows/leastRowsPerGap, 10)) {
		cost := float64(rows%gaps) + 0.8*max(float64(rows/gaps-preferredRowsPerGap), 0)
		if len(axis.Label(axis.At(1/float64(gaps)))) > max(len(axis.Label(axis.Min)), len(axis.Label(axis.Max))) {
			cost += 2 // the steps need a further decimal
		}
		if cost <= leastCost {
			best, leastCost = gaps, cost
		}
	}
	return best
}

func (a *axes) put(at ntcanvas.Point, glyph rune, style theme.Style) {
	a.Canvas.SetRuneWithStyle(at, glyph, style.Tag())
}

// along is a point in the model's terms. Far-off ones stay at the edge, since the model does not clip.
func (a *axes) along(p doc.Point) ntcanvas.Float64Point {
	return ntcanvas.Float64Point{X: a.x.Along(p.X), Y: a.y.Along(p.Y)}
}

// halfCell is a point's place in columns and half rows. One in the middle of a row is in its upper half.
func (a *axes) halfCell(p doc.Point) ntcanvas.Point {
	at := ntcanvas.CanvasFloat64Point(a.Origin(), a.ScaleFloat64PointForLine(a.along(p)))
	return ntcanvas.Point{X: int(math.Round(at.X + 1e-9)), Y: int(math.Ceil(2*at.Y - 1e-9))}
}

func (a *axes) cell(p doc.Point) ntcanvas.Point {
	half := a.halfCell(p)
	return ntcanvas.Point{X: half.X, Y: half.Y / 2}
}

// labelX writes the labels of the x axis on the row that is kept for them.
func (a *axes) labelX(row canvas.Canvas) {
	for _, tick := range a.xTicks {
		label := a.x.Label(tick)
		wide := row.Width(label)
		start := max(min(a.cell(doc.Point{X: tick}).X-wide/2, row.W-wide), 1)
		if row.Blank(start-1, 0, wide+1) {
			row.Text(start, 0, label, theme.Muted)
		}
	}
}

// A labeller writes inside the axes, to which the model's cells are offset.
type labeller struct {
	canvas.Canvas
	axes   *axes
	offset ntcanvas.Point
}

func (l labeller) label(chart doc.Lines) {
	for _, m := range chart.Markers {
		l.near([]doc.Point{m.Point}, m.Label, styles[m.Tone], 3)
	}
	for i, s := range slices.Backward(chart.Series) {
		if s.Label == "" {
			continue
		}
		alone, shared, hidden := l.placesOn(chart.Series, i)
		if hidden {
			s.Label += " (covered)"
		}
		if !l.near(alone, s.Label, styles[s.Tone], 1) && !l.near(append(alone, shared...), s.Label, styles[s.Tone], 2) {
			l.inKey(s)
		}
	}
}

// placesOn finds points for the label of one series: where it runs alone, and
// where another runs with it. It is hidden if later ones are drawn over it at all of them.
func (l labeller) placesOn(all []doc.Series, index int) (alone, shared []doc.Point, hidden bool) {
	covered := 0
	for _, along := range []float64{0.7, 0.55, 0.85, 0.4, 1, 0.3, 0.2, 0.1} {
		at, ok := all[index].At(along)
		meets := func(other doc.Series) bool {
			there, ok := other.At(along)
			return ok && l.axes.cell(there) == l.axes.cell(at)
		}
		switch {
		case !ok:
		case slices.ContainsFunc(all[index+1:], meets):
			covered++
			shared = append(shared, at)
		case slices.ContainsFunc(all[:index], meets):
			shared = append(shared, at)
		default:
			alone = append(alone, at)
		}
	}
	return alone, shared, covered > 0 && covered == len(alone)+len(shared)
}

// inKey writes a label that has no room by its line towards the top right, after a piece of that line.
func (l labeller) inKey(s doc.Series) {
	sample := "─ "
	if s.Main || !l.axes.allowsThin(l.ASCII) {
		sample = "▄ "
	}
	wide := l.Width(sample + s.Label)
	for y := range l.H {
		for x := l.W - wide; x > 0; x-- {
			if l.Blank(x-1, y, min(wide+2, l.W-x+1)) {
				l.Text(x, y, sample+s.Label, styles[s.Tone])
				return
			}
		}
	}
}

// near writes a label in the blank space nearest to any of the places, and reports whether there was one.
func (l labeller) near(places []doc.Point, label string, style theme.Style, furthest int) bool {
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
