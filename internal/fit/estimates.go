package fit

import (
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
