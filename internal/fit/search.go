package fit

import (
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/analysis"
)

// Real runs are not the model's even chain, and one cannot match both their
// errors and their outcomes. The scenario is for predicting outcomes, so they
// count this many times over, and the calls settle what they leave open.
const outcomePriority = 50

// How far the log-likelihood must rise for the simpler model to be dropped.
const (
	spreadGain       = 1   // Akaike's rule
	hardTasksGain    = 4   // over a spread, which predicts better where the two fit alike
	retrySuccessGain = 3.3 // a likelihood-ratio test at 1%
)

// search is one fitting problem.
type search struct {
	*evidence
	model model
	joint bool
	free  []param
}

func (s *search) likelihood() func(point) float64 {
	return (&likelihood{evidence: s.evidence, model: s.model, termWeights: termWeights{outcomes: outcomePriority, calls: 1}}).at
}

func without(params []param, drop ...param) []param {
	return slices.DeleteFunc(slices.Clone(params), func(p param) bool { return slices.Contains(drop, p) })
}

func (s *search) isFree(p param) bool { return slices.Contains(s.free, p) }

// vary returns at with these values set, for the params that are free.
func (s *search) vary(at point, values map[param]float64) point {
	for p, value := range values {
		if s.isFree(p) {
			at[p] = value
		}
	}
	return at
}

// gain is the gain in log-likelihood, with outcomes counted once.
func (s *search) gain(to, from optimum) float64 {
	if s.joint {
		return to.logDensity - from.logDensity
	}
	return (to.logDensity - from.logDensity) / outcomePriority
}

// best finds the estimate, from the simplest model upwards. Tasks differ either by a spread or in two classes;
// the other's params are removed from s.free.
func (s *search) best(given point, observed *analysis.Figures) point {
	f := s.likelihood()
	start := s.roughStart(given, observed)
	even := maximize(f, without(s.free, retryFailure, hardShare, hardPower, taskSpread),
		start, s.vary(start, map[param]float64{sharedCause: 0.8}))
	spread := even
	if s.isFree(taskSpread) {
		spread = s.addSpread(f, even)
	}
	bySpread := without(s.free, hardShare, hardPower)
	best := s.addRetrySuccess(f, spread, bySpread)
	if classes, better := s.twoClasses(f, even, spread, best); better {
		s.free = without(s.free, taskSpread)
		return classes.point
	}
	s.free = bySpread
	return best.point
}

// twoClasses reports whether two classes of task fit better than a spread. They can mimic weak retries, so
// they must also beat the best model with those.
func (s *search) twoClasses(f func(point) float64, even, spread, best optimum) (classes optimum, better bool) {
	told := s.isFree(hardShare) != s.isFree(hardPower) // a user who pins either says that there are hard tasks
	seemAlike := s.isFree(taskSpread) && spread == even
	if !told && (!s.isFree(hardShare) || seemAlike) {
		return classes, false
	}
	classes = s.addHardTasks(f, even)
	if !told && s.gain(classes, spread) <= hardTasksGain {
		return classes, false
	}
	classes = s.addRetrySuccess(f, classes, without(s.free, taskSpread))
	return classes, told || s.gain(classes, best) > hardTasksGain
}

// roughStart splits a step's failures into those flagged and those that show only in the outcome.
func (s *search) roughStart(given point, observed *analysis.Figures) point {
	flagged, missed := 1e-3, 1e-3
	if observed.ErrorRate != nil {
		flagged += observed.ErrorRate.Value
	}
	if observed.Success != nil {
		missed += 1 - math.Pow(max(observed.Success.Value, 0.01), 1/float64(s.model.chain.steps))
	}
	return s.vary(given, map[param]float64{
		stepFailure: min(flagged+missed, 0.95), recall: flagged / (flagged + missed), sharedCause: 0.2,
	})
}

// addSpread fits a spread only if one helps with the other params fixed, since fitting it is slow.
func (s *search) addSpread(f func(point) float64, even optimum) optimum {
	start := even
	for _, spread := range []float64{1.1, 1.3, 2, 4, 10, 50} {
		at := s.vary(even.point, map[param]float64{taskSpread: spreadParam(math.Log(spread))})
		if logDensity := f(at); logDensity > start.logDensity {
			start = optimum{at, logDensity}
		}
	}
	if start == even {
		return even
	}
	if uneven := maximize(f, without(s.free, retryFailure, hardShare, hardPower), start.point); s.gain(uneven, even) > spreadGain {
		return uneven
	}
	return even
}

func (s *search) addHardTasks(f func(point) float64, even optimum) optimum {
	var starts []point
	for _, hard := range []struct{ share, factor float64 }{{0.5, 4}, {0.2, 6}, {0.7, 15}, {0.4, 300}} {
		starts = append(starts, s.vary(even.point, map[param]float64{hardShare: hard.share, hardPower: math.Log(hard.factor) / math.Log(mostFactor)}))
	}
	return maximize(f, without(s.free, retryFailure, taskSpread), starts...)
}

// addRetrySuccess keeps a retry as good as a first attempt unless the runs say
// otherwise: a retry that always fails looks much like a shared cause.
func (s *search) addRetrySuccess(f func(point) float64, tied optimum, free []param) optimum {
	if !s.isFree(retryFailure) {
		return tied
	}
	start := tied.point
	if start[taskSpread] == 0 {
		free = without(free, taskSpread)
	}
	q := s.model.convert(start, ofMedianTask)[stepFailure]
	start[retryFailure] = tied.odds(q, class{factor: 1, grade: 1}).steps[0].fail[firstRung]
	other := s.vary(start, map[param]float64{
		sharedCause: start[sharedCause] / 2, retryFailure: 0.5 / math.Pow(mostFactor, start[hardPower]),
	})
	apart := maximize(f, free, start, other)
	if apart.logDensity-tied.logDensity > retrySuccessGain || !s.isFree(sharedCause) {
		return apart
	}
	return tied
}
