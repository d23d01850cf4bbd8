package engine

import (
	"iter"

	"github.com/agentodds/agentodds/engine/internal/chain"
	"github.com/agentodds/agentodds/engine/internal/task"
)

// Outcome is how a task ends.
type Outcome int

// The outcomes of a task.
const (
	Succeeded     = Outcome(task.Succeeded)
	SilentlyWrong = Outcome(task.SilentlyWrong)
	GaveUp        = Outcome(task.GaveUp)
)

// String returns "succeeded", "silent_wrong" or "given_up".
func (o Outcome) String() string { return [...]string{"succeeded", "silent_wrong", "given_up"}[o] }

// EventKind is a kind of attempt, a restart or a review. All but FirstAttempt and Review are hops.
type EventKind int

// The kinds of event.
const (
	FirstAttempt = EventKind(chain.First)
	Retry        = EventKind(chain.Retry)
	Fallback     = EventKind(chain.Fallback)
	Replan       = EventKind(chain.Replan)
	Restart      = EventKind(chain.Restart)
	Review       = Restart + 1
)

// String returns the kind's name in JSON.
func (k EventKind) String() string {
	return [...]string{"attempt", "retry", "fallback", "replan", "restart", "review"}[k]
}

// Cause is why a step fails in one task.
type Cause int

// The causes. A step that is not stuck is Transient.
const (
	Transient        = Cause(chain.Transient)
	StuckTool        = Cause(chain.StuckTool)
	BrokenDependency = Cause(chain.BrokenDependency)
)

// Event is one attempt, restart or review in a simulated task. A review has
// Failed if its phase holds a missed failure, and its Step is the phase's last.
type Event struct {
	Kind      EventKind
	Step      int     // position in the chain, from 0; for a restart, the step that was exhausted or reviewed
	Branch    int     // from 0
	Number    int     // counts events of this kind in the visit, or restarts in the task, from 1
	Cause     Cause   // of the step in this task
	Failed    bool    // the attempt was wrong
	Flagged   bool    // the detector said so, rightly or not
	Duplicate bool    // a blind write landed again
	Wait      float64 // seconds waited before the attempt
	Start     float64 // the task's clock when the attempt began
	Seconds   float64
	Cost      float64

	// These are set under load.
	Refusals    int     // calls of the attempt that the provider refused
	CallWait    float64 // the first part of Seconds, which went on the waits between its calls
	TurnedAway  bool    // no call was accepted, so it Failed and was Flagged
	CircuitOpen bool    // that is why its last call was not sent
}

// Task is one simulated task.
type Task struct {
	Number        int // from 1
	Outcome       Outcome
	Hard          bool
	Hops          int
	Cost, Seconds float64
	Events        []Event // in the order in which they begin
	// Under load, the task's clock starts at Arrival on that of the run, and its first Queued seconds are in the queue.
	Arrival, Queued float64
}

// Tasks simulates the tasks of s one by one, with all their events. They are
// the same tasks that Evaluate counts; under load, those of its first run.
func Tasks(s Settings) iter.Seq[Task] {
	return func(yield func(Task) bool) {
		for r := range newSimulator(s).records() {
			if !yield(Task{r.Number, Outcome(r.Outcome), r.Class.Factor != 1, r.Hops, r.Cost, r.Clock, publicEvents(r.Events), r.Arrival, r.Queued}) {
				return
			}
		}
	}
}

func publicEvents(all []task.Event) []Event {
	events := make([]Event, 0, len(all))
	for _, e := range all {
		kind := EventKind(e.Kind)
		switch e.Type {
		case task.Attempted:
		case task.Restarted:
			kind = Restart
		case task.Reviewed:
			kind = Review
		default:
			continue
		}
		events = append(events, Event{
			Kind: kind, Step: e.Step, Branch: e.Branch, Number: e.Number, Cause: Cause(e.Cause), Failed: e.Failed, Flagged: e.Flagged, Duplicate: e.Duplicate,
			Wait: e.Wait, Start: e.Start, Seconds: e.Seconds, Cost: e.Cost,
			Refusals: e.Refusals, CallWait: e.CallWait, TurnedAway: e.TurnedAway, CircuitOpen: e.Last == task.CircuitOpen,
		})
	}
	return events
}
