package fit

import (
	"math"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/stats"
)

// A param's range is wide, so that the runs cannot be said to tell it, if it
// takes more than this share of all its values; or of them if it is best at an end.
const wide, wideAtAnEnd = 0.5, 0.2

// sortedDraws returns the draws of a param that are set. It keeps to those in
// which a retry is as it is at the given point, if there are enough.
func sortedDraws(draws []point, p param, like point) (values []float64) {
	tied := func(at point) bool { return at[retryFailure] == engine.Unset }
	if alike := slices.DeleteFunc(slices.Clone(draws), func(at point) bool { return tied(at) != tied(like) }); len(alike) >= len(draws)/10 {
		draws = alike
	}
	for _, at := range draws {
		if at[p] != engine.Unset {
			values = append(values, at[p])
		}
	}
	slices.Sort(values)
	return values
}

// isUntold judges a param by its sorted draws, and its best value.
func isUntold(p param, values []float64, best float64) bool {
	low, high := stats.Middle95(values)
	if p == taskSpread {
		low, high = turnOf(low), turnOf(high)
	}
	atAnEnd := best < 1e-3 || best > 1-1e-3
	return high-low > wide || atAnEnd && high-low > wideAtAnEnd
}

// sliderValues returns the best fit, but with the median of each param that the
// runs do not tell. Its level is the middle task's.
func (p *posterior) sliderValues(best point, draws []point) (values point, untold []param) {
	for _, each := range without(p.unknown, stepFailure) {
		drawn := sortedDraws(draws, each, best)
		if best[each] != engine.Unset && len(drawn) > 0 && (!p.isFree(each) || isUntold(each, drawn, best[each])) {
			best[each] = stats.Quantile(drawn, 0.5)
			untold = append(untold, each)
		}
	}
	if untold != nil || !p.joint {
		best = p.refit(best, untold)
	}
	if !slices.Contains(p.unknown, stepFailure) {
		return best, untold
	}
	if middle, isUntold := p.middleOfSuccess(best, draws); isUntold {
		return middle, append(untold, stepFailure)
	}
	if best[stepFailure] < neverFails {
		best[stepFailure] = 0
	}
	return p.model.convert(best, ofMiddleTask), untold
}

const neverFails = 1e-9

// middleOfSuccess gives the step failure at which a run has the median success
// of the draws. It is untold where a few runs all succeed, or all fail.
func (p *posterior) middleOfSuccess(best point, draws []point) (middle point, untold bool) {
	const wideForSuccess, neverSucceeds = 0.05, 1e-3
	failures := make([]float64, len(draws))
	for i, at := range draws {
		failures[i] = p.model.with(ofMiddleTask).convert(at, ofWholeRun)[stepFailure]
	}
	low, high := stats.Middle95(failures)
	middle = p.model.convert(best, ofWholeRun)
	atAnEnd := best[stepFailure] < neverFails || !p.joint && 1-middle[stepFailure] < neverSucceeds
	middle[stepFailure] = stats.Quantile(failures, 0.5)
	return p.model.with(ofWholeRun).convert(middle, ofMiddleTask), !p.isFree(stepFailure) || atAnEnd && high-low > wideForSuccess
}

// refit holds the given params at their values, and finds the best for the rest.
func (s *search) refit(at point, held []param) point {
	if at[retryFailure] == engine.Unset {
		held = append(held, retryFailure)
	}
	if at[taskSpread] == 0 {
		held = append(held, taskSpread)
	}
	free := without(s.free, held...)
	at = summit(s.likelihood(), free, at).point
	if s.joint || !s.isFree(stepFailure) || s.matchesPasses(at) {
		return at
	}
	// Outcomes have the last word. Real tasks differ in no one way, so with three trials or more the aim is pass^k itself.
	l := &likelihood{evidence: s.evidence, model: s.model, emphasis: emphasis{outcomes: outcomePriority}}
	if len(s.passAll) >= 3 {
		l.emphasis = emphasis{passes: outcomePriority}
	}
	ofOutcomes := without(free, toldByCalls...)
	at = summit(l.at, ofOutcomes, at).point
	ofCalls := &likelihood{evidence: s.evidence, model: s.model.with(ofWholeRun), emphasis: emphasis{calls: 1}}
	at = summit(ofCalls.at, without(free, ofOutcomes...), s.model.convert(at, ofWholeRun)).point
	return ofCalls.convert(at, s.model.level)
}

// matchesPasses reports whether every pass^k is close. Runs that all succeed
// count as matched, since only steps that never fail would match them.
func (s *search) matchesPasses(at point) bool {
	classes, _ := s.model.odds(at)
	for i, observed := range s.passAll {
		predicted := 0.0
		for _, class := range classes {
			predicted += class.share * math.Pow(class.success(s.model.chain), float64(i+1))
		}
		if observed < 1 && math.Abs(predicted-observed) > shareSlack/2 {
			return false
		}
	}
	return true
}
