// Package fit estimates the model's settings from recorded runs, and checks the
// fitted model against them. docs/fit.md gives the method.
package fit

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/stats"
)

// Source says what an estimate rests on.
type Source string

// The sources: counted in the runs, worked out through the model, or not from the runs.
const (
	Measured Source = "measured"
	Inferred Source = "inferred"
	Assumed  Source = "assumed"
)

// Setting is one setting's estimate with its 95% interval. An assumed value with no draws has the setting's
// whole range, or only itself if the user pinned it.
type Setting struct {
	Key            engine.Key
	stats.Estimate // its Value may be engine.Unset
	Source         Source
	Pinned         bool
	// Note says how the value was found or, if assumed, what data would estimate it.
	Note string

	draws []float64
	// isUnconfirmed says that the scenario takes the value as assumed, in place of its draws.
	isUnconfirmed bool
}

// Drawn reports whether the scenario holds draws of the value.
func (e Setting) Drawn() bool { return e.draws != nil }

// Result is a fitted scenario, and how well it fits.
type Result struct {
	Name      string // the set's
	Sources   []runs.Source
	Observed  *analysis.Figures
	Settings  engine.Settings
	Estimates []Setting
	// TimeSpreads are those of single steps or tools. The scenario has one for all.
	TimeSpreads []ToolSpread
	Checks      []Check
	// Premise says how steps were told where the runs do not mark them, and
	// Misfit where the model fits badly. Either may be empty.
	Premise, Misfit string
	// Cautions are all the other warnings.
	Cautions []string

	prices []price // the cost and the time that were fitted, if any
}

// Warnings returns the cautions, the premise and the misfit.
func (r *Result) Warnings() []string {
	return slices.DeleteFunc(append(slices.Clone(r.Cautions), r.Premise, r.Misfit), func(w string) bool { return w == "" })
}

// fitter holds the state of one fit.
type fitter struct {
	Result
	set    *runs.Set
	tasks  [][]*runs.Run
	shape  *shape
	pinned []engine.Key
	free   []param
	open   map[param]string // the unidentified params, with the data that would identify each
}

// Runs fits a set that is not empty, and whose figures have been counted. base holds the pinned values, and the
// defaults for all else.
func Runs(ctx context.Context, set *runs.Set, counted *analysis.Figures, base engine.Settings, pinned []engine.Key) (*Result, error) {
	f := &fitter{set: set, tasks: set.Tasks(), pinned: pinned}
	if set.Sampled() {
		f.tasks = slices.Collect(slices.Chunk(set.Runs, 1)) // trials with different weights cannot be pooled
	}
	f.shape = shapeOf(set, f.tasks)
	f.Name = set.Name
	f.Sources = set.Sources
	f.Observed = counted
	f.Settings = base
	f.Cautions = slices.Clone(set.Warnings)
	f.countSteps()
	f.countRungs()
	f.countRestarts()

	p, best := f.search(f.shape.isEvenChain(int(f.Settings.Get(engine.Steps))))
	if p.joint && f.overpredicts(p.model, best) {
		p, best = f.search(false)
	}
	draws, err := p.draw(ctx, best)
	if err != nil {
		return nil, err
	}
	shuffle(draws, f.tasks)
	values, unidentified := p.sliderValues(best, draws)
	near := f.calibrate(values)
	unidentified = slices.DeleteFunc(unidentified, func(each param) bool { return near[each] != values[each] }) // it is no longer the median
	f.recordParams(p, near, unidentified, draws)
	if err := f.fitPrices(ctx); err != nil {
		return nil, err
	}
	f.fitTimeSpread()
	slices.SortFunc(f.Estimates, func(a, b Setting) int {
		return slices.Index(engine.Keys(), a.Key) - slices.Index(engine.Keys(), b.Key)
	})
	f.warn(p.joint)
	if err := f.check(ctx); err != nil {
		return nil, err
	}
	f.confirmTimeSpread()
	f.keepEvidence()
	return &f.Result, nil
}

