package sim

import (
	"context"
	"math/rand/v2"
	"runtime"

	"github.com/agentodds/agentodds/engine/internal/chain"
	"github.com/agentodds/agentodds/engine/internal/task"
)

// A Sample is a run of as many tasks as an amount of work allows.
type Sample struct {
	// Work is counted in attempts that are made one by one. It is not time, so
	// that a seed gives the same answer on any machine.
	Work  float64
	Tasks int // the most
	// Stream picks the random numbers. Each task has its own, so that two plans on
	// one stream differ only in the tasks that their difference touches.
	Stream uint64
}

// Run simulates the sample on one core, and returns the work that it took. It
// makes two tasks at least, and stops early if ctx ends.
func (s Sample) Run(ctx context.Context, p *Plan) (*Result, float64) {
	const workPerYield = 100_000
	b := NewBlock(p, 1)
	seeds := rand.NewPCG(b.rng.pcg.Uint64(), s.Stream)
	work := float64(500 + 10*len(p.Links)*max(len(p.Odds)/2, 1)) // for making the plan and the result
	perTask := leastWork(p)
	nextYield := work + workPerYield
	for tasks := 0; tasks < 2 || tasks < s.Tasks && work < s.Work; tasks++ {
		b.rng.pcg.Seed(seeds.Uint64(), seeds.Uint64())
		b.skipped = 0
		b.Next()
		work += perTask + b.lastWork()
		if work < nextYield {
			continue
		}
		if ctx.Err() != nil {
			break
		}
		nextYield = work + workPerYield
		runtime.Gosched()
	}
	return b.Finish().Result(), work
}

// leastWork is the fixed work of a task: the tally, and a pass over the steps that write.
func leastWork(p *Plan) float64 {
	const perTask, perWrite = 3, 0.1
	work := float64(perTask)
	for _, l := range p.Links {
		if l.Write != chain.NoWrite {
			work += perWrite
		}
	}
	return work
}

// lastWork is what the attempts of the last task took.
func (b *Block) lastWork() float64 {
	const perHop, perSkippedStep = 1, 1.0 / 16
	return b.plan.attemptWork*float64(b.task.Attempts-b.skipped+perHop*b.task.Hops) + perSkippedStep*float64(b.skipped)
}

// attemptWork is what one attempt takes, which is more on an agenda, and where its time is drawn.
func attemptWork(p *task.Plan) float64 {
	work := 1.0
	if p.AtOnce {
		work++
	}
	if p.Any(func(r *chain.Rules) bool { return r.TimeSigma > 0 }) {
		work++
	}
	return work
}
