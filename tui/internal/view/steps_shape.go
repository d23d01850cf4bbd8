package view

import (
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/stepedit"
)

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
