package view

import (
	"slices"

	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/runs"
)

// keepPlace finds the same row, task and run in a later reading, in which they may have other ranks.
// A cursor that is still at the start stays there.
func (v *recorded) keepPlace(h Host, from, to *project.Set) {
	was := v.stateFor(from)
	*v = was
	v.of = setIdentity(to)
	if was.task > 0 || was.depth > atFindings {
		v.task = max(answer.MovedTask(was.task, from, to), 0)
	}
	if was.row != 0 || was.depth > atFindings {
		v.keepRow(h, was, from, to)
	}
	if was.depth > atFindings {
		v.keepRun(h, was, from, to)
	}
}

// keepRow follows the pick, which may move between the findings and a table. Failing that, it stays in its part.
func (v *recorded) keepRow(h Host, was recorded, from, to *project.Set) {
	s := h.Scene()
	room, _ := h.Room()
	before, after := was.page(s, from, room), v.page(s, to, room)
	id, pick, found := rowAt(before.parts, before.rows().cursorAt(was.row))
	if found && id != gridID {
		pick, found = pick.Moved(from, to)
	}
	rows := after.rows()
	if at := slices.Index(rows.picks, pick); found && at >= 0 && pick.NamesATool() {
		v.row = at - rows.first
		return
	}
	first := -rows.first
	for _, p := range after.parts {
		if found && p.id == id {
			at := slices.Index(p.picks, pick)
			if at < 0 {
				at = slices.IndexFunc(p.picks, pick.IsLike)
			}
			v.row = first + max(at, 0)
		}
		first += len(p.picks)
	}
}

func rowAt(parts []part, row int) (id string, pick answer.Pick, found bool) {
	for _, p := range parts {
		if row < len(p.picks) {
			return p.id, p.picks[row], true
		}
		row -= len(p.picks)
	}
	return "", pick, false
}

func (v *recorded) keepRun(h Host, was recorded, from, to *project.Set) {
	pick, found := was.pick.Moved(from, to)
	var picked []*runs.Run
	if found {
		picked = pick.Runs(to)
	}
	if len(picked) == 0 {
		v.depth = atFindings
		v.pick = answer.Pick{}
		h.Say("The list that was open has no runs any more.")
		return
	}
	v.pick = pick
	before := was.pick.Runs(from)
	if was.run >= len(before) {
		return
	}
	at := slices.IndexFunc(picked, func(run *runs.Run) bool { return answer.IsSameRun(run, before[was.run]) })
	if at >= 0 {
		v.run = at
		return
	}
	v.run = min(was.run, len(picked)-1)
	if was.depth == atCalls {
		v.depth = atRuns
		h.Say("The run that was open is no longer one of these.")
	}
}
