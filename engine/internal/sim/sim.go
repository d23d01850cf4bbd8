// Package sim simulates many independent tasks. It gives the rules of package
// task their random numbers, skips the clean steps, and tallies how the tasks end.
package sim

import (
	"context"
	"iter"
	"math/rand/v2"
	"runtime"
	"time"

	"github.com/agentodds/agentodds/engine/internal/chain"
	"github.com/agentodds/agentodds/engine/internal/task"
	"github.com/agentodds/agentodds/internal/parallel"
)

// Watch receives a run's progress.
type Watch struct {
	// SoFar, unless nil, is called now and then with the blocks that are done.
	SoFar func(*Result)
	// More is called often, from any goroutine, with how many more tasks are done.
	More func(tasks int)
}

// Run simulates that many tasks on every core. The only error is that of ctx.
func Run(ctx context.Context, p *Plan, tasks int, watch Watch) (*Result, error) {
	const progressEvery = 200 * time.Millisecond
	total := runBlock(ctx, p, 0, tasks, watch.More)
	reported := time.Now()
	err := parallel.InOrder(ctx, blockOf(tasks),
		func(i int) *Tally { return runBlock(ctx, p, i+1, tasks, watch.More) },
		func(_ int, block *Tally) {
			total.merge(block)
			if watch.SoFar != nil && time.Since(reported) > progressEvery {
				watch.SoFar(total.Result())
				reported = time.Now()
			}
		})
	if err != nil {
		return nil, err
	}
	return total.Result(), nil
}

// runBlock runs a block's part of that many tasks. It stops early if ctx ends.
func runBlock(ctx context.Context, p *Plan, index, tasks int, more func(int)) *Tally {
	const attemptsPerYield, tasksPerCheck = 100_000, 256 // checking ctx is cheaper than yielding
	b := NewBlock(p, index)
	turn, reportedTasks := 0, b.number
	for end := min(tasks, blockStart(index+1)); b.number < end; {
		b.Next()
		turn += b.task.Attempts + 1
		if (turn > attemptsPerYield || b.number%tasksPerCheck == 0) && ctx.Err() != nil {
			break
		}
		if turn <= attemptsPerYield {
			continue
		}
		turn = 0
		more(b.number - reportedTasks)
		reportedTasks = b.number
		runtime.Gosched() // other users' work should not wait for the scheduler's tick
	}
	more(b.number - reportedTasks)
	return b.Finish()
}

// PilotAttempts is the mean work of the first few tasks, in attempts, to size a run by.
func PilotAttempts(p *Plan) float64 {
	const pilots = 4
	r := newRunner(p, 0)
	attempts := 0
	for range pilots {
		r.run(nil)
		attempts += r.task.Attempts
	}
	return p.attemptWork * float64(attempts) / pilots
}

// Records yields, one by one, the tasks that Run counts.
func Records(p *Plan, tasks int) iter.Seq[Record] {
	return func(yield func(Record) bool) {
		for index := 0; blockStart(index) < tasks; index++ {
			b := newUntallied(p, index)
			for b.number < min(tasks, blockStart(index+1)) {
				if !yield(b.Record()) {
					return
				}
			}
		}
	}
}

// Replay runs a task's block again as far as that task, and records it.
func Replay(p *Plan, number int) Record {
	b := newUntallied(p, blockOf(number))
	for b.number < number-1 {
		b.Next()
	}
	return b.Record()
}

// Tasks run in blocks, each with a stream of its own, so that a seed gives the
// same result on any number of cores. Block 0 is the reference stream.
const (
	ReferenceTasks = 2000
	blockTasks     = 1 << 16
	// FirstScriptedBlock keeps small runs from paying for the list of scripts.
	FirstScriptedBlock = 2
)

// SharesCores reports whether a run of that many tasks has whole blocks for two cores.
func SharesCores(tasks int) bool { return tasks >= blockStart(3) }

func blockStart(block int) int {
	if block == 0 {
		return 0
	}
	return ReferenceTasks + (block-1)*blockTasks
}

// blockOf takes a task's number, from 1.
func blockOf(number int) int {
	if number <= ReferenceTasks {
		return 0
	}
	return 1 + (number-1-ReferenceTasks)/blockTasks
}

// A Block runs its tasks in order, and tallies them.
type Block struct {
	*runner
	tally    *Tally   // nil where tasks are not counted
	number   int      // of the last task
	scripts  *scripts // nil before FirstScriptedBlock
	deferred []int    // tasks, by script
}

// NewBlock returns the block with that index, ready to run its first task.
func NewBlock(p *Plan, index int) *Block {
	b := newUntallied(p, index)
	b.tally = NewTally(p.Plan)
	return b
}

// newUntallied returns a block that records tasks and does not count them.
func newUntallied(p *Plan, index int) *Block {
	b := &Block{runner: newRunner(p, index), number: blockStart(index)}
	if index >= FirstScriptedBlock {
		b.scripts = p.scripts()
		b.deferred = make([]int, len(b.scripts.all))
	}
	return b
}

// Next runs the next task or, if its script is complete, just counts it for Finish.
func (b *Block) Next() {
	b.number++
	var choices []int
	if b.scripts != nil {
		i := b.scripts.pick(b.rng.uniform())
		s := &b.scripts.all[i]
		if s.account != nil && b.task.Log == nil && b.tally != nil {
			b.deferred[i]++
			b.tally.examples.note(b.number, s.account.Outcome, s.account.Hops)
			return
		}
		choices = s.choices
	}
	b.run(choices)
	if b.tally != nil {
		b.tally.Count(b.number, &b.task.Account)
	}
}

// A Record is one task, with all that happened in it.
type Record struct {
	Number  int     // from 1
	Arrival float64 // under load, on the run's clock
	Class   chain.Class
	task.Totals
	Events []task.Event
}

// Record is Next, and returns the task's events.
func (b *Block) Record() Record {
	var log task.Log
	b.task.Log = &log
	b.Next()
	b.task.Log = nil
	return Record{Number: b.number, Class: b.plan.Odds[b.task.Class].Class, Totals: b.task.Totals, Events: log}
}

// Finish adds the tasks that Next only counted to the tally.
func (b *Block) Finish() *Tally {
	for i, tasks := range b.deferred {
		if tasks > 0 {
			b.tally.add(b.scripts.all[i].account, tasks)
		}
	}
	return b.tally
}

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
