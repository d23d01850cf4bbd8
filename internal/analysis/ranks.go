package analysis

import (
	"math"
	"sort"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/agentodds/agentodds/internal/stats"
)

// sureP95 bounds a p95 by exact ranks, as if each task were one run, and whatever the runs with
// no record used. They weigh unrecorded in all. High is infinite where no run is known to lie beyond.
func sureP95(sorted []weighted, unrecorded float64, tasks int) stats.Estimate {
	const share, tail = 0.95, 0.025
	var recorded, squares float64
	for _, w := range sorted {
		recorded += w.weight
		squares += w.weight * w.weight
	}
	evenness := recorded * recorded / squares / float64(len(sorted)) // below 1 in a weighted sample
	n := max(math.Round(float64(tasks)*evenness), 1)
	below := distuv.Binomial{N: n, P: share}
	rankAt := func(chance float64) float64 {
		return float64(sort.Search(int(n), func(k int) bool { return below.CDF(float64(k)) >= chance }))
	}
	all := recorded + unrecorded
	low, high := rankAt(tail)/n*all-unrecorded, (rankAt(1-tail)+1)/n*all
	bounds := stats.Estimate{Value: amountAt(sorted, share*recorded), High: math.Inf(1)}
	if low > 0 {
		bounds.Low = amountAt(sorted, low)
	}
	if high <= recorded*(1+1e-12) {
		bounds.High = amountAt(sorted, high)
	}
	return bounds
}

// amountAt is the least amount with that much weight at or below it.
func amountAt(sorted []weighted, weight float64) float64 {
	below := 0.0
	for _, w := range sorted {
		below += w.weight
		if below >= weight-1e-9 {
			return w.amount
		}
	}
	return sorted[len(sorted)-1].amount
}
