package fit

import (
	"math"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/stats"
)

// dispersion is how errors vary from task to task.
type dispersion struct {
	tasks, errorsEach float64
	// ratio is their variance over what it would be if every call had the same chance.
	ratio float64
}

func allErrors(run *runs.Run) (errors, calls float64) {
	return float64(run.Errors), float64(run.CallCount)
}

// firstErrors leaves out retries where it can, since a shared cause bunches those in any task.
func firstErrors(run *runs.Run) (errors, calls float64) {
	if run.Detail < runs.ToolCalls {
		return allErrors(run)
	}
	return run.FirstErrors()
}

func dispersionOf(tasks [][]*runs.Run, count func(*runs.Run) (errors, calls float64)) dispersion {
	type counts struct{ errors, calls float64 }
	var each []counts
	var all counts
	for _, task := range tasks {
		var c counts
		for _, run := range task {
			errors, calls := count(run)
			c = counts{c.errors + errors, c.calls + calls}
		}
		if c.calls > 0 {
			each = append(each, c)
			all = counts{all.errors + c.errors, all.calls + c.calls}
		}
	}
	if all.errors == 0 || all.errors == all.calls {
		return dispersion{ratio: 1}
	}
	rate, squares := all.errors/all.calls, 0.0
	for _, c := range each {
		off := c.errors - rate*c.calls
		squares += off * off
	}
	n := float64(len(each))
	return dispersion{tasks: n, errorsEach: all.errors / n, ratio: squares / (all.errors * (1 - rate))}
}

// excess is the most by which the true ratio may exceed 1.
func (d dispersion) excess() float64 {
	if d.errorsEach == 0 {
		return math.Inf(1)
	}
	return max(d.ratio-1, 0) + stats.Z95*math.Sqrt((2+1/d.errorsEach)/d.tasks)
}

// widestSpread is the upper bound on taskSpread that evenly spread errors give. Uneven ones give none.
func (d dispersion) widestSpread() float64 {
	const stillEven = 0.5
	relativeVariance := d.excess() / d.errorsEach
	if relativeVariance > stillEven {
		return 1
	}
	return spreadParam(math.Sqrt(math.Log1p(relativeVariance)))
}

// designEffect is the design effect of a weighted sample: the runs that it represents over its effective size.
func designEffect(all []*runs.Run) float64 {
	var weights, squares float64
	for _, run := range all {
		weights += run.Weight
		squares += run.Weight * run.Weight
	}
	return squares / weights
}
