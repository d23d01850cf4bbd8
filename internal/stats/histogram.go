package stats

import (
	"math"
)

// A Histogram sorts values of 0 or more by the top bits of their floats: 128
// bins to each doubling, so that a bin is under 1% wide. Doublings are made
// when first met.
type Histogram [doublings]*[binsPerDoubling]bin

const (
	doublings       = 160
	leastExponent   = 1023 - 80
	binsPerDoubling = 128
	binShift        = 45 // leaves the exponent and seven more bits
)

type bin struct {
	n       int
	largest float64
}

// Add counts x that many times.
func (h *Histogram) Add(x float64, times int) {
	bits := math.Float64bits(x)
	bins := &h[min(max(int(bits>>52)-leastExponent, 0), doublings-1)]
	if *bins == nil {
		*bins = new([binsPerDoubling]bin)
	}
	b := &(*bins)[bits>>binShift%binsPerDoubling]
	b.n += times
	if x > b.largest {
		b.largest = x
	}
}

// Merge adds the values of another.
func (h *Histogram) Merge(o *Histogram) {
	for doubling, bins := range o {
		if bins == nil {
			continue
		}
		if h[doubling] == nil {
			h[doubling] = new([binsPerDoubling]bin)
		}
		for i, b := range bins {
			mine := &h[doubling][i]
			*mine = bin{mine.n + b.n, max(mine.largest, b.largest)}
		}
	}
}

// Percentile goes by nearest rank among the n values that were added. Its
// interval is that of the rank.
func (h *Histogram) Percentile(n int, percent int64) Estimate {
	rank := int((int64(n)*percent + 99) / 100)
	p := float64(percent) / 100
	margin := int(math.Ceil(Z95 * math.Sqrt(float64(n)*p*(1-p))))
	return Estimate{Value: h.ranked(rank), Low: h.ranked(max(rank-margin, 1)), High: h.ranked(min(rank+margin, n))}
}

func (h *Histogram) ranked(rank int) float64 {
	for _, bins := range h {
		for i := 0; bins != nil && i < len(bins); i++ {
			rank -= bins[i].n
			if rank <= 0 {
				return bins[i].largest
			}
		}
	}
	return 0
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
