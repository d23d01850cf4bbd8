package engine

import (
	"context"
	"math/bits"
	"slices"

	"github.com/agentodds/agentodds/engine/internal/clock"
	"github.com/agentodds/agentodds/engine/internal/sim"
	"github.com/agentodds/agentodds/internal/budget"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/parallel"
)

// simulationOf names a simulation in Result.Progress, and is its meter.
func (e *evaluation) simulationOf(tasks int) *meter {
	return e.updates.meter(simulating+" "+numfmt.Plural(tasks, "task", "tasks"), 1)
}

// estimateTasks is the size of the larger simulation.
func (e *evaluation) estimateTasks() int {
	if e.Figures.Exact() {
		return newSampler(e.ctx, besideExact).tasksFor(e.simulator)
	}
	return newSampler(e.ctx, thorough).tasksFor(e.simulator)
}

// settle replaces the first estimate with the larger simulation.
func (e *evaluation) settle() {
	if e.Settings.isSet(Arrivals) {
		e.settled = e.adoptRuns(e.ctx, newSampler(e.ctx, thorough).repeatsFor(&e.Settings))
		e.advisable = e.settled
		return
	}
	tasks := e.estimateTasks()
	if run, err := e.simulator.run(e.ctx, tasks, e.simulationOf(tasks), nil); err == nil {
		e.adoptEstimate(run.Figures)
		e.settled = true
		e.advisable = true
	}
}

// addFewRuns follows the first look under load, which has no interval, with a few runs. It leaves a core free
// for drawing and for keys.
func (e *evaluation) addFewRuns() {
	const few = 4
	e.adoptRuns(parallel.OnOneCore(e.ctx), repeatsOf(&e.Settings, budget.Scale(e.ctx, few, 2)))
}

// adoptRuns makes count runs the result, and reports false if ctx ended first.
func (e *evaluation) adoptRuns(ctx context.Context, count int) bool {
	m := e.updates.meter(simulating+" "+numfmt.Plural(count, "run", "runs"), 1)
	runs := e.simulator.repeat(sampler{ctx: ctx, meter: m}, count, clock.Repeat{Timed: true})
	if runs != nil {
		e.adoptRun(runs.first)
		e.adoptEstimate(runs.figures)
	}
	return runs != nil
}

// estimateForAdvice gives advice a baseline: the full simulation if that is quick, and otherwise a sample.
func (e *evaluation) estimateForAdvice() {
	if e.Settings.isSet(Arrivals) {
		e.estimateLoadForAdvice()
		return
	}
	base := pairedSampler(e.ctx, baseWork)
	pilot, work := base.smaller(10).sample(e.Settings)
	tasks, allowed := e.estimateTasks(), settleWork*budget.Share(e.ctx)
	if !sim.SharesCores(tasks) {
		allowed /= 3
	}
	if work/float64(pilot.Tasks)*float64(tasks) <= allowed {
		e.settle()
		return
	}
	if figures := base.simulated(e.Settings); e.ctx.Err() == nil {
		e.adoptEstimate(figures)
		e.advisable = true
	}
}

func (e *evaluation) estimateLoadForAdvice() {
	switch affordable := int(loadBaseWork / e.Figures.repeats.workEach); {
	case affordable >= newSampler(e.ctx, thorough).repeatsFor(&e.Settings):
		e.settle()
	case affordable > len(e.Figures.load.Runs):
		e.advisable = e.adoptRuns(e.ctx, affordable)
	default:
		e.advisable = true
	}
}

// refine redoes the curves, the horizons and the limit with larger simulations.
func (e *evaluation) refine() {
	s := e.Settings
	measuring := func(doing string, parts int) sampler {
		m := newSampler(e.ctx, fair)
		m.meter = e.updates.meter(doing, float64(parts))
		return m
	}
	byLength := measuring("Working out the curves", 2*len(curveLengths(&s))).byLength(s, curveLengths(&s), e.Figures.Of(Success))
	// Each horizon is a bisection, which may end sooner.
	horizons := measuring("Working out the horizons", len(horizonTargets)*bits.Len(maxSteps)).horizons(s, byLength)
	limit := e.Limit
	if !e.Figures.uncertain {
		limit = measuring(findingLimit, len(bottlenecks())).limit(s, e.Figures)
	}
	if e.ctx.Err() == nil {
		e.ByLength = byLength
		e.Horizons = horizons
		e.Limit = limit
		e.refined = true
	}
}

