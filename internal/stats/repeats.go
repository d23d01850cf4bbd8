package stats

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// OverRepeats gives a mean its Student interval from the values of whole repeats, extended on one side by
// Johnson's correction for skew. It is unbounded for a single repeat.
func OverRepeats(mean float64, values []float64) Estimate {
	const leastForSkew = 8
	n, e := float64(len(values)), Around(mean, MarginOverRepeats(values))
	if n >= leastForSkew && e.Margin() > 1e-12*math.Abs(mean) {
		shift := stat.StdDev(values, nil) * stat.Skew(values, nil) * (2*Z95*Z95 + 1) / (6 * n)
		e.Low += min(shift, 0)
		e.High += max(shift, 0)
	}
	return e
}

// MarginOverRepeats is Student's margin of their mean.
func MarginOverRepeats(values []float64) float64 {
	n := float64(len(values))
	if n < 2 {
		return math.Inf(1)
	}
	return Test{Level: 0.05}.student(n-1) * stat.StdDev(values, nil) / math.Sqrt(n)
}

// PercentileOfGroups is Percentile for n values in independent groups of one size, correlated within each. It
// uses Woodruff's interval.
func (h *Histogram) PercentileOfGroups(groups []*Histogram, n int, percent int64) Estimate {
	e := h.Percentile(n, percent)
	if len(groups) < 2 {
		return Around(e.Value, math.Inf(1))
	}
	shares := make([]float64, len(groups))
	for i, group := range groups {
		shares[i] = float64(group.countUpTo(e.Value)*len(groups)) / float64(n)
	}
	p := float64(percent) / 100
	share := OverRepeats(p, shares)
	at := func(share float64) float64 { return h.ranked(min(max(int(math.Ceil(share*float64(n))), 1), n)) }
	return e.Within(floorOfBin(min(e.Low, at(2*p-share.High))), max(e.High, at(2*p-share.Low)))
}

// floorOfBin is the least that a value in the same bin can be. Many runs make an interval narrower than a bin.
func floorOfBin(x float64) float64 {
	return math.Float64frombits(math.Float64bits(x) >> binShift << binShift)
}

func (h *Histogram) countUpTo(x float64) (count int) {
	for _, bins := range h {
		for i := 0; bins != nil && i < len(bins); i++ {
			if bins[i].largest > x {
				return count
			}
			count += bins[i].n
		}
	}
	return count
}
