package engine

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine/internal/chain"
	"github.com/agentodds/agentodds/engine/internal/sim"
	"github.com/agentodds/agentodds/engine/internal/task"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
)

// longestTrace is how many lines a task's story may take.
const longestTrace = 500

// Trace narrates one simulated task, between a line on the odds and a line with the counts of the whole run.
type Trace struct {
	Task    int  // its number; 0 if no task needed recovery
	Cut     bool // the story was longer than 500 lines, and the rest is left out
	Lines   []TraceLine
	Outcome Outcome
	// Events are all of the task's, in the order in which they begin, and Seconds is when it ended.
	Events  []Event
	Seconds float64
	Queued  float64 // under load, the first of those seconds
	// IsTooLong says that there are no Events, since they are more than Request.MaxEvents.
	IsTooLong bool
	// Instead is the story of another task, where none needed recovery: one that was silently wrong, if any was.
	Instead *Trace
}

// TraceLine is one sentence or two.
type TraceLine struct {
	Text string
	Kind string // "note", "clean", an EventKind's name or an Outcome's
	Step int    // the step that it tells of, from 1; otherwise 0
	Bad  bool   // something went wrong here

	Brief    string  // Text in a few words, without the step's number; "" if it says nothing of the task
	LastStep int     // of several clean steps; otherwise 0
	Mark     Mark    // how it leaves those steps
	Seconds  float64 // the latest time that has been told of
}

// A Mark is how a step stands in one pass through the chain.
type Mark int

// The marks. Where steps share a place in a picture, the later in this list is the one to show.
const (
	NoMark Mark = iota
	Right
	Mended    // right, after a retry, a fallback or a replan
	Unnoticed // wrong, and nobody knows
	Flagged   // rightly or not, or stopped by a limit
)

// narrator turns a task's events into lines.
type narrator struct {
	*chain.Chain
	settings   *Settings
	names      []string
	lines      []TraceLine
	wrong      []int // steps with a wrong mark
	duplicates int
	clock      float64
	dependents []big.Int
}

func newTrace(tasks *simulator, run *Simulation, number int, follow Interest) Trace {
	n := narrator{Chain: &tasks.plan.Chain, settings: &tasks.settings, names: tasks.settings.stepNames()}
	n.tellOdds()
	first := run.Next(NeededRecovery, 0)
	if number < 1 || number > run.Tasks {
		number = cmp.Or(run.Next(follow, 0), first)
	}
	trace := Trace{Task: number}
	if number == 0 {
		n.say(TraceLine{Kind: "note"}, "No simulated task needed recovery.")
	} else {
		record := tasks.replay(run, number)
		n.introduce(record, number == first)
		n.tellArrival(record)
		trace.Events = publicEvents(record.Events)
		trace.Seconds = record.Clock
		trace.Queued = record.Queued
		trace.Outcome = Outcome(record.Outcome)
		trace.Cut = n.tell(n.inNarrativeOrder(record.Events))
		n.conclude(record)
	}
	n.say(TraceLine{Kind: "note"}, "Of %s%s, %s succeeded, %s silently wrong and %s gave up.",
		numfmt.Plural(run.Tasks, "simulated task", "simulated tasks"), when(n.Load.IsSet, " in the first run"), numfmt.Count(run.Succeeded),
		numfmt.Plural(run.SilentlyWrong, "was", "were"), numfmt.Count(run.GaveUp))
	trace.Lines = n.lines
	return trace
}

func (n *narrator) say(line TraceLine, format string, args ...any) {
	line.Text = fmt.Sprintf(format, args...)
	line.Seconds = n.clock
	n.lines = append(n.lines, line)
}

// tellOdds says how a step's failures divide between the shared cause and chance.
func (n *narrator) tellOdds() {
	var fails, shared float64
	subject, classes := "Each step", n.Classes()
	firstQ := new(n.Failures(classes[0])).At(0)
	for _, class := range classes {
		failures := n.Failures(class)
		for i, l := range n.Links {
			q := failures.At(i)
			fails += class.Share * q / float64(len(n.Links))
			shared += class.Share * q * l.SharedCause / float64(len(n.Links))
			if q != firstQ || l.SharedCause != n.Links[0].SharedCause {
				subject = "On average, a step"
			}
		}
	}
	if n.settings.Uncertain() {
		subject = "At the sliders' values, " + strings.ToLower(subject)
	}
	brief := numfmt.Percent(numfmt.Tidy(fails)) + " of first attempts fail"
	n.say(TraceLine{Kind: "note", Brief: brief + when(shared > 0, ", "+numfmt.Points(shared)+" points from a shared cause")},
		"%s fails %s of first attempts: %s points from a shared cause, %s independently.",
		subject, numfmt.Percent(numfmt.Tidy(fails)), numfmt.Points(shared), numfmt.Points(fails-shared))
}

