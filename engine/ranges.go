package engine

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/numfmt"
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

// Counted holds the 95% intervals, as low and high, counted in recorded runs. Runs cannot show that a modelled
// change works, so every range of fitted settings includes these intervals, whatever is changed.
type Counted struct {
	Figures          map[Figure][2]float64
	PassAll, PassAny [][2]float64 // from k = 1
}

// Counted is nil unless the settings began as a fit to recorded runs. It must not be changed.
func (s Settings) Counted() *Counted { return s.counted }

// WithCounted returns s as fitted to runs that gave c, or with nil as not fitted.
func (s Settings) WithCounted(c *Counted) Settings {
	s.counted = c
	return s
}

// Fitted reports whether the figures are of settings that have Counted intervals. They name no limit and no best lever.
func (f *Figures) Fitted() bool { return f.counted != nil }

// BoundFailures bounds each kind of failure that was not counted by 1 minus the lowest success.
func (c *Counted) BoundFailures() {
	for _, figure := range []Figure{SilentWrong, GivenUp} {
		if _, counted := c.Figures[figure]; !counted {
			c.Figures[figure] = [2]float64{0, numfmt.Tidy(1 - c.Figures[Success][0])}
		}
	}
}

func (c *Counted) equal(other *Counted) bool {
	if c == other || c == nil || other == nil {
		return c == other
	}
	return maps.Equal(c.Figures, other.Figures) && slices.Equal(c.PassAll, other.PassAll) && slices.Equal(c.PassAny, other.PassAny)
}

func (c *Counted) of(figure Figure) (ends [2]float64, counted bool) {
	if c != nil {
		ends, counted = c.Figures[figure]
	}
	return ends, counted
}

// include widens e to include the figure's counted interval, if there is one.
func (c *Counted) include(e Estimate, figure Figure) Estimate {
	if ends, counted := c.of(figure); counted {
		return e.Holding(ends[0], ends[1])
	}
	return e
}

// PassAllRange is pass^k with its range. For k above the recorded trials, the runs give only a lower bound.
func (f *Figures) PassAllRange(k int) Estimate {
	e := f.RangeOf(func(f *Figures) float64 { return f.PassAll[k-1] })
	if success, counted := f.counted.of(Success); counted {
		return f.counted.includePass(e, k, f.counted.PassAll, math.Pow(success[0], float64(k)))
	}
	return e
}

// PassAnyRange is the same for pass@k.
func (f *Figures) PassAnyRange(k int) Estimate {
	e := f.RangeOf(func(f *Figures) float64 { return f.PassAny[k-1] })
	if success, counted := f.counted.of(Success); counted {
		return f.counted.includePass(e, k, f.counted.PassAny, success[0])
	}
	return e
}

func (c *Counted) includePass(e Estimate, k int, intervals [][2]float64, least float64) Estimate {
	if k == 1 {
		e = c.include(e, Success)
	}
	if k <= len(intervals) {
		return e.Holding(intervals[k-1][0], intervals[k-1][1])
	}
	return e.Holding(least, least)
}

// includeCountedChange widens a change to include the change in the counted intervals, which is 0 within one fit.
func includeCountedChange(change Estimate, before, after *Figures, figure Figure) Estimate {
	if before.counted.equal(after.counted) {
		return change.Holding(0, 0)
	}
	from, to := before.countedRange(figure), after.countedRange(figure)
	by, margin := to.Value-from.Value, math.Hypot(from.Margin(), to.Margin())
	return change.Holding(by-margin, by+margin)
}

// countedRange is the figure's counted interval, centred, or else its range.
func (f *Figures) countedRange(figure Figure) Estimate {
	if ends, counted := f.counted.of(figure); counted {
		return Estimate{Value: (ends[0] + ends[1]) / 2, Low: ends[0], High: ends[1]}
	}
	return f.Range(figure)
}
