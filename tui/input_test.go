package tui

import (
	"io"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/termtest"
	"github.com/agentodds/agentodds/scenarios"
)

func (d *driver) pastes(text string) *driver {
	d.send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(text), Paste: true})
	return d.settle()
}

func TestAPasteIsTextForAPromptAndNothingElse(t *testing.T) {
	saved := shelf{}
	for _, keys := range []string{"l", "?", "o"} {
		d := start(t, "bookstore", 80, 24, saved.option).keys(keys)
		if keys == "l" {
			d.keys("u") // leaves a message, which a key would clear
		}
		before := d.text()
		for _, text := range []string{"sq", "q", "l", "\r", ""} {
			if d.pastes(text).text() != before {
				t.Errorf("after %s, pasting %q shows\n%s", keys, text, d.text())
			}
		}
	}
	d := start(t, "bookstore", 80, 24, saved.option)
	d.keys("enter").pastes("33\r\n").has(engine.Steps, 20).keys("enter").has(engine.Steps, 33)
	d.keys("S").pastes("\none\r\ntwo\x03\x1b\u202e\tend\n").shows("scenario: one two end ")
	d.pastes(strings.Repeat("x", 1<<20)).shows("one two end" + strings.Repeat("x", 29) + " ")
}

func TestOneEscGoesBackUnlessItClosesAPromptOrAList(t *testing.T) {
	type back struct{}
	for opening, closesFirst := range map[string]bool{"z": false, "t": false, "T enter": false, "2 enter": false, "?": true, "o": true, "enter": true} {
		d := start(t, "bookstore", 120, 40, func(o *Options) { o.Back = func() tea.Msg { return back{} } }).keys(opening)
		if closesFirst {
			if _, cmd := d.Update(keyMsg("esc")); cmd != nil {
				t.Errorf("Esc after %q gives %T", opening, cmd())
			}
		}
		d.settle().keys("esc").until(func() bool { return slices.Contains(d.others, tea.Msg(back{})) })
	}
}

func TestAPlainProgramPastesAndDoesNotClaimToCopy(t *testing.T) {
	sc, err := scenarios.Builtin("bookstore")
	if err != nil {
		t.Fatal(err)
	}
	model, screen := New(Options{Scenario: sc}), termtest.New(t, 80, 24)
	defer model.Close()
	in, keys := io.Pipe()
	defer func() { _ = keys.Close() }()
	program := tea.NewProgram(model, tea.WithInput(in), tea.WithOutput(screen), tea.WithAltScreen(), tea.WithoutSignalHandler())
	defer program.Wait()
	defer program.Quit()
	go func() { _, _ = program.Run() }()
	screen.WaitFor("81.1% succeed") // a change is measured from the figures on screen
	for _, step := range [][2]string{
		{"\x1b[200~q\x1b[201~l", "steps 20 → 21"}, {"y", "nothing was copied"}, {"l", "steps 21 → 22"}, {"/copy the scenario\r", "nothing was copied"},
	} {
		_, _ = io.WriteString(keys, step[0])
		screen.WaitFor(step[1])
	}
}
