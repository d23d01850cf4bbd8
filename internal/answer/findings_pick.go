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
	withDifference
	withFailedCheck
	cycling
	// timed has the place of a tool among those of the TimeUse, from 1, or less for any tool.
	timed
	withLongWait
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
	case withDifference, withFailedCheck:
		return text.Capitalised(causeLabel(p.cause(set.Figures)))
	case ofTask:
		return "Trials of " + taskLabel(set.ByTask[p.place])
	}
	return map[pickKind]string{
		allRuns: "All runs", failedWithError: "Failed runs with a tool error", failedWithoutError: "Failed runs with no tool error",
		neverTasks: "Runs of tasks that never succeed", sometimesTasks: "Runs of tasks that sometimes succeed",
		withoutOutcome: "Runs with no outcome", looping: "Runs with a loop", overCap: "Runs that the cap would stop",
		stuck: "Runs with a step that kept failing", withAnyError: "Runs with a tool error", costliest: "The costliest runs",
		sinceShift: "Runs since the shift", latestRuns: "The latest runs", misjudged: "Runs that the judge got wrong",
		cycling: "Runs with a loop", timed: "Runs with timed calls", withLongWait: "Runs with a long wait",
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
	case withDifference, withFailedCheck:
		return p.faultInWords(set.Figures)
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

// NamesATool reports whether the pick is of a tool, or of its errors or writes.
func (p Pick) NamesATool() bool {
	return p.kind == withError || p.kind == withTool || p.kind == withDifference
}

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
	case withDifference:
		cause := p.cause(before)
		p.place = slices.IndexFunc(after.Differences, func(d analysis.Difference) bool { return d.Cause() == cause })
	case withFailedCheck:
		cause := p.cause(before)
		p.place = slices.IndexFunc(after.FailedChecks, func(c analysis.FailedCheck) bool { return c.Cause() == cause })
	case timed:
		if p.place > 0 && after.TimeUse != nil {
			name := before.TimeUse.Tools[p.place-1].Tool
			p.place = 1 + slices.IndexFunc(after.TimeUse.Tools, func(t analysis.ToolTime) bool { return t.Tool == name })
		}
		return p, after.TimeUse != nil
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

func (p Pick) isOfFault() bool { return p.kind == withDifference || p.kind == withFailedCheck }
