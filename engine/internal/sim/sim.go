// Package sim simulates many independent tasks. It gives the rules of package
// task their random numbers, skips the clean steps, and tallies how the tasks end.
package sim

import (
	"context"
	"iter"
	"runtime"
	"time"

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
