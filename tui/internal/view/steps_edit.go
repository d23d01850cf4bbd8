package view

import (
	"fmt"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/scene"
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
	s.FocusOnEffective(edited)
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

const (
	aboutBranches = "→ adds branches. Quorum and Vote come next; esc ends."
	aboutReviews  = "Enter types its recall; d takes it away. / finds its cost and time."
)

// editing returns the action that gives the sliders to the chosen step, at that key.
func (v *steps) editing(k engine.Key, hint string) func(Host) {
	return func(h Host) {
		h.Show(v)
		s := h.Scene()
		s.EditStep()
		s.FocusOn(scene.Item(k))
		h.Say(hint)
	}
}

func (v *steps) askForNeeds(h Host) {
	h.Show(v)
	position, name := chosen(h)
	h.Say("Now it needs " + text.Shorten(needsInWords(h.Next().Settings.StepAt(position)), 60) + ". Type earlier steps' names or numbers, with commas; or none; or previous.")
	h.LongPrompt(name+" needs", func(list string) error {
		edited, err := stepedit.SetNeeds(h.Next().Settings, position, list)
		if err != nil {
			return err
		}
		next := "; u takes that back."
		if couldOverlap(edited) {
			next = ". Steps could overlap: | lets them."
		}
		apply(h, edited, position, "It needs "+text.Shorten(needsInWords(edited.StepAt(position)), 60)+next)
		return nil
	})
}

func needsInWords(step engine.Step) string {
	switch {
	case step.Needs == nil:
		return "the previous step"
	case len(step.Needs) == 0:
		return "no other step"
	}
	return strings.Join(step.Needs, " and ")
}

// couldOverlap reports whether only the parallel switch keeps the steps in a row.
func couldOverlap(settings engine.Settings) bool {
	return settings.Get(engine.Parallel) == 0 && settings.Inert(engine.Parallel) == ""
}

func (v *steps) toggleParallel(h Host) {
	h.Show(v)
	settings := h.Next().Settings
	edited, err := settings.With(engine.Parallel, 1-settings.Get(engine.Parallel))
	switch why := edited.Inert(engine.Parallel); {
	case err != nil:
		h.Complain(err)
		return
	case edited.Get(engine.Parallel) == 0:
		h.Say("Parallel steps are off: all run in a row.")
	case why != "":
		h.Say("Parallel steps are on, but " + why + ". D sets what a step needs.")
	default:
		h.Say("Parallel steps are on: each starts once all that it needs has ended.")
	}
	h.Change(edited)
}
