package replay

import (
	"maps"
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/policy"
)

// Stops lists the values that a slider offers for the policy.
func (t *Trials) Stops(p policy.Policy, k policy.Key) (stops []float64) {
	const mostTries = 20 // more can be typed
	switch k {
	case policy.Agent:
		stops = steps(0, len(t.agents)-1, 1)
		if p.HasThen() && len(stops) > 2 { // passing over it would drop it
			return slices.Delete(stops, p.Then, p.Then+1)
		}
		return stops
	case policy.Then:
		return slices.Delete(steps(policy.Nobody, len(t.agents)-1, 1), p.Agent+1, p.Agent+2)
	case policy.Tries:
		return steps(1, min(max(t.Of(p.Agent).MostTries, 1), mostTries), 1)
	case policy.ThenTries:
		if !p.HasThen() {
			return []float64{0}
		}
		return steps(1, min(max(t.Of(p.Then).MostTries, 1), mostTries), 1)
	case policy.Mark:
		return t.marks
	case policy.Recall:
		return steps(0, 20, 20)
	case policy.FalseAlarm:
		return []float64{0, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5}
	case policy.Cost:
		return t.costStops()
	}
	return nil
}

// steps has each whole number from first to last, over a divisor.
func steps(first, last int, divisor float64) (values []float64) {
	for n := first; n <= last; n++ {
		values = append(values, float64(n)/divisor)
	}
	return values
}

// marksOf has twentieths for scores from 0 to 1, and otherwise some twenty of the scores themselves.
func marksOf(agents []agent) []float64 {
	const about = 20
	seen := map[float64]bool{}
	for _, a := range agents {
		for _, trials := range a.trials {
			for _, drawn := range trials {
				seen[drawn.review.Score] = true
			}
		}
	}
	scores := slices.Sorted(maps.Keys(seen))
	if len(scores) == 0 || scores[0] >= 0 && scores[len(scores)-1] <= 1 {
		return steps(0, about, about)
	}
	var marks []float64
	for some := range slices.Chunk(scores, len(scores)/about+1) {
		marks = append(marks, some[0])
	}
	return marks
}

// costStops go by 1, 2 and 5, from a hundredth of what a run costs to more than a whole one.
func (t *Trials) costStops() []float64 {
	stops := []float64{0}
	if !t.HasSpent {
		return stops
	}
	dearest := 0.0
	for _, a := range t.agents {
		if a.mean[t.Spent] > dearest {
			dearest = a.mean[t.Spent]
		}
	}
	for power := math.Floor(math.Log10(dearest)) - 2; stops[len(stops)-1] < dearest; power++ {
		for _, times := range []float64{1, 2, 5} {
			stops = append(stops, numfmt.Tidy(times*math.Pow10(int(power))))
		}
	}
	return stops
}

// With is Policy.With, with no more tries than a new agent has trials.
func (t *Trials) With(p policy.Policy, k policy.Key, value float64) policy.Policy {
	p = p.With(k, value)
	if k == policy.Agent || k == policy.Then {
		p.Tries = min(p.Tries, max(t.Of(p.Agent).MostTries, 1))
		p.ThenTries = min(p.ThenTries, max(t.Of(p.Then).MostTries, 1))
	}
	return p
}
