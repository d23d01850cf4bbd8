package analysis

import (
	"cmp"
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/text"
)

// A figure is a run's value, if it records one.
type figure func(*runs.Run) (value float64, recorded bool)

func success(run *runs.Run) (float64, bool) {
	if run.Outcome == runs.Succeeded {
		return 1, true
	}
	return 0, run.Outcome != runs.NoOutcome
}

// lead is the score, which is success itself where no run has a partial one.
func lead(run *runs.Run) (float64, bool) { return run.Credit() }

func orElse(of figure, guess float64) figure {
	return func(run *runs.Run) (float64, bool) {
		if value, known := of(run); known {
			return value, true
		}
		return guess, true
	}
}

func amountUsed(m runs.Measure) figure {
	return func(run *runs.Run) (float64, bool) { return run.Used(m) }
}

func counted(count func(*runs.Run) int32) figure {
	return func(run *runs.Run) (float64, bool) { return float64(count(run)), run.Detail >= runs.Counts }
}

func currencies(sets ...*runs.Set) (units []string) {
	for _, set := range sets {
		for _, run := range set.Runs {
			if unit := cmp.Or(run.Currency, UnnamedMoney); run.Cost > 0 && !slices.Contains(units, unit) {
				units = append(units, unit)
			}
		}
	}
	return units
}

// A task is its trials.
type task []*runs.Run

// mean has a weight of 0 if no trial records the figure.
func (t task) mean(of figure) (mean, weight float64) {
	for _, run := range t {
		if value, recorded := of(run); recorded {
			mean += value * run.Weight
			weight += run.Weight
		}
	}
	return mean / cmp.Or(weight, 1), weight
}

func (t task) values(of figure) (values []float64) {
	for _, run := range t {
		if value, recorded := of(run); recorded {
			values = append(values, value)
		}
	}
	return values
}

// score is the successes and the trials that have an outcome.
func (t task) score() [2]int {
	successes, failures := runs.CountOutcomes(t)
	return [2]int{successes, successes + failures}
}

// A side is one set of a comparison.
type side struct {
	set   *runs.Set
	tasks [][]*runs.Run
	named map[string]task
}

func sideOf(set *runs.Set) side {
	s := side{set: set, tasks: set.Tasks(), named: map[string]task{}}
	for _, trials := range s.tasks {
		s.named[trials[0].Task] = trials
	}
	delete(s.named, "")
	return s
}

func sharedTasks(before, after side) (shared [][2]task) {
	for _, trials := range before.tasks {
		if other := after.named[trials[0].Task]; other != nil {
			shared = append(shared, [2]task{trials, other})
		}
	}
	return shared
}

// sample counts each task once, unless its runs stand for others.
func (s side) sample(of figure) (sample stats.Sample) {
	for _, trials := range s.tasks {
		mean, weight := task(trials).mean(of)
		if !s.set.Sampled() {
			weight = min(weight, 1)
		}
		if weight > 0 {
			sample.Values = append(sample.Values, mean)
			sample.Weights = append(sample.Weights, weight)
		}
	}
	return sample
}

func (s side) count(counts func(*runs.Run) bool) (n int) {
	for _, run := range s.set.Runs {
		if counts(run) {
			n++
		}
	}
	return n
}

func (s side) withoutOutcome() int {
	return s.count(func(run *runs.Run) bool { return run.Outcome == runs.NoOutcome })
}

// lackedBy names the tasks that the other side does not have.
func (s side) lackedBy(other side) List[string] {
	names := []string{}
	for _, trials := range s.tasks {
		if other.named[trials[0].Task] == nil && !isStray(trials[0]) {
			names = append(names, TaskName(trials))
		}
	}
	return listOf(names)
}

// unjudged names the shared tasks for which a side has no outcome.
func (c pairing) unjudged() List[string] {
	names := []string{}
	for _, pair := range c.shared {
		if pair[0].score()[1] == 0 || pair[1].score()[1] == 0 {
			names = append(names, TaskName(pair[0]))
		}
	}
	return listOf(names)
}

func listOf(names []string) List[string] {
	slices.SortFunc(names, text.CompareNames)
	return List[string]{len(names), names}
}

// hasUnevenTrials goes by the trials that have an outcome.
func (s side) hasUnevenTrials() bool {
	counts := map[int]bool{}
	for _, trials := range s.tasks {
		counts[task(trials).score()[1]] = true
	}
	delete(counts, 0)
	return len(counts) > 1
}

func (f Flip) change() float64 {
	return float64(f.After[0])/float64(f.After[1]) - float64(f.Before[0])/float64(f.Before[1])
}

func (c pairing) flips() (gained, lost List[Flip]) {
	var flips []Flip
	for _, pair := range c.shared {
		if f := (Flip{TaskName(pair[0]), pair[0].score(), pair[1].score()}); f.Before[1] > 0 && f.After[1] > 0 {
			flips = append(flips, f)
		}
	}
	slices.SortFunc(flips, func(a, b Flip) int {
		return cmp.Or(cmp.Compare(math.Abs(b.change()), math.Abs(a.change())), text.CompareNames(a.Task, b.Task))
	})
	towards := func(sign float64) List[Flip] {
		kept := slices.DeleteFunc(append([]Flip{}, flips...), func(f Flip) bool { return f.change()*sign <= 0 })
		return List[Flip]{len(kept), kept}
	}
	return towards(1), towards(-1)
}
