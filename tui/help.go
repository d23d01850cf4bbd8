package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	"github.com/charmbracelet/bubbles/viewport"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

func (m *Model) toggleHelp() {
	m.state.help = !m.state.help
	m.state.helpIsEvidence = false
	m.state.helpTop = 0
}

func (m *Model) helpKey(msg tea.KeyMsg) tea.Cmd {
	switch msg.String() {
	case "q":
		return m.quit()
	case "esc", "?", "enter", "!":
		m.toggleHelp()
	case "/":
		m.toggleHelp()
		return m.press(msg)
	default:
		m.scrollHelp(msg)
	}
	return nil
}

// scrollHelp takes a key or a turn of the wheel.
func (m *Model) scrollHelp(msg tea.Msg) {
	body, ok := m.measureBody()
	if !ok {
		return
	}
	_, window := m.state.layOutHelp(body)
	window.KeyMap.PageDown.SetKeys("pgdown", " ", "]", "right", "l")
	window.KeyMap.PageUp.SetKeys("pgup", "[", "left", "h")
	window, _ = window.Update(msg)
	m.state.helpTop = window.YOffset
}

// layOutHelp sets the sections in as many columns as fit, in a box no higher than they are.
func (state *State) layOutHelp(body canvas.Canvas) (box canvas.Canvas, window viewport.Model) {
	const leastColumn, mostColumns, widestColumn, gap = 36, 4, 44, 3
	if state.helpIsEvidence {
		return state.layOutEvidence(body)
	}
	room := body.Inside()
	across := canvas.Clamp((room.W+gap)/(leastColumn+gap), 1, mostColumns)
	width := (room.W+gap)/across - gap
	if across > 1 {
		width = min(width, widestColumn)
	}
	sections := helpSections(body.Sheet, width, keyGroups(state.views))
	var bands []string
	height := room.H
	for len(bandsOf(sections, across, height-1)) == 1 { // evens out the columns, where one band holds them
		height--
	}
	for _, band := range bandsOf(sections, across, height) {
		var columns []string
		for _, column := range band {
			columns = append(columns, strings.Join(column, "\n\n"), strings.Repeat(" ", width+gap-lipgloss.Width(strings.Join(column, "\n"))))
		}
		bands = append(bands, lipgloss.JoinHorizontal(lipgloss.Top, columns[:len(columns)-1]...))
	}
	return state.helpBox(body, strings.Join(bands, "\n\n"))
}

func (state *State) helpBox(body canvas.Canvas, content string) (box canvas.Canvas, window viewport.Model) {
	box = overlay(body, lipgloss.Width(content)+4, lipgloss.Height(content)+2)
	window = viewport.New(box.Inside().W, box.Inside().H)
	window.SetContent(content)
	window.SetYOffset(state.helpTop)
	return box, window
}

// bandsOf fills columns of that height from left to right, and then starts a band of columns below.
func bandsOf(sections []string, across, height int) [][][]string {
	var columns [][]string
	used := 0
	for _, section := range sections {
		rows := lipgloss.Height(section)
		if columns == nil || used+rows > height {
			columns = append(columns, nil)
			used = 0
		}
		columns[len(columns)-1] = append(columns[len(columns)-1], section)
		used += rows + 1
	}
	return slices.Collect(slices.Chunk(columns, across))
}

func (state *State) drawHelp(body canvas.Canvas) {
	box, window := state.layOutHelp(body)
	body.Recede()
	box.Clear()
	title, more := "Help", "↓ more keys, words and the model"
	if state.helpIsEvidence {
		title, more = "What the figures rest on", "↓ more"
	}
	box.Box(title, true).Component(window.View())
	if !window.AtBottom() {
		box.Caption(theme.Title, more)
	}
}

// helpSections are blocks of text in the theme's tags, the most needed first.
func helpSections(sheet *canvas.Sheet, width int, groups []keyGroup) []string {
	const keyWidth, firstGroups = 9, 4
	section := func(title string, lines ...string) string {
		return strings.Join(append([]string{theme.Strong.Tagged(title)}, lines...), "\n")
	}
	prose := func(title string, paragraphs ...string) string {
		return section(title, sheet.Wrap(sheet.Shown(strings.Join(paragraphs, " ")), width)...)
	}
	var keyed []string
	for _, group := range groups {
		var bindings []key.Binding
		for _, b := range group.Bindings {
			b.SetHelp(fmt.Sprintf("%-*s", keyWidth, sheet.Shown(b.Help().Key)), sheet.Shown(b.Help().Desc))
			bindings = append(bindings, b.Binding)
		}
		keyed = append(keyed, section(group.Title, keys.Help().FullHelpView([][]key.Binding{bindings})))
	}
	var words []string
	for _, part := range glossary {
		var lines []string
		for _, term := range part.terms {
			wrapped := sheet.Wrap(term.word+": "+term.meaning, width)
			wrapped[0] = theme.Title.Tagged(term.word) + strings.TrimPrefix(wrapped[0], term.word)
			lines = append(lines, wrapped...)
		}
		words = append(words, section(part.title, lines...))
	}
	return slices.Concat(
		keyed[:firstGroups], words, keyed[firstGroups:],
		[]string{prose("The model", aboutTheModel...), prose("The mouse", aboutTheMouse), prose("What the model leaves out", leftOut...)})
}
