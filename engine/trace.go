package engine

import (
	"cmp"
	"fmt"
	"math/big"
	"strings"

	"github.com/agentodds/agentodds/engine/internal/chain"
	"github.com/agentodds/agentodds/engine/internal/sim"
	"github.com/agentodds/agentodds/engine/internal/task"
	"github.com/agentodds/agentodds/internal/numfmt"
)

// longestTrace is how many lines a task's story may take.
const longestTrace = 500

// Trace narrates one simulated task, between a line on the odds and a line with the counts of the whole run.
type Trace struct {
	Task  int  // its number; 0 if no task needed recovery
	Cut   bool // the story was longer than 500 lines, and the rest is left out
	Lines []TraceLine
	// Events are all of the task's, in the order in which they begin, and Seconds is when it ended.
	Events  []Event
	Seconds float64
	Queued  float64 // under load, the first of those seconds
	// IsTooLong says that there are no Events, since they are more than Request.MaxEvents.
	IsTooLong bool
}

// TraceLine is one sentence or two.
type TraceLine struct {
	Text string
	Kind string // "note", "clean", an EventKind's name or an Outcome's
	Step int    // the step that it tells of, from 1; otherwise 0
	Bad  bool   // something went wrong here
}

// narrator turns a task's events into lines.
type narrator struct {
	*chain.Chain
	settings   *Settings
	names      []string
	lines      []TraceLine
	wrong      []int // steps with a wrong mark
	duplicates int
	dependents []big.Int
}

func newTrace(tasks *simulator, run *Simulation, number int, follow Interest) Trace {
	n := narrator{Chain: &tasks.plan.Chain, settings: &tasks.settings, names: tasks.settings.stepNames()}
	n.say(TraceLine{Kind: "note"}, "%s", n.split())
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
	n.lines = append(n.lines, line)
}

// split says how a step's failures divide between the shared cause and chance.
func (n *narrator) split() string {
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
	return fmt.Sprintf("%s fails %s of first attempts: %s points from a shared cause, %s independently.",
		subject, numfmt.Percent(numfmt.Tidy(fails)), numfmt.Points(shared), numfmt.Points(fails-shared))
}

func (n *narrator) introduce(record sim.Record, isFirst bool) {
	opening := "Following task %s.%s"
	if isFirst {
		opening = "Task %s is the first that needed recovery.%s"
	}
	n.say(TraceLine{Kind: "note"}, opening, numfmt.Count(record.Number), difficulty(record.Class))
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
			n.say(TraceLine{Kind: "note"}, "The trace is cut at %d lines; %s left out.", longestTrace, numfmt.Plural(len(events), "more event is", "more events are"))
			n.wrong = nil
			n.duplicates = 0 // no longer known
			return true
		}
		clean := cleanSteps(events)
		if clean > 0 {
			n.tellClean(events[0], events[clean-1])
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
	line := TraceLine{Kind: "clean", Step: first.Step + 1}
	mode := when(first.Economy, ", in economy mode")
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
	n.say(TraceLine{Kind: outcome.String(), Bad: outcome != Succeeded}, "Task %s %s after %s and %s%s.%s%s",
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
