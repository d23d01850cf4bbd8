package sim

import (
	"math"
	"slices"

	"github.com/agentodds/agentodds/engine/internal/chain"
	"github.com/agentodds/agentodds/engine/internal/task"
	"github.com/agentodds/agentodds/internal/stats"
)

// A Tally sums up tasks in constant memory.
type Tally struct {
	chain *chain.Chain

	cost                              [task.GaveUp + 1]stats.Moments // by outcome; these also count the tasks
	attempts, seconds, calls          stats.Moments
	refused, recoveries               stats.Moments // tasks with none may be left out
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
	if a.Hops > 0 {
		t.recoveries.Add(float64(a.Hops), times)
	} else if a.Outcome != task.GaveUp {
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
	t.recoveries.Merge(o.recoveries)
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

// Interest is a kind of task to remember.
type Interest int

// The interests.
const (
	NeededRecovery Interest = iota // it took a hop or had a call refused, or it gave up
	Recovered                      // it took a hop or had a call refused, and succeeded
	EndedWrong
	EndedGivenUp
	interestCount
)

const mostExamples = 1000

// Examples are the numbers of the first tasks of each Interest.
type Examples [interestCount][]int32

var interestIn = [...]Interest{task.Succeeded: Recovered, task.SilentlyWrong: EndedWrong, task.GaveUp: EndedGivenUp}

// note records a task. It tests for a full list first, since that branch is predictable.
func (e *Examples) note(number int, outcome task.Outcome, hops int) {
	if own := interestIn[outcome]; len(e[own]) < mostExamples && (hops > 0 || outcome != task.Succeeded) {
		e.keep(own, number)
	}
	if len(e[NeededRecovery]) < mostExamples && (hops > 0 || outcome == task.GaveUp) {
		e.keep(NeededRecovery, number)
	}
}

func (e *Examples) keep(interest Interest, number int) {
	if e[interest] == nil {
		e[interest] = make([]int32, 0, mostExamples)
	}
	e[interest] = append(e[interest], int32(number))
}

// merge adds the examples of the next block.
func (e *Examples) merge(later *Examples) {
	for i, tasks := range later {
		e[i] = append(e[i], tasks[:min(len(tasks), mostExamples-len(e[i]))]...)
	}
}

// Next returns the next task of that interest after the given one, going round
// to the first; 0 if there is none.
func (e *Examples) Next(interest Interest, after int) int {
	tasks := e[interest]
	if len(tasks) == 0 {
		return 0
	}
	i, _ := slices.BinarySearch(tasks, int32(after+1))
	return int(tasks[i%len(tasks)])
}

// NextClean is Next for the tasks that no list has, among as many of all as the lists are sure to cover.
func (e *Examples) NextClean(after, all int) int {
	for _, tasks := range e {
		if len(tasks) == mostExamples {
			all = min(all, int(tasks[mostExamples-1]))
		}
	}
	for i := range all {
		number := (after+i)%all + 1
		if !slices.ContainsFunc(e[:], func(tasks []int32) bool { return slices.Contains(tasks, int32(number)) }) {
			return number
		}
	}
	return 0
}

// Result is the figures of a run. Those of a success are set only if Hops is.
type Result struct {
	Tasks, Succeeded, SilentlyWrong, GaveUp, NoHop int

	Attempts, Cost, Seconds                         Spread
	Calls, RefusedCalls, Recoveries                 stats.Estimate
	TotalCost, RecoveryCost, CostPerSuccess         stats.Estimate
	Duplicates, OrphanedWrites, Undos, LostFromPool stats.Estimate

	chain.Parts
	Examples Examples
}

// A Spread is how an amount varies over the tasks.
type Spread struct{ Mean, Median, P95, P99 stats.Estimate }

// Result works out the figures of the tasks so far.
func (t *Tally) Result() *Result {
	undone, orphaned := stats.Moments{}, t.written
	if t.chain.Compensate {
		undone, orphaned = orphaned, undone
	}
	r := &Result{
		Tasks: t.attempts.N, NoHop: t.noHop,
		Succeeded: t.cost[task.Succeeded].N, SilentlyWrong: t.cost[task.SilentlyWrong].N, GaveUp: t.cost[task.GaveUp].N,
		Attempts:       t.spread(t.attempts, &t.attemptsSeen),
		Cost:           t.spread(t.costWith(0, 0, 0), &t.costSeen),
		Seconds:        t.spread(t.seconds, &t.clockSeen),
		TotalCost:      t.mean(t.costWith(0, t.chain.LossWrong, t.chain.LossGivenUp)),
		Calls:          t.mean(t.calls),
		RefusedCalls:   t.mean(t.refused),
		Recoveries:     t.mean(t.recoveries),
		Duplicates:     t.mean(t.duplicates),
		OrphanedWrites: t.mean(orphaned),
		Undos:          t.mean(undone),
		LostFromPool:   t.mean(t.uncounted),
		Parts:          t.parts(),
		Examples:       t.examples,
	}
	if r.Succeeded > 0 {
		t.setPerSuccess(r)
	}
	return r
}

// mean is over all tasks, of an amount that cannot be negative.
func (t *Tally) mean(m stats.Moments) stats.Estimate {
	m.N = t.attempts.N // the tasks that were never added had 0
	mean := m.Mean()
	mean.Low = max(mean.Low, 0)
	return mean
}

func (t *Tally) spread(m stats.Moments, seen *stats.Histogram) Spread {
	tasks := t.attempts.N
	return Spread{t.mean(m), seen.Percentile(tasks, 50), seen.Percentile(tasks, 95), seen.Percentile(tasks, 99)}
}

// costWith is the cost of all tasks, with an amount added for each outcome.
func (t *Tally) costWith(ifRight, ifWrong, ifGivenUp float64) (all stats.Moments) {
	for outcome, extra := range [...]float64{task.Succeeded: ifRight, task.SilentlyWrong: ifWrong, task.GaveUp: ifGivenUp} {
		all.Merge(t.cost[outcome].Shifted(extra))
	}
	return all
}

func (t *Tally) parts() chain.Parts {
	perTask := func(count int) float64 { return float64(count) / float64(t.attempts.N) }
	p := chain.Parts{Steps: make([]chain.StepPart, len(t.steps))}
	for slot := range t.tried {
		p.Tried[slot] = perTask(t.tried[slot])
		p.Resolved[slot] = perTask(t.resolved[slot])
	}
	for i, step := range t.steps {
		p.Steps[i] = chain.StepPart{Marks: float64(step.marks), GivenUp: perTask(step.givenUp)}
	}
	for _, class := range t.classes {
		if class.tasks > 0 {
			p.Classes = append(p.Classes, chain.ClassSuccess{Share: perTask(class.tasks), Success: float64(class.successes) / float64(class.tasks)})
		}
	}
	return p
}

func (t *Tally) setPerSuccess(r *Result) {
	per := 1 / float64(r.Succeeded)
	r.Recovery = chain.Recovery{
		Retry: t.spent[chain.Retry] * per, Fallback: t.spent[chain.Fallback] * per, Replan: t.spent[chain.Replan] * per,
		Restart: t.spent[chain.Restart] * per, Economy: t.spent[chain.First] * per,
	}
	ideal := t.chain.IdealCost()
	r.RecoveryCost = t.cost[task.Succeeded].Shifted(-ideal).Mean()
	if r.Recovery == (chain.Recovery{}) && math.Abs(r.RecoveryCost.Value) < task.Slack*max(1, ideal) {
		r.RecoveryCost = stats.Around(0, r.RecoveryCost.Margin()) // all that is left is rounding
	}

	// A ratio of two means: its error is that of cost less ratio × success.
	ratio := t.costWith(0, 0, 0).Sum * per
	success := float64(r.Succeeded) / float64(r.Tasks)
	r.CostPerSuccess = stats.Around(ratio, t.costWith(-ratio, 0, 0).Mean().Margin()/success)
	for _, n := range t.hops {
		r.Hops = append(r.Hops, float64(n)/float64(r.Succeeded))
	}
	for i, step := range t.steps {
		r.Steps[i].RecoveryCost = step.spent * per
	}
}

// Pooled combines whole runs of equal size, within which tasks are not independent. Only the percentiles'
// intervals allow for that. The examples are the first run's.
func Pooled(runs []*Tally) *Result {
	all := &Tally{chain: runs[0].chain, classes: make([]classTally, len(runs[0].classes)), steps: make([]stepTally, len(runs[0].steps))}
	for _, run := range runs {
		all.merge(run)
	}
	r := all.Result()
	setPercentiles := func(spread *Spread, seen func(*Tally) *stats.Histogram) {
		groups := make([]*stats.Histogram, len(runs))
		for i, run := range runs {
			groups[i] = seen(run)
		}
		spread.Median = seen(all).PercentileOfGroups(groups, r.Tasks, 50)
		spread.P95 = seen(all).PercentileOfGroups(groups, r.Tasks, 95)
		spread.P99 = seen(all).PercentileOfGroups(groups, r.Tasks, 99)
	}
	setPercentiles(&r.Attempts, func(t *Tally) *stats.Histogram { return &t.attemptsSeen })
	setPercentiles(&r.Cost, func(t *Tally) *stats.Histogram { return &t.costSeen })
	setPercentiles(&r.Seconds, func(t *Tally) *stats.Histogram { return &t.clockSeen })
	for interest, numbers := range runs[0].examples {
		r.Examples[interest] = slices.Sorted(slices.Values(numbers))
	}
	return r
}
