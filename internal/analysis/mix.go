package analysis

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/agentodds/agentodds/internal/stats"
)

// A task recurs if its runs span that share of all the runs, which trials in a row do not. One that spans more lasts.
const recurs, lasts = 0.1, 0.3

// recurring keeps the runs of the tasks that recur, and reports whether most runs are of tasks that last.
// A sample has none, since it drops trials by how they went.
func (s series) recurring() (kept series, mostLast bool) {
	kept = series{metric: s.metric, set: s.set}
	if s.set.Sampled() {
		return kept, false
	}
	ends := map[int][2]int{} // each task's first and last place
	for i, run := range s.runs {
		first := i
		if known, seen := ends[run.task]; seen {
			first = known[0]
		}
		ends[run.task] = [2]int{first, i}
	}
	all, lasting := float64(len(s.runs)), 0
	for i, run := range s.runs {
		span := float64(ends[run.task][1] - ends[run.task][0])
		if span >= recurs*all {
			kept.add(run, s.readings[i].Value)
		}
		if span >= lasts*all {
			lasting++
		}
	}
	return kept, 2*lasting > len(s.runs)
}

// sameTasks is a figure on either side of a time, over the tasks that ran on both.
type sameTasks struct {
	tasks         int
	before, after float64
	// weight is the variance of a run within its task, over that of the change.
	weight float64
}

// onSameTasks weighs the tasks as Mantel and Haenszel do.
func onSameTasks(before, after []timedRun, value func(timedRun) float64) (same sameTasks) {
	var order []int
	sums := map[int][2]stats.Moments{}
	for side, all := range [][]timedRun{before, after} {
		for _, run := range all {
			both, seen := sums[run.task]
			if !seen {
				order = append(order, run.task)
			}
			both[side].Add(value(run), 1)
			sums[run.task] = both
		}
	}
	for _, task := range order {
		if a, b := sums[task][0], sums[task][1]; a.N > 0 && b.N > 0 {
			runs := float64(a.N + b.N)
			same.tasks++
			same.before += a.Sum * float64(b.N) / runs
			same.after += b.Sum * float64(a.N) / runs
			same.weight += float64(a.N) * float64(b.N) / runs
		}
	}
	same.before /= cmp.Or(same.weight, 1)
	same.after /= cmp.Or(same.weight, 1)
	return same
}

// keepTo gives a shift the figures of the same tasks, if any ran on both sides.
func (s *Shift) keepTo(same sameTasks) {
	if same.tasks > 0 {
		s.Before = same.before
		s.After = same.after
		s.SameTasks = same.tasks
	}
}

// placeOf is that of the first run after a shift.
func (s series) placeOf(shift Shift) int {
	place, _ := slices.BinarySearchFunc(s.runs, shift.At.UnixNano(), func(run timedRun, at int64) int { return cmp.Compare(run.Start, at) })
	return place
}

// without takes the shifts out of the readings.
func (s series) without(shifts []Shift) series {
	edges := []int{0}
	for _, shift := range shifts {
		edges = append(edges, s.placeOf(shift))
	}
	edges = append(edges, len(s.runs))
	s.readings = slices.Clone(s.readings)
	for i := 1; i < len(edges)-1; i++ {
		same := onSameTasks(s.runs[edges[i-1]:edges[i]], s.runs[edges[i]:edges[i+1]], func(run timedRun) float64 { return s.onScale(s.value(run)) })
		for later := edges[i]; later < len(s.readings); later++ {
			s.readings[later].Value -= same.after - same.before
		}
	}
	return s
}

// ofTheMix has its task's mean in place of each reading, so that only the choice of tasks can move it. Trials in a row are one choice.
func (s series) ofTheMix() series {
	means := map[int]stats.Moments{}
	for i, run := range s.runs {
		sum := means[run.task]
		sum.Add(s.readings[i].Value-s.readings[0].Value, 1) // so that equal values leave no rounding error
		means[run.task] = sum
	}
	s.readings = slices.Clone(s.readings)
	choice := 0
	for i, run := range s.runs {
		if i > 0 && run.task != s.runs[i-1].task {
			choice++
		}
		s.readings[i].Value = means[run.task].Sum / float64(means[run.task].N)
		s.readings[i].Group = choice
	}
	return s
}

// atSameTasks says how much the series' own tasks moved at a shift, and whether that clearly differs
// from the shift. Where too few ran on both sides, nothing is known.
func (s series) atSameTasks(shift Shift) (moved float64, differs, known bool) {
	const standardErrors, leastWeight = 2, 5 // ten runs on each side
	place := s.placeOf(shift)
	same := onSameTasks(s.runs[:place], s.runs[place:], s.value)
	if same.weight < leastWeight {
		return 0, false, false
	}
	values := make([]float64, len(s.runs))
	for i, run := range s.runs {
		values[i] = s.value(run)
	}
	moved = same.after - same.before
	noise := standardErrors * stat.StdDev(values, nil) / math.Sqrt(same.weight) // which errs on the wide side
	return moved, math.Abs(shift.After-shift.Before-moved) > noise, true
}

// explains reports whether the series' own tasks account for a shift.
func (s series) explains(shift Shift) bool {
	_, differs, known := s.atSameTasks(shift)
	return known && !differs
}

// denies reports whether they clearly do not, and moved by under half of it.
func (s series) denies(shift Shift) bool {
	moved, differs, _ := s.atSameTasks(shift)
	return differs && moved/(shift.After-shift.Before) < 0.5
}
