package tui

import (
	"context"
	"slices"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/tui/internal/view"
)

// Recorded runs open with no model. The first key that asks about one has it fitted, and then acts.

// keysOfRuns work on recorded runs alone.
var keysOfRuns = append(strings.Fields("up down k j left right h l H L shift+left shift+right home end enter esc "+
	"[ ] pgup pgdown backspace z c A ? q o T u U ctrl+r"), " ")

func (m *Model) lacksModelFor(key string) bool {
	if digit, err := strconv.Atoi(key); err == nil && m.showsRunsAlone(digit-1) {
		return false
	}
	return !m.next.Project.HasModel() && !slices.Contains(keysOfRuns, key)
}

// showsRunsAlone reports whether the view at that index needs no model.
func (m *Model) showsRunsAlone(index int) bool {
	views := m.state.views
	return index == views.Named(view.RunsTitle) || index == views.Named(view.CompareTitle) && len(m.next.Project.Comparisons()) > 0
}

// stayWithRuns leaves a view or the sliders that the newest draft has no model for.
func (m *Model) stayWithRuns() {
	if !m.next.Project.HasModel() && (!m.showsRunsAlone(m.state.views.Open) || !m.state.scene.InList) {
		m.switchTo(m.homeView())
	}
}

func (m *Model) fitThenPress(key tea.KeyMsg) tea.Cmd {
	p := m.next.Project
	o := &opening{progress: engine.Progress{Stage: "Fitting the model"}, stopped: "Stopped fitting the model.", held: []tea.KeyMsg{key}, holdsKeys: true, isFit: true}
	return m.startOpening(o, func(ctx context.Context, tell func(engine.Progress)) func() tea.Cmd {
		_, err := p.Fit(ctx, tell)
		return func() tea.Cmd {
			now := m.next.Project // followed runs may have grown meanwhile
			if err != nil {
				m.complain(err)
			} else if now.Current() != nil {
				fitted := m.next.On(now.Opening(now.Place()))
				fitted.Refits = m.next.Refits // the first model replaces none
				m.edit(fitted)
				m.state.scene.FocusOnLive(m.next.Settings)
			}
			if !m.next.Project.HasModel() {
				o.held = nil
			}
			return nil
		}
	})
}
