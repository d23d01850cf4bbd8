// Package fit estimates the model's settings from recorded runs, and checks the
// fitted model against them. docs/fit.md gives the method.
package fit

import (
	"context"
	"fmt"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/runs/observe"
)

// Basis says what an estimate rests on.
type Basis string

// The bases: counted in the runs, worked out through the model, or not from the runs.
const (
	Measured Basis = "measured"
	Inferred Basis = "inferred"
	Assumed  Basis = "assumed"
)

// Estimate is one setting's value with its 95% interval. An assumed value has
// the setting's whole range, or only itself if the user pinned it.
type Estimate struct {
	Key              engine.Key
	Value, Low, High float64 // Value may be engine.Unset
	Basis            Basis
	Pinned           bool
	// Note says how the value was found or, if assumed, what data would tell.
	Note string
}

// Result is a fitted scenario, and how well it fits.
type Result struct {
	Sources   []runs.Source
	Observed  *observe.Figures
	Settings  engine.Settings
	Estimates []Estimate
	Checks    []Check
	// Premise says how steps were told where the runs do not mark them, and
	// Misfit where the model fits badly. Either may be empty.
	Premise, Misfit string
	// Cautions are all the other warnings.
	Cautions []string
}

// Warnings returns the cautions, the premise and the misfit.
func (r *Result) Warnings() []string {
	return slices.DeleteFunc(append(slices.Clone(r.Cautions), r.Premise, r.Misfit), func(w string) bool { return w == "" })
}

// fitter is a fit in the making.
type fitter struct {
	Result
	set    *runs.Set
	shape  *shape
	pinned []engine.Key
	free   []param
}

// Runs fits a set that is not empty. base holds the pinned values, and the
// defaults for all else.
func Runs(ctx context.Context, set *runs.Set, base engine.Settings, pinned []engine.Key) (*Result, error) {
	tasks := set.Tasks()
	if set.Sampled() {
		tasks = slices.Collect(slices.Chunk(set.Runs, 1)) // trials with different weights cannot be pooled
	}
	f := &fitter{set: set, shape: shapeOf(set, tasks), pinned: pinned}
	f.Sources = set.Sources
	f.Observed = observe.Of(set)
	f.Settings = base
	f.Cautions = slices.Clone(set.Warnings)
	f.countSteps()
	f.countRungs()
	f.countRestarts()
	f.chooseParams()

	chain := chainOf(f.Settings)
	joint := f.shape.isEvenChain(chain.steps)
	s := &search{evidence: gather(tasks, joint), chain: chain, joint: joint, free: f.free}
	best := s.best(pointOf(f.Settings), f.Observed)
	low, high, err := s.intervals(ctx, best)
	if err != nil {
		return nil, err
	}
	f.recordParams(s, best, low, high)
	slices.SortFunc(f.Estimates, func(a, b Estimate) int { return int(a.Key - b.Key) })
	f.warn(joint)
	return &f.Result, f.check(ctx)
}

// record takes in an estimate, unless the user has pinned its key.
func (f *fitter) record(e Estimate) {
	info := e.Key.Info()
	switch {
	case f.isPinned(e.Key):
		value := f.Settings.Get(e.Key)
		e = Estimate{Key: e.Key, Value: value, Low: value, High: value, Basis: Assumed, Pinned: true, Note: "set with a flag"}
	case e.Basis == Assumed:
		e.Low, e.High = info.Min, info.Max
	case e.Value > info.Max:
		f.warnf("The runs have %s %s, and the model stops at %s.", e.Key.Format(e.Value), e.Key, e.Key.Format(info.Max))
		e.Value = info.Max
		e.Low = min(e.Low, info.Max)
		e.High = info.Max
	}
	e.High = min(e.High, info.Max)
	settings, err := f.Settings.With(e.Key, e.Value)
	if err != nil {
		panic(err) // every estimate is made within its key's range
	}
	f.Settings = settings
	f.Estimates = append(f.Estimates, e)
}

// assume records that the runs cannot tell a value.
func (f *fitter) assume(key engine.Key, value float64, note string) {
	f.record(Estimate{Key: key, Value: value, Basis: Assumed, Note: note})
}

func (f *fitter) isPinned(key engine.Key) bool { return slices.Contains(f.pinned, key) }

func (f *fitter) warnf(format string, args ...any) {
	f.Cautions = append(f.Cautions, fmt.Sprintf(format, args...))
}
