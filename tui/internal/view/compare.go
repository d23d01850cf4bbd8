package view

import (
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/scene"
)

// CompareTitle is that of the view of comparisons.
const CompareTitle = "Compare"

// compare puts the pins beside the present settings. Its cursor is the scene's
// Pin, since other views show the baseline too. It also compares sets of recorded runs.
type compare struct {
	pastOpenSet int // the cursor among sets
}

func (*compare) About() About {
	return About{
		Title: CompareTitle, HasRows: true, ListHints: listHints("load it"),
		Keys: keys.Group[Host]{Title: SharedKeys, Bindings: []keys.Binding[Host]{
			keys.One("p", "pin as a baseline", pin, "p"),
			keys.One("P", "pin as before the change", pinBefore, "P"),
			keys.One("e", "rename the baseline", withBaseline(renamePin), "e"),
			keys.One("x", "unpin the baseline", withBaseline(unpin), "x"),
		}},
	}
}

func (v *compare) Update(h Host, msg tea.Msg) bool {
	if comparesSets(h.Next()) {
		return v.updateSets(h, h.Next().Project, msg)
	}
	s := h.Scene()
	switch msg.(type) {
	case Opened:
		s.Pin = tellingBaseline(h.Next(), s.ChosenPin(len(h.Next().Pins)))
	case Enter:
		withBaseline(loadPin)(h)
	default:
		return list{s, &s.Pin, len(s.Pins)}.update(msg)
	}
	return true
}

// tellingBaseline is the chosen pin, unless that is the same as now and another is not.
func tellingBaseline(d scene.Draft, chosen int) int {
	if len(d.Pins) == 0 || !d.Pins[chosen].Settings.Equal(d.Settings) {
		return chosen
	}
	for i, pin := range slices.Backward(d.Pins) {
		if !pin.Settings.Equal(d.Settings) {
			return i
		}
	}
	return chosen
}

func pin(h Host) {
	d := h.Next()
	advice := "Now change something; 4 compares, e renames."
	if _, changed := h.Before(); changed && len(d.Pins) == 0 {
		advice = "P also pins what it was before; 4 compares."
	}
	if d.Project.Current() != nil && d.Settings.Equal(d.Project.Settings) {
		advice = "Now change something, or open other runs with o; 4 compares."
	}
	addPin(h, engine.Pin{Name: pinName(d), Settings: d.Settings}, advice)
}

func pinBefore(h Host) {
	before, changed := h.Before()
	if !changed {
		h.Say("Nothing has been changed yet; p pins the present settings.")
		return
	}
	addPin(h, engine.Pin{Name: "before", Settings: before}, "4 compares it with now.")
}

// addPin gives a number in place of a name that is empty or taken.
func addPin(h Host, pin engine.Pin, advice string) {
	pins := h.Next().Pins
	if len(pins) == scenarios.MaxPins {
		h.Complain(fmt.Errorf("there are %d pins already; x in the Compare view removes one", scenarios.MaxPins))
		return
	}
	for n := len(pins) + 1; pin.Name == "" || slices.ContainsFunc(pins, func(p engine.Pin) bool { return p.Name == pin.Name }); n++ {
		pin.Name = fmt.Sprint("pin ", n)
	}
	h.Scene().Pin = len(pins)
	h.Say(fmt.Sprintf("Pinned as %q. %s", pin.Name, advice))
	h.ChangePins(append(slices.Clone(pins), pin))
}

// pinName is the scenario's, or its one change, or else empty. A change is told
// briefly, since a snapshot limits the length of a name.
func pinName(d scene.Draft) string {
	switch changes := engine.Differences(d.Project.Settings, d.Settings); len(changes) {
	case 0:
		return d.Project.Name
	case 1:
		const longestPart = 24
		step, value := text.Shorten(changes[0].Step, longestPart), text.Shorten(changes[0].Values[1], longestPart)
		return strings.TrimSpace(step + " " + answer.NameOf(changes[0]) + " " + value)
	}
	return ""
}

// withBaseline makes an action of one that needs the index of the baseline.
func withBaseline(act func(h Host, i int)) func(Host) {
	return func(h Host) {
		if pins := len(h.Next().Pins); pins > 0 {
			act(h, h.Scene().ChosenPin(pins))
		} else {
			h.Say("Nothing is pinned; p pins the present settings.")
		}
	}
}

func unpin(h Host, i int) {
	pins := slices.Clone(h.Next().Pins)
	h.Say(fmt.Sprintf("Unpinned %q. Press u to take that back.", pins[i].Name))
	h.ChangePins(slices.Delete(pins, i, i+1))
}

func renamePin(h Host, i int) {
	h.Prompt("New name for "+text.Shorten(h.Next().Pins[i].Name, 20), func(name string) error {
		if pins := slices.Clone(h.Next().Pins); i < len(pins) {
			pins[i].Name = name
			h.ChangePins(pins)
		}
		return nil
	})
}

func loadPin(h Host, i int) {
	chosen := h.Next().Pins[i]
	h.Say(fmt.Sprintf("Loaded %q. Press u to go back.", chosen.Name))
	h.Change(chosen.Settings)
}
