package fit

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/text"
)

// A timing is the duration of one call, with the index of its task.
type timing struct {
	seconds float64
	task    int
}

// A batch is the calls that the model gives one mean time: those of one tool,
// at one step where steps are marked, and on one rung.
type batch struct {
	name   string
	passed []timing
	// Flagged calls often end early or time out, so they only show what the timeout is.
	flagged []float64
	zeros   int // the calls that passed with no duration
}

type batchKey struct {
	tool runs.Name
	step uint32
	rung rung
}

// batchesOf returns none unless some call has a duration.
func batchesOf(set *runs.Set, tasks [][]*runs.Run) (batches []*batch) {
	if !slices.ContainsFunc(set.Runs, hasTimedCall) {
		return nil
	}
	index := map[batchKey]*batch{}
	for task, trials := range tasks {
		for _, run := range trials {
			for _, call := range wholeCalls(run) {
				key := keyOf(run, call)
				if index[key] == nil {
					index[key] = &batch{name: key.name(set, run.Detail)}
					batches = append(batches, index[key])
				}
				index[key].add(call, task)
			}
		}
	}
	return batches
}

func hasTimedCall(run *runs.Run) bool {
	return slices.ContainsFunc(run.Calls, func(call runs.Call) bool { return call.Seconds > 0 })
}

// wholeCalls leaves out those that a limit may have cut short, and runs that record no durations.
func wholeCalls(run *runs.Run) []runs.Call {
	switch {
	case !hasTimedCall(run), run.Outcome == runs.GivenUp && run.Overlaps:
		return nil
	case run.Outcome == runs.GivenUp:
		return run.Calls[:len(run.Calls)-1]
	}
	return run.Calls
}

func keyOf(run *runs.Run, call runs.Call) batchKey {
	key := batchKey{tool: call.Tool}
	if run.Detail == runs.MarkedSteps {
		key.step = call.Step
	}
	if r := rungOfKind[call.Kind]; r != retryRung {
		key.rung = r
	}
	return key
}

func (k batchKey) name(set *runs.Set, detail runs.Detail) string {
	if k.tool == 0 && detail == runs.MarkedSteps {
		return fmt.Sprint("step ", k.step+1)
	}
	return cmp.Or(text.Clean(set.Text(k.tool)), "(no name)")
}

func (b *batch) add(call runs.Call, task int) {
	switch {
	case call.Failed:
		b.flagged = append(b.flagged, float64(call.Seconds))
	case call.Seconds > 0:
		b.passed = append(b.passed, timing{float64(call.Seconds), task})
	default:
		b.zeros++
	}
}

// dropTimeouts removes undetected timeouts from the passed calls. It applies where most flagged calls take the
// same time and most passed ones do not.
func (b *batch) dropTimeouts() {
	if len(b.flagged) < 2 {
		return
	}
	slices.Sort(b.flagged)
	timeout := stats.Quantile(b.flagged, 0.5)
	isOther := func(seconds float64) bool { return math.Abs(seconds-timeout) > timeout/1000 }
	if alike := slices.DeleteFunc(slices.Clone(b.flagged), isOther); len(alike) < 2 || 2*len(alike) <= len(b.flagged) {
		return
	}
	if others := slices.DeleteFunc(slices.Clone(b.passed), func(t timing) bool { return !isOther(t.seconds) }); 2*len(others) > len(b.passed) {
		b.passed = others
	}
}

// clockTick is the coarsest of 1 s, 0.1 s, … that all the durations are whole numbers of.
func clockTick(seconds []float64) float64 {
	const float32Error = 2e-7
	for _, tick := range []float64{1, 0.1, 0.01, 0.001} {
		isBetweenTicks := func(x float64) bool { return math.Abs(math.Remainder(x, tick)) > x*float32Error }
		if !slices.ContainsFunc(seconds, isBetweenTicks) {
			return tick
		}
	}
	return 1e-6
}

// A batchVariance is the variance of the log durations of one batch.
type batchVariance struct {
	name     string
	calls    int
	typical  float64 // seconds
	variance float64
	// excess holds, by task, how far its calls' squared errors are above their mean.
	excess map[int]float64
}

// batchVariance reports false if the batch has too few calls, or too coarse a clock.
func (b *batch) batchVariance() (batchVariance, bool) {
	b.dropTimeouts()
	if len(b.passed) < 2 {
		return batchVariance{}, false
	}
	var seconds, logs []float64
	for _, t := range b.passed {
		seconds = append(seconds, t.seconds)
		logs = append(logs, math.Log(t.seconds))
	}
	mean, variance := stat.MeanVariance(logs, nil)
	s := batchVariance{name: b.name, calls: len(logs), typical: math.Exp(mean), excess: map[int]float64{}}
	const fewestTicks = 3
	tick := clockTick(seconds)
	isCoarse := s.typical < fewestTicks*tick
	// A fixed time falls on one tick or on the next.
	if slices.Max(seconds)-slices.Min(seconds) < 1.5*tick {
		return s, !isCoarse || b.zeros == 0
	}
	n := float64(s.calls)
	rounding := 0.0
	for i, t := range b.passed {
		rounding += tick * tick / 6 / (t.seconds * t.seconds) / n // each end adds a twelfth of a tick squared
		s.excess[t.task] += (logs[i]-mean)*(logs[i]-mean) - variance*(n-1)/n
	}
	s.variance = max(variance-rounding, 0)
	return s, !isCoarse
}
