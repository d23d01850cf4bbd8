package tui

import (
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/tui/internal/view"
)

// play sends the next tick to a view that is playing. Nothing ticks otherwise, so an idle dashboard does no work.
func (m *Model) play() tea.Cmd {
	if player, plays := m.state.views.Current().(view.Player); m.ticking || !plays || !player.IsPlaying() {
		return nil
	}
	m.ticking = true
	return tea.Tick(view.TickEvery, func(time.Time) tea.Msg {
		return later{m, func() tea.Cmd {
			m.ticking = false
			if m.toView(view.Tick{}) && !m.waiting() {
				m.tellState()
			}
			return nil
		}}
	})
}
