package tui

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/scenarios"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// A picker is the list of what can be opened.
type picker struct {
	files  []File
	cursor int
}

func (p *picker) move(by int) { p.cursor = canvas.Clamp(p.cursor+by, 0, len(p.files)-1) }

// openPicker lists the built-in scenarios or tours, and then the user's files.
func (m *Model) openPicker(tours bool) {
	p := &picker{}
	if tours {
		for _, name := range scenarios.TourNames() {
			tour, err := scenarios.BuiltinTour(name)
			p.files = append(p.files, File{Name: name, About: tour.Description, Open: func() (scenarios.Scenario, *scenarios.Tour, error) { return scenarios.Scenario{}, &tour, err }})
		}
	} else {
		for _, name := range scenarios.Names() {
			sc, err := scenarios.Builtin(name)
			p.files = append(p.files, File{Name: name, About: sc.Description, Open: func() (scenarios.Scenario, *scenarios.Tour, error) { return sc, nil, err }})
		}
	}
	if m.options.Files != nil {
		p.files = append(p.files, m.options.Files()...)
	}
	m.private.picker = p
}

func (m *Model) pickerKey(msg tea.KeyMsg) tea.Cmd {
	p := m.private.picker
	const page = 10
	switch msg.String() {
	case "enter":
		return m.openPicked()
	case "esc", "q":
		m.private.picker = nil
	case "up", "k":
		p.move(-1)
	case "down", "j":
		p.move(1)
	case "pgup":
		p.move(-page)
	case "pgdown":
		p.move(page)
	case "home":
		p.move(-len(p.files))
	case "end":
		p.move(len(p.files))
	}
	return nil
}

func (m *Model) openPicked() tea.Cmd {
	file := m.private.picker.files[m.private.picker.cursor]
	sc, tour, err := file.Open()
	if err != nil {
		m.complain(err)
		return nil
	}
	m.private.picker = nil
	if tour != nil {
		m.startTour(tour)
		return nil
	}
	if m.next.Tour != nil {
		m.leaveTour()
	}
	m.state.scene.StopEditing()
	m.say("Opened " + file.Name + ". Press u to go back.")
	m.commit(m.draftOf(sc))
	return m.watch(&file)
}

// draw gives the chosen entry's description in full below the list.
func (p *picker) draw(c canvas.Canvas) {
	inner := c.Box("Open", true)
	c.Caption(theme.Muted, "↑↓ choose · enter open · esc close")
	list, about := inner.SplitTop(inner.H - 3)
	about.Fill(0, 0, about.W, "─", theme.Border)
	about.Lines(1, c.Paragraph(p.files[p.cursor].About, about.W, theme.Plain))
	nameWidth := 0
	for _, file := range p.files {
		nameWidth = max(nameWidth, min(c.Width(file.Name)+4, list.W*2/3))
	}
	top := card.ScrolledTo(p.cursor, len(p.files), list.H)
	for i := top; i < min(len(p.files), top+list.H); i++ {
		row := list.Row(i - top)
		row.Mark(canvas.OnRow, i)
		name, rest := row.SplitLeft(nameWidth)
		name.Text(2, 0, p.files[i].Name, card.DrawCursor(row, i == p.cursor, true))
		rest.Text(0, 0, p.files[i].About, theme.Muted)
	}
}
