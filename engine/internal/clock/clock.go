// Package clock runs tasks that share a provider, on one clock. The rules of a
// task are those of package task: this package adds the arrivals, the queue and the provider.
package clock

import (
	"context"
	"iter"
	"math"
	"runtime"
	"time"

	"github.com/agentodds/agentodds/engine/internal/chain"
	"github.com/agentodds/agentodds/engine/internal/sim"
	"github.com/agentodds/agentodds/engine/internal/task"
)

// A Plan is what all runs of some settings share. It never changes.
type Plan struct {
	*task.Plan
	Tasks int // in a run
	// The incident is from DownFrom until DownUntil.
	DownFrom, DownUntil float64
	// MostRunning is the concurrency or, if that is more, what memory allows for.
	MostRunning int
	// Need is the calls a second that the tasks would send if none were refused, from a small sample.
	Need float64

	seed uint32
}

// NewPlan needs a chain with Load.
func NewPlan(p *sim.Plan, tasks int, seed uint32) *Plan {
	plan := &Plan{Plan: p.Plan, Tasks: tasks, seed: seed, MostRunning: mostInMemory(&p.Chain)}
	plan.DownFrom = plan.span() / 4
	plan.DownUntil = plan.DownFrom + p.Load.Downtime
	if p.Load.Concurrency != chain.Unset {
		plan.MostRunning = min(plan.MostRunning, p.Load.Concurrency)
	}
	if p.Load.RateLimit != chain.Unset {
		alone, _ := sim.Sample{Work: 5000, Tasks: 1000}.Run(context.Background(), p)
		plan.Need = p.Load.Arrivals * alone.Calls.Value
	}
	return plan
}

// span is when the last task is due.
func (p *Plan) span() float64 { return float64(p.Tasks) / p.Load.Arrivals }

// mostInMemory bounds the running tasks, each of which holds some bytes for every step and branch.
func mostInMemory(c *chain.Chain) int {
	const least, most, mostCalls = 2000, 50_000, 1_000_000
	return min(max(mostCalls/c.IdealCalls(), least), most)
}

// A Repeat identifies one run of a plan. Arrivals and each task have their own random streams, so the same
// repeat of two plans differs only where their rules do.
type Repeat struct {
	Stream uint64
	Number int // from 0
	// TimeLimit, if set, is about how long the run may take: it is cut short then, once some task has
	// ended. So that one does soon, a run of long tasks takes only the first few.
	TimeLimit time.Duration
	// MostWork, if above 0, cuts the run short once its Work is more.
	MostWork float64
	// Timed asks for the timeline.
	Timed bool
}

// Work is counted in refused calls. Each task also sets up all its steps, however soon it ends.
const workPerAttempt, workPerStep = 4, 0.4

// A Run is the result of one repeat.
type Run struct {
	Tally    *sim.Tally
	Tasks    int     // that ended: fewer than the plan's if it was cut
	Work     float64 // of the tasks that ended
	Timeline *Timeline
	Health
}

// Run runs a repeat on one core. It stops early if ctx ends, and calls more now and then with the number of
// newly ended tasks.
func (r Repeat) Run(ctx context.Context, p *Plan, more func(tasks int)) *Run {
	const workPerCheck, checksPerYield = 1000, 100 // checking ctx is cheaper than yielding
	s, run := newSystem(p, r), &Run{Tally: sim.NewTally(p.Plan)}
	s.ended = func(f *runningTask) {
		run.Tally.Count(f.number, &f.Account)
		run.Tasks++
		run.Work += workPerAttempt*float64(f.Attempts) + float64(f.RefusedCalls) + workPerStep*float64(len(p.Links))
	}
	began := time.Now()
	for reportedTasks, checks, going := 0, 1, true; going && ctx.Err() == nil; checks++ {
		for next := s.work + workPerCheck; going && s.work < next; {
			going = s.step()
		}
		going = going && (r.TimeLimit == 0 || run.Tasks == 0 || time.Since(began) < r.TimeLimit)
		going = going && (r.MostWork == 0 || run.Work <= r.MostWork)
		if going && checks%checksPerYield != 0 {
			continue
		}
		more(run.Tasks - reportedTasks)
		reportedTasks = run.Tasks
		if going && r.TimeLimit == 0 {
			runtime.Gosched() // other users' work should not wait for the scheduler's tick
		}
	}
	run.Health = s.health()
	knownUntil := math.Inf(1)
	if run.Tasks < p.Tasks {
		knownUntil = s.healthStats.lastArrival
	}
	run.Timeline = s.timeline.finished(knownUntil)
	return run
}

// Records yields the tasks of a repeat, in the order of their arrival.
func (r Repeat) Records(p *Plan) iter.Seq[sim.Record] {
	return func(yield func(sim.Record) bool) {
		s, early := newSystem(p, r), map[int]sim.Record{}
		s.logs = func(int) bool { return true }
		s.ended = func(f *runningTask) { early[f.number] = f.record(p) }
		for number := 1; ; number++ {
			for early[number].Number == 0 && s.step() {
			}
			if early[number].Number == 0 || !yield(early[number]) {
				return
			}
			delete(early, number)
		}
	}
}

// Replay runs a repeat again until that task has ended, and records it.
func (r Repeat) Replay(p *Plan, number int) (record sim.Record) {
	s := newSystem(p, r)
	s.logs = func(n int) bool { return n == number }
	s.ended = func(f *runningTask) {
		if f.number == number {
			record = f.record(p)
		}
	}
	for record.Number == 0 && s.step() {
	}
	return record
}
