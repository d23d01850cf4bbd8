package fit

import (
	"math"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/stats"
)

// recordParams turns the sliders' values and the draws into estimates.
func (f *fitter) recordParams(p *posterior, values point, unidentified []param, draws []point) {
	for each := range paramCount {
		if !slices.Contains(p.unknown, each) {
			f.recordGiven(each)
			continue
		}
		e := Setting{Key: paramKeys[each], Source: Inferred, Note: f.noteOn(each, values), Estimate: stats.Estimate{Value: each.setting(values[each])}}
		for _, at := range draws {
			e.draws = append(e.draws, each.setting(at[each]))
		}
		switch whyNot := f.open[each]; {
		case whyNot != "":
			e.Source = Assumed
			e.Note = whyNot
		case e.Value == engine.Unset:
			e.Source = Assumed
			e.Note = "left unset: these retries do not tell it from shared cause; it takes more of them"
		case slices.Contains(unidentified, each) && values[each] > 0:
			e.Note += "; these runs hardly narrow it down, so the value is the middle of its draws"
		}
		f.record(e.withEnds(each))
	}
}

// withEnds gives the estimate the interval of its draws, which always holds its value.
func (e Setting) withEnds(p param) Setting {
	set := slices.DeleteFunc(slices.Clone(e.draws), func(x float64) bool { return x == engine.Unset })
	e.Low, e.High = e.Value, e.Value
	if len(set) > 0 {
		low, high := stats.Middle95(set)
		e.Low, e.High = min(significant(low, p), e.Value), max(significant(high, p), e.Value)
	}
	return e
}

// significant rounds an end of an interval as the values of its param are.
func significant(value float64, p param) float64 {
	if p == hardPower || p == taskSpread {
		return roundTo(value, 2)
	}
	return roundChance(value)
}

// recordGiven records a param that was not estimated.
func (f *fitter) recordGiven(p param) {
	key := paramKeys[p]
	e := Setting{Key: key, Source: Assumed, Estimate: stats.Estimate{Value: f.Settings.Get(key)}}
	switch {
	case p == fallbackFailure:
		e.Note = "no run has a fallback; advice that adds one leans on this"
	case p == replanFailure:
		e.Note = "no run has a replan; advice that adds one leans on this"
	case p == retryFailure:
		e.Note = "left unset: it takes two retries or more on a step to tell it from shared cause"
	case p == taskSpread:
		e.Note = "two classes of task fit these runs better"
	case !f.shape.repeated:
		e.Note = needsTrials
	default:
		e.Note = "not used: these trials show no sign of two classes of task, beyond task_spread"
	}
	f.record(e)
}

func (f *fitter) noteOn(p param, values point) string {
	var note string
	switch p {
	case stepFailure:
		note = f.noteOnStepSuccess()
	case recall:
		return "from the errors that were flagged, against the failures that show only in outcomes"
	case sharedCause:
		return "from how often a step that failed fails again"
	case retryFailure:
		note = "from how later retries fare beside the first"
	case fallbackFailure, replanFailure:
		note = "from how often one was flagged"
	default:
		if !f.shape.repeated {
			return "from how errors bunch in some runs"
		}
		return "from how alike the trials of a task are"
	}
	switch {
	case values[hardShare] > 0:
		note += "; for tasks that are not hard"
	case values[taskSpread] > 0:
		note += "; for the middle task"
	}
	return note
}

func (f *fitter) noteOnStepSuccess() string {
	switch {
	case f.Observed.RunsWithOutcome == 0:
		return "from errors alone, so it rests on the value taken for recall"
	case f.shape.mostDetail == runs.OutcomeOnly:
		return "from outcomes alone"
	}
	return "from errors and outcomes"
}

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

// calibrate brings the model's success within a point of the counted one. It moves the step
// failure or the share of hard tasks, whichever leaves pass^k nearer to the runs'.
func (f *fitter) calibrate(values point) point {
	const mostOff, slack = 0.009, 0.005
	if f.Observed.Success == nil || f.isPinned(engine.StepSuccess) {
		return values
	}
	counted := f.Observed.Success.Value
	off := f.successAt(values) - counted
	if math.Abs(off) <= mostOff {
		return values
	}
	wanted := counted + math.Copysign(slack, off)
	best := f.moveTo(wanted, values, stepFailure)
	if values[hardShare] == 0 || f.isPinned(engine.HardShare) {
		return best
	}
	other := f.moveTo(wanted, values, hardShare)
	if math.Abs(f.successAt(other)-counted) <= mostOff && f.missOfPasses(other) < f.missOfPasses(best) {
		return other
	}
	return best
}

// moveTo finds the value of a param that gives a success, which must fall as the param rises.
// It bisects the log odds, since hard tasks feel the smallest failure.
func (f *fitter) moveTo(success float64, values point, p param) point {
	const halvings = 30
	low, high := -32.0, 32.0
	for range halvings {
		middle := (low + high) / 2
		values[p] = 1 / (1 + math.Exp(-middle))
		if f.successAt(values) > success {
			low = middle
		} else {
			high = middle
		}
	}
	return values
}

func (f *fitter) missOfPasses(values point) (miss float64) {
	model := f.figuresAt(values).PassAll
	for i, pass := range f.Observed.PassesOfAll() {
		miss += math.Abs(model[i] - pass.All.Value)
	}
	return miss
}

func (f *fitter) successAt(values point) float64 { return f.figuresAt(values).Of(engine.Success).Value }

// figuresAt leaves out the pinned settings that the estimates are made without.
func (f *fitter) figuresAt(values point) *engine.Figures {
	s := engine.Defaults()
	for _, key := range []engine.Key{engine.Steps, engine.Retries, engine.Fallbacks, engine.Replans, engine.Restarts, engine.Checkpoint} {
		s = mustSet(s, key, f.Settings.Get(key))
	}
	for p, key := range paramKeys {
		s = mustSet(s, key, param(p).setting(values[p]))
	}
	return engine.Exact(s)
}
