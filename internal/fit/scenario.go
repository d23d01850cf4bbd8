package fit

import (
	"fmt"
	"hash/fnv"
	"maps"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
)

// Scenario returns the fitted settings, with the figures to show beside the model's.
func (r *Result) Scenario(name string) scenarios.Scenario {
	o := r.Observed
	observed := &scenarios.Observed{Runs: o.Runs, Figures: map[engine.Figure]float64{}}
	for figure, interval := range r.countedFigures() {
		observed.Figures[figure] = min(round(interval.Value), mostCounted)
	}
	for _, pass := range o.PassesOfAll() {
		observed.PassAll = append(observed.PassAll, round(pass.All.Value))
	}
	from := numfmt.Plural(len(r.Sources), "file", "files")
	if len(r.Sources) == 1 {
		from = text.Clean(text.Shorten(filepath.Base(r.Sources[0].Name), 80))
	}
	return scenarios.Scenario{
		Name: name, Settings: r.Settings, Observed: observed,
		Description: fmt.Sprintf("Fitted to %s of %s in %s.",
			numfmt.Plural(o.Runs, "run", "runs"), numfmt.Plural(o.Tasks, "task", "tasks"), from),
	}
}

// round keeps six decimals, or four digits of less.
func round(x float64) float64 {
	if x < 1e-3 {
		return numfmt.Significant(x, 4)
	}
	return math.Round(x*1e6) / 1e6
}

// mostWarnings bounds those that a scenario carries.
const mostWarnings = 20

// shuffle permutes the draws with a seed taken from the runs, so that the draws of different fits are
// independent.
func shuffle(draws []point, tasks [][]*runs.Run) {
	const enough = 10_000
	digest := fnv.New64a()
	for _, task := range tasks[:min(len(tasks), enough)] {
		for _, run := range task {
			fmt.Fprint(digest, run.Task, run.Name, run.Outcome, run.CallCount, run.Errors, run.Cost, run.Seconds)
		}
	}
	rand.New(rand.NewPCG(digest.Sum64(), uint64(len(tasks)))).Shuffle(len(draws), func(i, j int) { draws[i], draws[j] = draws[j], draws[i] })
}

// keepEvidence puts the draws, the assumptions, the counted intervals and the warnings in the settings.
func (f *fitter) keepEvidence() {
	keep := func(k engine.Key, d engine.Doubt) {
		if !f.isPinned(k) {
			d.At = f.Settings.Get(k)
			f.Settings = must(f.Settings.WithDoubt(k, d))
		}
	}
	for _, e := range f.Estimates {
		switch {
		case e.isUnconfirmed, e.draws == nil && e.Source == Assumed && slices.Contains(adviceAssumptions, e.Key):
			keep(e.Key, engine.Doubt{Assumed: true})
		case e.draws != nil:
			keep(e.Key, engine.Doubt{Draws: e.draws})
		}
	}
	keep(engine.FallbackOverlap, engine.Doubt{Assumed: true})
	if f.Observed.Seconds == nil {
		keep(engine.AttemptSeconds, engine.Doubt{Assumed: true})
	}
	f.Settings = f.Settings.WithCounted(f.counted())
	warnings := f.Warnings()
	if f.Misfit != "" { // it is the most serious, and only the first is shown
		warnings = slices.Insert(warnings[:len(warnings)-1], 0, f.Misfit)
	}
	for _, moreSerious := range []string{unmodelled, runs.Mixture, noOutcomes} {
		if at := slices.IndexFunc(warnings, func(w string) bool { return strings.HasPrefix(w, moreSerious) }); at > 0 {
			warnings = slices.Concat(warnings[at:at+1], warnings[:at], warnings[at+1:])
		}
	}
	f.Settings = f.Settings.WithWarnings(warnings[:min(len(warnings), mostWarnings)])
}

// adviceAssumptions are the keys that advice depends on, and that have no draws when the runs cannot estimate them.
var adviceAssumptions = []engine.Key{engine.Steps, engine.Retries, engine.Restarts, engine.FallbackSuccess, engine.ReplanSuccess}

// mostCounted is the largest figure that a scenario file takes.
const mostCounted = 1e12

// countedFigures gives what the runs show of the model's figures.
func (r *Result) countedFigures() map[engine.Figure]*stats.Estimate {
	o := r.Observed
	figures := map[engine.Figure]*stats.Estimate{
		engine.Success: o.SuccessAtWorst(), engine.SilentWrong: o.AtWorst(o.SilentWrong), engine.GivenUp: o.AtWorst(o.GivenUp),
		engine.Attempts: o.Attempts, engine.ZeroRecovery: o.ZeroRecovery,
	}
	for _, p := range r.prices {
		maps.Copy(figures, map[engine.Figure]*stats.Estimate{p.Mean: p.Used.Mean, p.Median: p.Used.Median, p.P95: p.Used.P95, p.P99: p.Used.P99})
	}
	maps.DeleteFunc(figures, func(_ engine.Figure, i *stats.Estimate) bool { return i == nil })
	return figures
}

// counted gives the intervals that every range of the scenario must include. With no outcomes, success is 0 to
// 1.
func (f *fitter) counted() *engine.Counted {
	c := &engine.Counted{Figures: map[engine.Figure][2]float64{engine.Success: {0, 1}}}
	for figure, interval := range f.countedFigures() {
		c.Figures[figure] = endsOf(interval)
	}
	if cost := f.Observed.RecoveryCostIn(f.Settings.Format(engine.Unit)); cost != nil {
		c.Figures[engine.RecoveryCost] = endsOf(cost)
	}
	for _, pass := range f.Observed.PassesOfAll() {
		c.PassAll = append(c.PassAll, endsOf(pass.All))
		c.PassAny = append(c.PassAny, endsOf(pass.Any))
	}
	c.BoundFailures()
	return c
}

// endsOf rounds outwards, to four digits.
func endsOf(i *stats.Estimate) [2]float64 {
	round := func(x float64, outwards func(float64) float64) float64 {
		if x <= 0 {
			return 0
		}
		unit := math.Pow10(int(math.Floor(math.Log10(x))) - 3)
		return min(numfmt.Tidy(outwards(numfmt.Tidy(x/unit))*unit), mostCounted)
	}
	return [2]float64{round(i.Low, math.Floor), round(i.High, math.Ceil)}
}
