package engine

import (
	"context"

	"github.com/agentodds/agentodds/internal/parallel"
)

// The work that each part of advice may spend on whole runs under load, where one measurement can take any time.
const (
	loadBaseWork     = 2.5e7
	loadFixWork      = 8e6
	loadLeverWork    = 5.5e7
	loadReachWork    = 4.2e7
	loadClimbWork    = 3e7
	loadConfirmWork  = 1.5e7 // in each of two rounds
	loadCapacityWork = 2.2e7

	// A measurement that repeats the runs of another stops at this much, once it has fewestRuns.
	mostRepeatedWork = 1e7
	fewestRuns       = 4
)

// An allowance is the work that a sampler has left for whole runs. Spending it all ends the sampler's context.
type allowance struct {
	left float64
	end  context.CancelFunc
}

// limits gives the most work for one run, which leaves room for the fewest, and the work that is enough for one
// measurement. A nil allowance has no limit on a run, which is 0.
func (a *allowance) limits() (forARun, enough float64) {
	if a == nil {
		return 0, mostRepeatedWork
	}
	forARun = max(a.left/fewestRuns, 1)
	return forARun, min(a.left-forARun, mostRepeatedWork)
}

// spend does nothing to a nil allowance, which has no end.
func (a *allowance) spend(work float64) {
	if a == nil {
		return
	}
	a.left -= work
	if a.left < 0 {
		a.end()
	}
}

// whileAffordable is inParallel, until whole runs have taken that much work, or half of it if they are large.
// It leaves out the items that it did not reach or finish, and all of them if the fewest runs like those of base
// would take more.
func whileAffordable[Item, Out any](each sampler, base *Figures, m *meter, work float64, items []Item, try func(sampler, Item) Out) (all []Out) {
	const mostShares = 4 // that one item may take
	type outcome struct {
		out   Out
		spent float64
	}
	if base.hasLargeRuns() {
		work /= 2
	}
	if fewestRuns*base.repeats.workEach > work {
		return nil
	}
	ctx, end := context.WithCancel(each.ctx)
	defer end()
	whole, most := allowance{work, end}, work*min(mostShares/float64(len(items)), 1)
	_ = parallel.InOrder(ctx, len(items), func(i int) outcome {
		own := each
		own.allowance = &allowance{left: most}
		own.ctx, own.allowance.end = context.WithCancel(ctx)
		defer own.allowance.end()
		out := try(own, items[i])
		return outcome{out, most - own.allowance.left}
	}, func(_ int, o outcome) {
		if o.spent <= most {
			all = append(all, o.out)
		}
		m.add(1)
		whole.spend(o.spent)
	})
	return all
}

// hasLargeRuns reports whether the runs, or those of a change that lets more tasks go on, are slow for their work.
func (f *Figures) hasLargeRuns() bool {
	const largeWork, manyCalls = 2.5e5, 20_000
	return f.load != nil && (f.repeats.workEach > largeWork || f.Tasks/len(f.load.Runs)*f.load.IdealCalls > manyCalls)
}