// search finds the best fit, with the unidentified params fixed at their prior medians.
func (f *fitter) search(joint bool) (*posterior, point) {
	f.chooseParams(joint)
	errors := dispersionOf(f.tasks, firstErrors)
	// The more errors a task has, the finer the grades that they tell apart.
	m := model{chain: chainOf(f.Settings), level: ofAnyTask, slightSpread: 0.3 / math.Sqrt(max(errors.errorsEach, 1))}
	if f.isPinned(engine.StepSuccess) {
		m.level = ofMedianTask
	}
	share := 1 / designEffect(f.set.Runs)
	p := &posterior{
		search:  &search{evidence: buildEvidence(f.tasks, joint), model: m, joint: joint, free: f.free},
		counted: termWeights{outcomes: share, calls: share}, hasOutcomes: f.Observed.RunsWithOutcome > 0, most: f.bounds(errors),
	}
	if !joint {
		p.addPasses(f.Observed)
		p.counted.calls /= max(dispersionOf(f.tasks, allErrors).ratio, 1)
	}
	start := pointOf(f.Settings)
	for open := range f.open {
		if open != retryFailure {
			start[open] = fromArcsine(toArcsine(p.most[open]) / 2)
		}
	}
	best := p.best(start, f.Observed)
	p.unknown = slices.Concat(p.free, slices.Sorted(maps.Keys(f.open)))
	return p, best
}

// bounds gives each param's upper bound. Evenly spread errors bound two params that are otherwise
// unidentified.
func (f *fitter) bounds(errors dispersion) (most point) {
	for p := range most {
		most[p] = 1
	}
	if f.open[taskSpread] != "" {
		most[taskSpread] = errors.widestSpread()
	}
	if f.open[sharedCause] != "" && f.shape.mostDetail == runs.Counts {
		// A shared cause bunches the errors of retries, and adds half itself to the ratio even with a poor detector.
		most[sharedCause] = min(2*errors.excess(), 1)
	}
	return most
}

// overpredicts reports whether the model predicts more success than the runs show, as when they ran under a limit.
func (f *fitter) overpredicts(m model, best point) bool {
	observed, predicted := f.Observed.Success, 1-m.convert(best, ofWholeRun)[stepFailure]
	restartsFromTheStart := f.Settings.Get(engine.Checkpoint) == 0 || m.chain.restarts == 0 // as the model has it
	return observed != nil && restartsFromTheStart && predicted > observed.High
}

// record stores an estimate, or the pinned value if the user pinned its key.
func (f *fitter) record(e Setting) {
	info := e.Key.Info()
	switch {
	case f.isPinned(e.Key):
		d := f.Settings.Doubt(e.Key)
		e = Setting{Key: e.Key, Source: Assumed, Pinned: true, Note: "set with a flag", Estimate: stats.Estimate{Value: d.At, Low: d.Low, High: d.High}}
	case e.Source == Assumed && (e.draws == nil || e.Value == engine.Unset):
		e.Low, e.High = info.Min, info.Max
	case e.Value > info.Max:
		f.warnf("The runs have %s %s, and the model stops at %s.", e.Key.Format(e.Value), e.Key, e.Key.Format(info.Max))
		e.Value = info.Max
		e.Low = min(e.Low, info.Max)
		e.High = info.Max
		e.draws = nil
	}
	e.High = min(e.High, info.Max)
	f.Settings = mustSet(f.Settings, e.Key, e.Value)
	f.Estimates = append(f.Estimates, e)
}

// must panics on an error. Estimates are always within their key's range, so one is a bug.
func must(s engine.Settings, err error) engine.Settings {
	if err != nil {
		panic(err)
	}
	return s
}

func mustSet(s engine.Settings, k engine.Key, value float64) engine.Settings {
	return must(s.With(k, value))
}

// assume records a value that the runs cannot estimate.
func (f *fitter) assume(key engine.Key, value float64, note string) {
	f.record(Setting{Key: key, Source: Assumed, Note: note, Estimate: stats.Estimate{Value: value}})
}

func (f *fitter) isPinned(key engine.Key) bool { return slices.Contains(f.pinned, key) }

func (f *fitter) warnf(format string, args ...any) {
	f.Cautions = append(f.Cautions, fmt.Sprintf(format, args...))
}
