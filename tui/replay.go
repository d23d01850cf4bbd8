package tui

import (
	"slices"
	"sync"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/view"
)

// onRuns reports whether the keys are for the newest draft's recorded runs, and not for a model.
func (m *Model) onRuns() bool { return m.state.scene.OnRuns(m.next) }

// A replayNeed is how much of a replay the screen shows.
type replayNeed int

const (
	noReplay replayNeed = iota
	pinsAlone
	wholeReplay
)

func (m *Model) replayNeed() replayNeed {
	title, hasPins := m.state.views.Current().About().Title, len(m.next.Replay.Pins) > 0
	switch {
	case !m.onRuns():
		return noReplay
	case title == view.ReplayTitle, title == view.CompareTitle && hasPins:
		return wholeReplay
	case hasPins, m.next.OnStage():
		return pinsAlone
	}
	return noReplay
}

// of is nil for no replay.
func (need replayNeed) of(d scene.Draft) func() *project.Replays {
	if need == noReplay {
		return nil
	}
	return sync.OnceValue(func() *project.Replays {
		if need == wholeReplay {
			return d.AsProject().Replays().Surveyed()
		}
		return d.AsProject().Replays()
	})
}

// replayFor is the command that adds its replay to a reply, and sends that again. It is nil if the reply is whole.
// No further reply is taken meanwhile, so a held key skips the policies that it has passed.
func (m *Model) replayFor(a reply) tea.Cmd {
	count := m.submitted[slices.IndexFunc(m.submitted, func(s submission) bool { return s.serial == a.serial })].replay
	if count == nil || a.replays != nil {
		return nil
	}
	return func() tea.Msg {
		a.replays = count()
		return a
	}
}

// openingView is where a project with recorded runs opens.
func openingView(views view.Set, p project.Project) int {
	if p.Replay.IsSet() {
		return views.Named(view.ReplayTitle)
	}
	return views.Named(view.RunsTitle)
}
