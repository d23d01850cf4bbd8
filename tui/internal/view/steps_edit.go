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

func (v *steps) actions() []action {
	return []action{
		keys.New("Describe a new agent, by its steps", v.nameAll, "N"),
		keys.New("Add a step after this one", v.add, "+", "insert"),
		keys.New("Remove this step", v.remove, "-", "delete").Also("delete"),
		keys.New("Rename this step", v.rename, "R", "f2"),
		keys.New("Name the steps that this step needs", v.askForNeeds).Also("depends order"),
		keys.New("Give this step branches", v.editing(engine.Branches, aboutBranches)).Also("quorum vote"),
		keys.New("Give this step a review", v.editing(engine.ReviewRecall, aboutReviews)),
	}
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
		h.StartAfresh(scenarios.Scenario{Name: agentName(agent), Settings: agent})
		h.Show(v)
		choose(h, agent, 0)
		h.Say(numfmt.Plural(int(agent.Get(engine.Steps)), "step", "steps") + ", on the default settings. Enter edits the chosen one; u goes back.")
		return nil
	})
}

// agentName is of its first step and its last, since reports and files go by it.
func agentName(agent engine.Settings) string {
	const longest = 24
	steps := agent.NamedSteps()
	first, last := text.Shorten(steps[0].Name, longest), text.Shorten(steps[len(steps)-1].Name, longest)
	if len(steps) == 1 {
		return first
	}
	return first + " → " + last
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

func (*steps) move(h Host, direction int) {
	position, _ := chosen(h)
	edited, moved, err := stepedit.Move(h.Next().Settings, position, direction)
	if err != nil {
		h.Complain(err)
		return
	}
	apply(h, edited, moved, "")
}

// From another view, remove only shows the step that it would act on.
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
			next = ". Steps could overlap: / parallel lets them."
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
