package answer

import (
	"math"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
)

// A column writes estimates that are all shares, or all amounts, alike.
type column struct {
	numfmt.Column
	figure engine.Figure
}

func columnOf(figure engine.Figure, estimates ...engine.Estimate) column {
	values := each(estimates, func(e engine.Estimate) float64 { return e.Value })
	if figure.IsShare() {
		return column{numfmt.Shares(values...), figure}
	}
	return column{numfmt.Amounts(values...), figure}
}

// figureColumn is the column for one figure of several results.
func figureColumn(figure engine.Figure, all []*engine.Figures) column {
	return columnOf(figure, each(all, func(f *engine.Figures) engine.Estimate { return f.Of(figure) })...)
}

// estimate is Format in the column's decimals.
func (c column) estimate(e engine.Estimate) string {
	margin := Margin(c.figure, e)
	if half := (e.High - e.Low) / 2; margin != "" && !c.figure.IsShare() && !math.IsInf(half, 0) {
		margin = c.Margin(half)
	}
	return formatEstimate(e, c.Value, margin)
}

// of is Stated in the column's decimals.
func (c column) of(f *engine.Figures, figure engine.Figure) string {
	return c.estimate(f.Range(figure))
}

// in writes the change in the decimals of a column.
func (c Change) in(column numfmt.Column) string {
	if c.Noise && !c.Uncertain {
		return "noise"
	}
	return column.Change(c.Value)
}

// rangeIn writes the range of the change, or nothing if it has none to speak of.
func (c Change) rangeIn(column numfmt.Column) string {
	if c.hiddenIn(column) {
		return ""
	}
	return numfmt.Range(c.Low, c.High, column.Change)
}

func (c Change) hiddenIn(column numfmt.Column) bool {
	return column.Hides(c.Low) && column.Hides(c.High)
}
