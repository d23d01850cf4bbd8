package sim

import (
	"github.com/agentodds/agentodds/engine/internal/chain"
	"github.com/agentodds/agentodds/engine/internal/task"
)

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
