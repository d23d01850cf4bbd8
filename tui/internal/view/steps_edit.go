package view

import (
	"fmt"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/stepedit"
)

// StepKeys is the title of the keys that edit steps in the help.
const StepKeys = "Steps"

func (v *steps) editingKeys() keys.Group[Host] {
	return keys.Group[Host]{Title: StepKeys, Bindings: []keys.Binding[Host]{
		keys.One("N", "name a new agent's steps", v.nameAll, "N"),
		keys.One("+ i", "add a step after this one", v.add, "+", "i", "insert"),
		keys.One("R", "rename the step", v.rename, "R", "f2"),
		keys.Pairs("K J", "move it up, down", v.move, "K", "J", "shift+up", "shift+down"),
		keys.One("X del", "remove it", v.remove, "X", "delete"),
		keys.One("D", "the steps that it needs", v.askForNeeds, "D"),
		keys.One("B", "its branches, quorum, vote", v.editing(engine.Branches, aboutBranches), "B"),
		keys.One("V", "a review after it", v.editing(engine.ReviewRecall, aboutReviews), "V"),
		keys.One("|", "parallel steps on, off", v.toggleParallel, "|"),
	}}
}

// chosen is the position of the chosen step in the newest settings, and a short name for it.
func chosen(h Host) (position int, name string) {
	settings := h.Next().Settings
	position = h.Scene().ChosenStep(settings)
	name = settings.StepAt(position).Name
	if name == "" {
		name = fmt.Sprint("step ", position+1)
	}
	return position, text.Shorten(name, 24)
}

// choose puts the cursor on a step of settings that are about to show.
func choose(h Host, edited engine.Settings, position int) {
	s := h.Scene()
	s.StopEditing()
	s.InList = true
	s.Step = position
	s.FocusOnLive(edited)
}

// apply takes on edited steps, and chooses the one at that position.
func apply(h Host, edited engine.Settings, position int, message string) {
	choose(h, edited, position)
	h.Say(message)
	h.ChangeSteps(edited)
}

func (v *steps) nameAll(h Host) {
	h.Show(v)
	h.LongPrompt("Name its steps, with commas", func(list string) error {
		agent, err := stepedit.New(engine.Defaults(), list)
		if err != nil {
			return err
		}
		h.StartAfresh(scenarios.Scenario{Name: "new agent", Settings: agent})
		h.Show(v)
		choose(h, agent, 0)
		h.Say(numfmt.Plural(int(agent.Get(engine.Steps)), "step", "steps") + ", on the default settings. Enter edits the chosen one; u goes back.")
		return nil
	})
}

func (v *steps) add(h Host) {
	h.Show(v)
	position, after := chosen(h)
	h.LongPrompt("New step after "+after, func(name string) error {
		edited, added, err := stepedit.Add(h.Next().Settings, position, name)
		if err == nil {
			apply(h, edited, added, "Added it. Enter edits its values; u takes it back.")
		}
		return err
	})
}

func (v *steps) rename(h Host) {
	h.Show(v)
	position, old := chosen(h)
	h.LongPrompt("New name for "+old, func(name string) error {
		edited, err := stepedit.Rename(h.Next().Settings, position, name)
		if err == nil {
			apply(h, edited, position, "Renamed it; u takes that back.")
		}
		return err
	})
}

// From another view, move and remove only show the step that they would act on.

func (v *steps) move(h Host, direction int) {
	if h.Show(v) {
		return
	}
	position, _ := chosen(h)
	edited, moved, err := stepedit.Move(h.Next().Settings, position, direction)
	if err != nil {
		h.Complain(err)
		return
	}
	apply(h, edited, moved, "")
}

func (v *steps) remove(h Host) {
	if h.Show(v) {
		return
	}
	position, name := chosen(h)
	settings := h.Next().Settings
	edited, err := stepedit.Remove(settings, position)
	if err != nil {
		h.Complain(err)
		return
	}
	if settings.StepAt(position).Repeat > 1 {
		name = "one copy of " + name
	}
	apply(h, edited, position, "Removed "+name+"; u takes that back.")
}
