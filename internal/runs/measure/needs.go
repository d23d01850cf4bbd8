package measure

import (
	"math"

	"github.com/agentodds/agentodds/internal/stats"
)

// zPower is the further standard errors that it takes to show a true difference four times in five.
const zPower = 0.8416212335729143

// addNeeds says how much evidence would settle success, if the difference is
// as large as it looks. Where there is none, it seeks half of the present margin.
func (c comparison) addNeeds(r *Result, test stats.Test, found finding) {
	const most = 1e9
	sought := math.Abs(found.Value)
	if sought == 0 {
		sought = found.Margin() / 2
	}
	variance, allowed := found.Error*found.Error, math.Pow(sought/(test.Z()+zPower), 2)
	r.NeededFor = &sought
	r.TasksNeeded = new(max(int(min(math.Ceil(float64(found.tasks)*variance/allowed), most)), found.tasks+1))
	// More trials remove only the part of the variance that chance within a task gives.
	within, trials := c.withinTasks()
	if between := max(variance-within, 0); within > 0 && allowed > between {
		r.TrialsNeeded = new(int(min(max(math.Ceil(trials*within/(allowed-between)), math.Floor(trials)+1), most)))
	}
}

// withinTasks gives that part, and the mean number of trials. It is 0 unless nearly all shared tasks have several.
func (c comparison) withinTasks() (variance, trials float64) {
	var sum, scores, repeated float64
	for _, pair := range c.shared {
		for _, t := range pair {
			score := t.score()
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
