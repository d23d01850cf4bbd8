package fit

import (
	"math"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

// Below these counts, intervals are wide and resampling is itself unsure.
const (
	fewRuns   = 100
	fewTasks  = 20
	fewErrors = 20
)

// Unfitted is a Result with no model: the counts, and the warnings about them.
func Unfitted(set *runs.Set, observed *analysis.Figures) *Result {
	f := fitter{set: set, Result: Result{Name: set.Name, Sources: set.Sources, Observed: observed, Cautions: slices.Clone(set.Warnings)}}
	f.warnOfLeftOut()
	f.warnOfSampling()
	f.warnOfPrices()
	return &f.Result
}

// warn says what the estimates rest on, and what weakens them.
func (f *fitter) warn(joint bool) {
	f.warnOfUnmodelled()
	f.warnOfShifts()
	f.warnOfGaps()
	f.warnOfSampling()
	f.warnOfStops()
	f.warnOfPrices()
	f.Premise = f.premise()
	if joint && f.shape.stepsDiffer() {
		f.warnf("Some steps fail more often than others. The scenario gives all the same odds, which overstates shared cause.")
	}
	if f.shape.skipsRetries {
		f.warnf("Some steps go to a fallback or a replan before their retries are used up. " +
			"The estimates take retries to come first, so shared cause may be too low.")
	}
	f.warnOfUnusedPins(joint)
}

// unmodelled starts the warning of what the runs have, and the estimates lack.
const unmodelled = "The fit does not model the runs' "

func (f *fitter) warnOfUnmodelled() {
	var found, effects []string
	if f.shape.branches {
		found = append(found, "branches")
		effects = append(effects, "each branch stands as a step that must pass")
	}
	if f.shape.reviews {
		found = append(found, "reviews")
		effects = append(effects, "the steps take the reviews' credit and cost")
	}
	if f.shape.overlaps {
		found = append(found, "overlapping attempts")
		effects = append(effects, "attempts are shortened to fit in a row")
	}
	if found != nil {
		f.warnf(unmodelled+"%s: %s. The counted figures hold, but the estimates, their intervals and advice from them may be far off.",
			text.List(found, "or"), text.List(effects, "and"))
	}
}

// warnOfShifts warns only of shifts in shares, since the model's chances come from those.
func (f *fitter) warnOfShifts() {
	if slices.ContainsFunc(f.Observed.Shifts, analysis.Shift.IsOfShare) {
		f.warnf("The runs shift over time. The model is fitted to all of them, so it is a blend of before and after.")
	}
}

func (f *fitter) premise() string {
	const longTasks = "Harder tasks also stand in for longer ones."
	switch {
	case slices.ContainsFunc(f.set.Runs, func(run *runs.Run) bool { return run.Detail == runs.ToolCalls }):
		return "The runs do not mark their steps. The estimates rest on taking a call to a tool that failed in an earlier turn " +
			"as a retry, and any other tool call, or the final answer, as a step. " + longTasks
	case f.shape.mostDetail == runs.Counts:
		return "The runs give counts and not single calls. The estimates rest on taking " +
			"each error as retried where no column says otherwise. " + longTasks
	case f.shape.fewestSteps != f.shape.mostSteps:
		return "The runs differ in length, and the model has one length. " + longTasks
	}
	return ""
}

const noOutcomes = "With no outcomes, success and advice are guesses. What was counted of the calls holds."

func (f *fitter) warnOfGaps() {
	o := f.Observed
	switch {
	case o.Runs < fewRuns || o.Tasks < fewTasks:
		f.warnf("Too few runs for firm estimates: %s of %s. The intervals are wide; aim for at least %d runs of %d tasks.",
			numfmt.Plural(o.Runs, "run", "runs"), numfmt.Plural(o.Tasks, "task", "tasks"), fewRuns, fewTasks)
	case o.ToolErrors > 0 && o.ToolErrors < fewErrors:
		f.warnf("Too few errors for firm estimates of recovery: %d. The intervals are wide.", o.ToolErrors)
	}
	f.warnOfLeftOut()
	if o.RunsWithOutcome == 0 {
		f.warnf(noOutcomes)
	} else if n := len(o.NoOutcome) - o.Imputed(); n > 0 {
		f.warnf("%s no outcome. Calls still count; success and pass^k cover only runs that have one.",
			numfmt.Plural(n, "run has", "runs have"))
	}
}

func (f *fitter) warnOfLeftOut() {
	if n := len(f.Observed.LeftOut); n > 0 {
		f.warnf("%s left out.", numfmt.Plural(n, "run was", "runs were"))
	}
}

func (f *fitter) warnOfStops() {
	stopped := 0
	for _, run := range f.set.Runs {
		if run.CutShort {
			stopped++
		}
	}
	if stopped > 0 {
		f.warnf("%s stopped with no call failing, as by a limit or a crash. The estimates take each stop as a flagged failure. "+
			"Retries mend those in the scenario, but would not mend a stop.", numfmt.Plural(stopped, "run was", "runs were"))
	}
}

func (f *fitter) warnOfPrices() {
	if f.Observed.MixesCurrencies {
		f.warnf("The runs give their cost in different currencies, so it is not used.")
	}
	for _, p := range f.prices {
		if p.Runs < f.Observed.Runs {
			f.warnf("Only %s of the %s runs record their %s. The scenario takes the rest to be like them.",
				numfmt.Count(p.Runs), numfmt.Count(f.Observed.Runs), f.unitOf(p))
		}
	}
}

func (f *fitter) warnOfSampling() {
	if !f.set.Sampled() {
		return
	}
	f.warnf("The spans are sampled: %s of the traces with no recovery were kept. Counts are of the %s read; "+
		"rates and estimates are weighted to stand for about %s.", numfmt.Percent(f.set.KeepClean),
		numfmt.Plural(f.Observed.Runs, "run", "runs"), numfmt.Count(int(math.Round(f.Observed.RepresentedRuns))))
	if !slices.ContainsFunc(f.set.Runs, func(run *runs.Run) bool { return run.Weight > 1 }) {
		f.warnf("The sample has no trace free of recovery. If any were dropped, the estimates are too gloomy; keep a larger share.")
	}
}

// warnOfUnusedPins names the pinned settings that affect success but that the fit ignores.
func (f *fitter) warnOfUnusedPins(joint bool) {
	used := append([]engine.Key{engine.Steps, engine.Retries, engine.Fallbacks, engine.Replans, engine.Restarts}, paramKeys[:]...)
	if joint {
		used = append(used, engine.Checkpoint)
	}
	var unused []string
	for _, key := range f.pinned {
		if !slices.Contains(used, key) && f.movesSuccess(key) {
			unused = append(unused, key.String())
		}
	}
	if len(unused) > 0 {
		f.warnf("The scenario and its check have %s as pinned, but the estimates were made without.", text.List(unused, "and"))
	}
}

func (f *fitter) movesSuccess(key engine.Key) bool {
	pinned := f.Settings
	if key != engine.Snowball { // it would leave no closed form to tell by
		pinned = mustSet(pinned, engine.Snowball, 0)
	}
	plain, err := pinned.With(key, key.Info().Default)
	if err != nil {
		return false // a label
	}
	with, without := engine.Exact(pinned), engine.Exact(plain)
	if with == nil || without == nil {
		isLeftOut := slices.Contains(notInPrices, key) && pinned.Get(key) != plain.Get(key)
		return without != nil || isLeftOut || key.Info().Group == engine.Budget.Info().Group
	}
	return math.Abs(with.Of(engine.Success).Value-without.Of(engine.Success).Value) > 1e-6
}
