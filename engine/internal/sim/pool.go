package sim

import (
	"slices"

	"github.com/agentodds/agentodds/internal/stats"
)

// Pooled combines whole runs of equal size, within which tasks are not independent. Only the percentiles'
// intervals allow for that. The examples are the first run's.
func Pooled(runs []*Tally) *Result {
	all := &Tally{chain: runs[0].chain, classes: make([]classTally, len(runs[0].classes)), steps: make([]stepTally, len(runs[0].steps))}
	for _, run := range runs {
		all.merge(run)
	}
	r := all.Result()
	setPercentiles := func(spread *Spread, seen func(*Tally) *stats.Histogram) {
		groups := make([]*stats.Histogram, len(runs))
		for i, run := range runs {
			groups[i] = seen(run)
		}
		spread.Median = seen(all).PercentileOfGroups(groups, r.Tasks, 50)
		spread.P95 = seen(all).PercentileOfGroups(groups, r.Tasks, 95)
		spread.P99 = seen(all).PercentileOfGroups(groups, r.Tasks, 99)
	}
	setPercentiles(&r.Attempts, func(t *Tally) *stats.Histogram { return &t.attemptsSeen })
	setPercentiles(&r.Cost, func(t *Tally) *stats.Histogram { return &t.costSeen })
	setPercentiles(&r.Seconds, func(t *Tally) *stats.Histogram { return &t.clockSeen })
	for interest, numbers := range runs[0].examples {
		r.Examples[interest] = slices.Sorted(slices.Values(numbers))
	}
	return r
}
