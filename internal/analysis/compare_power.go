package analysis

import (
	"math"
	"sort"

	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/agentodds/agentodds/internal/stats"
)

// power is the chance of detecting a true difference, and zPower its normal quantile.
const power, zPower = 0.8, 0.8416212335729143

// addSampleSizes says how many tasks or trials would decide success, if the difference is as large as it looks.
// With no difference, it aims at half of the present margin.
func (c pairing) addSampleSizes(r *Comparison, test stats.Test, found meanDifference) {
	const most = 1e9
	sought := math.Abs(found.Value)
	if sought == 0 {
		sought = found.Margin() / 2
	}
	variance, allowed := found.Error*found.Error, math.Pow(sought/(test.Z()+zPower), 2)
	r.NeededFor = &sought
	// The normal curve asks for too few where the test itself cannot reach its level.
	least := leastUnpaired(test)
	if c.shared != nil {
		differing := float64(r.Gained.Count+r.Lost.Count) / float64(found.tasks)
		least = tasksForFlips(leastFlips(test), max(differing, sought))
	}
	r.TasksNeeded = new(max(int(min(math.Ceil(float64(found.tasks)*variance/allowed), most)), found.tasks+1, least))
	// More trials remove only the part of the variance that chance within a task gives.
	within, trials := c.withinTasks()
	if between := max(variance-within, 0); within > 0 && allowed > between && found.tasks >= leastFlips(test) {
		r.TrialsNeeded = new(int(min(max(math.Ceil(trials*within/(allowed-between)), math.Floor(trials)+1), most)))
	}
}

// leastFlips is the fewest tasks, all changing one way, for which the sign-flip test gives a verdict.
func leastFlips(test stats.Test) int { return int(math.Log2(2/test.Level)) + 1 }

// leastUnpaired is the fewest tasks in each set for which Fisher's test can give one.
func leastUnpaired(test stats.Test) int {
	tasks := 1
	for 2/float64(combin.Binomial(2*tasks, tasks)) >= test.Level {
		tasks++
	}
	return tasks
}

// tasksForFlips is how many tasks give at least that many flips with probability power, if each flips with that
// chance.
func tasksForFlips(flips int, chance float64) int {
	const ample = 3 // times the tasks that hold them on average
	return flips + sort.Search(int(ample*float64(flips)/chance), func(more int) bool {
		return distuv.Binomial{N: float64(flips + more), P: chance}.Survival(float64(flips-1)) >= power
	})
}

// withinTasks gives the variance that chance within a task gives, and the mean number of trials. It is 0 unless nearly all shared tasks have several.
func (c pairing) withinTasks() (variance, trials float64) {
	var sum, scores, repeated float64
	for _, pair := range c.shared {
		for _, t := range pair {
			score := t.outcomes()
			scores++
			if n := float64(score[1]); n > 1 {
				rate := float64(score[0]) / n
				sum += rate * (1 - rate) / (n - 1)
				trials += n
				repeated++
			}
		}
	}
	if repeated == 0 || repeated < 0.9*scores {
		return 0, 0
	}
	return 2 * sum / repeated / float64(len(c.shared)), trials / repeated
}
