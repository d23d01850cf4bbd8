package engine

import (
	"context"
	"iter"

	"github.com/agentodds/agentodds/engine/internal/clock"
	"github.com/agentodds/agentodds/engine/internal/sim"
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
