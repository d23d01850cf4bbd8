package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/scenarios"
	"github.com/agentodds/agentodds/tui/internal/scene"
)

const longestHistory = 1000

// commit is edit, with a place in the undo history.
func (m *Model) commit(d scene.Draft) {
	if m.refuses(d) {
		return
	}
	m.undo = append(m.undo[max(len(m.undo)-longestHistory, 0):], m.next)
	m.redo = nil
	m.adopt(d)
}

func (m *Model) undoLast() {
	if len(m.undo) == 0 {
		m.say("Nothing to undo.")
		return
	}
	m.say("Undone: " + describeDrafts(m.undo[len(m.undo)-1], m.next) + ".")
	m.moveInHistory(&m.undo, &m.redo)
}

func (m *Model) redoLast() {
	if len(m.redo) == 0 {
		m.say("Nothing to redo.")
		return
	}
	m.say("Redone: " + describeDrafts(m.next, m.redo[len(m.redo)-1]) + ".")
	m.moveInHistory(&m.redo, &m.undo)
}

// moveInHistory moves a draft from one history to the other.
func (m *Model) moveInHistory(from, to *[]scene.Draft) {
	d := (*from)[len(*from)-1]
	*from = (*from)[:len(*from)-1]
	*to = append(*to, m.next)
	m.edit(d)
}

// beforeLastChange passes over changes to the pins, and takes a run of changes to one slider as one.
func (m *Model) beforeLastChange() (before scene.Draft, ok bool) {
	now := m.next
	isLike := func(d scene.Draft) bool { return d.Project.HasModel() }
	changes := func(a, b scene.Draft) int {
		if a.Settings.Equal(b.Settings) {
			return 0
		}
		if len(engine.Differences(a.Settings, b.Settings)) == 1 {
			return 1
		}
		return 2
	}
	if m.onRuns() {
		isLike = func(d scene.Draft) bool { return hasSameRuns(d, now) }
		changes = func(a, b scene.Draft) int { return len(policyChanges(a, b)) }
	}
	for _, d := range slices.Backward(m.undo) {
		switch {
		case !isLike(d):
			return before, ok
		case changes(d, now) == 0:
		case !ok || changes(before, now) == 1 && changes(d, now) == 1 && changes(d, before) == 1:
			before, ok = d, true
		case changes(d, before) > 0:
			return before, true
		}
	}
	return before, ok
}

func hasSameRuns(a, b scene.Draft) bool {
	return a.Project.Current() != nil && slices.Equal(a.Project.Sets(), b.Project.Sets())
}

// policyChanges is for drafts of the same runs.
func policyChanges(from, to scene.Draft) []string {
	return answer.PolicyChanges(to.Project, from.AsProject().Policy(), to.AsProject().Policy())
}

func describeDrafts(from, to scene.Draft) string {
	samePin := func(a, b scenarios.Pin) bool { return a.Name == b.Name }
	switch {
	case hasSameRuns(from, to) && policyChanges(from, to) != nil:
		return strings.Join(policyChanges(from, to), ", ")
	case from.Project.HasModel() && to.Project.HasModel() && !from.Settings.Equal(to.Settings):
		return describe(from.Settings, to.Settings)
	case from.Project.Current() != to.Project.Current():
	case !slices.EqualFunc(from.AllPins(), to.AllPins(), samePin):
		return "the change to the pins"
	case from.Base != to.Base, from.Replay.Baseline != to.Replay.Baseline:
		return "the choice of baseline"
	}
	return "opening " + to.Project.Name
}

// describeMove labels the change from one draft's figures to another's. Guests may see it, so it never names a file of runs.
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

// extraStep names the one step that longer has and shorter lacks, if that is the only difference.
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
