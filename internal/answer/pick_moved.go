package answer

import (
	"slices"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/runs"
)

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
