package engine

import (
	"fmt"
	"slices"

	"github.com/agentodds/agentodds/engine/internal/chain"
	"github.com/agentodds/agentodds/engine/internal/task"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
)

// lineKind names an event in JSON.
func lineKind(e task.Event) string {
	return [...]string{
		task.Attempted: EventKind(e.Kind).String(), task.Restarted: Restart.String(), task.Triaged: "triage", task.PoolEmpty: "pool_empty",
		task.OutOfRestarts: "exhausted", task.OverBudget: "budget", task.PastDeadline: "deadline", task.WriteLeft: "write",
		task.Joined: "branches", task.Reviewed: Review.String(), task.ReviewOverBudget: "budget", task.DiedInQueue: "deadline",
	}[e.Type]
}

func (n *narrator) tellEvent(e task.Event) {
	line := TraceLine{Kind: lineKind(e), Step: e.Step + 1, Bad: true}
	step := n.called(e.Step)
	switch e.Type {
	case task.Restarted:
		n.tellRestart(e, line)
	case task.Joined:
		n.tellJoined(e, line)
	case task.Reviewed:
		n.tellReview(e, line)
	case task.Triaged:
		line.Bad = e.ReadAs != e.Cause
		plan := [...]string{"transient: retries, then fallbacks", "a stuck tool: fallbacks only", "a broken dependency: replans only"}[e.ReadAs]
		n.say(line, "The agent %s it as %s.", when(line.Bad, "mis")+"diagnoses", plan)
	case task.PoolEmpty:
		n.say(line, "The retry pool is empty, so step %s goes without retry %d.", n.calledWithBranch(e), e.Number)
	case task.OutOfRestarts:
		ending := "The task gives up."
		if !n.Breaker {
			ending = "The task is lost, but it does not fail fast: the steps after it still run."
		}
		if e.ByReview {
			n.say(line, "No restart is left, so the task gives up.")
		} else {
			n.say(line, "Step %s has nothing left to try, and no restart is left. %s", step, ending)
		}
	case task.ReviewOverBudget:
		n.say(line, "The review after step %s would pass the budget of %s %s, so the task gives up.", step, n.settings.Format(Budget), n.settings.unit)
	case task.OverBudget:
		n.say(line, "An attempt at step %s would pass the budget of %s %s, so it is not made.", step, n.settings.Format(Budget), n.settings.unit)
	case task.PastDeadline:
		n.say(line, "The clock passes the deadline of %s at step %s.", n.settings.Format(Deadline), step)
	case task.DiedInQueue:
		n.say(TraceLine{Kind: line.Kind, Bad: true}, "Its deadline of %s passes before it can start.", n.settings.Format(Deadline))
	case task.WriteLeft:
		if n.Compensate {
			n.say(TraceLine{Kind: "undo", Step: line.Step}, "Undo %d takes back the write of step %s.", e.Number, step)
		} else {
			n.say(TraceLine{Kind: "orphan", Step: line.Step, Bad: true}, "The write of step %s is left orphaned.", step)
		}
	default:
		n.tellAttempt(e, line)
	}
}

func (n *narrator) tellRestart(e task.Event, line TraceLine) {
	resume := n.Links[e.Step].Resume
	target := "step 1"
	if resume > 0 {
		target = fmt.Sprintf("the checkpoint after step %d", resume)
	}
	kept, _ := slices.BinarySearch(n.wrong, resume)
	wiped := when(kept < len(n.wrong), ", which wipes "+numfmt.Plural(len(n.wrong)-kept, "missed failure", "missed failures"))
	n.wrong = n.wrong[:kept]
	line.Bad = false
	reason := when(!e.ByReview, "Step "+n.called(e.Step)+" has nothing left to try. ")
	n.say(line, "%sRestart %d of %d goes back to %s%s.", reason, e.Number, n.Restarts, target, wiped)
}

