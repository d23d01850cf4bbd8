package sim

import (
	"github.com/agentodds/agentodds/engine/internal/chain"
	"github.com/agentodds/agentodds/engine/internal/task"
	"github.com/agentodds/agentodds/internal/stats"
)

// A Tally sums up tasks in constant memory.
type Tally struct {
	chain *chain.Chain

	cost                              [task.GaveUp + 1]stats.Moments // by outcome; these also count the tasks
	attempts, seconds, calls          stats.Moments
	refused                           stats.Moments // tasks with none may be left out
	duplicates, written, uncounted    stats.Moments // tasks with none may be left out
	attemptsSeen, costSeen, clockSeen stats.Histogram
	noHop                             int
	classes                           []classTally
	hops                              [chain.HopBins]int         // of successes
	spent                             [chain.Restart + 1]float64 // by successes, by kind
	tried, resolved                   [chain.RungSlots]int
	steps                             []stepTally
	examples                          Examples
}

type classTally struct{ tasks, successes int }

type stepTally struct {
	marks, givenUp int
	spent          float64
}

// NewTally has counted no task yet.
func NewTally(p *task.Plan) *Tally {
	return &Tally{chain: &p.Chain, classes: make([]classTally, len(p.Odds)), steps: make([]stepTally, len(p.Links))}
}

// Count adds a task that has ended, in any order.
func (t *Tally) Count(number int, a *task.Account) {
	t.add(a, 1)
	t.examples.note(number, a.Outcome, a.Hops+a.RefusedCalls)
}

// add counts a task that has ended, as many times as it stands for.
func (t *Tally) add(a *task.Account, times int) {
	t.cost[a.Outcome].Add(a.Cost, times)
	t.attempts.Add(float64(a.Attempts), times)
	t.seconds.Add(a.Clock, times)
	t.attemptsSeen.Add(float64(a.Attempts), times)
	t.costSeen.Add(a.Cost, times)
	t.clockSeen.Add(a.Clock, times)
	t.classes[a.Class].tasks += times
	if a.Duplicates+a.Uncounted > 0 {
		t.duplicates.Add(float64(a.Duplicates), times)
		t.uncounted.Add(float64(a.Uncounted), times)
	}
	if a.Hops == 0 && a.Outcome != task.GaveUp {
		t.noHop += times
	}
	successes := 0
	switch a.Outcome {
	case task.Succeeded:
		successes = times
		t.classes[a.Class].successes += times
		t.hops[min(a.Hops, chain.HopBins-1)] += times
	case task.SilentlyWrong:
		for _, step := range a.Spoiled {
			t.steps[step].marks += times
		}
	case task.GaveUp:
		t.steps[a.GaveUpAt].givenUp += times
		t.written.Add(float64(a.LeftWritten), times)
	}
	for i := range a.Charges {
		c := &a.Charges[i]
		t.spent[c.Kind] += c.Cost * float64(successes)
		t.steps[c.Step].spent += c.Cost * float64(successes)
		if c.Slot != task.NoRung {
			t.tried[c.Slot] += times
			t.resolved[c.Slot] += times * int(c.Resolved)
		}
	}
	t.calls.Add(float64(a.Calls()), times)
	if a.RefusedCalls > 0 {
		t.refused.Add(float64(a.RefusedCalls), times)
	}
}

// merge adds the tally of the next block.
func (t *Tally) merge(o *Tally) {
	for i := range t.cost {
		t.cost[i].Merge(o.cost[i])
	}
	t.attempts.Merge(o.attempts)
	t.seconds.Merge(o.seconds)
	t.calls.Merge(o.calls)
	t.refused.Merge(o.refused)
	t.duplicates.Merge(o.duplicates)
	t.written.Merge(o.written)
	t.uncounted.Merge(o.uncounted)
	t.attemptsSeen.Merge(&o.attemptsSeen)
	t.costSeen.Merge(&o.costSeen)
	t.clockSeen.Merge(&o.clockSeen)
	t.noHop += o.noHop
	addAll(t.hops[:], o.hops[:])
	addAll(t.spent[:], o.spent[:])
	addAll(t.tried[:], o.tried[:])
	addAll(t.resolved[:], o.resolved[:])
	for i, class := range o.classes {
		t.classes[i].tasks += class.tasks
		t.classes[i].successes += class.successes
	}
	for i, step := range o.steps {
		t.steps[i].marks += step.marks
		t.steps[i].givenUp += step.givenUp
		t.steps[i].spent += step.spent
	}
	t.examples.merge(&o.examples)
}

func addAll[T int | float64](sums, more []T) {
	for i, x := range more {
		sums[i] += x
	}
}
