package fit

import (
	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/runs"
)

// chooseParams frees each chance that the runs can tell, and assumes the rest.
func (f *fitter) chooseParams() {
	f.choose(stepFailure, f.whyNoStepSuccess())
	if f.shape.mostDetail == runs.OutcomeOnly && f.Observed.RunsWithOutcome > 0 {
		f.assume(engine.Recall, 0, "no calls are recorded, so step success stands for the result after any recovery")
	} else {
		f.choose(recall, f.whyNoRecall())
	}
	f.choose(sharedCause, f.whyNoSharedCause())
	f.choose(retryFailure, f.whyNoRetrySuccess())
	f.choose(hardShare, f.whyNoHardTasks())
	f.choose(hardPower, f.whyNoHardTasks())
	if f.shape.most[fallbackRung] > 0 {
		f.choose(fallbackFailure, "")
	}
	if f.shape.most[replanRung] > 0 {
		f.choose(replanFailure, "")
	}
}

// choose frees p unless it is pinned, or there is a reason why it cannot be told.
func (f *fitter) choose(p param, whyNot string) {
	if key := paramKeys[p]; whyNot != "" || f.isPinned(key) {
		f.assume(key, f.Settings.Get(key), whyNot)
		return
	}
	f.free = append(f.free, p)
}

func (f *fitter) whyNoStepSuccess() string {
	if f.Observed.RunsWithOutcome == 0 && f.Observed.ToolCalls == 0 {
		return "it takes outcomes, or tool calls"
	}
	return ""
}

func (f *fitter) whyNoRecall() string {
	switch o := f.Observed; {
	case o.RunsWithOutcome == 0:
		return "only outcomes show the failures that were missed; record whether each run was right"
	case o.ToolErrors == 0 && o.Successes == o.RunsWithOutcome:
		return "nothing failed; it takes runs in which something does"
	}
	return ""
}

func (f *fitter) whyNoSharedCause() string {
	if f.shape.most[retryRung] == 0 && f.shape.restarts == 0 {
		return "it takes a record of failed calls and their retries"
	}
	return ""
}

func (f *fitter) whyNoRetrySuccess() string {
	switch retries := f.shape.most[retryRung]; {
	case retries == 0:
		return "left unset: it takes two retries or more on a step to tell it from shared cause"
	case retries == 1 && !f.isPinned(engine.SharedCause):
		return "left unset: with one retry it cannot be told from shared cause; it takes two or more, or --shared-cause"
	}
	return ""
}

func (f *fitter) whyNoHardTasks() string {
	if !f.shape.repeated {
		return "it takes outcomes from several trials of each task"
	}
	return ""
}

// recordParams turns the fitted chances into estimates.
func (f *fitter) recordParams(s *search, best, low, high point) {
	isWide := func(p param) bool { return high[p]-low[p] > 0.9 }
	if s.tied != nil && isWide(retryFailure) {
		best = *s.tied
	}
	for _, p := range f.free {
		from, to := p.setting(low[p]), p.setting(high[p])
		e := Estimate{Key: paramKeys[p], Value: p.setting(best[p]), Basis: Inferred, Note: f.noteOn(p, best)}
		e.Low = min(from, to, e.Value)
		e.High = max(from, to, e.Value)
		switch {
		case e.Value == engine.Unset:
			e.Basis = Assumed
			e.Note = "left unset: these retries do not tell it from shared cause; it takes more of them"
		case !s.isFree(p):
			e.Low = e.Key.Info().Min
			e.High = e.Key.Info().Max
			e.Note = "these trials show no sign that some tasks are harder"
		case isWide(p):
			e.Note += "; these runs hardly narrow it down"
		}
		f.record(e)
	}
}

func (f *fitter) noteOn(p param, best point) string {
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
		return "from how alike the trials of a task are"
	}
	if best[hardShare] > 0 {
		note += "; for tasks that are not hard"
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