func (n *narrator) tellReview(e task.Event, line TraceLine) {
	steps := "step " + n.called(e.Step)
	if first := n.Links[e.Step].Resume; first < e.Step {
		steps = fmt.Sprintf("steps %d–%d", first+1, e.Step+1)
	}
	verdict := "passes the work, which is right"
	switch {
	case e.CutShort || n.Deadline != Unset && e.Start+e.Seconds > n.Deadline+task.Slack/2:
		verdict = "begins"
	case e.Failed && e.Flagged:
		verdict = "catches what the detector missed"
	case e.Failed:
		verdict = "passes the work, though it is wrong"
	case e.Flagged:
		verdict = "flags work that is right: a false alarm"
	}
	line.Bad = e.Failed != e.Flagged
	n.say(line, "The review of %s %s.", steps, verdict)
}

func (n *narrator) tellAttempt(e task.Event, line TraceLine) {
	if e.Failed && !e.Flagged && !n.hasBranches(e) {
		n.wrong = append(n.wrong, e.Step)
	}
	if e.Duplicate {
		n.duplicates++
	}
	line.Bad = e.Failed || e.Flagged || e.Duplicate
	if e.TurnedAway {
		n.say(line, "%s %s.%s", n.subject(e), turnedAway(e), when(e.Uncounted, " The pool fails to count this retry."))
		return
	}
	delay := when(e.Refusals > 0, refusals(e)+", waits "+numfmt.Short(e.CallWait)+" s, and ")
	n.say(line, "%s %s%s.%s%s%s", n.subject(e), delay, n.result(e),
		when(e.LostAck, " It wrote all the same: only the acknowledgement was lost."),
		when(e.Duplicate, " Its blind write lands again: a duplicate."),
		when(e.Uncounted, " The pool fails to count this retry."))
}

func (n *narrator) subject(e task.Event) string {
	l := &n.Links[e.Step]
	switch e.Kind {
	case chain.Retry:
		return fmt.Sprintf("Retry %d of %d%s", e.Number, l.Retries, when(e.Wait > 0, ", after a wait of "+numfmt.Short(e.Wait)+" s,"))
	case chain.Fallback:
		return fmt.Sprintf("Fallback %d of %d, on a backup tool,", e.Number, l.Fallbacks)
	case chain.Replan:
		return fmt.Sprintf("Replan %d of %d plans %s anew. It", e.Number, l.Replans, n.replanned(e.Step))
	}
	return "Step " + n.calledWithBranch(e) + when(e.Economy && !n.hasBranches(e), ",") + when(e.Economy, " in economy mode,")
}

func (n *narrator) result(e task.Event) string {
	switch {
	case e.CutShort:
		return "is still under way when the task ends"
	case e.Vain:
		return "runs in vain, and fails"
	case !e.Failed && e.Flagged:
		return "is right, but the detector flags it: a false alarm"
	case !e.Failed:
		return "is right"
	case e.Flagged:
		return "fails" + reason(e) + ", and the detector flags it"
	}
	return "fails" + reason(e) + ", and the detector misses it" + when(!n.hasBranches(e), ". The task carries on, wrong")
}

func reason(e task.Event) string {
	switch {
	case e.StillDown:
		return " because the outage is not over"
	case e.Kind == chain.Replan, e.Cause == chain.Transient, e.Kind == chain.Fallback && !e.FallbackDown:
		return ""
	case e.Cause == chain.BrokenDependency:
		return " on a broken dependency"
	case e.Kind == chain.First:
		return " from a cause that will repeat"
	}
	return " from the same cause"
}

// replanned lists the steps that a replan of this one plans anew.
func (n *narrator) replanned(step int) string {
	if n.dependents == nil {
		n.dependents = n.Dependents()
	}
	set := &n.dependents[step]
	var runs []string
	for i := step; i < len(n.Links); i++ {
		if set.Bit(i) == 0 {
			continue
		}
		from := i
		for set.Bit(i+1) == 1 {
			i++
		}
		runs = append(runs, fmt.Sprint(from+1)+when(i > from, fmt.Sprintf("–%d", i+1)))
	}
	const mostRuns = 8
	if len(runs) > mostRuns {
		runs = append(runs[:mostRuns], fmt.Sprintf("others, %d in all,", n.Links[step].Replanned))
	}
	return "step" + when(n.Links[step].Replanned > 1, "s") + " " + text.List(runs, "and")
}
