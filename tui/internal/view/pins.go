package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/scene"
)

func pinActions() []action {
	return []action{
		keys.New("Pin this, to compare or present", offStage(pin), "p").Also("slide baseline"),
		keys.New("Pin as before the last change, as the baseline", offStage(pinBefore), "P"),
		keys.New("Caption the chosen pin", withChosenPin(captionPin), "e").Also("rename title slide"),
		keys.New("Remove the chosen pin", withChosenPin(unpin), "x").Also("unpin delete slide"),
		keys.New("Make the chosen pin the baseline", PickBaseline, "B"),
	}
}

// offStage keeps an action from a slide's pin, which is its baseline.
func offStage(act func(Host)) func(Host) {
	return func(h Host) {
		if h.Next().OnStage() {
			h.Say("Pins are made and changed off stage: press Esc first.")
		} else {
			act(h)
		}
	}
}

// withChosenPin makes an action of one that needs a pin's place.
func withChosenPin(act func(h Host, place int)) func(Host) {
	return offStage(func(h Host) {
		if pins, _ := h.Pins(); len(pins) > 0 {
			act(h, h.Scene().ChosenPin(len(pins)))
		} else {
			h.Say("Nothing is pinned; p pins the present settings.")
		}
	})
}

func pin(h Host) {
	d := h.Next()
	advice := "e captions it; 4 compares; space presents."
	if p := d.AsProject(); h.Scene().OnRuns(d) {
		if len(p.Replay.Pins) == 0 {
			advice = "Now change the policy, or open other runs with o; 4 compares."
		}
		insertPin(h, len(p.Replay.Pins), p.Replay.Baseline, scenarios.PinOf(answer.PinName(p), p.Policy()), advice)
		return
	}
	if d.Project.Current() != nil && d.Settings.Equal(d.Project.Settings) {
		advice = "Now change something, or open other runs with o; 4 compares."
	}
	pin := scenarios.Pin{Name: pinName(d), Settings: d.Settings, Shown: h.Shown()}
	if last := len(d.Pins) - 1; last >= 0 && d.Pins[last].Settings.Equal(pin.Settings) && d.Pins[last].View != pin.View {
		pin.Name = cmp.Or(pin.View, "overview")
	}
	insertPin(h, len(d.Pins), d.Base, pin, advice)
}

// pinBefore goes in front of a last pin that has the present settings, so that a talk shows the change the right way round.
func pinBefore(h Host) {
	before, changed := h.Before()
	if !changed {
		h.Say("Nothing has been changed yet; p pins the present settings.")
		return
	}
	d := h.Next()
	pins, _ := h.Pins()
	isNow := func(pin scenarios.Pin) bool { return pin.Settings.Equal(d.Settings) }
	pin := scenarios.Pin{Name: "before", Settings: before.Settings, Shown: h.Shown()}
	if h.Scene().OnRuns(d) {
		isNow = func(pin scenarios.Pin) bool { return pin.Policy == d.AsProject().Policy() }
		pin = scenarios.PinOf(pin.Name, before.AsProject().Policy())
	}
	place := len(pins)
	if place > 0 && isNow(pins[place-1]) {
		place--
	}
	insertPin(h, place, place, pin, "4 compares it with now.")
}

// insertPin gives a number in place of a name that is empty or taken.
func insertPin(h Host, place, base int, pin scenarios.Pin, advice string) {
	pins, _ := h.Pins()
	if len(pins) == scenarios.MaxPins {
		h.Complain(fmt.Errorf("there are %d pins already; x removes the chosen one", scenarios.MaxPins))
		return
	}
	for n := len(pins) + 1; pin.Name == "" || slices.ContainsFunc(pins, func(p scenarios.Pin) bool { return p.Name == pin.Name }); n++ {
		pin.Name = fmt.Sprint("pin ", n)
	}
	h.Scene().Pin = place
	h.Say(fmt.Sprintf("Pinned as %q. %s", text.ShortenMiddle(pin.Name, 24), advice))
	h.ChangePins(slices.Insert(slices.Clone(pins), place, pin), base)
}

// pinName is the one or two changes since the last pin or the scenario, or with none the scenario's name. Otherwise it is empty.
func pinName(d scene.Draft) string {
	const longestPart = 24
	from := d.Project.Settings
	if last := len(d.Pins) - 1; last >= 0 && !from.Equal(d.Settings) && !d.Pins[last].Settings.Equal(d.Settings) {
		from = d.Pins[last].Settings
	}
	changes := engine.Differences(from, d.Settings)
	if len(changes) == 0 {
		return d.Project.Name
	}
	var parts []string
	for _, change := range changes {
		step, value := text.Shorten(change.Step, longestPart), text.Shorten(answer.ValuesOf(change, from, d.Settings)[1], longestPart)
		parts = append(parts, strings.TrimSpace(step+" "+answer.NameOf(change)+" "+value))
	}
	if len(parts) > 2 {
		return ""
	}
	if len(engine.Differences(d.Project.Settings, d.Settings)) > len(changes) { // it keeps earlier changes too
		return "then " + strings.Join(parts, ", ")
	}
	return strings.Join(parts, ", ")
}

// PickBaseline makes the chosen pin the baseline.
func PickBaseline(h Host) {
	withChosenPin(func(h Host, place int) {
		pins, base := h.Pins()
		if place != base {
			h.ChangePins(pins, place)
		}
		h.Say(fmt.Sprintf("%q is the baseline.", text.ShortenMiddle(pins[place].Name, 40)))
	})(h)
}

func unpin(h Host, place int) {
	pins, base := h.Pins()
	removed := fmt.Sprintf("Removed %q.", text.ShortenMiddle(pins[place].Name, 24))
	switch {
	case place < base:
		base--
	case place == base && len(pins) > 1:
		base = 0
		removed += " The first pin is now the baseline."
	}
	h.Say(removed + " u takes that back.")
	h.ChangePins(slices.Delete(slices.Clone(pins), place, place+1), base)
}

// movePin swaps two neighbours. The baseline and the cursor stay with their pins.
func movePin(h Host, from, to int) {
	pins, base := h.Pins()
	if to < 0 || to >= len(pins) {
		return
	}
	pins = slices.Clone(pins)
	pins[from], pins[to] = pins[to], pins[from]
	switch base {
	case from:
		base = to
	case to:
		base = from
	}
	h.Scene().Pin = to
	h.ChangePins(pins, base)
}

func captionPin(h Host, place int) {
	h.LongPrompt(fmt.Sprint("Caption of pin ", place+1), func(caption string) error {
		if letters := utf8.RuneCountInString(caption); letters > scenarios.LongestTitle {
			return fmt.Errorf("a caption has at most %d characters, and this has %d", scenarios.LongestTitle, letters)
		}
		if pins, base := h.Pins(); place < len(pins) {
			pins = slices.Clone(pins)
			pins[place].Name = strings.Join(strings.Fields(caption), " ")
			h.ChangePins(pins, base)
			d := h.Next()
			d.HasCaptions = true
			h.Edit(d)
		}
		return nil
	})
}

func loadPin(h Host, place int) {
	pins, _ := h.Pins()
	chosen := pins[place]
	h.Say(fmt.Sprintf("Loaded %q. Press u to go back.", text.ShortenMiddle(chosen.Name, 40)))
	if chosen.Policy.IsSet() {
		h.ChangePolicy(chosen.Policy)
	} else {
		h.Change(chosen.Settings)
	}
}
