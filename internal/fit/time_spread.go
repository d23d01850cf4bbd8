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
