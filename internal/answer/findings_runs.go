package answer

import (
	"slices"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

// Runs lists the runs of a pick, those of the least successful task first.
func (p Pick) Runs(set *project.Set) (picked []*runs.Run) {
	if p.kind == ofTask {
		return set.ByTask[p.place]
	}
	for _, trials := range set.ByTask {
		picked = append(picked, p.Among(set, trials)...)
	}
	return picked
}

// Among lists those of one task's trials that the pick has.
func (p Pick) Among(set *project.Set, trials []*runs.Run) (picked []*runs.Run) {
	successes, failures := runs.CountOutcomes(trials)
	if p.kind == neverTasks && (successes > 0 || failures == 0) || p.kind == sometimesTasks && (successes == 0 || failures == 0) {
		return nil
	}
	for _, run := range trials {
		if p.takes(set, run) {
			picked = append(picked, run)
		}
	}
	return picked
}

// IsOfCalls reports whether the pick is of something that runs did, and not of how they or their tasks ended.
func (p Pick) IsOfCalls() bool {
	return p.NamesATool() || slices.Contains([]pickKind{withFailedCheck, looping, cycling, stuck, overCap}, p.kind)
}

func (p Pick) takes(set *project.Set, run *runs.Run) bool {
	switch p.kind {
	case failedWithError:
		return run.HasFailed() && run.Errors > 0
	case failedWithoutError:
		return run.HasFailed() && run.Errors == 0 && run.Detail >= runs.Counts
	case withoutOutcome:
		return run.Outcome == runs.NoOutcome
	case misjudged:
		isJudged := run.Review.Given && run.Outcome != runs.NoOutcome && run.Outcome != runs.GivenUp
		return isJudged && run.Review.Passes(set.Figures.Review.Mark) == run.HasFailed()
	case withAnyError:
		return run.Errors > 0
	case sinceShift, latestRuns:
		return run.Start >= p.since
	case withError:
		if group := &set.Figures.Errors[p.place]; group.OfRun {
			return set.Pattern(run.Message) == group.Pattern
		}
		return p.ownCall(set, run) != analysis.NoCall
	case withTool, looping, cycling, stuck, timed:
		return p.ownCall(set, run) != analysis.NoCall
	case withLongWait:
		return run.Log != nil && run.Log.Waits > 0
	case withDifference, withFailedCheck:
		fault, isExplained := set.Figures.Faults[run]
		return isExplained && fault.Cause == p.cause(set.Figures)
	case overCap, costliest:
		needs, recorded := analysis.Needs(run, p.on)
		return recorded && needs > p.limit
	}
	return true
}

func (p Pick) cause(o *analysis.Figures) analysis.Cause {
	if p.kind == withFailedCheck {
		return o.FailedChecks[p.place].Cause()
	}
	return o.Differences[p.place].Cause()
}

// ownCall is the place of the call that puts a run in the pick, or NoCall.
func (p Pick) ownCall(set *project.Set, run *runs.Run) int {
	o := set.Figures
	switch p.kind {
	case withTool:
		return slices.IndexFunc(run.Calls, func(call runs.Call) bool { return isTo(set, call, o.Tools[p.place].Name) })
	case withError:
		group := &o.Errors[p.place]
		return slices.IndexFunc(run.Calls, func(call runs.Call) bool {
			return call.Failed && set.Pattern(call.Message) == group.Pattern && isTo(set, call, group.Tool)
		})
	case looping:
		return analysis.FirstFailedRepeat(run)
	case cycling:
		if start, _, times := analysis.LongestCycle(run); times > 0 {
			return start
		}
	case stuck:
		return analysis.FirstStuckCall(run)
	case overCap:
		if p.on == analysis.OnCalls && int(p.limit) < len(run.Calls) {
			return int(p.limit)
		}
	case timed, withLongWait:
		return slowestCall(run, func(call runs.Call) bool {
			isLong := call.Seconds > runs.LongWait
			return isLong == (p.kind == withLongWait) && (p.place < 1 || isTo(set, call, o.TimeUse.Tools[p.place-1].Tool))
		})
	}
	return analysis.NoCall
}

func isTo(set *project.Set, call runs.Call, tool string) bool {
	name := set.Text(call.Tool)
	return name == tool || text.Clean(name) == tool
}

func slowestCall(run *runs.Run, counts func(runs.Call) bool) int {
	place, longest := analysis.NoCall, float32(0)
	for i, call := range run.Calls {
		if call.Seconds > longest && counts(call) {
			place, longest = i, call.Seconds
		}
	}
	return place
}

// CallInQuestion is where to open a run: at the call that the pick is about, or else where the run went wrong.
// Where a write is missing, that is the last try at it, or else the run's last call.
func (p Pick) CallInQuestion(set *project.Set, run *runs.Run) int {
	if place := p.ownCall(set, run); place != analysis.NoCall {
		return place
	}
	fault, isExplained := set.Figures.Faults[run]
	switch {
	case !isExplained:
		return max(slices.IndexFunc(run.Calls, func(call runs.Call) bool { return call.Failed }), 0)
	case fault.Call != analysis.NoCall:
		return fault.Call
	}
	for i, call := range slices.Backward(run.Calls) {
		if call.Failed && isTo(set, call, fault.Tool) {
			return i
		}
	}
	return max(len(run.Calls)-1, 0)
}
