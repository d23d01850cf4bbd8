package analysis

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/stats"
)

// A Price is what a success costs in each set. Ratio is After over Before, and Low and High are its 95% interval.
type Price struct {
	Before float64 `json:"before"`
	After  float64 `json:"after"`
	Ratio  float64 `json:"ratio"`
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
	Unit   string  `json:"unit"`
	// Per is "success", or "score" where that leads, or "run" where this set earns nothing.
	Per string `json:"per"`
}

// spending has what each unit of a set used, and what it earned.
type spending struct{ used, earned []float64 }

// priced has the trials that record the amount.
func (t task) priced(m runs.Measure) task {
	return slices.DeleteFunc(slices.Clone(t), func(run *runs.Run) bool {
		_, recorded := run.Used(m)
		return !recorded
	})
}

// add takes the trials by their mean or, withAll, by their sum. One with no outcome earns nothing.
func (s *spending) add(trials task, m runs.Measure, withAll bool) {
	amount, weight := trials.mean(amountUsed(m))
	earned, _ := trials.mean(orElse(lead, 0))
	if !withAll {
		weight = 1
	}
	s.used = append(s.used, amount*weight)
	s.earned = append(s.earned, earned*weight)
}

func (s *spending) price() float64 { return floats.Sum(s.used) / floats.Sum(s.earned) }

// influences gives each unit's influence on the log of the price, by the delta method.
func (s *spending) influences() []float64 {
	influences := make([]float64, len(s.used))
	floats.AddScaled(influences, 1/stat.Mean(s.used, nil), s.used)
	floats.AddScaled(influences, -1/stat.Mean(s.earned, nil), s.earned)
	return influences
}

// pricedTasks has those of each set, or the shared ones in pairs.
func (c pairing) pricedTasks(m runs.Measure) (tasks [2][]task) {
	for _, pair := range c.shared {
		if before, after := pair[0].priced(m), pair[1].priced(m); len(before) > 0 && len(after) > 0 {
			tasks[0] = append(tasks[0], before)
			tasks[1] = append(tasks[1], after)
		}
	}
	if c.shared != nil {
		return tasks
	}
	for i, s := range []side{c.before, c.after} {
		for _, trials := range s.tasks {
			if priced := task(trials).priced(m); len(priced) > 0 {
				tasks[i] = append(tasks[i], priced)
			}
		}
	}
	return tasks
}

// spendings has a unit for each task. A few tasks would leave any rise undecided, so their runs are the units then.
func (c pairing) spendings(m runs.Measure) (both [2]spending, paired bool) {
	const fewTasks = 5
	tasks := c.pricedTasks(m)
	isFew := min(len(tasks[0]), len(tasks[1])) < fewTasks
	for i, s := range []side{c.before, c.after} {
		units := tasks[i]
		if isFew {
			units = slices.Collect(slices.Chunk(slices.Concat(units...), 1))
		}
		for _, trials := range units {
			both[i].add(trials, m, s.set.Sampled() || c.firstTrialsOnly)
		}
	}
	return both, c.shared != nil && !isFew
}

// price is nil unless both sets have used some, in two units or more, and where only the first earns nothing.
func (c pairing) price(m runs.Measure, unit string) *Price {
	c.before, c.after = c.allTrials[0], c.allTrials[1]
	if c.firstTrialsOnly && c.shared != nil {
		c.shared = sharedTasks(c.before, c.after)
	}
	both, paired := c.spendings(m)
	before, after := &both[0], &both[1]
	if min(len(before.used), len(after.used)) < 2 || floats.Sum(before.used) == 0 || floats.Sum(after.used) == 0 {
		return nil
	}
	per := "success"
	if c.isScored {
		per = "score"
	}
	if floats.Sum(after.earned) == 0 {
		per = "run"
		before.earned = slices.Repeat([]float64{1}, len(before.used))
		after.earned = slices.Repeat([]float64{1}, len(after.used))
	}
	margin := math.Hypot(stats.MarginOverRepeats(before.influences()), stats.MarginOverRepeats(after.influences()))
	if paired {
		influences := after.influences()
		floats.Sub(influences, before.influences())
		margin = stats.MarginOverRepeats(influences)
	}
	p := &Price{Before: before.price(), After: after.price(), Unit: unit, Per: per}
	p.Ratio = p.After / p.Before
	p.Low = p.Ratio / math.Exp(margin)
	p.High = p.Ratio * math.Exp(margin)
	if total := p.Before + p.After + p.High; math.IsNaN(total) || math.IsInf(total, 0) {
		return nil
	}
	return p
}
