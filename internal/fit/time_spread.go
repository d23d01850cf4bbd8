package fit

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/text"
)

// fewestTimings is the fewest degrees of freedom from which a spread is estimated.
const fewestTimings = 10

// A ToolSpread is the time_spread of one step or tool.
type ToolSpread struct {
	Name  string `json:"name"`
	Calls int    `json:"calls"`
	stats.Estimate
}

// A pooledVariance is the variance of log durations over several batches, with its χ² degrees of freedom.
type pooledVariance struct {
	calls             int
	variance, freedom float64
}

// poolOf weights each batch by the time that it takes. It reports false if there are too few calls.
func poolOf(variances []batchVariance) (p pooledVariance, enough bool) {
	var weight, sum, noise float64
	byTask := map[int]float64{}
	for _, s := range variances {
		freedom := float64(s.calls - 1)
		part := freedom * s.typical * s.variance
		p.calls += s.calls
		weight += freedom * s.typical
		sum += part
		noise += 2 * part * part / freedom
		for task, excess := range s.excess {
			byTask[task] += s.typical * excess
		}
	}
	if p.calls-len(variances) < fewestTimings {
		return p, false
	}
	// Long tails, and calls that are alike within a task, leave more noise than lognormal draws would.
	seen := 0.0
	for _, task := range slices.Sorted(maps.Keys(byTask)) {
		seen += byTask[task] * byTask[task]
	}
	p.variance = sum / weight
	if sum > 0 {
		p.freedom = max(2*sum*sum/max(noise, seen), 1)
	}
	return p, true
}

func spreadOf(variance float64) float64 {
	return roundTo(min(math.Exp(math.Sqrt(variance)), engine.TimeSpread.Info().Max), 3)
}

// quantile is a quantile of the spread's confidence distribution.
func (p pooledVariance) quantile(chance float64) float64 {
	if p.variance == 0 {
		return 1
	}
	return spreadOf(p.variance * p.freedom / distuv.ChiSquared{K: p.freedom}.Quantile(1-chance))
}

func (p pooledVariance) interval() stats.Estimate {
	return stats.Estimate{Value: spreadOf(p.variance), Low: p.quantile(0.025), High: p.quantile(0.975)}
}

// fitTimeSpread records nothing where no call has a duration.
func (f *fitter) fitTimeSpread() {
	batches := batchesOf(f.set, f.tasks)
	if batches == nil {
		return
	}
	var variances []batchVariance
	for _, b := range batches {
		if s, usable := b.batchVariance(); usable {
			variances = append(variances, s)
		}
	}
	p, enough := poolOf(variances)
	if !enough {
		f.assume(engine.TimeSpread, f.Settings.Get(engine.TimeSpread), "it takes more calls of one step or tool, timed by a clock that is fine enough")
		return
	}
	f.TimeSpreads = spreadsByName(variances)
	found := p.interval()
	e := Setting{Key: engine.TimeSpread, Source: Measured, Estimate: found}
	e.Note = "from how the durations of " + numfmt.Count(p.calls) + " calls vary within each step or tool"
	if e.Value == engine.TimeSpread.Info().Max {
		e.Note += "; the model goes no higher"
	}
	for _, slice := range rand.New(rand.NewPCG(uint64(e.Key), 3)).Perm(drawCount) {
		e.draws = append(e.draws, p.quantile((float64(slice)+0.5)/drawCount))
	}
	f.record(e)
}

// spreadsByName lists those with enough calls.
func spreadsByName(variances []batchVariance) (spreads []ToolSpread) {
	named := map[string][]batchVariance{}
	for _, s := range variances {
		named[s.name] = append(named[s.name], s)
	}
	for _, name := range slices.SortedFunc(maps.Keys(named), text.CompareNames) {
		if p, enough := poolOf(named[name]); enough {
			spreads = append(spreads, ToolSpread{name, p.calls, p.interval()})
		}
	}
	return spreads
}

// confirmTimeSpread marks the spread as assumed unless the check reproduced the runs' p95 time. Whole runs also
// vary in ways that single calls do not show.
func (f *fitter) confirmTimeSpread() {
	at := slices.IndexFunc(f.Estimates, func(e Setting) bool { return e.Key == engine.TimeSpread })
	confirmed := slices.ContainsFunc(f.Checks, func(c Check) bool {
		return c.Name == engine.SecondsP95.String() && math.Abs(c.Predicted-c.Observed.Value) <= percentileSlack*c.Observed.Value
	})
	if at < 0 || confirmed || f.isPinned(engine.AttemptSeconds) {
		return
	}
	if e := &f.Estimates[at]; e.Source == Measured && e.Value > 1 {
		e.isUnconfirmed = true
		e.Note += "; the runs' p95 time does not bear it out, so the scenario takes it as assumed"
	}
}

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
	isLog := run.Log != nil && run.Log.Seconds > 0 // whose gaps take in waits for a person
	return !isLog && slices.ContainsFunc(run.Calls, func(call runs.Call) bool { return call.Seconds > 0 })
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
