package engine

import (
	"maps"
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/numfmt"
)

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
