package engine

import (
	"context"

	"github.com/agentodds/agentodds/engine/internal/clock"
	"github.com/agentodds/agentodds/engine/internal/exact"
	"github.com/agentodds/agentodds/engine/internal/sim"
	"github.com/agentodds/agentodds/internal/parallel"
)

// The work that each part of advice may do, counted in simulated attempts.
// Together they keep the hardest settings to the goal in docs/speed.md.
const (
	baseWork     = 6e6
	leverWork    = 1.2e7
	fixFirstWork = 3e6
	reachWork    = 1.6e7
	searchWork   = 2.2e7
	// These are for settings so light that the rest takes little.
	settleWork     = 3e7
	exhaustiveWork = 3e7
)

// A probe measures settings for advice: in closed form where there is one, and
// otherwise by a sample. Unlike a gauge, it has a bound on its work. Once its
// context ends its figures mean nothing, so callers check that at the end.
type probe struct {
	ctx context.Context
	sim.Sample
	repeats int // under load, if they are not to follow from the work
}

func newProbe(ctx context.Context, work float64) probe {
	const mostTasks = 200_000
	return probe{ctx: ctx, Sample: sim.Sample{Work: work, Tasks: mostTasks}}
}

// smaller returns a probe that makes only the first part of p's tasks.
func (p probe) smaller(times int) probe {
	p.Work /= float64(times)
	p.Tasks /= times
	return p
}

// onStream returns a probe whose luck has nothing to do with that of other streams.
func (p probe) onStream(stream uint64) probe {
	p.Stream = stream
	return p
}

func (p probe) figures(s Settings) *Figures {
	if p.ctx.Err() != nil {
		return p.simulated(s)
	}
	return bestFigures(s, p.simulated)
}

func (p probe) simulated(s Settings) *Figures {
	f, _ := p.sample(s)
	return f
}

// sample also returns the work that it took.
func (p probe) sample(s Settings) (*Figures, float64) {
	if p.ctx.Err() != nil {
		return newFigures(&s, s.resolve()), p.Work
	}
	tasks := newSimulator(s)
	if tasks.shared != nil {
		return p.wholeRuns(tasks)
	}
	result, work := p.Run(p.ctx, tasks.plan)
	return tasks.simulation(result).Figures, work
}

func (p probe) wholeRuns(tasks *simulator) (*Figures, float64) {
	const workPerCall, fewest = 2, 4
	s, count := tasks.settings, p.repeats
	if count == 0 {
		count = min(max(int(p.Work/workPerCall/runSize(&s)), fewest), thorough.repeats)
	}
	runs := tasks.repeat(p.ctx, count, clock.Repeat{Stream: p.Stream}, nil)
	if runs == nil {
		return newFigures(&s, s.resolve()), p.Work
	}
	return runs.figures, runs.work
}

// like returns a probe that, under load, makes the very runs of those figures.
func (p probe) like(f *Figures) probe {
	if f.load != nil {
		p.repeats = len(f.load.Runs)
		p.Stream = f.repeats.dice[1]
	}
	return p
}

// success is figures(s).Of(Success), but quicker.
func (p probe) success(s Settings) Estimate {
	if s.Limited() || p.ctx.Err() != nil {
		return p.figures(s).Of(Success)
	}
	return exactSuccess(s)
}

// affordableTries is how often the closed form can give the success of s for that much work.
func affordableTries(s Settings, work float64) int { return int(2 * work / exact.Work(s.resolve())) }

// inParallel maps items on every core, and counts each as a part done. Where
// ctx ends first, it returns fewer.
func inParallel[Item, Out any](ctx context.Context, m *meter, items []Item, work func(Item) Out) []Out {
	all := make([]Out, 0, len(items))
	_ = parallel.InOrder(ctx, len(items), func(i int) Out { return work(items[i]) }, func(_ int, out Out) {
		all = append(all, out)
		m.add(1)
	})
	return all
}
