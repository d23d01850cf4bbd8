package tui

import (
	"slices"
	"strconv"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/slider"
	"github.com/agentodds/agentodds/tui/internal/view"
)

type action = keys.Action[*Model]

// actions is all that the keys and the finder can do. On recorded runs, those for them come first, and take their keys from any others.
func (m *Model) actions() []action {
	all := slices.Concat(m.actionsOnRuns(), anywhereActions())
	for i := range all {
		all[i].NeedsNoModel = true
	}
	add := func(a action) {
		if a.Keys == nil || !slices.ContainsFunc(all, func(earlier action) bool { return earlier.Keys != nil && earlier.Keys[0] == a.Keys[0] }) {
			all = append(all, a)
		}
	}
	for _, a := range modelActions() {
		add(a)
	}
	for i, v := range m.state.views.All {
		about := v.About()
		open := keys.Cmd(about.Title+" view", func(m *Model) tea.Cmd { return m.openView(i) }, strconv.Itoa(i+1))
		open.NeedsNoModel = true
		all = append(all, open)
		for _, a := range about.Actions {
			add(ofView(a))
		}
	}
	return all
}

func ofView(a keys.Action[view.Host]) action {
	return keys.Cmd(a.Name, func(m *Model) tea.Cmd { return a.Do(host{m}) }, a.Keys...).Also(a.Words)
}

func (m *Model) actionsOnRuns() (all []action) {
	if !m.onRuns() {
		return nil
	}
	for _, v := range slices.Backward(m.state.views.All) {
		for _, a := range v.About().OnRuns {
			all = append(all, ofView(a))
		}
	}
	return all
}

// anywhereActions need no model.
func anywhereActions() []action {
	return []action{
		keys.With("", (*Model).choose, -1, "up", "k"),
		keys.With("", (*Model).choose, 1, "down", "j"),
		keys.With("", (*Model).adjust, view.Adjust{Direction: -1}, "left", "h"),
		keys.With("", (*Model).adjust, view.Adjust{Direction: 1}, "right", "l"),
		keys.New("", (*Model).enter, "enter"),
		keys.Cmd("", (*Model).backOut, "esc"),
		keys.New("", (*Model).find, "/"),
		keys.With("Slide a large step down", (*Model).adjust, view.Adjust{Direction: -1, Stride: slider.Coarse}, "shift+left", "H"),
		keys.With("Slide a large step up", (*Model).adjust, view.Adjust{Direction: 1, Stride: slider.Coarse}, "shift+right", "L"),
		keys.With("Slide to the start", (*Model).adjust, view.Adjust{Direction: -1, Stride: slider.ToTheEnd}, "home"),
		keys.With("Slide to the end", (*Model).adjust, view.Adjust{Direction: 1, Stride: slider.ToTheEnd}, "end"),
		keys.New("Undo", (*Model).undoLast, "u"),
		keys.New("Redo", (*Model).redoLast, "U", "ctrl+r"),
		keys.New("Open a scenario, or runs", (*Model).pickScenario, "o").Also("file load import"),
		keys.New("Start a tour", (*Model).pickTour, "T").Also("present talk slides"),
		keys.Cmd("Present the pins; next slide", (*Model).present, " ").Also("talk play"),
		keys.With("", (*Model).advance, 1, "pgdown"),
		keys.With("Previous slide", (*Model).advance, -1, "pgup"),
		keys.New("", (*Model).stepBack, "backspace"),
		keys.With("Next page", (*Model).turnPage, 1, "]").Also("scroll"),
		keys.With("Previous page", (*Model).turnPage, -1, "[").Also("scroll"),
		keys.New("Zoom on each panel", (*Model).zoom, "z").Also("full screen"),
		keys.New("High contrast", func(m *Model) { m.state.scene.Contrast = !m.state.scene.Contrast }, "c").Also("theme colours colors projector"),
		keys.New("ASCII only", func(m *Model) { m.display.ASCII = !m.display.ASCII }, "A").Also("font unicode"),
		keys.New("Warnings and ranges", (*Model).showEvidence, "!"),
		keys.New("Help", (*Model).toggleHelp, "?").Also("glossary words"),
		keys.Cmd("Quit", (*Model).quit, "q").Also("exit"),
		keys.New("", (*Model).switchPane, "tab", "shift+tab"),
		keys.With("Move this step or pin up", (*Model).reorder, -1, "shift+up", "K"),
		keys.With("Move this step or pin down", (*Model).reorder, 1, "shift+down", "J"),
		keys.New("Reset to the scenario or the slide", (*Model).reset, "r"),
		keys.Cmd("Save a snapshot, with the pins", (*Model).saveSnapshot, "s").Also("JSON"),
		keys.Cmd("Save the pins as a tour file", (*Model).saveTour).Also("TOML slides talk write"),
		keys.Cmd("Export a report, as HTML", (*Model).saveReport, "E").Also("save share"),
		keys.Cmd("Copy the snapshot", (*Model).copySnapshot, "y").Also("clipboard JSON"),
	}
}

func modelActions() []action {
	return []action{
		keys.New("Give a setting its default", (*Model).restoreDefault, "d"),
		keys.New("Timeline of the task or the steps", (*Model).toggleTimeline, "b"),
		keys.New("Save as a scenario", (*Model).askToSaveScenario, "S").Also("TOML"),
		keys.Cmd("Copy the scenario", (*Model).copyScenario).Also("clipboard TOML"),
	}
}

// do fits the model first, if the action needs one.
func (m *Model) do(a action) tea.Cmd {
	if !a.NeedsNoModel && !m.next.Project.HasModel() {
		return m.fitThenDo(a)
	}
	return a.Do(m)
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
	for _, a := range m.actions() {
		if slices.Contains(a.Keys, msg.String()) {
			return m.do(a)
		}
	}
	if m.next.OnStage() {
		m.say(stageKeys)
	}
	return nil
}
