package engine

import (
	"context"
	"iter"

	"github.com/agentodds/agentodds/engine/internal/chain"
	"github.com/agentodds/agentodds/engine/internal/clock"
	"github.com/agentodds/agentodds/engine/internal/sim"
	"github.com/agentodds/agentodds/engine/internal/task"
	"github.com/agentodds/agentodds/internal/stats"
)

// Interest is a kind of task that the trace can follow.
type Interest int

// The kinds of task to follow.
const (
	NeededRecovery = Interest(sim.NeededRecovery) // it took a hop or had a call refused, or it gave up
	Recovered      = Interest(sim.Recovered)      // it took a hop or had a call refused, and succeeded
	EndedWrong     = Interest(sim.EndedWrong)
	EndedGivenUp   = Interest(sim.EndedGivenUp)
)

// Simulation is a run of simulated tasks.
type Simulation struct {
	*Figures
	Succeeded, SilentlyWrong, GaveUp int

	examples sim.Examples
	repeat   clock.Repeat // under load, the run that these tasks are of
}

// Next returns the number of the next task of that interest after the given
// one, going round to the first; 0 if there is none. The first 1,000 of each
// interest are known.
func (s *Simulation) Next(interest Interest, after int) int {
	return s.examples.Next(sim.Interest(interest), after)
}

// NextRight is Next for the tasks that recovered or, if there are none, for those that succeeded with no recovery.
func (s *Simulation) NextRight(after int) int {
	if recovered := s.Next(Recovered, after); recovered > 0 || s.Succeeded == 0 {
		return recovered
	}
	return s.examples.NextClean(after, s.Tasks)
}

// A simulator runs the tasks of one set of settings, as often as asked.
type simulator struct {
	settings Settings
	plan     *sim.Plan
	shared   *clock.Plan // nil with no load
}

func newSimulator(s Settings) *simulator {
	seed := uint32(s.values[Seed])
	tasks := &simulator{settings: s, plan: sim.NewPlan(s.resolve(), seed)}
	if s.isSet(Arrivals) {
		tasks.shared = clock.NewPlan(tasks.plan, s.count(TaskCount), seed)
	}
	return tasks
}

// replay runs one of a simulation's tasks again, and records it.
func (s *simulator) replay(of *Simulation, number int) sim.Record {
	if s.shared != nil {
		return of.repeat.Replay(s.shared, number)
	}
	return sim.Replay(s.plan, number)
}

func (s *simulator) records() iter.Seq[sim.Record] {
	if s.shared != nil {
		return clock.Repeat{}.Records(s.shared)
	}
	return sim.Records(s.plan, s.settings.count(TaskCount))
}

// run simulates that many independent tasks in parallel, and adds 1 to m in all. If soFar is not nil, it is
// called now and then with the tasks so far.
func (s *simulator) run(ctx context.Context, tasks int, m *meter, soFar func(*Simulation)) (*Simulation, error) {
	watch := sim.Watch{More: func(more int) { m.add(float64(more) / float64(tasks)) }}
	if soFar != nil {
		watch.SoFar = func(r *sim.Result) { soFar(s.simulation(r)) }
	}
	result, err := sim.Run(ctx, s.plan, tasks, watch)
	if err != nil {
		return nil, err
	}
	return s.simulation(result), nil
}

func (s *simulator) simulation(r *sim.Result) *Simulation {
	f := newFigures(&s.settings, &s.plan.Chain)
	f.Tasks = r.Tasks
	shareOf := func(count int) stats.Estimate { return stats.Wilson(float64(count)/float64(r.Tasks), float64(r.Tasks)) }
	f.setSimulated(Success, shareOf(r.Succeeded))
	f.setSimulated(SilentWrong, shareOf(r.SilentlyWrong))
	f.setSimulated(GivenUp, shareOf(r.GaveUp))
	f.setSimulated(ReportedSuccess, shareOf(r.Tasks-r.GaveUp))
	f.setSimulated(ZeroRecovery, shareOf(r.NoHop))
	f.setSpread(r.Attempts, Attempts, AttemptsMedian, AttemptsP95, AttemptsP99)
	f.setSpread(r.Cost, Cost, CostMedian, CostP95, CostP99)
	f.setSpread(r.Seconds, Seconds, SecondsMedian, SecondsP95, SecondsP99)
	f.setSimulated(TotalCost, r.TotalCost)
	f.setSimulated(Recoveries, r.Recoveries)
	f.setSimulated(Calls, r.Calls)
	f.setSimulated(RefusedCalls, r.RefusedCalls)
	f.setSimulated(Duplicates, r.Duplicates)
	f.setSimulated(OrphanedWrites, r.OrphanedWrites)
	f.setSimulated(Undos, r.Undos)
	f.setSimulated(UncountedRetries, r.LostFromPool)
	f.setParts(&s.plan.Chain, &r.Parts)
	f.setPerSuccess(stats.Simulated, r.Succeeded > 0, r.RecoveryCost, r.CostPerSuccess)
	return &Simulation{Figures: f, Succeeded: r.Succeeded, SilentlyWrong: r.SilentlyWrong, GaveUp: r.GaveUp, examples: r.Examples}
}

func (f *Figures) setSimulated(figure Figure, e Estimate) { f.set(figure, stats.Simulated, e) }

func (f *Figures) setSpread(spread sim.Spread, mean, median, p95, p99 Figure) {
	f.setSimulated(mean, spread.Mean)
	f.setSimulated(median, spread.Median)
	f.setSimulated(p95, spread.P95)
	f.setSimulated(p99, spread.P99)
}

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
	Kind    EventKind
	Step    int     // position in the chain, from 0; for a restart, the step that was exhausted or reviewed
	Branch  int     // from 0
	Number  int     // counts events of this kind in the visit, or restarts in the task, from 1
	Cause   Cause   // of the step in this task
	Failed  bool    // the attempt was wrong
	Flagged bool    // the detector said so, rightly or not
	Wait    float64 // seconds waited before the attempt
	Start   float64 // the task's clock when the attempt began
	Seconds float64
	Cost    float64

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
			Kind: kind, Step: e.Step, Branch: e.Branch, Number: e.Number, Cause: Cause(e.Cause), Failed: e.Failed, Flagged: e.Flagged,
			Wait: e.Wait, Start: e.Start, Seconds: e.Seconds, Cost: e.Cost,
			Refusals: e.Refusals, CallWait: e.CallWait, TurnedAway: e.TurnedAway, CircuitOpen: e.Last == task.CircuitOpen,
		})
	}
	return events
}
