package tui

import (
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"
	"go.uber.org/goleak"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/budget"
	"github.com/agentodds/agentodds/internal/study"
	"github.com/agentodds/agentodds/scenarios"
)

func TestMain(m *testing.M) {
	study.CollectSeldom()
	goleak.VerifyTestMain(m)
}

// A driver stands in for a Bubble Tea program.
type driver struct {
	*Model
	t        testing.TB
	messages chan tea.Msg
	others   []tea.Msg // that the model gave for its program
}

func start(t testing.TB, scenario string, width, height int, adjust ...func(*Options)) *driver {
	t.Helper()
	sc, err := scenarios.Load(scenario)
	if err != nil {
		t.Fatal(err)
	}
	options := Options{Scenario: sc, Context: budget.With(t.Context(), study.SmallBudget), Look: Look{Profile: termenv.ANSI256}}
	for _, f := range adjust {
		f(&options)
	}
	d := &driver{Model: New(options), t: t, messages: make(chan tea.Msg, 1000)}
	t.Cleanup(d.Close)
	d.run(d.Init())
	d.send(tea.WindowSizeMsg{Width: width, Height: height})
	return d.settle()
}

func (d *driver) run(cmd tea.Cmd) {
	if cmd != nil {
		go func() { d.messages <- cmd() }()
	}
}

func (d *driver) send(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.BatchMsg:
		for _, cmd := range msg {
			d.run(cmd)
		}
	case reply, callback, tea.KeyMsg, tea.MouseMsg, tea.WindowSizeMsg:
		_, cmd := d.Update(msg)
		d.run(cmd)
	default:
		d.others = append(d.others, msg)
	}
}

func (d *driver) until(done func() bool) *driver {
	d.t.Helper()
	for !done() {
		select {
		case msg := <-d.messages:
			d.send(msg)
		case <-time.After(2 * time.Minute):
			d.t.Fatalf("nothing more happens; the screen shows:\n%s", d.text())
		}
	}
	return d
}

// settle waits until all that was asked for is on screen.
func (d *driver) settle() *driver {
	d.t.Helper()
	return d.until(func() bool {
		r := d.state.scene.Result
		return !d.waiting() && d.saving == 0 && d.quoting.runs == nil && d.private.opening == nil && r.Done && !r.LacksProfiles() && (r.Plot == nil || r.Grid != nil) && (!r.Advise || r.Advice != nil && r.Advice.Search != nil)
	})
}

var namedKeys = map[string]tea.KeyType{
	"up": tea.KeyUp, "down": tea.KeyDown, "left": tea.KeyLeft, "right": tea.KeyRight, "enter": tea.KeyEnter, "esc": tea.KeyEsc, "tab": tea.KeyTab,
	"space": tea.KeySpace, "pgup": tea.KeyPgUp, "pgdown": tea.KeyPgDown, "home": tea.KeyHome, "end": tea.KeyEnd, "backspace": tea.KeyBackspace,
}

func keyMsg(word string) tea.KeyMsg {
	if kind, ok := namedKeys[word]; ok {
		return tea.KeyMsg{Type: kind}
	}
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(word)}
}

// keys presses named keys, and types any other word in one burst.
func (d *driver) keys(words string) *driver {
	d.t.Helper()
	for word := range strings.FieldsSeq(words) {
		d.send(keyMsg(word))
		d.settle()
	}
	return d
}

func (d *driver) text() string { return ansi.Strip(d.View()) }

func (d *driver) shows(texts ...string) *driver {
	d.t.Helper()
	for _, text := range texts {
		if !strings.Contains(d.text(), text) {
			d.t.Fatalf("no %q on the screen:\n%s", text, d.text())
		}
	}
	return d
}

func (d *driver) hides(text string) *driver {
	d.t.Helper()
	if strings.Contains(d.text(), text) {
		d.t.Fatalf("%q is on the screen:\n%s", text, d.text())
	}
	return d
}

func (d *driver) has(k engine.Key, want float64) *driver {
	d.t.Helper()
	if got := d.state.scene.Settings.Get(k); got != want {
		d.t.Fatalf("%s is %v, want %v:\n%s", k, got, want, d.text())
	}
	return d
}

// whole checks that nothing is cut off on any page, and returns all their text.
func (d *driver) whole() (text string) {
	d.t.Helper()
	for page := 0; page == 0 || page < d.layout().Pages; page++ {
		if clipped := d.drawn().clipped; clipped != nil {
			d.t.Errorf("cut off: %q\n%s", clipped, d.text())
		}
		text += d.text()
		if d.layout().Pages > 1 {
			d.keys("]")
		}
	}
	return text
}

// inFull gives the engine its whole budget, for tests of the figures that it simulates.
func inFull(o *Options) { o.Context = nil }

// shortRuns limits the tasks in a run under load, unless the studies were asked for.
func shortRuns(o *Options) { o.MaxTasks = study.Size(200, 0) }
