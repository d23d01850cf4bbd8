package analysis

import (
	"math"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/stats"
)

// Pass is how often k trials of a task all succeed, and how often any does.
type Pass struct {
	K int `json:"k"`
	// Tasks counts those that it is of. They are the same for every k.
	Tasks int             `json:"tasks"`
	All   *stats.Estimate `json:"all"`
	Any   *stats.Estimate `json:"any"`
	// What those tasks would give if every trial were independent.
	IndependentAll float64 `json:"independent_all"`
	IndependentAny float64 `json:"independent_any"`
}

// mostTrials is the model's last k.
const mostTrials = 8

func (f *Figures) addPasses(s *sample, sampled bool) {
	f.PassAll = []float64{}
	f.PassAny = []float64{}
	f.Passes = []Pass{}
	// Sampling drops trials by how they went, so only single trials can be weighed.
	if sampled && f.Success != nil {
		p := f.Success
		f.addPass(Pass{K: 1, Tasks: f.Tasks, All: p, Any: p, IndependentAll: p.Value, IndependentAny: p.Value})
		return
	}
	last := lastK(s)
	for k := 1; k <= last; k++ {
		f.addPass(passOf(s, k, last))
	}
}

// lastK is the k at which the tasks with k trials or more give the most trials. It is above 1 if any task has
// several.
func lastK(s *sample) int {
	var tasksWith [mostTrials + 1]int
	for _, task := range s.tasks() {
		successes, failures := runs.CountOutcomes(task)
		for k := range min(successes+failures, mostTrials) + 1 {
			tasksWith[k]++
		}
	}
	last, most := min(tasksWith[1], 1), 0
	for k := 2; k <= mostTrials; k++ {
		if trials := k * tasksWith[k]; trials > most {
			last = k
			most = trials
		}
	}
	return last
}

// PassesOfAll is Passes if nine tasks in ten count in them, so that they can stand beside a model of all the tasks.
func (f *Figures) PassesOfAll() []Pass {
	if len(f.Passes) == 0 || 10*f.Passes[0].Tasks < 9*f.JudgedTasks() {
		return nil
	}
	return f.Passes
}

func (f *Figures) addPass(p Pass) {
	f.PassAll = append(f.PassAll, p.All.Value)
	f.PassAny = append(f.PassAny, p.Any.Value)
	f.Passes = append(f.Passes, p)
}

// passOf uses the tasks that have at least least trials.
func passOf(s *sample, k, least int) Pass {
	all, some := &ratio{sample: s}, &ratio{sample: s}
	var rates, sets float64
	for batch, task := range s.tasks() {
		successes, failures := runs.CountOutcomes(task)
		if trials := successes + failures; trials >= least {
			all.add(batch, allAmong(successes, trials, k), 1, 1)
			some.add(batch, 1-allAmong(failures, trials, k), 1, 1)
			sets += float64(trials / k)
			rates += float64(successes) / float64(trials)
		}
	}
	tasks := all.trials
	rate := rates / tasks
	all.trials, some.trials = sets, sets // separate sets of k trials are what would be independent
	return Pass{
		K: k, Tasks: int(tasks), All: all.share(), Any: some.share(),
		IndependentAll: math.Pow(rate, float64(k)), IndependentAny: 1 - math.Pow(1-rate, float64(k)),
	}
}

// allAmong is C(some, k) / C(trials, k): the chance that k trials, drawn
// without putting back, are all among some.
func allAmong(some, trials, k int) float64 {
	chance := 1.0
	for i := range k {
		chance *= float64(max(some-i, 0)) / float64(trials-i)
	}
	return chance
}
