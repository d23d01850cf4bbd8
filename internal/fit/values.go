package fit

import (
	"math"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/stats"
)

// A param's range is wide, and the param unidentified, if it
// takes more than this share of all its values; or of them if it is best at an end.
const wide, wideAtAnEnd = 0.5, 0.2

// sortedDraws returns the draws of p that are set. If there are enough, it uses only those that agree with
// like on whether retryFailure is set.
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

// isUnidentified reports whether the sorted draws are too wide for the runs to identify p.
func isUnidentified(p param, values []float64, best float64) bool {
	low, high := stats.Middle95(values)
	if p == taskSpread {
		low, high = toArcsine(low), toArcsine(high)
	}
	atAnEnd := best < 1e-3 || best > 1-1e-3
	return high-low > wide || atAnEnd && high-low > wideAtAnEnd
}

// sliderValues returns the best fit, with each unidentified param at its median, at the level ofMedianTask.
func (p *posterior) sliderValues(best point, draws []point) (values point, unidentified []param) {
	for _, each := range without(p.unknown, stepFailure) {
		drawn := sortedDraws(draws, each, best)
		if best[each] != engine.Unset && len(drawn) > 0 && (!p.isFree(each) || isUnidentified(each, drawn, best[each])) {
			best[each] = stats.Quantile(drawn, 0.5)
			unidentified = append(unidentified, each)
		}
	}
	if unidentified != nil || !p.joint {
		best = p.refit(best, unidentified)
	}
	if !slices.Contains(p.unknown, stepFailure) {
		return best, unidentified
	}
	if middle, isUnidentified := p.middleOfSuccess(best, draws); isUnidentified {
		return middle, append(unidentified, stepFailure)
	}
	if best[stepFailure] < neverFails {
		best[stepFailure] = 0
	}
	return p.model.convert(best, ofMedianTask), unidentified
}

const neverFails = 1e-9

// middleOfSuccess gives the step failure at which a run has the draws' median success. It is unidentified
// where a few runs all succeed, or all fail.
func (p *posterior) middleOfSuccess(best point, draws []point) (middle point, unidentified bool) {
	const wideForSuccess, neverSucceeds = 0.05, 1e-3
	failures := make([]float64, len(draws))
	for i, at := range draws {
		failures[i] = p.model.with(ofMedianTask).convert(at, ofWholeRun)[stepFailure]
	}
	low, high := stats.Middle95(failures)
	middle = p.model.convert(best, ofWholeRun)
	atAnEnd := best[stepFailure] < neverFails || !p.joint && 1-middle[stepFailure] < neverSucceeds
	middle[stepFailure] = stats.Quantile(failures, 0.5)
	return p.model.with(ofWholeRun).convert(middle, ofMedianTask), !p.isFree(stepFailure) || atAnEnd && high-low > wideForSuccess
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
	at = maximize(s.likelihood(), free, at).point
	if s.joint || !s.isFree(stepFailure) || s.matchesPasses(at) {
		return at
	}
	// Outcomes take priority. No one distribution of difficulty fits real tasks, so with three trials or more, fit pass^k itself.
	l := &likelihood{evidence: s.evidence, model: s.model, termWeights: termWeights{outcomes: outcomePriority}}
	if len(s.passAll) >= 3 {
		l.termWeights = termWeights{passes: outcomePriority}
	}
	ofOutcomes := without(free, identifiedByCalls...)
	at = maximize(l.at, ofOutcomes, at).point
	ofCalls := &likelihood{evidence: s.evidence, model: s.model.with(ofWholeRun), termWeights: termWeights{calls: 1}}
	at = maximize(ofCalls.at, without(free, ofOutcomes...), s.model.convert(at, ofWholeRun)).point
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
