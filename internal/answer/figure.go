package answer

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/stats"
)

// Margin writes half the width of a 95% interval, or "" for an exact figure.
func Margin(figure engine.Figure, e engine.Estimate) string {
	margin := (e.High - e.Low) / 2
	switch {
	case e.Low == e.High || math.IsNaN(e.Value), !figure.IsShare() && margin < 1e-7*e.Value: // the last is rounding
		return ""
	case math.IsInf(margin, 0):
		return "±?"
	case !figure.IsShare():
		return "±" + rounded(margin, 2)
	case margin < 0.001:
		return "±" + rounded(margin*100, 1)
	}
	return "±" + numfmt.Fixed(margin*100, 1)
}

// rounded keeps that many significant digits of a small number.
func rounded(x float64, digits int) string {
	if x >= 10 {
		return numfmt.Short(math.Round(x))
	}
	return numfmt.Fixed(x, min(6, digits-1-int(math.Floor(math.Log10(x)))))
}

// Titled marks the title of a section whose figures are simulated.
func Titled(title string, f *engine.Figures) string {
	if f.Exact() {
		return title
	}
	return title + " (simulated)"
}

// titledBy is Titled for a section that goes with one figure.
func titledBy(title string, basis stats.Basis) string {
	if basis == stats.Simulated {
		return title + " (simulated)"
	}
	return title
}

// isMixed reports whether exact odds stand beside a simulated mean.
func isMixed(f *engine.Figures) bool {
	return f.Exact() && slices.ContainsFunc(engine.AllFigures(), func(figure engine.Figure) bool {
		return !figure.SimulatedOnly() && f.Basis(figure) == stats.Simulated
	})
}

// rowBasis says in a word where a row of figures comes from. What is uncertain is never called exact.
func rowBasis(f *engine.Figures) string {
	if isMixed(f) && !f.Uncertain() {
		return "mixed"
	}
	if f.Uncertain() && f.Exact() {
		return stats.Ranged.String()
	}
	return f.Basis(engine.Success).String()
}

// Stated writes a figure as surely as it is known.
func Stated(f *engine.Figures, figure engine.Figure) string { return Format(figure, f.Range(figure)) }

// Roughly is Stated for where there is little room: a sign stands for the margin or the range.
func Roughly(f *engine.Figures, figure engine.Figure) string {
	value := f.Of(figure).Value
	written := figure.Format(value)
	if !figure.IsShare() {
		written = numfmt.Short(numfmt.Significant(value, 3))
	}
	if f.Uncertain() || f.Basis(figure) != stats.Exact {
		return "≈" + written
	}
	return written
}

// Format writes an estimate of a figure as its basis demands.
func Format(figure engine.Figure, e engine.Estimate) string {
	return formatEstimate(e, figure.Format, Margin(figure, e))
}

// formatEstimate is the one way to write an estimate: exact as "81.1%", simulated as "81.1% ±0.4",
// uncertain as "81.1% (66.4–89.3%)", and counted as "42.0% (95% interval 33.0% to 51.8%)".
func formatEstimate(e engine.Estimate, value func(float64) string, margin string) string {
	switch e.Basis {
	case stats.Counted:
		return fmt.Sprintf("%s (95%% interval %s to %s)", value(e.Value), value(e.Low), value(e.High))
	case stats.Ranged:
		return value(e.Value) + numfmt.Bracketed(e.Low, e.High, value)
	}
	return strings.TrimSpace(value(e.Value) + " " + margin)
}

// RangeOf writes a figure's range alone, or nothing if it has none to speak of.
func RangeOf(f *engine.Figures, figure engine.Figure) string {
	e := f.Range(figure)
	return numfmt.Range(e.Low, e.High, figure.Format)
}

// timedOnly leaves out the figures of time where the settings have none.
func timedOnly(s engine.Settings, figures ...engine.Figure) []engine.Figure {
	return slices.DeleteFunc(figures, func(f engine.Figure) bool { return f.IsTime() && !s.Timed() })
}

// WithoutRanges is Titled for a picture that has no ranges, and so must say what it is of.
func WithoutRanges(title string, f *engine.Figures) string {
	if f.Uncertain() {
		title += ", at the sliders"
	}
	return Titled(title, f)
}

func noteNoRanges(s *doc.Table, f *engine.Figures) {
	if f.Uncertain() && len(s.Rows) > 0 {
		s.Note("At the sliders' values.")
	}
}

// A Change is how far a figure moved between two results.
type Change struct {
	Figure engine.Figure
	// For uncertain figures its range is taken draw by draw, and is infinite until it is known.
	engine.Estimate
	Uncertain bool
	// Noise says that it may as well go the other way: by the chance of a simulation, or within its range.
	Noise bool
}

// ChangeOf compares a figure. It is undefined for costs in different units.
func ChangeOf(figure engine.Figure, from, to *engine.Figures) Change {
	e := to.ChangeFrom(from, figure)
	c := Change{Figure: figure, Estimate: e, Uncertain: from.Uncertain() || to.Uncertain()}
	const rounding = 1e-11
	if !figure.IsShare() && math.Abs(c.Value) < rounding*from.Of(figure).Value && !math.IsInf(from.Of(figure).Value, 1) {
		c.Value = 0 // the last digits of two vast amounts
	}
	if c.Uncertain {
		c.Noise = c.Low < -rounding && c.High > rounding
		if from.Fitted() || to.Fitted() { // the range then starts or ends at no change
			c.Noise = c.Low <= 0 && c.High >= 0 && c.High-c.Low > rounding
		}
		return c
	}
	simulated := from.Basis(figure) == stats.Simulated || to.Basis(figure) == stats.Simulated
	c.Noise = simulated && c.Value != 0 && math.Abs(c.Value) <= to.Noise(from, figure)
	return c
}

// Pending reports whether the change has a range that is not known yet.
func (c Change) Pending() bool { return math.IsInf(c.High, 1) }

// Negligible reports whether the change is noise, undefined, or too small to show a digit.
func (c Change) Negligible() bool {
	if c.Figure.IsShare() {
		return c.Noise || numfmt.NoPoints(c.Value)
	}
	return c.Noise || math.IsNaN(c.Value) || numfmt.NoAmount(c.Value)
}

// Tone is good for more of what is wanted, or less of anything else.
func (c Change) Tone() doc.Tone {
	isWanted := slices.Contains([]engine.Figure{engine.Success, engine.ZeroRecovery, engine.NoRecovery}, c.Figure)
	switch {
	case c.Negligible():
		return doc.Muted
	case c.Value > 0 == isWanted:
		return doc.Good
	}
	return doc.Bad
}

func (c Change) signed(by float64) string {
	if c.Figure.IsShare() {
		return numfmt.SignedPoints(by)
	}
	return numfmt.SignedAmount(by)
}

// String gives a share's change in points.
func (c Change) String() string {
	if c.Noise && !c.Uncertain {
		return "noise"
	}
	return c.signed(c.Value)
}

// Bracketed writes the range of the change as it follows that, or nothing if it has none to speak of.
func (c Change) Bracketed() string { return numfmt.Bracketed(c.Low, c.High, c.signed) }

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
