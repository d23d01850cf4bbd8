package fit

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/text"
)

// fewestTimings is how many calls a spread takes, beyond the first of each batch.
const fewestTimings = 10

// A ToolSpread is the time_spread of one step or tool.
type ToolSpread struct {
	Name  string `json:"name"`
	Calls int    `json:"calls"`
	stats.Estimate
}

// A pool is the variance of log durations over several batches, as sure as a χ² with that many degrees of freedom.
type pool struct {
	calls             int
	variance, freedom float64
}

// poolOf weighs each batch by the time that it takes, as a run's time does. It reports false of too few calls.
func poolOf(scatters []scatter) (p pool, enough bool) {
	var weight, sum, noise float64
	byTask := map[int]float64{}
	for _, s := range scatters {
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
	if p.calls-len(scatters) < fewestTimings {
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

// quantile is the spread that the truth is below with that chance.
func (p pool) quantile(chance float64) float64 {
	if p.variance == 0 {
		return 1
	}
	return spreadOf(p.variance * p.freedom / distuv.ChiSquared{K: p.freedom}.Quantile(1-chance))
}

func (p pool) interval() stats.Estimate {
	return stats.Estimate{Value: spreadOf(p.variance), Low: p.quantile(0.025), High: p.quantile(0.975)}
}

// fitTimeSpread records nothing where no call has a duration.
func (f *fitter) fitTimeSpread() {
	batches := batchesOf(f.set, f.tasks)
	if batches == nil {
		return
	}
	var scatters []scatter
	for _, b := range batches {
		if s, usable := b.scatter(); usable {
			scatters = append(scatters, s)
		}
	}
	p, enough := poolOf(scatters)
	if !enough {
		f.assume(engine.TimeSpread, f.Settings.Get(engine.TimeSpread), "it takes more calls of one step or tool, timed by a clock that is fine enough")
		return
	}
	f.TimeSpreads = spreadsByName(scatters)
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
func spreadsByName(scatters []scatter) (spreads []ToolSpread) {
	named := map[string][]scatter{}
	for _, s := range scatters {
		named[s.name] = append(named[s.name], s)
	}
	for _, name := range slices.SortedFunc(maps.Keys(named), text.CompareNames) {
		if p, enough := poolOf(named[name]); enough {
			spreads = append(spreads, ToolSpread{name, p.calls, p.interval()})
		}
	}
	return spreads
}

// doubtTimeSpread follows the check. Whole runs also vary in ways that single calls do not show,
// so a spread is only assumed unless it gives the runs' own p95.
func (f *fitter) doubtTimeSpread() {
	at := slices.IndexFunc(f.Estimates, func(e Setting) bool { return e.Key == engine.TimeSpread })
	borneOut := slices.ContainsFunc(f.Checks, func(c Check) bool {
		return c.Name == engine.SecondsP95.String() && math.Abs(c.Predicted-c.Observed.Value) <= percentileSlack*c.Observed.Value
	})
	if at < 0 || borneOut || f.isPinned(engine.AttemptSeconds) {
		return
	}
	if e := &f.Estimates[at]; e.Source == Measured && e.Value > 1 {
		e.isUnconfirmed = true
		e.Note += "; the runs' p95 time does not bear it out, so the scenario takes it as assumed"
	}
}
