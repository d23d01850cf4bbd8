package chart

import (
	"math"

	ntcanvas "github.com/NimbleMarkets/ntcharts/canvas"
	"github.com/NimbleMarkets/ntcharts/linechart"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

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
	const leastRowsPerGap, rowsPerGapAtEase = 2, 4
	best, leastCost := 1, math.Inf(1)
	for _, gaps := range axis.Divisions(min(rows/leastRowsPerGap, 10)) {
		cost := float64(rows%gaps) + 0.8*max(float64(rows/gaps-rowsPerGapAtEase), 0)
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
