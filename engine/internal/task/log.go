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
	Joined    // the last of several branches has ended
	Reviewed
	ReviewOverBudget
	DiedInQueue // its deadline came first
)

// An Event is one thing that happened in a task.
type Event struct {
	Type   EventType
	Step   int
	Branch int         // from 0
	Number int         // of the attempt in its kind, the restart, or the write left; from 1
	Cause  chain.Cause // of the step in this task
	Start  float64     // on the task's clock
	ReadAs chain.Cause // by triage

	Right, Wrong int  // the accepted branches that are Joined
	ByReview     bool // and not by an exhausted step, the task restarted or ran out of restarts

	// Of an attempt. A review has Failed if its phase holds a wrong mark. Branches that
	// are Joined have Failed if the step is wrong, and are Flagged if it is exhausted.
	Kind chain.Kind
	Result
	CallState
	Wait, Seconds, Cost         float64 // Seconds includes the CallWait
	Economy, FallbackDown, Vain bool
	CutShort                    bool // by a limit that another branch or step met
}

// A Log is a task's events, in order.
type Log []Event

// add does nothing where there is no log.
func (l *Log) add(e Event) {
	if l != nil {
		*l = append(*l, e)
	}
}

// cutShort ends at that time all that was under way.
func (l *Log) cutShort(now float64) {
	for i := 0; l != nil && i < len(*l); i++ {
		if e := &(*l)[i]; e.Start+e.Seconds > now+Slack {
			e.Seconds = now - e.Start
			e.CutShort = true
		}
	}
}

func (t *Task) note(what EventType, step, number int) { t.noteSetback(what, step, number, false) }

func (t *Task) noteSetback(what EventType, step, number int, byReview bool) {
	if t.Log != nil {
		t.Log.add(Event{Type: what, Step: step, Number: number, Cause: t.stuck[step].cause, Start: t.Clock, ByReview: byReview})
	}
}

// noteOf adds an event of the branch, for now.
func (t *Task) noteOf(b *branch, e Event) {
	e.Step = b.step
	e.Branch = b.number
	e.Cause = b.cause
	if e.TurnedAway {
		e.Cause = chain.Transient
	}
	e.Start = t.Clock
	t.Log.add(e)
}

// logBeginning gives an attempt its event, which later lines complete.
func (t *Task) logBeginning(b *branch) {
	b.event = len(*t.Log)
	b.calls = CallState{}
	t.noteOf(b, Event{Number: b.next.number, Kind: b.next.kind, Wait: b.next.wait, Economy: b.economy, FallbackDown: b.fallbackDown, Vain: t.vain})
}

// logCalling leaves the event as it stands if the task ends before the next call.
func (t *Task) logCalling(b *branch) {
	e := &(*t.Log)[b.event]
	e.Result = Result{Failed: true, Flagged: true, TurnedAway: true}
	e.CallState = b.calls
	e.Seconds = min(b.due, t.plan.mostSeconds) - e.Start
	e.CutShort = true
}

func (t *Task) logAttempt(b *branch) {
	seconds := min(b.seconds, t.plan.mostSeconds-t.Clock)
	if b.TimeSigma > 0 {
		seconds = t.secondsLeftOf(b)
	}
	e := &(*t.Log)[b.event]
	e.Result = b.result
	e.CallState = b.calls
	e.Seconds = b.calls.CallWait + seconds
	e.Cost = b.next.price
	e.CutShort = false
}

// secondsLeftOf is the time until the branch is due, or the deadline comes.
func (t *Task) secondsLeftOf(b *branch) float64 { return min(b.due, t.plan.mostSeconds) - t.Clock }

func (t *Task) logClean(from, to int) {
	p := t.plan
	for step := from; step < to; step++ {
		l := &p.Links[step]
		t.Log.add(Event{
			Step: step, Number: 1, Start: t.Clock + p.path[step].seconds - p.path[from].seconds,
			Result: Result{Duplicate: t.wouldDuplicate(step)}, Seconds: l.AttemptSeconds, Cost: l.AttemptCost + l.CheckCost,
		})
	}
}