func (e *evaluation) finishSimulation() {
	adopt := func(run *Simulation) {
		e.adoptRun(run)
		if estimate := e.Figures.Estimated(); estimate != nil && run.Tasks > estimate.Tasks {
			e.adoptEstimate(run.Figures)
		}
	}
	tasks := e.Settings.count(TaskCount)
	m := e.simulationOf(tasks)
	run, err := e.simulator.run(e.ctx, tasks, m, func(soFar *Simulation) {
		adopt(soFar)
		e.publish(m.progress())
	})
	if err == nil {
		adopt(run)
	}
}

// adoptRun takes a run as the one that is counted and traced.
func (e *evaluation) adoptRun(run *Simulation) {
	run.draws = e.Simulated.draws
	e.Simulated = run
	e.trace()
}

// adoptEstimate takes a larger run as the estimate.
func (e *evaluation) adoptEstimate(figures *Figures) {
	if e.Figures.Exact() {
		e.Figures = e.Figures.completedBy(figures, e.Settings.needsEstimate())
		return
	}
	e.Figures = figures.withDraws(e.Figures.draws)
	e.ByLength = slices.Clone(e.ByLength)
	p := &e.ByLength[slices.IndexFunc(e.ByLength, func(p LengthPoint) bool { return p.Steps == e.Settings.count(Steps) })]
	p.Current = figures.Of(Success)
	if e.banded {
		p.Current = e.Figures.Range(Success)
	}
	if e.Settings.HasCheckpoints() {
		p.Checkpoint = p.Current
	} else {
		p.Restart = p.Current
	}
}

// The stages that only Uncertain settings have. Each leaves its part undone if the context ends.

const findingRanges = "Working out the ranges"

func (r *Result) lacksRanges() bool { return r.Figures.uncertain && !r.Figures.Ranged() }
func (r *Result) lacksLimit() bool {
	return r.Figures.uncertain && !r.Figures.Fitted() && !r.limitDrawn
}
func (r *Result) lacksBands() bool           { return r.Figures.uncertain && !r.banded }
func (r *Result) lacksSimulatedRanges() bool { return r.Figures.uncertain && !r.Simulated.Ranged() }

// Banded reports whether ByLength and Horizons hold the ranges of Uncertain settings yet.
func (r *Result) Banded() bool { return r.banded }

func (e *evaluation) addRanges() {
	e.Figures = ranged(e.ctx, e.updates.meter(findingRanges, 1), e.Settings, e.Figures)
}

func (e *evaluation) addUncertainLimit() {
	if limit := uncertainLimit(e.ctx, e.updates.meter(findingLimit, 1), e.Settings); e.ctx.Err() == nil {
		e.Limit = limit
		e.limitDrawn = true

	}
}

func (e *evaluation) addBands() {
	if b := newBands(e.ctx, e.updates.meter(findingRanges, 1), e.Settings, e.ByLength, e.Horizons); b != nil {
		e.ByLength = b.byLength
		e.Horizons = b.horizons
		e.banded = true
	}
}

// addSimulatedRanges is for the figures that only a simulation gives.
func (e *evaluation) addSimulatedRanges() {
	run, draws := *e.Simulated, e.Figures.draws
	if e.Figures.Exact() {
		draws = drawFigures(e.ctx, e.updates.meter(findingRanges, 1), e.Settings, true)
	}
	run.Figures = run.withDraws(draws)
	e.Simulated = &run
}

func (e *evaluation) lacksGridBand() bool {
	return e.Grid != nil && e.Grid.Err == nil && len(e.Plot.Axes) == 1 && e.Figures.uncertain && !e.Grid.Ranged
}

func (e *evaluation) addGridBand() {
	if grid := e.Grid.withBand(e.ctx, e.updates.meter(findingRanges, float64(len(e.Grid.Values))), e.Settings, *e.Plot); grid != nil {
		e.Grid = grid
	}
}
