package fit

import (
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/runs/observe"
)

// Real runs are not the model's even chain, and one cannot match both their
// errors and their outcomes. The scenario is for predicting outcomes, so they
// count this many times over, and the calls settle what they leave open.
const outcomePriority = 50

// How far the log-likelihood must rise for the simpler account to be dropped.
const (
	hardTasksGain    = 2   // Akaike's rule, for two more params
	retrySuccessGain = 3.3 // a likelihood-ratio test at 1%
)

// search is one fitting problem.
type search struct {
	*evidence
	chain chain
	joint bool
	free  []param
	// tied is the estimate with retry success unset, if that is as good as any.
	tied *point
}

func (s *search) likelihood(weights []float64, outcomeWeight float64) func(point) float64 {
	return (&likelihood{evidence: s.evidence, chain: s.chain, weights: weights, outcomeWeight: outcomeWeight}).at
}

func without(params []param, drop ...param) []param {
	return slices.DeleteFunc(slices.Clone(params), func(p param) bool { return slices.Contains(drop, p) })
}

func (s *search) isFree(p param) bool { return slices.Contains(s.free, p) }

// vary returns at with the free ones of these params changed.
func (s *search) vary(at point, values map[param]float64) point {
	for p, value := range values {
		if s.isFree(p) {
			at[p] = value
		}
	}
	return at
}

// best finds the estimate, from the simplest account upwards. Where the runs
// show no hard tasks, it takes those params out of s.free.
func (s *search) best(given point, observed *observe.Figures) point {
	f := s.likelihood(s.weights(nil), outcomePriority)
	start := s.roughStart(given, observed)
	best := summit(f, without(s.free, retryFailure, hardShare, hardPower),
		start, s.vary(start, map[param]float64{sharedCause: 0.8}))
	if s.isFree(hardShare) || s.isFree(hardPower) {
		best = s.addHardTasks(f, best)
	}
	if s.isFree(retryFailure) {
		best = s.addRetrySuccess(f, best)
	}
	return best.point
}

// roughStart splits a step's failures into those flagged and those that show only in the outcome.
func (s *search) roughStart(given point, observed *observe.Figures) point {
	flagged, missed := 1e-3, 1e-3
	if observed.ErrorRate != nil {
		flagged += observed.ErrorRate.Value
	}
	if observed.Success != nil {
		missed += 1 - math.Pow(max(observed.Success.Value, 0.01), 1/float64(s.chain.steps))
	}
	return s.vary(given, map[param]float64{
		stepFailure: min(flagged+missed, 0.95), recall: flagged / (flagged + missed), sharedCause: 0.2,
	})
}

func (s *search) addHardTasks(f func(point) float64, even peak) peak {
	var starts []point
	for _, hard := range []struct{ share, factor float64 }{{0.5, 4}, {0.2, 6}, {0.7, 15}, {0.4, 300}} {
		starts = append(starts, s.vary(even.point, map[param]float64{
			hardShare: hard.share, hardPower: math.Log(hard.factor) / math.Log(mostHardFactor),
			stepFailure: min(even.point[stepFailure]/(1-hard.share+hard.share*hard.factor), 0.99/hard.factor),
		}))
	}
	uneven := summit(f, without(s.free, retryFailure), starts...)
	gain := uneven.height - even.height
	if !s.joint {
		gain /= outcomePriority
	}
	// A user who pins the share or the factor says that there are hard tasks.
	if gain > hardTasksGain || !s.isFree(hardShare) || !s.isFree(hardPower) {
		return uneven
	}
	s.free = without(s.free, hardShare, hardPower)
	return even
}

// addRetrySuccess keeps a retry as good as a first attempt unless the runs say
// otherwise: a retry that always fails looks much like a shared cause.
func (s *search) addRetrySuccess(f func(point) float64, tied peak) peak {
	start := tied.point
	start[retryFailure] = start.odds(1, 1).steps[0].fail[firstRung]
	other := s.vary(start, map[param]float64{
		sharedCause: start[sharedCause] / 2, retryFailure: 0.5 / math.Pow(mostHardFactor, start[hardPower]),
	})
	apart := summit(f, s.free, start, other)
	if apart.height-tied.height > retrySuccessGain || !s.isFree(sharedCause) {
		return apart
	}
	s.tied = &tied.point
	return summit(f, without(s.free, retryFailure), start)
}
