package answer

import (
	"math"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/stats"
)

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

// Range writes the range of the change, or nothing if it has none to speak of.
func (c Change) Range() string { return numfmt.Range(c.Low, c.High, c.signed) }

// Bracketed is Range as it follows the change.
func (c Change) Bracketed() string { return numfmt.Bracketed(c.Low, c.High, c.signed) }
