package engine

import (
	"context"

	"github.com/agentodds/agentodds/engine/internal/clock"
	"github.com/agentodds/agentodds/engine/internal/exact"
	"github.com/agentodds/agentodds/engine/internal/sim"
	"github.com/agentodds/agentodds/internal/budget"
	"github.com/agentodds/agentodds/internal/parallel"
)

// A sampler measures settings: in closed form where there is one, and otherwise by a
// simulation whose size depends on the settings alone. Once its context ends its figures
// are undefined, so callers check the context at the end.
type sampler struct {
	ctx context.Context
	effort
	meter     *meter     // each measurement is one part of it
	allowance *allowance // or nil
}

// An effort is the size of a simulation.
type effort struct {
	work        float64 // in attempts
	least, most int     // tasks
	repeats     int     // whole runs, under load

	// A paired sample gives each task its own random stream, so that two settings on one stream differ only in
	// the tasks that their difference touches. It stops when its work is done, and runs on one core.
	paired bool
	stream uint64
}

// The sizes of an evaluation's simulations.
var (
	minimal     = effort{work: 5e3, least: 2, most: 500}
	rough       = effort{work: 1e5, least: 10, most: 4000, repeats: 1}
	fair        = effort{work: 1e6, least: 1000, most: 50_000, repeats: 12}
	besideExact = effort{work: 4e6, least: 200, most: 60_000, repeats: 12} // few enough for one core, which leaves another for the keys
	thorough    = effort{work: 2e7, least: 20_000, most: 1_000_000, repeats: 100}

	perDraw       = effort{work: 2e4, least: 20, most: 4000, repeats: 1}
	perSweepPoint = effort{work: 1e6, least: 1000, most: 50_000, repeats: 40}
	perGridCell   = effort{work: 2e5, least: 500, most: 10_000, repeats: 4}
)

// The work that each part of advice may do. Together they keep the hardest settings to the goal in docs/speed.md.
const (
	baseWork       = 6e6
	leverWork      = 1.2e7
	fixFirstWork   = 3e6
	duplicatesWork = 7e5 // for each of two samples
	reachWork      = 1.6e7
	searchWork     = 2.2e7
	// These are for settings so light that the rest takes little.
	settleWork     = 3e7
	exhaustiveWork = 3e7
)

// newSampler takes the share of the effort that is in the context's budget.
func newSampler(ctx context.Context, e effort) sampler {
	const fewestTasks, fewestRepeats = 200, 3
	e.work *= budget.Share(ctx)
	e.least = budget.Scale(ctx, e.least, fewestTasks)
	e.most = budget.Scale(ctx, e.most, fewestTasks)
	e.repeats = budget.Scale(ctx, e.repeats, fewestRepeats)
	return sampler{ctx: ctx, effort: e}
}

// pairedSampler is for advice, which compares many settings. Under load its runs follow from the work.
func pairedSampler(ctx context.Context, work float64) sampler {
	const mostTasks = 200_000
	return newSampler(ctx, effort{work: work, most: mostTasks, paired: true})
}

// smaller makes only the first part of a paired sample's tasks.
func (sp sampler) smaller(times int) sampler {
	sp.work /= float64(times)
	sp.most /= times
	return sp
}

// onStream picks a paired sample's random stream.
func (sp sampler) onStream(stream uint64) sampler {
	sp.stream = stream
	return sp
}

// like makes the sampler repeat, under load, the runs that gave f.
func (sp sampler) like(f *Figures) sampler {
	if f.load != nil {
		sp.repeats = len(f.load.Runs)
		sp.stream = f.repeats.streams[1]
	}
	return sp
}

func (sp sampler) figures(s Settings) *Figures {
	if sp.ctx.Err() != nil {
		return sp.simulated(s)
	}
	return bestFigures(s, sp.simulated)
}

// bestFigures returns the exact figures, and calls simulate only for scalar figures that they lack.
func bestFigures(s Settings, simulate func(Settings) *Figures) *Figures {
	switch f := Exact(s); {
	case f == nil:
		return simulate(s)
	case s.needsEstimate():
		return f.completedBy(simulate(s), true)
	default:
		return f
	}
}

// success is figures(s).Of(Success), but quicker.
func (sp sampler) success(s Settings) Estimate {
	if s.lacksClosedForm() || sp.ctx.Err() != nil {
		return sp.simulated(s).Of(Success)
	}
	defer sp.meter.add(1)
	return exactly(exact.SuccessByLength(s.resolve())[s.count(Steps)-1])
}

func (sp sampler) simulated(s Settings) *Figures {
	f, _ := sp.sample(s)
	return f
}

// sample simulates the settings. It also returns the work that a paired sample took.
func (sp sampler) sample(s Settings) (*Figures, float64) {
	switch {
	case sp.ctx.Err() != nil:
	case s.isSet(Arrivals):
		if runs := newSimulator(s).repeat(sp, sp.repeatsFor(&s), clock.Repeat{Stream: sp.stream}); runs != nil {
			return runs.figures, runs.work
		}
	case sp.paired:
		tasks := newSimulator(s)
		result, work := sim.Sample{Work: sp.work, Tasks: sp.most, Stream: sp.stream}.Run(sp.ctx, tasks.plan)
		return tasks.simulation(result).Figures, work
	default:
		tasks := newSimulator(s)
		if run, err := tasks.run(sp.ctx, sp.tasksFor(tasks), sp.meter, nil); err == nil {
			return run.Figures, sp.work
		}
	}
	return newFigures(&s, s.resolve()), sp.work
}

// repeatsFor is how many whole runs to make under load.
func (sp sampler) repeatsFor(s *Settings) int {
	const workPerCall, fewest = 2, 4
	switch {
	case !sp.paired:
		return repeatsOf(s, sp.repeats)
	case sp.repeats > 0:
		return sp.repeats
	}
	return min(max(int(sp.work/workPerCall/runSize(s)), budget.Scale(sp.ctx, fewest, 2)), thorough.repeats)
}

// tasksFor sizes a simulation from a few pilot tasks, rounded down to one digit.
func (e effort) tasksFor(s *simulator) int {
	perTask := max(sim.PilotAttempts(s.plan), s.settings.Get(Steps))
	tasks := int(min(e.work/perTask, float64(e.most)))
	unit := 1
	for tasks/unit >= 10 {
		unit *= 10
	}
	return max(tasks/unit*unit, e.least)
}

// affordableTries is how often the closed form can give the success of s for that much work.
func affordableTries(s Settings, work float64) int { return int(2 * work / exact.Work(s.resolve())) }

// inParallel maps items in parallel, adding 1 to m for each. It returns fewer if ctx ends first.
func inParallel[Item, Out any](ctx context.Context, m *meter, items []Item, work func(Item) Out) []Out {
	all := make([]Out, 0, len(items))
	_ = parallel.InOrder(ctx, len(items), func(i int) Out { return work(items[i]) }, func(_ int, out Out) {
		all = append(all, out)
		m.add(1)
	})
	return all
}
