package engine

import (
	"maps"
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/numfmt"
)

// Counted holds the 95% intervals, as low and high, that recorded runs gave. The runs cannot show that the
// model's cures work, so every range of settings that were fitted to them takes these in, whatever is changed.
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

// BoundFailures gives the two kinds of failure the interval that success leaves them, where the runs do not tell them apart.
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

// takeIn widens e to hold the figure's interval, if it has one.
func (c *Counted) takeIn(e Estimate, figure Figure) Estimate {
	if ends, counted := c.of(figure); counted {
		return e.Holding(ends[0], ends[1])
	}
	return e
}

// PassAllRange is pass^k with its range. Beyond their trials, runs give only the least that it can be.
func (f *Figures) PassAllRange(k int) Estimate {
	e := f.RangeOf(func(f *Figures) float64 { return f.PassAll[k-1] })
	if success, counted := f.counted.of(Success); counted {
		return f.counted.takeInPass(e, k, f.counted.PassAll, math.Pow(success[0], float64(k)))
	}
	return e
}

// PassAnyRange is the same for pass@k.
func (f *Figures) PassAnyRange(k int) Estimate {
	e := f.RangeOf(func(f *Figures) float64 { return f.PassAny[k-1] })
	if success, counted := f.counted.of(Success); counted {
		return f.counted.takeInPass(e, k, f.counted.PassAny, success[0])
	}
	return e
}

func (c *Counted) takeInPass(e Estimate, k int, intervals [][2]float64, least float64) Estimate {
	if k == 1 {
		e = c.takeIn(e, Success)
	}
	if k <= len(intervals) {
		return e.Holding(intervals[k-1][0], intervals[k-1][1])
	}
	return e.Holding(least, least)
}

// holdingCounted widens a change to hold what the runs back. Within one fit that is no change at all.
func holdingCounted(change Estimate, before, after *Figures, figure Figure) Estimate {
	if before.counted.equal(after.counted) {
		return change.Holding(0, 0)
	}
	from, to := before.backed(figure), after.backed(figure)
	by, margin := to.Value-from.Value, math.Hypot(from.Margin(), to.Margin())
	return change.Holding(by-margin, by+margin)
}

// backed is the figure's counted interval, about its middle, or else its range.
func (f *Figures) backed(figure Figure) Estimate {
	if ends, counted := f.counted.of(figure); counted {
		return Estimate{Value: (ends[0] + ends[1]) / 2, Low: ends[0], High: ends[1]}
	}
	return f.Range(figure)
}
