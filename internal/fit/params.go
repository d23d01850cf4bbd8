package fit

import (
	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/runs"
)

// chooseParams frees each param that the runs can identify, and notes why for the rest.
func (f *fitter) chooseParams(joint bool) {
	f.free, f.open = nil, map[param]string{}
	f.choose(stepFailure, f.whyNoStepSuccess())
	f.choose(recall, f.whyNoRecall())
	f.choose(sharedCause, f.whyNoSharedCause())
	if f.shape.most[retryRung] > 0 {
		f.choose(retryFailure, f.whyNoRetrySuccess())
	}
	whyAlike := f.whyTasksSeemAlike(joint)
	f.choose(taskSpread, whyAlike)
	if whyAlike == "" {
		f.choose(hardShare, "")
		f.choose(hardPower, "")
	}
	if f.shape.most[fallbackRung] > 0 {
		f.choose(fallbackFailure, "")
	}
	if f.shape.most[replanRung] > 0 {
		f.choose(replanFailure, "")
	}
}

// choose frees p unless it is pinned, or whyNot says why it is unidentified.
func (f *fitter) choose(p param, whyNot string) {
	switch {
	case f.isPinned(paramKeys[p]):
	case whyNot != "":
		f.open[p] = whyNot
	default:
		f.free = append(f.free, p)
	}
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
	case f.shape.mostDetail == runs.OutcomeOnly:
		return "it takes a record of the calls that failed, beside the outcomes"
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
	if f.shape.most[retryRung] == 1 && !f.isPinned(engine.SharedCause) {
		return "left unset: with one retry it cannot be told from shared cause; it takes two or more, or --shared-cause"
	}
	return ""
}

const needsTrials = "it takes outcomes from several trials of each task"

// whyTasksSeemAlike says why task difficulty is unidentified. Repeated trials identify it, as do the errors of
// an even chain.
func (f *fitter) whyTasksSeemAlike(joint bool) string {
	if !f.shape.repeated && (!joint || f.Observed.ToolErrors == 0) {
		return needsTrials
	}
	return ""
}
