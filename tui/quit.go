package tui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/tui/internal/scene"
)

// quit asks once about unsaved steps, and waits for a file that is being saved, unless asked twice.
func (m *Model) quit() tea.Cmd {
	switch {
	case m.hasUnsavedSteps() && !m.warned.before:
		m.warnOfUnsavedSteps()
		return nil
	case m.saving == 0 || m.quitting:
		return tea.Quit
	}
	m.quitting = true
	m.warned.now = m.warned.before
	m.say("Quitting once the snapshot is saved. Press q again to quit without it.")
	return nil
}

// A warning holds for the next key alone.
type warning struct{ now, before bool }

func (w *warning) age() { *w = warning{before: w.now} }

func (m *Model) warnOfUnsavedSteps() {
	keep := "s saves them"
	if m.options.Save == nil {
		keep = "y copies them"
	}
	if !m.unsaved(m.next) { // they were put aside for a tour
		keep = "Esc and then " + keep
	}
	m.state.help = false
	m.warned.now = true
	m.private.status = notice{text: "Your steps are not saved: " + keep + "; q again quits.", bad: true}
}

func (m *Model) hasUnsavedSteps() bool {
	return m.unsaved(m.next) || m.beforeTour != nil && m.unsaved(m.beforeTour.Draft)
}

// unsaved reports whether the draft has edited steps that no file holds.
func (m *Model) unsaved(d scene.Draft) bool {
	held := func(file engine.Settings) bool { return stepsAlone(file).Equal(stepsAlone(d.Settings)) }
	onTheSlide := d.Tour != nil && held(d.Project.Settings)
	return d.StepsEdited && d.Settings.NamedSteps() != nil && !onTheSlide && !slices.ContainsFunc(m.saved, held)
}

func stepsAlone(s engine.Settings) engine.Settings {
	alone, _ := engine.Defaults().WithSteps(s.NamedSteps()) // they have been checked
	return alone
}

// noteSaving counts the settings as saved, until the function that it returns is called.
func (m *Model) noteSaving(settings ...engine.Settings) (failed func()) {
	m.saved = append(m.saved, settings...)
	return func() {
		for _, s := range settings {
			i := slices.IndexFunc(m.saved, s.Equal)
			m.saved = slices.Delete(m.saved, i, i+1)
		}
	}
}
