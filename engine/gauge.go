package engine

import (
	"context"

	"github.com/agentodds/agentodds/engine/internal/clock"
	"github.com/agentodds/agentodds/engine/internal/sim"
)

// A gauge measures settings: in closed form where there is one, and otherwise
// by a simulation of a size that depends on the settings alone. Once its
// context ends it returns undefined figures, so callers check that at the end.
type gauge struct {
	ctx context.Context
	effort
	meter *meter // each measurement is a part of it
}

// An effort is about how many attempts to simulate, and bounds on the tasks.
// Under load it is whole runs instead: that many, or fewer where they are large.
type effort struct {
	attempts    float64
	least, most int
	repeats     int
}

var (
	glance   = effort{5e3, 2, 500, 0}
	rough    = effort{1e5, 10, 4000, 1}
	fair     = effort{1e6, 1000, 50_000, 12}
	beside   = effort{4e6, 200, 60_000, 12} // exact odds; so few run on one core, and leave another for the keys
	thorough = effort{2e7, 20_000, 1_000_000, 100}
)

func (g gauge) figures(s Settings) *Figures {
	if g.ctx.Err() != nil {
		return g.simulated(s)
	}
	return bestFigures(s, g.simulated)
}

// bestFigures simulates only if some single figure needs it.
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

func (g gauge) simulated(s Settings) *Figures {
	switch {
	case g.ctx.Err() != nil:
	case s.isSet(Arrivals):
		if run := newSimulator(s).repeat(g.ctx, repeatsOf(&s, g.repeats), clock.Repeat{}, g.meter); run != nil {
			return run.figures
		}
	default:
		tasks := newSimulator(s)
		if run, err := tasks.run(g.ctx, g.tasksFor(tasks), g.meter, nil); err == nil {
			return run.Figures
		}
	}
	return newFigures(&s, s.resolve())
}

// success is figures(s).Of(Success), but quicker.
func (g gauge) success(s Settings) Estimate {
	if s.Limited() || g.ctx.Err() != nil {
		return g.simulated(s).Of(Success)
	}
	defer g.meter.add(1)
	return exactSuccess(s)
}

// tasksFor sizes a simulation from a few pilot tasks, rounded down to one digit.
func (e effort) tasksFor(s *simulator) int {
	perTask := max(sim.PilotAttempts(s.plan), s.settings.Get(Steps))
	tasks := int(min(e.attempts/perTask, float64(e.most)))
	unit := 1
	for tasks/unit >= 10 {
		unit *= 10
	}
	return max(tasks/unit*unit, e.least)
}

// atLeast returns the effort with no fewer than that many tasks.
func (e effort) atLeast(tasks int) effort {
	e.least = max(e.least, tasks)
	return e
}
