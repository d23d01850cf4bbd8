package engine

import (
	"context"
	"math"
	"time"

	"github.com/agentodds/agentodds/engine/internal/clock"
	"github.com/agentodds/agentodds/engine/internal/sim"
	"github.com/agentodds/agentodds/internal/parallel"
)

// firstLook is the first, quick result, which is final for light settings. The reference tasks run on one
// core, and the rest on another.
func firstLook(s Settings) Result {
	if s.isSet(Arrivals) {
		return firstLookUnderLoad(s)
	}
	var r Result
	var tasks *simulator
	var run *Simulation
	parallel.Both(func() {
		tasks = newSimulator(s)
		count := min(s.count(TaskCount), effort{work: 1e6, least: 5, most: sim.ReferenceTasks}.tasksFor(tasks))
		run, _ = tasks.run(context.Background(), count, nil, nil) // this context never ends
	}, func() { r = firstFigures(s) })
	r.simulator = tasks
	r.Simulated = run
	if r.Figures.Exact() && !r.settled {
		r.Figures = r.Figures.completedBy(run.Figures, s.needsEstimate())
	}
	return r
}

// firstLookUnderLoad is one run, or as much of it as time allows. The curves have only the present length.
func firstLookUnderLoad(s Settings) Result {
	const patience = 7 * time.Millisecond
	r := fromSettingsAlone(s)
	r.simulator = newSimulator(s)
	run := r.simulator.repeat(context.Background(), 1, clock.Repeat{TimeLimit: patience, Timed: true}, nil)
	r.Figures = run.figures
	r.Simulated = run.first
	r.ByLength = pendingCurves(s, r.Figures.Of(Success))
	if !r.Figures.Fitted() && r.Figures.isOverloaded() {
		r.Limit = limitSaying(r.Figures.load.Overload)
	}
	return r
}

func fromSettingsAlone(s Settings) Result {
	c := s.resolve()
	r := Result{Request: Request{Settings: s}, Schedule: newSchedule(c)}
	if s.counted == nil {
		r.Limit.Kind = LimitPending
	}
	worst := c.WorstCase()
	r.Worst = WorstCase{worst.Attempts, worst.Cost, worst.Seconds}
	r.WorstCalls = worst.Calls
	if !s.Timed() {
		r.Worst.Seconds = math.NaN()
	}
	return r
}

// firstFigures is the part of a first look that needs no reference tasks.
func firstFigures(s Settings) Result {
	ctx, r := context.Background(), fromSettingsAlone(s)
	r.Figures = Exact(s)
	r.refined = r.Figures != nil
	r.advisable = r.refined && !s.needsEstimate()
	r.settled = r.advisable && s.gap() == lacksNothing
	if !r.refined {
		r.Figures = newSampler(ctx, rough).simulated(s)
	}
	r.ByLength = newSampler(ctx, minimal).byLength(s, curveLengths(&s), r.Figures.Of(Success))
	if r.refined {
		r.Horizons = sampler{ctx: ctx}.horizons(s, r.ByLength)
	}
	if r.refined && !r.Figures.uncertain {
		r.Limit = sampler{ctx: ctx}.limit(s, r.Figures)
	}
	return r
}
