package sim

import (
	"math"

	"github.com/agentodds/agentodds/engine/internal/chain"
	"github.com/agentodds/agentodds/engine/internal/task"
	"github.com/agentodds/agentodds/internal/stats"
)

// Result is the figures of a run. Those of a success are set only if Hops is.
type Result struct {
	Tasks, Succeeded, SilentlyWrong, GaveUp, NoHop int

	Attempts, Cost, Seconds                         Spread
	Calls, RefusedCalls                             stats.Estimate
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