func (n *narrator) introduce(record sim.Record, isFirst bool) {
	opening := "Following task %s.%s"
	if isFirst {
		opening = "Task %s is the first that needed recovery.%s"
	}
	n.say(TraceLine{Kind: "note", Brief: briefDifficulty(record.Class)}, opening, numfmt.Count(record.Number), difficulty(record.Class))
}

func difficulty(class chain.Class) string {
	words := when(class.Factor != 1, " It is a hard one.")
	switch {
	case class.Grade > 1:
		words += " Its grade makes it " + numfmt.Short(class.Grade) + "× as hard as the middle task."
	case class.Grade < 1:
		words += " Its grade makes it " + numfmt.Short(1/class.Grade) + "× as easy as the middle task."
	}
	return words
}

// tell narrates the events, and reports whether it cut them short.
func (n *narrator) tell(events []task.Event) (cut bool) {
	for len(events) > 0 {
		if len(n.lines) >= longestTrace {
			n.say(TraceLine{Kind: "note", Brief: "the rest is left out"}, "The trace is cut at %d lines; %s left out.", longestTrace, numfmt.Plural(len(events), "more event is", "more events are"))
			n.wrong = nil
			n.duplicates = 0 // no longer known
			return true
		}
		clean := cleanSteps(events)
		last := events[max(clean, 1)-1]
		n.clock = max(n.clock, last.Start+last.Seconds)
		if clean > 0 {
			n.tellClean(events[0], last)
		} else {
			n.tellEvent(events[0])
		}
		events = events[max(clean, 1):]
	}
	return false
}

// cleanSteps counts the first events that are clean steps in a row, in one mode.
func cleanSteps(events []task.Event) int {
	for i, e := range events {
		if !isClean(e) || e.Economy != events[0].Economy || e.Step != events[0].Step+i {
			return i
		}
	}
	return len(events)
}

func isClean(e task.Event) bool {
	return e.Type == task.Attempted && e.Kind == chain.First && !e.Failed && !e.Flagged && !e.Duplicate && !e.CutShort && e.Refusals == 0
}

func (n *narrator) tellClean(first, last task.Event) {
	mode := when(first.Economy, ", in economy mode")
	line := TraceLine{Kind: "clean", Step: first.Step + 1, LastStep: last.Step + 1, Mark: Right, Brief: "right first time" + mode}
	if first.Step == last.Step {
		n.say(line, "Step %s is right first time%s.", n.called(first.Step), mode)
		return
	}
	from, to := n.names[first.Step], n.names[last.Step]
	n.say(line, "Steps %d–%d%s are right first time%s.", first.Step+1, last.Step+1,
		when(from != "" && to != "", " ("+from+" … "+to+")"), mode)
}

func (n *narrator) conclude(record sim.Record) {
	attempts, outcome := record.Attempts, Outcome(record.Outcome)
	ending := [...]string{"succeeded", "finished silently wrong", "gave up"}[outcome]
	because := ""
	switch {
	case outcome != SilentlyWrong:
	case len(n.wrong) > 0:
		because = " Nobody knows that step " + n.called(n.wrong[0]) + " was wrong."
	case n.duplicates > 0:
		because = " Nobody knows of the duplicate."
	}
	timed := n.settings.Timed()
	unit := n.settings.unit + when(record.RefusedCalls > 0 && n.settings.unit == defaultUnit, " paid for")
	spent := when(record.Cost != float64(attempts) || timed && record.Clock != float64(attempts),
		fmt.Sprintf(" (%s %s%s)", numfmt.Short(record.Cost), unit, when(timed, ", "+numfmt.Short(record.Clock)+" s")))
	refused := when(record.RefusedCalls > 0,
		fmt.Sprintf(" The provider refused %s of its %s.", numfmt.Count(record.RefusedCalls), numfmt.Plural(record.Calls(), "call", "calls")))
	brief := [...]string{"ends right", "ends wrong", "gives up"}[outcome] + " after " + numfmt.Plural(attempts, "attempt", "attempts")
	n.clock = record.Clock
	n.say(TraceLine{Kind: outcome.String(), Bad: outcome != Succeeded, Brief: brief + when(n.duplicates > 0, ", with a duplicate")}, "Task %s %s after %s and %s%s.%s%s",
		numfmt.Count(record.Number), ending, numfmt.Plural(attempts, "attempt", "attempts"), numfmt.Plural(record.Hops, "recovery action", "recovery actions"), spent, refused, because)
}

