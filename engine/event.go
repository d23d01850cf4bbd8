package engine

import (
	"iter"

	"github.com/agentodds/agentodds/engine/internal/chain"
	"github.com/agentodds/agentodds/engine/internal/sim"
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

// EventKind is a kind of attempt, or a restart. All but FirstAttempt are hops.
type EventKind int

// The kinds of event.
const (
	FirstAttempt = EventKind(chain.First)
	Retry        = EventKind(chain.Retry)
	Fallback     = EventKind(chain.Fallback)
	Replan       = EventKind(chain.Replan)
	Restart      = EventKind(chain.Restart)
)

// String returns the kind's name in JSON.
func (k EventKind) String() string {
	return [...]string{"attempt", "retry", "fallback", "replan", "restart"}[k]
}

// Cause is why a step fails in one task.
type Cause int

// The causes. A step that is not stuck is Transient.
const (
	Transient        = Cause(chain.Transient)
	StuckTool        = Cause(chain.StuckTool)
	BrokenDependency = Cause(chain.BrokenDependency)
)

// Event is one attempt, or one restart, in a simulated task.
type Event struct {
	Kind      EventKind
	Step      int     // position in the chain, from 0; for a restart, the exhausted step
	Number    int     // counts events of this kind in the visit, or restarts in the task, from 1
	Cause     Cause   // of the step in this task
	Failed    bool    // the attempt was wrong
	Flagged   bool    // the detector said so, rightly or not
	Duplicate bool    // a blind write landed again
	Wait      float64 // seconds waited before the attempt
	Start     float64 // the task's clock when the attempt began
	Seconds   float64
	Cost      float64

	_ struct{} // so that literals name their fields, and more can be added
}

// Task is one simulated task.
type Task struct {
	Number        int // from 1
	Outcome       Outcome
	Hard          bool
	Hops          int
	Cost, Seconds float64
	Events        []Event
}

// Tasks simulates the tasks of s one by one, with all their events. They are
// the same tasks that Evaluate counts.
func Tasks(s Settings) iter.Seq[Task] {
	return func(yield func(Task) bool) {
		for r := range sim.Records(newSimulator(s).plan, s.count(TaskCount)) {
			if !yield(Task{r.Number, Outcome(r.Outcome), r.Class.Factor != 1, r.Hops, r.Cost, r.Clock, attemptsAndRestarts(r.Events)}) {
				return
			}
		}
	}
}

func attemptsAndRestarts(all []task.Event) []Event {
	events := make([]Event, 0, len(all))
	for _, e := range all {
		kind := EventKind(e.Kind)
		if e.Type == task.Restarted {
			kind = Restart
		} else if e.Type != task.Attempted {
			continue
		}
		events = append(events, Event{
			Kind: kind, Step: e.Step, Number: e.Number, Cause: Cause(e.Cause), Failed: e.Failed, Flagged: e.Flagged, Duplicate: e.Duplicate,
			Wait: e.Wait, Start: e.Start, Seconds: e.Seconds, Cost: e.Cost,
		})
	}
	return events
}
