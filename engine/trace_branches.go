package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/agentodds/agentodds/engine/internal/task"
	"github.com/agentodds/agentodds/internal/numfmt"
)

// inNarrativeOrder sorts concurrent events by step and branch. It drops the clean branches, which their step's
// last line counts.
func (n *narrator) inNarrativeOrder(events []task.Event) []task.Event {
	for rest := events; len(rest) > 0; {
		end := slices.IndexFunc(rest, endsPass)
		if end < 0 {
			end = len(rest)
		}
		slices.SortStableFunc(rest[:end], func(a, b task.Event) int {
			return cmp.Or(cmp.Compare(a.Step, b.Step), cmp.Compare(placeInVisit(a), placeInVisit(b)))
		})
		rest = rest[min(end+1, len(rest)):]
	}
	return slices.DeleteFunc(events, func(e task.Event) bool { return isClean(e) && n.hasBranches(e) })
}

// endsPass reports whether an event concerns the whole task. Between two of those, no step is visited twice.
func endsPass(e task.Event) bool {
	return !slices.Contains([]task.EventType{task.Attempted, task.Triaged, task.PoolEmpty, task.Joined}, e.Type)
}

func placeInVisit(e task.Event) int {
	if e.Type == task.Joined {
		return maxBranches
	}
	return e.Branch
}

func (n *narrator) hasBranches(e task.Event) bool { return n.Links[e.Step].Branches > 1 && !e.Vain }

// calledWithBranch is called, with the event's branch if there are several.
func (n *narrator) calledWithBranch(e task.Event) string {
	return n.called(e.Step) + when(n.hasBranches(e), fmt.Sprintf(", branch %d,", e.Branch+1))
}

func (n *narrator) tellJoined(e task.Event, line TraceLine) {
	l, step, accepted := &n.Links[e.Step], n.called(e.Step), e.Right+e.Wrong
	share := fmt.Sprintf("%d of its %d branches accepted", accepted, l.Branches)
	wrong := numfmt.Plural(e.Wrong, "is", "are") + " wrong"
	line.Bad = e.Failed || e.Flagged
	switch {
	case e.Flagged:
		n.say(line, "Step %s has %s, and needs %d.", step, share, l.Quorum)
	case e.Failed:
		n.wrong = append(n.wrong, e.Step)
		n.say(line, "Step %s has %s, but %s%s. The task carries on, wrong.", step, share, wrong, when(l.Vote, ", so the right ones have no majority"))
	case e.Wrong > 0:
		n.say(line, "Step %s has %s. Though %s, the vote goes to the %d that are right.", step, share, wrong, e.Right)
	case accepted < l.Branches:
		n.say(line, "Step %s has %s and right, which meets its quorum of %d.", step, share, l.Quorum)
	default:
		n.say(line, "Step %s has all %d branches accepted and right.", step, l.Branches)
	}
}
