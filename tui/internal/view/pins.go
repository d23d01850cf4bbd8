package view

import (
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
		if pins := len(h.Next().Pins); pins > 0 {
			act(h, h.Scene().ChosenPin(pins))
		} else {
			h.Say("Nothing is pinned; p pins the present settings.")
		}
	})
}

func pin(h Host) {
	d := h.Next()
	advice := "e captions it; 4 compares; space presents."
	if d.Project.Current() != nil && d.Settings.Equal(d.Project.Settings) {
		advice = "Now change something, or open other runs with o; 4 compares."
	}
	insertPin(h, len(d.Pins), d.Base, scenarios.Pin{Name: pinName(d), Settings: d.Settings}, advice)
}

// pinBefore goes in front of a last pin that has the present settings, so that a talk shows the change the right way round.
func pinBefore(h Host) {
	before, changed := h.Before()
	if !changed {
		h.Say("Nothing has been changed yet; p pins the present settings.")
		return
	}
	d := h.Next()
	place := len(d.Pins)
	if place > 0 && d.Pins[place-1].Settings.Equal(d.Settings) {
		place--
	}
	insertPin(h, place, place, scenarios.Pin{Name: "before", Settings: before}, "4 compares it with now.")
}

// insertPin gives a number in place of a name that is empty or taken.
func insertPin(h Host, place, base int, pin scenarios.Pin, advice string) {
	pins := h.Next().Pins
	if len(pins) == scenarios.MaxPins {
		h.Complain(fmt.Errorf("there are %d pins already; x removes the chosen one", scenarios.MaxPins))
		return
	}
	for n := len(pins) + 1; pin.Name == "" || slices.ContainsFunc(pins, func(p scenarios.Pin) bool { return p.Name == pin.Name }); n++ {
		pin.Name = fmt.Sprint("pin ", n)
	}
	pin.Shown = h.Shown()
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
		if d := h.Next(); place != d.Base {
			h.ChangePins(d.Pins, place)
		}
		h.Say(fmt.Sprintf("%q is the baseline.", text.ShortenMiddle(h.Next().Pins[place].Name, 40)))
	})(h)
}

func unpin(h Host, place int) {
	d := h.Next()
	removed := fmt.Sprintf("Removed %q.", text.ShortenMiddle(d.Pins[place].Name, 24))
	switch {
	case place < d.Base:
		d.Base--
	case place == d.Base && len(d.Pins) > 1:
		d.Base = 0
		removed += " The first pin is now the baseline."
	}
	h.Say(removed + " u takes that back.")
	h.ChangePins(slices.Delete(slices.Clone(d.Pins), place, place+1), d.Base)
}

// movePin swaps two neighbours. The baseline and the cursor stay with their pins.
func movePin(h Host, from, to int) {
	d := h.Next()
	if to < 0 || to >= len(d.Pins) {
		return
	}
	pins := slices.Clone(d.Pins)
	pins[from], pins[to] = pins[to], pins[from]
	switch d.Base {
	case from:
		d.Base = to
	case to:
		d.Base = from
	}
	h.Scene().Pin = to
	h.ChangePins(pins, d.Base)
}

func captionPin(h Host, place int) {
	h.LongPrompt(fmt.Sprint("Caption of pin ", place+1), func(caption string) error {
		if letters := utf8.RuneCountInString(caption); letters > scenarios.LongestTitle {
			return fmt.Errorf("a caption has at most %d characters, and this has %d", scenarios.LongestTitle, letters)
		}
		if d := h.Next(); place < len(d.Pins) {
			pins := slices.Clone(d.Pins)
			pins[place].Name = strings.Join(strings.Fields(caption), " ")
			h.ChangePins(pins, d.Base)
			d = h.Next()
			d.HasCaptions = true
			h.Edit(d)
		}
		return nil
	})
}

func loadPin(h Host, place int) {
	chosen := h.Next().Pins[place]
	h.Say(fmt.Sprintf("Loaded %q. Press u to go back.", text.ShortenMiddle(chosen.Name, 40)))
	h.Change(chosen.Settings)
}
