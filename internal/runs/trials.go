package runs

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"
)

// TrialOf reads a trial's number, for Run.Trial.
func TrialOf(written string) int32 {
	if written == "" {
		return 0
	}
	number, err := strconv.ParseUint(written, 10, 30)
	if err != nil {
		return 0
	}
	return int32(number) + 1
}

// inOrderOfTrial groups the runs that name a task. Trials go by their numbers, then by their times, and then as they were read.
func (s *Set) inOrderOfTrial() [][]*Run {
	tasks := slices.DeleteFunc(s.groupByTask(), func(trials []*Run) bool { return trials[0].Task == "" })
	for _, trials := range tasks {
		slices.SortStableFunc(trials, func(a, b *Run) int {
			return cmp.Or(cmp.Compare(cmp.Or(a.Trial, math.MaxInt32), cmp.Or(b.Trial, math.MaxInt32)), cmp.Compare(a.Start, b.Start))
		})
	}
	return tasks
}

// TrialsFollowOutcomes reports whether the number of a task's trials depends on how its
// first ones ended, as under a harness that runs failures again. A task's mean is then biased.
func (s *Set) TrialsFollowOutcomes() bool {
	const standardErrors = 2.58 // which chance passes once in 100
	if s.Sampled() {
		return false
	}
	tasks := s.inOrderOfTrial()
	if repeatsJustFailures(tasks) {
		return true
	}
	var credits, counts []float64
	fewest := fewestTrials(tasks)
	for _, trials := range tasks {
		if credit, known := meanCredit(trials[:fewest]); known {
			credits = append(credits, credit)
			counts = append(counts, float64(len(trials)))
		}
	}
	if len(counts) == 0 || slices.Min(counts) == slices.Max(counts) || slices.Min(credits) == slices.Max(credits) {
		return false
	}
	return math.Abs(stat.Correlation(credits, counts, nil))*math.Sqrt(float64(len(counts)-1)) > standardErrors
}

func fewestTrials(tasks [][]*Run) int {
	fewest := math.MaxInt
	for _, trials := range tasks {
		fewest = min(fewest, len(trials))
	}
	return fewest
}

func meanCredit(trials []*Run) (mean float64, known bool) {
	var judged float64
	for _, run := range trials {
		if credit, known := run.Credit(); known {
			mean += credit
			judged++
		}
	}
	return mean / max(judged, 1), judged > 0
}

// repeatsJustFailures is true where each task either succeeded in its only trial, or has several with one success at most.
// That shows in a few tasks, and in trials whose order is lost.
func repeatsJustFailures(tasks [][]*Run) bool {
	var once, again int
	for _, trials := range tasks {
		switch successes, failures := CountOutcomes(trials); {
		case len(trials) == 1 && failures > 0, successes > 1:
			return false
		case len(trials) == 1:
			once += successes
		case failures > 0:
			again++
		}
	}
	return once > 1 && again > 1
}

// FirstTrials returns the set with only the first trials of each task: as many as every task has.
func (s *Set) FirstTrials() *Set {
	tasks := s.inOrderOfTrial()
	failedFirst, fewest := repeatsJustFailures(tasks), fewestTrials(tasks)
	firsts := *s
	firsts.Runs = slices.DeleteFunc(slices.Clone(s.Runs), func(run *Run) bool { return run.Task != "" })
	for _, trials := range tasks {
		first := 0
		if failedFirst {
			first = max(slices.IndexFunc(trials, (*Run).HasFailed), 0)
		}
		firsts.Runs = append(firsts.Runs, trials[first:first+fewest]...)
	}
	return &firsts
}
