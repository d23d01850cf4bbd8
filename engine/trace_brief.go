package engine

import (
	"cmp"
	"fmt"

	"github.com/agentodds/agentodds/engine/internal/chain"
	"github.com/agentodds/agentodds/engine/internal/task"
	"github.com/agentodds/agentodds/internal/numfmt"
)

// mark leaves a step with branches to the event that joins them.
func (n *narrator) mark(e task.Event) Mark {
	switch e.Type {
	case task.OverBudget, task.ReviewOverBudget, task.PastDeadline:
		return Flagged
	case task.Reviewed:
		if e.Flagged {
			return Flagged
		}
		return NoMark
	case task.Joined:
	case task.Attempted:
		if n.hasBranches(e) || e.CutShort {
			return NoMark
		}
	default:
		return NoMark
	}
	switch {
	case e.Flagged, e.Vain:
		return Flagged
	case e.Failed, e.Duplicate:
		return Unnoticed
	case e.Kind != chain.First:
		return Mended
	}
	return Right
}

func (n *narrator) brief(e task.Event) string {
	l := &n.Links[e.Step]
	switch e.Type {
	case task.Restarted:
		return fmt.Sprintf("restart %d of %d, from step %d", e.Number, n.Restarts, l.Resume+1)
	case task.Joined:
		return fmt.Sprintf("%d of %d branches accepted", e.Right+e.Wrong, l.Branches) +
			when(e.Flagged, fmt.Sprint("; needs ", l.Quorum)) + when(e.Wrong > 0, fmt.Sprint(", ", e.Wrong, " wrong")) + when(e.Wrong > 0 && !e.Failed && !e.Flagged, "; outvoted")
	case task.Reviewed:
		return "review " + n.briefReview(e)
	case task.Triaged:
		return when(e.ReadAs != e.Cause, "mis") + "read as " + [...]string{"transient", "a stuck tool", "a broken dependency"}[e.ReadAs]
	case task.PoolEmpty:
		return "the retry pool is empty"
	case task.OutOfRestarts:
		return "no restart is left" + when(!n.Breaker && !e.ByReview, "; runs on")
	case task.OverBudget, task.ReviewOverBudget:
		return "would pass the budget"
	case task.PastDeadline, task.DiedInQueue:
		return "the deadline passes"
	case task.WriteLeft:
		if n.Compensate {
			return "its write is undone"
		}
		return "its write is orphaned"
	}
	return n.briefSubject(e) + " " + briefResult(e) + when(e.LostAck, ", but wrote") + when(e.Duplicate, "; writes twice")
}

func (n *narrator) briefReview(e task.Event) string {
	switch {
	case n.isUnfinished(e):
		return "begins"
	case e.Failed && e.Flagged:
		return "catches a miss"
	case e.Failed:
		return "passes wrong work"
	case e.Flagged:
		return "flags right work"
	}
	return "passes"
}

func (n *narrator) briefSubject(e task.Event) string {
	switch {
	case e.Kind != chain.First:
		return fmt.Sprint(EventKind(e.Kind), " ", e.Number) + when(e.Wait > 0, ", "+numfmt.Short(numfmt.Significant(e.Wait, 2))+" s later,")
	case n.hasBranches(e):
		return fmt.Sprint("branch ", e.Branch+1)
	}
	return cmp.Or(n.names[e.Step], "attempt")
}

func briefResult(e task.Event) string {
	refused := when(e.Refusals > 0, fmt.Sprint("is refused ×", e.Refusals))
	if e.TurnedAway {
		return cmp.Or(refused, "meets an open circuit")
	}
	refused += when(refused != "", ", then ")
	switch {
	case e.CutShort:
		return refused + "is cut short"
	case e.Vain:
		return refused + "runs in vain"
	case !e.Failed:
		return refused + "is right" + when(e.Flagged, "; false alarm")
	case e.Flagged:
		return refused + "fails" + briefReason(e) + when(e.Kind == chain.First, "; flagged")
	}
	return refused + "fails" + briefReason(e) + "; missed"
}

func briefReason(e task.Event) string {
	switch {
	case e.StillDown:
		return ", still down"
	case reason(e) != "":
		return ", stuck"
	}
	return ""
}

func briefDifficulty(class chain.Class) string {
	return when(class.Factor*class.Grade > 1.05, "a task "+numfmt.Short(numfmt.Significant(class.Factor*class.Grade, 2))+"× as hard as usual")
}
