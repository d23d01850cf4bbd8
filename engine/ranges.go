package engine

import (
	"math"
	"strings"

	"github.com/agentodds/agentodds/internal/stats"
)

// sureShare is the share of draws in which a claim must hold to be made.
const sureShare = 0.9

// Uncertain reports whether the figures are of Uncertain settings. [Figures.Of]
// then gives them at the sliders' values, and [Figures.Range] how far off that may be.
func (f *Figures) Uncertain() bool { return f.uncertain }

// Ranged reports whether the ranges are known. They follow the first result of
// an evaluation, and [Exact] does not work them out.
func (f *Figures) Ranged() bool { return f.draws != nil }

func (f *Figures) withDraws(draws []*Figures) *Figures {
	with := *f
	with.draws = draws
	return &with
}

// Range is Of, widened to include the middle 95% of the draws and any Counted interval. Its ends are infinite
// until the draws are done.
func (f *Figures) Range(figure Figure) Estimate {
	drawn := f.widen(f.Of(figure), func(drawn *Figures) float64 { return drawn.Of(figure).Value })
	return f.counted.include(drawn, figure)
}

// RangeOf is Range for any number that pick reads from figures. Draws have no Steps.
func (f *Figures) RangeOf(pick func(*Figures) float64) Estimate {
	return f.widen(exactly(pick(f)), pick)
}

func (f *Figures) widen(e Estimate, pick func(*Figures) float64) Estimate {
	switch {
	case !f.uncertain:
		return e
	case !f.Ranged():
		return unbounded(e.Value)
	}
	return widenBy(e, f.draws, pick)
}

// unbounded is a value whose range is not known yet.
func unbounded(value float64) Estimate {
	e := exactly(value).As(stats.Ranged)
	if math.IsNaN(value) {
		return e
	}
	return e.Within(math.Inf(-1), math.Inf(1))
}

// widenBy returns e with ends that include the middle 95% of the draws that have a value.
func widenBy[T any](e Estimate, draws []T, pick func(T) float64) Estimate {
	values := make([]float64, 0, len(draws))
	for _, drawn := range draws {
		if value := pick(drawn); !math.IsNaN(value) {
			values = append(values, value)
		}
	}
	e.Basis = stats.Ranged
	if len(values) == 0 {
		return e
	}
	return e.Holding(stats.Middle95(values))
}

// ChangeFrom returns how far a figure has moved from that of other settings.
// Where either is Uncertain, its ends are those of the change draw by draw, and
// of what the runs back if either is Fitted. They are infinite until both are Ranged.
// Costs in different units have no change.
func (f *Figures) ChangeFrom(before *Figures, figure Figure) Estimate {
	if figure.IsCost() && !strings.EqualFold(f.unit, before.unit) {
		return undefined
	}
	by := f.Of(figure).Value - before.Of(figure).Value
	if f.uncertain && !f.Ranged() || before.uncertain && !before.Ranged() {
		return unbounded(by)
	}
	if !f.uncertain && !before.uncertain {
		return exactly(by).As(max(f.Basis(figure), before.Basis(figure)))
	}
	changes := make([]float64, sharedDraws(f, before))
	for place := range changes {
		changes[place] = f.inDraw(place).Of(figure).Value - before.inDraw(place).Of(figure).Value
	}
	change := widenBy(exactly(by), changes, func(change float64) float64 { return change })
	if f.Fitted() || before.Fitted() {
		return includeCountedChange(change, before, f, figure)
	}
	return change
}

// sharedDraws is how many draws all the Ranged figures have, or 0 if none is.
func sharedDraws(all ...*Figures) (n int) {
	for _, f := range all {
		if f.Ranged() && (n == 0 || len(f.draws) < n) {
			n = len(f.draws)
		}
	}
	return n
}

// inDraw returns the figures in one draw. Those of certain settings are the same in all.
func (f *Figures) inDraw(place int) *Figures {
	if !f.Ranged() {
		return f
	}
	return f.draws[place]
}
