package tui

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/slider"
	"github.com/agentodds/agentodds/tui/internal/view"
)

type (
	binding  = keys.Binding[*Model]
	keyGroup = keys.Group[*Model]
)

// keyGroups is all the keys, as the help lists them. A view's keys join the
// group of their title, or make a new one at the end.
func keyGroups(views view.Set) []keyGroup {
	groups := ownKeys(len(views.All))
	for _, v := range views.All {
		own := v.About().Keys
		for _, b := range own.Bindings {
			i := slices.IndexFunc(groups, func(g keyGroup) bool { return g.Title == own.Title })
			if i < 0 {
				i = len(groups)
				groups = append(groups, keyGroup{Title: own.Title})
			}
			act := func(m *Model, which int) tea.Cmd { return b.Act(host{m}, which) }
			groups[i].Bindings = append(groups[i].Bindings, binding{Binding: b.Binding, Act: act})
		}
	}
	return groups
}

func ownKeys(views int) []keyGroup {
	digits := strings.Split("123456789"[:min(views, 9)], "")
	return []keyGroup{
		{Title: "Settings", Bindings: []binding{
			keys.Pairs("↑↓ k j", "choose", (*Model).choose, "up", "down", "k", "j"),
			keys.Pairs("←→ h l", "adjust, or unfold", adjusting(slider.Fine), "left", "right", "h", "l"),
			keys.Pairs("H L", "large step (or shift+←→)", adjusting(slider.Coarse), "H", "L", "shift+left", "shift+right"),
			keys.Pairs("home end", "either end", adjusting(slider.ToTheEnd), "home", "end"),
			keys.One("enter", "type a value; use a row", (*Model).enter, "enter"),
			keys.One("/", "find a setting", (*Model).openFinder, "/"),
			keys.One("d", "the default value", (*Model).restoreDefault, "d"),
			keys.One("u", "undo", (*Model).undoLast, "u"),
			keys.One("U ctrl+r", "redo", (*Model).redoLast, "U", "ctrl+r"),
			keys.One("r", "reset to scenario or slide", (*Model).reset, "r"),
		}},
		{Title: "Views", Bindings: []binding{
			keys.Each("1-"+digits[len(digits)-1], "switch view", (*Model).switchTo, digits...),
			keys.One("tab", "sliders or list", (*Model).switchPane, "tab", "shift+tab"),
			keys.Pairs("[ ]", "page (or PgUp, PgDn)", (*Model).turnPage, "[", "]"),
			keys.One("z", "zoom on each panel", (*Model).zoom, "z"),
			keys.One("b", "timeline: trace or steps", (*Model).toggleTimeline, "b"),
			keys.One("c", "high contrast", func(m *Model) { m.state.scene.Contrast = !m.state.scene.Contrast }, "c"),
			keys.One("A", "ASCII only", func(m *Model) { m.display.ASCII = !m.display.ASCII }, "A"),
			keys.Cmd("esc", "back out", func(m *Model, _ int) tea.Cmd { return m.backOut() }, "esc"),
			keys.One("!", "warnings and ranges", (*Model).showEvidence, "!"),
			keys.One("?", "this help", (*Model).toggleHelp, "?"),
			keys.Cmd("q", "quit", func(m *Model, _ int) tea.Cmd { return m.quit() }, "q"),
		}},
		{Title: view.StepKeys},
		{Title: view.SharedKeys},
		{Title: view.TraceKeys},
		{Title: "Files and tours", Bindings: []binding{
			keys.Cmd("s", "save a snapshot, with pins", func(m *Model, _ int) tea.Cmd { return m.saveSnapshot() }, "s"),
			keys.Cmd("E", "export a report, as HTML", func(m *Model, _ int) tea.Cmd { return m.saveReport() }, "E"),
			keys.One("S", "save as a scenario", (*Model).askToSaveScenario, "S"),
			keys.Cmd("y Y", "copy snapshot, scenario", (*Model).copyDocument, "y", "Y"),
			keys.One("o", "open a scenario, or runs", (*Model).pickScenario, "o"),
			keys.One("T", "start a tour", (*Model).pickTour, "T"),
			keys.Pairs("space", "next slide (PgDn; PgUp)", (*Model).advance, "pgup", "pgdown", "backspace", " "),
		}},
	}
}

// typed splits fast typing, which arrives as one message.
func (m *Model) typed(msg tea.KeyMsg) tea.Cmd {
	if msg.Paste {
		m.paste(string(msg.Runes))
		return nil
	}
	if msg.Type != tea.KeyRunes || len(msg.Runes) < 2 || m.private.prompt != nil {
		return m.press(msg)
	}
	var cmds []tea.Cmd
	for _, r := range msg.Runes {
		cmds = append(cmds, m.press(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}}))
	}
	return tea.Batch(cmds...)
}

func (m *Model) press(msg tea.KeyMsg) tea.Cmd {
	m.private.status = notice{}
	m.dragging = nil
	m.warned.age()
	switch {
	case msg.Type == tea.KeyCtrlC:
		return tea.Quit
	case m.private.opening.holds(msg):
		return nil
	case m.private.prompt != nil:
		return m.promptKey(msg)
	case m.private.picker != nil:
		return m.pickerKey(msg)
	case m.state.help:
		return m.helpKey(msg)
	}
	for _, group := range keyGroups(m.state.views) {
		for _, b := range group.Bindings {
			switch which := slices.Index(b.Keys(), msg.String()); {
			case which < 0:
			case m.needsFitFor(msg.String()):
				return m.fitThenPress(msg)
			default:
				return b.Act(m, which)
			}
		}
	}
	return nil
}
