package task

import "github.com/agentodds/agentodds/engine/internal/chain"

// EventType is what happened.
type EventType uint8

// The types of event.
const (
	Attempted EventType = iota
	Restarted
	Triaged
	PoolEmpty
	OutOfRestarts
	OverBudget
	PastDeadline
	WriteLeft // by a task that gave up
)

// An Event is one thing that happened in a task.
type Event struct {
	Type   EventType
	Step   int
	Number int         // of the attempt in its kind, the restart, or the write left; from 1
	Cause  chain.Cause // of the step in this task
	Start  float64     // on the task's clock
	ReadAs chain.Cause // by triage

	// Of an attempt:
	Kind chain.Kind
	Luck
	Wait, Seconds, Cost         float64
	Economy, FallbackDown, Vain bool
}

// A Log is a task's events, in order.
type Log []Event

// add does nothing where there is no log.
func (l *Log) add(e Event) {
	if l != nil {
		*l = append(*l, e)
	}
}

// prolong adds to the time of the attempt under way, which is the last event.
func (l *Log) prolong(seconds float64) {
	if l != nil {
		(*l)[len(*l)-1].Seconds += seconds
	}
}

func (t *Task) note(what EventType, step, number int) {
	if t.Log != nil {
		t.Log.add(Event{Type: what, Step: step, Number: number, Cause: t.stuck[step].cause, Start: t.Clock})
	}
}

func (t *Task) logAttempt() {
	v := &t.visit
	t.Log.add(Event{
		Step: t.step, Number: v.next.number, Cause: v.cause, Start: t.Clock, Kind: v.next.kind, Luck: v.luck,
		Wait: v.next.wait, Seconds: min(v.seconds, t.plan.mostSeconds-t.Clock), Cost: v.next.price,
		Economy: v.economy, FallbackDown: v.fallbackDown, Vain: t.vain,
	})
}

func (t *Task) logClean(from, to int) {
	p := t.plan
	for step := from; step < to; step++ {
		l := &p.Links[step]
		t.Log.add(Event{
			Step: step, Number: 1, Start: t.Clock + p.path[step].seconds - p.path[from].seconds,
			Luck: Luck{Duplicate: t.wouldDuplicate(step)}, Seconds: l.AttemptSeconds, Cost: l.AttemptCost + l.CheckCost,
		})
	}
}
