package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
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
	"github.com/agentodds/agentodds/tui/internal/scene"
)

var errNoSaving = errors.New("saving is off here; y tries to copy a snapshot to your clipboard")

const mostSavingAtOnce = 4

func (m *Model) resultIsFinal() bool { return !m.waiting() && m.state.scene.Result.Done }

// tooManySnapshots reports whether another snapshot must be refused, and shows why.
func (m *Model) tooManySnapshots() bool {
	if m.resultIsFinal() || m.saving < mostSavingAtOnce {
		return false
	}
	m.complain(errors.New("earlier snapshots are still being worked out; try again when they are saved"))
	return true
}

// withSnapshot hands the snapshot of the newest settings to use, in the
// background. If their result is not final yet, it is evaluated first.
func (m *Model) withSnapshot(use func(data []byte) (apply func() tea.Cmd)) tea.Cmd {
	d, result := m.ownWork(), m.state.scene.Result
	if !m.resultIsFinal() || m.isTalk() || !d.Project.HasModel() {
		result = nil
		m.say("Finishing the simulation for the snapshot…")
	}
	if slices.ContainsFunc(d.Project.Sets(), func(set *project.Set) bool { return set.Model() == nil }) {
		m.say("Fitting the models that a snapshot holds. You can go on meanwhile.")
	}
	return m.whileSaving(func() func() tea.Cmd {
		d, err := withModels(m.ctx, d)
		if err == nil && result == nil {
			result, err = engine.Evaluate(m.engineCtx, m.request(d), nil)
		}
		if err != nil { // the dashboard has been closed
			return func() tea.Cmd { return nil }
		}
		return use(render.Indented(answer.Snapshot(d.AsProject(), result)))
	})
}

// withModels fits every set of runs, as a snapshot needs.
func withModels(ctx context.Context, d scene.Draft) (scene.Draft, error) {
	if err := d.Project.FitAll(ctx); err != nil || d.Project.HasModel() {
		return d, err
	}
	fitted := d.Project.Opening(d.Project.Place())
	return d.Rebase(fitted), nil
}

// fileStem is what the files of the present work are named after.
func (m *Model) fileStem() string {
	if m.onRuns() {
		return safefile.Name(m.next.Project.RunsName())
	}
	return safefile.Name(m.ownWork().Project.Name)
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
	name, failed := m.fileStem()+time.Now().Format(stampLayout)+".json", m.markSnapshotSaved()
	return m.withSnapshot(func(data []byte) func() tea.Cmd { return m.store(name, data, "", failed) })
}

// markSnapshotSaved is markSaved for the settings and their pins.
func (m *Model) markSnapshotSaved() (failed func()) {
	d := m.ownWork()
	held := []engine.Settings{d.Settings}
	for _, pin := range d.Pins {
		held = append(held, pin.Settings)
	}
	if d.OnStage() {
		return m.markSaved(held...)
	}
	unmarkPins, unmark := m.markPinsSaved(d.AllPins()), m.markSaved(held...)
	return func() {
		unmarkPins()
		unmark()
	}
}

// markPinsSaved is markSaved for pins.
func (m *Model) markPinsSaved(pins []scenarios.Pin) (failed func()) {
	before := m.savedPins
	m.savedPins = pins
	return func() { m.savedPins = before }
}

// store runs in the background.
func (m *Model) store(name string, data []byte, remark string, failed func()) (apply func() tea.Cmd) {
	if filepath.Ext(name) == ".json" && len(data) > scenarios.MaxSnapshotSize {
		return m.savedNotice("", errors.New("at over 16 MiB the snapshot could not be opened again; remove some pins"), failed)
	}
	message, err := m.options.Save(name, data)
	return m.savedNotice(message+remark, err, failed)
}

func (m *Model) savedNotice(message string, err error, failed func()) (apply func() tea.Cmd) {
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
		data, failed := m.asScenario(name), m.markSaved(m.next.Settings)
		remark := ""
		if len(m.next.Pins) > 0 {
			remark = " A scenario has no pins; s saves those too."
		}
		if d := m.next; !d.OnStage() {
			d.Project.Name = name
			m.edit(d)
		}
		m.private.prompt.then = m.inBackground(func() func() tea.Cmd { return m.store(safefile.Name(name)+".toml", data, remark, failed) })
		return nil
	})
	p.takesEmpty = true
}

