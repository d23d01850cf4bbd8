package replay

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/stats"
)

// share is the mean of a value from 0 to 1 for each task. As Agresti and Coull do, its interval adds two tasks at
// each end, so that a few tasks, or tasks that all agree, are no certainty.
func share(values []float64) stats.Estimate {
	const added = stats.Z95 * stats.Z95 / 2
	n := float64(len(values)) + 2*added
	centre := (floats.Sum(values) + added) / n
	variance := (floats.Dot(values, values)+added)/n - centre*centre
	margin := stats.Z95 * math.Sqrt(variance/n)
	value := min(max(numfmt.Tidy(stat.Mean(values, nil)), 0), 1)
	return stats.Estimate{Value: value, Low: max(min(centre-margin, value), 0), High: min(max(centre+margin, value), 1)}
}

// amount is the mean of what each task uses. One task leaves it without an upper end.
func amount(values []float64) stats.Estimate {
	e := stats.OverRepeats(numfmt.Tidy(stat.Mean(values, nil)), values)
	e.Low = max(e.Low, 0)
	return e
}

// runsMade is an amount from 1 to most. Over few tasks, its interval is also that of a share of the further runs.
func runsMade(values []float64, most float64) stats.Estimate {
	e := amount(values)
	if len(values) < fewTasks && e.Value > 1 {
		floats.AddConst(-1, values)
		floats.Scale(1/(most-1), values)
		further := share(values)
		e = e.Holding(1+further.Low*(most-1), 1+further.High*(most-1))
	}
	return e.Within(min(max(e.Low, 1), e.Value), max(min(e.High, most), e.Value))
}

// fewTasks are too few for Student's interval of a value that is the same in most.
const fewTasks = 20

// difference is the mean of a change from −1 to 1 for each task. Where few tasks change, Student's interval is too narrow:
// as Bonett and Price do, it then allows for a task that gains all and one that loses all.
func difference(changes []float64) stats.Estimate {
	const tiny = 1e-12
	changed := floats.Count(func(change float64) bool { return math.Abs(change) > tiny }, changes)
	value := stat.Mean(changes, nil)
	if math.Abs(value) < tiny {
		value = 0
	}
	e := stats.OverRepeats(value, changes)
	if changed < fewTasks {
		padded := append(slices.Clone(changes), 1, -1)
		centre, deviation := stat.PopMeanStdDev(padded, nil)
		margin := stats.Z95 * deviation / math.Sqrt(float64(len(padded)))
		e = e.Holding(centre-margin, centre+margin)
	}
	return e.Within(max(e.Low, -1), min(e.High, 1))
}
