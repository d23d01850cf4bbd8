package tui

import (
	"fmt"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/tui/internal/scene"
)

func describeDrafts(from, to scene.Draft) string {
	samePin := func(a, b engine.Pin) bool { return a.Name == b.Name }
	switch {
	case !from.Project.HasModel() || !to.Project.HasModel():
	case !from.Settings.Equal(to.Settings):
		return describe(from.Settings, to.Settings)
	case !slices.EqualFunc(from.Pins, to.Pins, samePin):
		return "the change to the pins"
	}
	return "opening " + to.Project.Name
}

// describeMove says what new figures are measured against. An audience may see it, so it names no file of runs.
func describeMove(from, to scene.Draft) string {
	switch set := from.Project.Current(); {
	case from.Project.Name == to.Project.Name:
		return describe(from.Settings, to.Settings)
	case set != nil && !set.NameIsLabel:
		return "against the runs before"
	}
	return "against " + from.Project.Name
}

// describe names a change in a few words.
func describe(from, to engine.Settings) string {
	changes := answer.SlideChanges(from, to)
	added, removed := extraStep(to, from), extraStep(from, to)
	switch {
	case added != "":
		return "adding " + added
	case removed != "":
		return "removing " + removed
	case len(changes) == 0 && slices.Equal(stepNames(from), stepNames(to)):
		return "the evidence"
	case len(changes) == 0:
		return "step names"
	case len(changes) == 1 && engine.Differences(from, to)[0].Name == "order":
		return "order of steps"
	case len(changes) == 1:
		return changes[0]
	}
	return fmt.Sprint(len(changes), " settings changed")
}

// extraStep names the step that one chain has beyond the other, if it is longer by just that.
// Two chains of free length differ in a count, not in a step.
func extraStep(longer, shorter engine.Settings) string {
	if answer.LengthIsFree(longer) && answer.LengthIsFree(shorter) {
		return ""
	}
	long, short := stepNames(longer), stepNames(shorter)
	if len(long) != len(short)+1 {
		return ""
	}
	at := 0
	for at < len(short) && long[at] == short[at] {
		at++
	}
	if !slices.Equal(long[at+1:], short[at:]) {
		return ""
	}
	return long[at]
}

func stepNames(s engine.Settings) []string {
	names := make([]string, int(s.Get(engine.Steps)))
	for i := range names {
		names[i] = s.StepAt(i).Name
	}
	return names
}
