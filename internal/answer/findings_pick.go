package answer

import (
	"slices"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

// A Pick says which runs a finding or a row is about. It holds no message, so it serves a set without its text too.
type Pick struct {
	kind pickKind
	// place is that of the error, the tool or the task in its list.
	place int
	on    string
	limit float64
	// since is the earliest start of its runs. That of the latest stays as more come, so that none leaves an open list.
	since int64
}

type pickKind int

const (
	allRuns pickKind = iota
	failedWithError
	failedWithoutError
	neverTasks
	sometimesTasks
	withoutOutcome
	looping
	stuck
	withAnyError
	withError
	withTool
	ofTask
	overCap
	costliest
	sinceShift
	latestRuns
	misjudged
)

// TaskPick is the trials of a task, by its place in the set's ByTask.
func TaskPick(place int) Pick { return Pick{kind: ofTask, place: place} }

func capPick(caps analysis.Caps, c analysis.Cap) Pick {
	return Pick{kind: overCap, on: caps.On, limit: c.Limit}
}

func shiftPick(s analysis.Shift) Pick {
	return Pick{kind: sinceShift, on: s.Figure, since: s.At.UnixNano()}
}

// Title names the runs.
func (p Pick) Title(set *project.Set) string {
	switch p.kind {
	case withError:
		if tool := set.Figures.Errors[p.place].Tool; tool != "" {
			return "Runs with this error of " + toolName(tool)
		}
		return "Runs with this error"
	case withTool:
		return "Runs that call " + toolName(set.Figures.Tools[p.place].Name)
	case ofTask:
		return "Trials of " + taskLabel(set.ByTask[p.place])
	}
	return map[pickKind]string{
		allRuns: "All runs", failedWithError: "Failed runs with a tool error", failedWithoutError: "Failed runs with no tool error",
		neverTasks: "Runs of tasks that never succeed", sometimesTasks: "Runs of tasks that sometimes succeed",
		withoutOutcome: "Runs with no outcome", looping: "Runs with a loop", overCap: "Runs that the cap would stop",
		stuck: "Runs with a step that kept failing", withAnyError: "Runs with a tool error", costliest: "The costliest runs",
		sinceShift: "Runs since the shift", latestRuns: "The latest runs", misjudged: "Runs that the judge got wrong",
	}[p.kind]
}

// InWords says what was found of the runs, if anything.
func (p Pick) InWords(set *project.Set) string {
	for _, f := range Findings(set.Figures) {
		if f.Pick == p {
			return f.Text
		}
	}
	switch p.kind {
	case withError:
		return errorInWords(set.Figures.Errors[p.place])
	case ofTask:
		return TaskInWords(set.ByTask[p.place]) + "."
	}
	return ""
}

func taskLabel(trials []*runs.Run) string {
	name := text.ShortenMiddle(analysis.TaskName(trials), 80)
	if trials[0].Task == "" {
		return name
	}
	return "task " + name
}

// Runs lists the runs, those of the least successful task first.
func (p Pick) Runs(set *project.Set) (picked []*runs.Run) {
	if p.kind == ofTask {
		return set.ByTask[p.place]
	}
	hasIt := p.errorOrToolTest(set)
	for _, trials := range set.ByTask {
		successes, failures := runs.CountOutcomes(trials)
		if p.kind == neverTasks && (successes > 0 || failures == 0) || p.kind == sometimesTasks && (successes == 0 || failures == 0) {
			continue
		}
		for _, run := range trials {
			if p.takes(set, run, hasIt) {
				picked = append(picked, run)
			}
		}
	}
	return picked
}

func (p Pick) takes(set *project.Set, run *runs.Run, hasIt func(*runs.Run) bool) bool {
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
	case looping:
		return analysis.HasLoop(run)
	case stuck:
		return analysis.IsStuck(set.Set, run)
	case withAnyError:
		return run.Errors > 0
	case sinceShift, latestRuns:
		return run.Start >= p.since
	case withError, withTool:
		return hasIt(run)
	case overCap, costliest:
		needs, recorded := analysis.Needs(run, p.on)
		return recorded && needs > p.limit
	}
	return true
}

// errorOrToolTest tells the runs that a pick of an error or a tool is about.
func (p Pick) errorOrToolTest(set *project.Set) func(*runs.Run) bool {
	known := map[runs.Name]bool{}
	isOf := func(call runs.Call, tool string) bool {
		if _, seen := known[call.Tool]; !seen {
			known[call.Tool] = text.Clean(set.Text(call.Tool)) == tool
		}
		return known[call.Tool]
	}
	return func(run *runs.Run) bool {
		if p.kind == withTool {
			return slices.ContainsFunc(run.Calls, func(call runs.Call) bool { return isOf(call, set.Figures.Tools[p.place].Name) })
		}
		group := &set.Figures.Errors[p.place]
		if group.OfRun {
			return set.Pattern(run.Message) == group.Pattern
		}
		return slices.ContainsFunc(run.Calls, func(call runs.Call) bool {
			return call.Failed && set.Pattern(call.Message) == group.Pattern && isOf(call, group.Tool)
		})
	}
}

// NamesATool reports whether the pick is of a tool, or of one of its errors.
func (p Pick) NamesATool() bool { return p.kind == withError || p.kind == withTool }

// Moved returns the pick of the same thing in a later reading of the same files, if that still has it.
func (p Pick) Moved(from, to *project.Set) (moved Pick, found bool) {
	before, after := from.Figures, to.Figures
	switch p.kind {
	case withError:
		was := before.Errors[p.place]
		p.place = slices.IndexFunc(after.Errors, func(g analysis.ErrorGroup) bool {
			return g.Tool == was.Tool && g.Pattern == was.Pattern && g.OfRun == was.OfRun
		})
	case withTool:
		name := before.Tools[p.place].Name
		p.place = slices.IndexFunc(after.Tools, func(t analysis.Tool) bool { return t.Name == name })
	case ofTask:
		p.place = MovedTask(p.place, from, to)
	case misjudged:
		return p, after.Review != nil
	case sinceShift:
		if p.on == "" { // it is of the mix of tasks
			return p, len(after.MixChanges) > 0
		}
		all := shiftsOf(after, p.on)
		if len(all) == 0 {
			return p, false
		}
		p = shiftPick(chiefOf(all))
	}
	return p, p.place >= 0
}

// IsLike is true of picks that differ at most in a limit or a time, which move as runs are added.
func (p Pick) IsLike(other Pick) bool {
	other.limit = p.limit
	other.since = p.since
	return p == other
}

// MovedTask is the place in a later reading of the task at that place, or -1.
func MovedTask(place int, from, to *project.Set) int {
	was := from.ByTask[place][0]
	return slices.IndexFunc(to.ByTask, func(trials []*runs.Run) bool {
		return trials[0].Task == was.Task && (was.Task != "" || IsSameRun(trials[0], was))
	})
}

// IsSameRun goes by where a run was found, since each reading may make it anew.
func IsSameRun(a, b *runs.Run) bool { return a.Name == b.Name && a.Source == b.Source }
