package tui

import (
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/tui/internal/scene"
)

const longestHistory = 1000

// commit is edit, with a place in the undo history.
func (m *Model) commit(d scene.Draft) {
	if m.refuses(d) {
		return
	}
	m.undo = append(m.undo[max(len(m.undo)-longestHistory, 0):], m.next)
	m.redo = nil
	m.adopt(d)
}

func (m *Model) undoLast() {
	if len(m.undo) == 0 {
		m.say("Nothing to undo.")
		return
	}
	m.say("Undone: " + describeDrafts(m.undo[len(m.undo)-1], m.next) + ".")
	m.travel(&m.undo, &m.redo)
}

func (m *Model) redoLast() {
	if len(m.redo) == 0 {
		m.say("Nothing to redo.")
		return
	}
	m.say("Redone: " + describeDrafts(m.next, m.redo[len(m.redo)-1]) + ".")
	m.travel(&m.redo, &m.undo)
}

// travel moves a draft from one history to the other.
func (m *Model) travel(from, to *[]scene.Draft) {
	d := (*from)[len(*from)-1]
	*from = (*from)[:len(*from)-1]
	*to = append(*to, m.next)
	m.edit(d)
}

// beforeLastChange passes over changes to the pins, and takes a run of changes to one setting as one.
func (m *Model) beforeLastChange() (before engine.Settings, ok bool) {
	now := m.next.Settings
	for _, d := range slices.Backward(m.undo) {
		switch {
		case !d.Project.HasModel():
			return before, ok
		case d.Settings.Equal(now):
		case !ok || isOneChange(before, now) && isOneChange(d.Settings, now) && isOneChange(d.Settings, before):
			before, ok = d.Settings, true
		case !d.Settings.Equal(before):
			return before, true
		}
	}
	return before, ok
}

func isOneChange(a, b engine.Settings) bool { return len(engine.Differences(a, b)) == 1 }
