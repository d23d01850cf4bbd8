package engine

import (
	"context"
	"math"

	"github.com/agentodds/agentodds/engine/internal/sim"
	"github.com/agentodds/agentodds/internal/parallel"
)

// firstLook is final where that is quick. The first tasks are on one stream,
// and so on one core, which leaves another for all the rest.
func firstLook(s Settings) Result {
	var r Result
	var tasks *simulator
	var run *Simulation
	parallel.Both(func() {
		tasks = newSimulator(s)
		count := min(s.count(TaskCount), effort{1e6, 5, sim.ReferenceTasks}.tasksFor(tasks))
		run, _ = tasks.run(context.Background(), count, nil, nil) // this context never ends
	}, func() { r = firstFigures(s) })
	r.simulator = tasks
	r.Simulated = run
	if r.Figures.Exact() && !r.settled {
		r.Figures = r.Figures.completedBy(run.Figures, s.needsEstimate())
	}
	return r
}

// firstFigures is all of a first look that does not need its tasks.
func firstFigures(s Settings) Result {
	ctx, c := context.Background(), s.resolve()
	r := Result{Request: Request{Settings: s}, Worst: WorstCase(c.WorstCase()), Schedule: newSchedule(c), Figures: Exact(s)}
	if !s.Timed() {
		r.Worst.Seconds = math.NaN()
	}
	r.refined = r.Figures != nil
	r.advisable = r.refined && !s.needsEstimate()
	r.settled = r.advisable && s.gap() == lacksNothing
	if !r.refined {
		r.Figures = gauge{ctx: ctx, effort: rough}.simulated(s)
	}
	r.ByLength = gauge{ctx: ctx, effort: glance}.byLength(s, curveLengths(&s), r.Figures.Of(Success))
	r.Limit = "Working out what limits success…"
	if r.refined {
		r.Horizons = gauge{ctx: ctx}.horizons(s, r.ByLength)
	}
	if r.refined && !r.Figures.uncertain {
		r.Limit = gauge{ctx: ctx}.limit(s, r.Figures)
	}
	return r
}