// called gives a step's number, and its name if it has one.
func (n *narrator) called(step int) string {
	name := n.names[step]
	return fmt.Sprint(step+1) + when(name != "", " ("+name+")")
}

func when(condition bool, words string) string {
	if condition {
		return words
	}
	return ""
}

// lineKind names an event in JSON.
func lineKind(e task.Event) string {
	return [...]string{
		task.Attempted: EventKind(e.Kind).String(), task.Restarted: Restart.String(), task.Triaged: "triage", task.PoolEmpty: "pool_empty",
		task.OutOfRestarts: "exhausted", task.OverBudget: "budget", task.PastDeadline: "deadline", task.WriteLeft: "write",
		task.Joined: "branches", task.Reviewed: Review.String(), task.ReviewOverBudget: "budget", task.DiedInQueue: "deadline",
	}[e.Type]
}

func (n *narrator) tellEvent(e task.Event) {
	line := TraceLine{Kind: lineKind(e), Step: e.Step + 1, Bad: true, Brief: n.brief(e), Mark: n.mark(e)}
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
		n.say(TraceLine{Kind: line.Kind, Bad: true, Brief: line.Brief}, "Its deadline of %s passes before it can start.", n.settings.Format(Deadline))
	case task.WriteLeft:
		if n.Compensate {
			n.say(TraceLine{Kind: "undo", Step: line.Step, Brief: line.Brief}, "Undo %d takes back the write of step %s.", e.Number, step)
		} else {
			n.say(TraceLine{Kind: "orphan", Step: line.Step, Bad: true, Brief: line.Brief}, "The write of step %s is left orphaned.", step)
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
	line.Brief += when(kept < len(n.wrong), "; wipes a miss")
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
	case n.isUnfinished(e):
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

// isUnfinished reports whether the task ended during a review.
func (n *narrator) isUnfinished(e task.Event) bool {
	return e.CutShort || n.Deadline != Unset && e.Start+e.Seconds > n.Deadline+task.Slack/2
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

func (n *narrator) tellArrival(record sim.Record) {
	if !n.Load.IsSet {
		return
	}
	arrives := "It arrives " + numfmt.Short(record.Arrival) + " s into the run"
	if record.Queued == 0 {
		n.say(TraceLine{Kind: "arrival", Brief: "arrives at " + numfmt.Short(record.Arrival) + " s"}, "%s.", arrives)
	} else {
		n.clock = record.Queued
		n.say(TraceLine{Kind: "queue", Bad: true, Brief: "queues for " + numfmt.Short(record.Queued) + " s"}, "%s, and waits %s s in the queue.", arrives, numfmt.Short(record.Queued))
	}
}

// refusals says how many of an attempt's calls were refused, and why the last of them was.
func refusals(e task.Event) string {
	why := "by the rate limit"
	if e.LastRefusal == task.Down {
		why = "by the incident"
	}
	times := cmp.Or(map[int]string{1: "once", 2: "twice"}[e.Refusals], fmt.Sprint(e.Refusals, " times"))
	return "is refused " + times + " " + why
}

func turnedAway(e task.Event) string {
	if e.Refusals == 0 {
		return "sends nothing, since the circuit is open"
	}
	story := refusals(e) + when(e.CallWait > 0, " in "+numfmt.Short(e.Seconds)+" s")
	switch {
	case e.CutShort:
		return refusals(e) + ", and is still calling when the task ends"
	case e.Last == task.CircuitOpen:
		return story + ", and then finds the circuit open"
	case e.NoCredit:
		return story + ", and the retry budget has no credit for another"
	}
	return story + ", and has no call retry left"
}