func (m *Model) saveTour() tea.Cmd {
	d := m.ownWork()
	switch {
	case m.options.Save == nil:
		m.complain(errNoSaving)
		return nil
	case m.onRuns() && len(d.Replay.Pins) > 0:
		m.complain(errors.New("a tour file holds no runs; s saves these pins in a snapshot, which plays as a tour"))
		return nil
	case len(d.Pins) == 0 || d.OnStage():
		m.complain(errors.New("a tour is made of your pins, and there are none; p pins what you see"))
		return nil
	}
	data, err := scenarios.TourOf(d.Project.Name, d.Pins).TOML()
	if err != nil {
		m.complain(err)
		return nil
	}
	failed := m.markPinsSaved(d.Pins)
	return m.whileSaving(func() func() tea.Cmd { return m.store(safefile.Name(d.Project.Name)+"-tour.toml", data, "", failed) })
}

// toClipboard leaves it to the terminal to say what came of it.
func toClipboard(data []byte) tea.Cmd { return func() tea.Msg { return terminal.Copy(data) } }

func (m *Model) copyScenario() tea.Cmd { return toClipboard(m.asScenario(m.next.Project.Name)) }

func (m *Model) copySnapshot() tea.Cmd {
	if m.tooManySnapshots() {
		return nil
	}
	return m.withSnapshot(func(data []byte) func() tea.Cmd { return func() tea.Cmd { return toClipboard(data) } })
}

// quit asks once about unsaved steps or slides, and waits for a file that is being saved, unless asked twice.
func (m *Model) quit() tea.Cmd {
	switch {
	case m.unsavedWork() != "" && !m.warned.before:
		m.warnOfUnsavedWork()
		return nil
	case m.saving == 0 || m.quitting:
		return tea.Quit
	}
	m.quitting = true
	m.warned.now = m.warned.before
	m.say("Quitting once the snapshot is saved. Press q again to quit without it.")
	return nil
}

// A warning is valid only for the key that follows it.
type warning struct{ now, before bool }

func (w *warning) age() { *w = warning{before: w.now} }

func (m *Model) warnOfUnsavedWork() {
	keep := "s saves them"
	if m.options.Save == nil {
		keep = "y copies them"
	}
	if m.ownWork().OnStage() && !m.unsaved(m.next) { // they were put aside for a tour
		keep = "Esc and then " + keep
	}
	m.state.help = false
	m.warned.now = true
	m.private.status = notice{text: "Your " + m.unsavedWork() + " are not saved: " + keep + "; q again quits.", bad: true}
}

// unsavedWork is "steps", "pins" or "". A pin or two with no caption are not worth asking about.
func (m *Model) unsavedWork() string {
	const manyPins = 3
	own := *cmp.Or(m.state.offStage, &m.next)
	isSame := func(a, b scenarios.Pin) bool {
		return a.Name == b.Name && a.Policy == b.Policy && a.Settings.Equal(b.Settings)
	}
	pins := own.AllPins()
	isMuch := len(pins) >= manyPins || len(pins) > 0 && own.HasCaptions
	switch {
	case m.unsaved(m.next), m.unsaved(own):
		return "steps"
	case isMuch && !slices.EqualFunc(pins, m.savedPins, isSame):
		return "pins"
	}
	return ""
}

// unsaved reports whether the draft has edited steps that no file holds.
func (m *Model) unsaved(d scene.Draft) bool {
	held := func(file engine.Settings) bool { return onlySteps(file).Equal(onlySteps(d.Settings)) }
	onTheSlide := d.OnStage() && held(d.Project.Settings)
	return d.StepsEdited && d.Settings.NamedSteps() != nil && !onTheSlide && !slices.ContainsFunc(m.saved, held)
}

func onlySteps(s engine.Settings) engine.Settings {
	alone, _ := engine.Defaults().WithSteps(s.NamedSteps()) // they have been checked
	return alone
}

// markSaved counts the settings as saved, until the function that it returns is called.
func (m *Model) markSaved(settings ...engine.Settings) (failed func()) {
	m.saved = append(m.saved, settings...)
	return func() {
		for _, s := range settings {
			i := slices.IndexFunc(m.saved, s.Equal)
			m.saved = slices.Delete(m.saved, i, i+1)
		}
	}
}
