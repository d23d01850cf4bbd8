package tui

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/render"
	"github.com/agentodds/agentodds/internal/safefile"
	"github.com/agentodds/agentodds/internal/terminal"
	"github.com/agentodds/agentodds/scenarios"
)

var errNoSaving = errors.New("saving is off here; y tries to copy a snapshot to your clipboard")

const mostSavingAtOnce = 4

func (m *Model) resultIsWhole() bool { return !m.waiting() && m.state.scene.Result.Done }

// tooManySnapshots complains if it reports true.
func (m *Model) tooManySnapshots() bool {
	if m.resultIsWhole() || m.saving < mostSavingAtOnce {
		return false
	}
	m.complain(errors.New("earlier snapshots are still being worked out; try again when they are saved"))
	return true
}

// withSnapshot hands the snapshot of the newest settings to use, in the
// background. If their result is not yet whole, it is worked out first.
func (m *Model) withSnapshot(use func(data []byte) (apply func() tea.Cmd)) tea.Cmd {
	d, request, result := m.next, m.request(), m.state.scene.Result
	if !m.resultIsWhole() {
		result = nil
		m.say("Finishing the simulation for the snapshot…")
	}
	if slices.ContainsFunc(d.Project.Sets(), func(set *project.Set) bool { return set.Model() == nil }) {
		m.say("Fitting the other sets for the snapshot. You can go on meanwhile.")
	}
	return m.whileSaving(func() func() tea.Cmd {
		if result == nil {
			result, _ = engine.Evaluate(m.engineCtx, request, nil)
		}
		if result == nil || d.Project.FitAll(m.ctx) != nil { // the dashboard has been closed
			return func() tea.Cmd { return nil }
		}
		return use(render.Indented(answer.Snapshot(d.Project, result)))
	})
}

// whileSaving is inBackground for work that quitting waits for.
func (m *Model) whileSaving(work func() (apply func() tea.Cmd)) tea.Cmd {
	m.saving++
	return m.inBackground(func() func() tea.Cmd {
		apply := work()
		return func() tea.Cmd {
			cmd := apply()
			m.saving--
			if m.quitting && m.saving == 0 {
				return tea.Sequence(cmd, tea.Quit)
			}
			return cmd
		}
	})
}

const stampLayout = "-20060102-150405"

func (m *Model) saveSnapshot() tea.Cmd {
	if m.options.Save == nil {
		m.complain(errNoSaving)
		return nil
	}
	if m.tooManySnapshots() {
		return nil
	}
	name, failed := safefile.Name(m.next.Project.Name)+time.Now().Format(stampLayout)+".json", m.noteSnapshot()
	return m.withSnapshot(func(data []byte) func() tea.Cmd { return m.store(name, data, "", failed) })
}

// noteSnapshot is noteSaving for the settings and their pins.
func (m *Model) noteSnapshot() (failed func()) {
	held := []engine.Settings{m.next.Settings}
	for _, pin := range m.next.Pins {
		held = append(held, pin.Settings)
	}
	return m.noteSaving(held...)
}

// store runs in the background.
func (m *Model) store(name string, data []byte, remark string, failed func()) (apply func() tea.Cmd) {
	message, err := m.options.Save(name, data)
	return m.tellSaved(message+remark, err, failed)
}

func (m *Model) tellSaved(message string, err error, failed func()) (apply func() tea.Cmd) {
	return func() tea.Cmd {
		m.say(message)
		if err != nil {
			m.complain(fmt.Errorf("not saved: %w", err))
			m.quitting = false
			failed()
		}
		return nil
	}
}

// asScenario is the newest settings as a scenario file.
func (m *Model) asScenario(name string) []byte {
	sc := scenarios.Scenario{Name: name, Settings: m.next.Settings, Observed: m.next.Project.Observed}
	if sc.Settings.Equal(m.next.Project.Settings) {
		sc.Description = m.next.Project.Description
	}
	return sc.TOML(nil)
}

func (m *Model) askToSaveScenario() {
	if m.options.Save == nil {
		m.complain(errNoSaving)
		return
	}
	p := m.ask("Name of the scenario", func(name string) error {
		name = strings.TrimSpace(strings.TrimSuffix(name, ".toml"))
		if name == "" {
			return errors.New("nothing was saved: the scenario needs a name, which its file is called by")
		}
		data, failed := m.asScenario(name), m.noteSaving(m.next.Settings)
		remark := ""
		if len(m.next.Pins) > 0 {
			remark = " A scenario has no pins; s saves those too."
		}
		if d := m.next; d.Tour == nil {
			d.Project.Name = name
			m.edit(d)
		}
		m.private.prompt.then = m.inBackground(func() func() tea.Cmd { return m.store(safefile.Name(name)+".toml", data, remark, failed) })
		return nil
	})
	p.takesEmpty = true
}

// copyDocument sends the snapshot (0) or the scenario (1) to the clipboard.
// The terminal says what came of it.
func (m *Model) copyDocument(which int) tea.Cmd {
	send := func(data []byte) func() tea.Cmd {
		return func() tea.Cmd {
			return func() tea.Msg { return terminal.Copy(data) }
		}
	}
	if which == 1 {
		return send(m.asScenario(m.next.Project.Name))()
	}
	if m.tooManySnapshots() {
		return nil
	}
	return m.withSnapshot(send)
}
