package view

import (
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/report"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/scene"
)

// compare puts the pins beside the present settings. Its cursor is the scene's
// Pin, since other views show the baseline too.
type compare struct{}

func (*compare) About() About {
	return About{
		Title: "Compare", HasRows: true, ListHints: listHints("load pin"),
		Keys: keys.Group[Host]{Title: sharedKeys, Bindings: []keys.Binding[Host]{
			keys.One("p", "pin as a baseline", pin, "p"),
			keys.One("e", "rename the baseline", withBaseline(renamePin), "e"),
			keys.One("x", "unpin the baseline", withBaseline(unpin), "x"),
		}},
	}
}

func (*compare) Update(h Host, msg tea.Msg) bool {
	if _, ok := msg.(Enter); ok {
		withBaseline(loadPin)(h)
		return true
	}
	s := h.Scene()
	return list{s, &s.Pin, len(s.Pins)}.update(msg)
}

func setPins(h Host, pins []engine.Pin) {
	d := h.Next()
	d.Pins = pins
	h.Edit(d)
}

func pin(h Host) {
	d := h.Next()
	if len(d.Pins) == scenarios.MaxPins {
		h.Complain(fmt.Errorf("there are %d pins already; x in the Compare view removes one", scenarios.MaxPins))
		return
	}
	name := pinName(d)
	h.Scene().Pin = len(d.Pins)
	h.Say(fmt.Sprintf("Pinned as %q. Now move a slider; 4 compares, e renames.", name))
	setPins(h, append(slices.Clone(d.Pins), engine.Pin{Name: name, Settings: d.Settings}))
}

// pinName is the scenario's, or its one change, or else a number.
func pinName(d scene.Draft) (name string) {
	switch changes := engine.Differences(d.Scenario.Settings, d.Settings); len(changes) {
	case 0:
		name = d.Scenario.Name
	case 1:
		name = changes[0].Name + " " + changes[0].Values[1]
	}
	for n := len(d.Pins) + 1; name == "" || slices.ContainsFunc(d.Pins, func(p engine.Pin) bool { return p.Name == name }); n++ {
		name = fmt.Sprint("pin ", n)
	}
	return name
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
	h.Say(fmt.Sprintf("Unpinned %q.", pins[i].Name))
	setPins(h, slices.Delete(pins, i, i+1))
}

func renamePin(h Host, i int) {
	h.Prompt("New name for "+text.Shorten(h.Next().Pins[i].Name, 20), func(name string) error {
		if pins := slices.Clone(h.Next().Pins); i < len(pins) {
			pins[i].Name = name
			setPins(h, pins)
		}
		return nil
	})
}

func loadPin(h Host, i int) {
	chosen := h.Next().Pins[i]
	h.Say(fmt.Sprintf("Loaded %q. Press u to go back.", chosen.Name))
	h.Change(chosen.Settings)
}

func (*compare) LayOut(s *scene.Scene, room canvas.Canvas) Layout {
	const slideChartFrom = 26
	if s.Baseline() == nil {
		return notice(s, room, "Compare",
			"Nothing is pinned yet.",
			"Press p to pin the present settings as a baseline, and then change one thing. You can keep four pins.")
	}
	columns := baselineFirst(s)
	cards := []card.Card{comparisonCard(s, columns, room.H-3)}
	if s.Tour == nil || room.H >= slideChartFrom {
		curves := columns.LengthChart()
		cards = append(cards, card.Chart("curves", curves.Title, 8, func(c canvas.Canvas) { chart.Lines(c, curves, s.ForTheRoom()) }))
	}
	return Cards(s, room, room.W, cards...)
}

func baselineFirst(s *scene.Scene) report.Comparison {
	columns, chosen := report.WithBaselines(s.Result), s.ChosenPin(len(s.Result.Baselines))
	columns = slices.Concat(columns[chosen:chosen+1], columns[:chosen], columns[chosen+1:])
	for i := range columns {
		columns[i].Name = text.Shorten(columns[i].Name, 20)
	}
	return columns
}

// comparisonCard is both tables in one, titled by how the present settings differ.
func comparisonCard(s *scene.Scene, columns report.Comparison, rows int) card.Card {
	table, now := columns.Differences(), len(columns)-1
	table.Title = columns.Control(now)
	for i := 1; i < now; i++ {
		table.Note("%s", columns.NamedControl(i))
	}
	outcomes := columns.Outcomes()
	if s.Tour == nil {
		table.Notes = append(table.Notes, outcomes.Notes...)
	} else if over := len(table.Rows) + len(outcomes.Rows) - rows; over > 0 { // a slide should need no second page
		minor := []engine.Figure{engine.CostPerSuccess, engine.ZeroRecovery, engine.RecoveryCost}
		outcomes = columns.Outcomes(minor[:min(over, len(minor))]...)
	}
	table.Rows = append(table.Rows, outcomes.Rows...)
	c := card.Table(table)
	c.Caption = comparisonCaption(s, columns)
	return c
}

func comparisonCaption(s *scene.Scene, columns report.Comparison) string {
	switch {
	case s.Tour == nil && len(s.Result.Baselines) > 1:
		return "tab ↑↓ choose, e rename, x unpin the first"
	case s.Tour == nil:
		return "e rename, x unpin the first"
	case columns.Simulated() != nil:
		return "± marks a simulated figure"
	}
	return "exact"
}
