package fit

import (
	"cmp"
	"slices"

	"github.com/agentodds/agentodds/internal/runs"
)

// history is all that the model can use of one step in one run.
type history struct {
	flagged, passed [rungCount]int32
	// kept is the rung of the attempt whose result the run went on with.
	kept rung
	// unordered says that this is one call, which may be a first attempt or any other.
	unordered bool
}

var rungOfKind = [...]rung{runs.Retry: retryRung, runs.Fallback: fallbackRung, runs.Replan: replanRung, runs.Restart: firstRung}

// The histories of a step that passed at once, and of one that was only flagged.
var (
	cleanStep   = history{passed: [rungCount]int32{1}, kept: firstRung}
	flaggedStep = history{flagged: [rungCount]int32{1}, kept: noRung}
)

// The same of a call that is only counted.
var (
	cleanCall   = history{passed: [rungCount]int32{1}, kept: noRung, unordered: true}
	flaggedCall = history{flagged: [rungCount]int32{1}, kept: noRung, unordered: true}
)

// histories counts the histories of a run's steps.
func histories(run *runs.Run) map[history]int {
	counts := map[history]int{}
	if run.Detail == runs.Counts {
		counts[flaggedCall] = int(run.Errors)
		counts[cleanCall] = int(run.CallCount - run.Errors)
		if run.CutShort {
			counts[flaggedCall]++
		}
	}
	if run.Detail < runs.ToolCalls {
		return counts
	}
	steps := make([]history, run.Steps)
	for _, call := range untilGivingUp(run) {
		step, r := &steps[call.Step], rungOfKind[call.Kind]
		if call.Failed {
			step.flagged[r]++
			step.kept = noRung
		} else {
			step.passed[r]++
			step.kept = r
		}
	}
	// No call records the final answer. In a run that was cut short, it is the failure that was noticed.
	if run.Detail == runs.ToolCalls {
		steps[len(steps)-1] = cleanStep
		if run.CutShort {
			steps[len(steps)-1] = flaggedStep
		}
	}
	for _, step := range steps {
		if step != (history{}) {
			counts[step]++
		}
	}
	return counts
}

// untilGivingUp drops the steps that a run without a breaker goes on to fail
// after it has given up, which say nothing about their odds.
func untilGivingUp(run *runs.Run) []runs.Call {
	end := len(run.Calls)
	if run.Detail != runs.MarkedSteps || run.Outcome != runs.GivenUp {
		return run.Calls
	}
	for i := end - 1; i > 0 && run.Calls[i].Failed && run.Calls[i].Kind != runs.Restart; i-- {
		if run.Calls[i].Kind == runs.First && run.Calls[i-1].Failed {
			end = i
		}
	}
	return run.Calls[:end]
}

func compareHistories(a, b history) int {
	return cmp.Or(slices.Compare(a.flagged[:], b.flagged[:]), slices.Compare(a.passed[:], b.passed[:]), int(a.kept-b.kept))
}
