package tui

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/theme"
	"github.com/agentodds/agentodds/tui/internal/view"
)

func (m *Model) toggleHelp() {
	m.state.help = !m.state.help
	m.state.scene.Page = 0
}

func (m *Model) helpKey(msg tea.KeyMsg) tea.Cmd {
	switch msg.String() {
	case "q":
		return m.quit()
	case "esc", "?", "enter":
		m.toggleHelp()
	case "pgup", "up", "left", "k", "h", "[":
		m.turnPage(-1)
	case "pgdown", "down", "right", "j", "l", "]", " ":
		m.turnPage(1)
	}
	return nil
}

func helpCards(views view.Set) []card.Card {
	cards := []card.Card{
		card.Text("The model",
			"A task is a chain of steps that must all be right. A detector flags some failed attempts, and those are tried again. A missed failure is passed on: the task finishes silently wrong. With nothing left to try, a task restarts, and in the end gives up.",
			"Exact figures come from a formula. A seeded simulation checks them.",
			"The tasks are synthetic, and no agent is called. The numbers are for reasoning, and are no forecast."),
	}
	for _, group := range keyGroups(views) {
		cards = append(cards, keysCard(group))
	}
	return append(cards,
		card.Text("The mouse", "Click or drag a slider, or turn the wheel over it. Click a view, a group or a row."),
		card.Text("What the model leaves out",
			"Tasks do not compete, so the real benefit of jitter does not show. An outage ends with the visit: a restart outlasts it.",
			"The detector is as good on shared causes as on any failure; real checkers share blind spots.",
			"Drift depends on position, not on the errors made. Undos are free and never fail. Steps do not run in parallel."))
}

func keysCard(group keyGroup) card.Card {
	const keyWidth = 10
	return card.Card{Title: group.Title, LayOut: func(*canvas.Sheet, int) card.Block {
		return card.Block{Height: len(group.Bindings), Draw: func(c canvas.Canvas) {
			for y, b := range group.Bindings {
				c.Text(0, y, b.Help().Key, theme.Title)
				c.Text(keyWidth, y, b.Help().Desc, theme.Plain)
			}
		}}
	}}
}
