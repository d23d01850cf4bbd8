package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/report"
	"github.com/agentodds/agentodds/internal/runs/findings"
	"github.com/agentodds/agentodds/internal/runs/fit"
	"github.com/agentodds/agentodds/internal/runs/measure"
	"github.com/agentodds/agentodds/internal/runs/summary"
	"github.com/agentodds/agentodds/internal/text"
)

func needObjective(s engine.Settings) error {
	var names []string
	for _, k := range engine.Keys() {
		switch {
		case k.Info().Goal == "":
		case s.Get(k) != engine.Unset:
			return nil
		default:
			names = append(names, k.String())
		}
	}
	return fmt.Errorf("--check needs an objective: set %s", text.List(names, "or"))
}

func checkObjectives(result *engine.Result) error {
	var misses []error
	for _, o := range result.Objectives() {
		if o.Verdict == engine.Met {
			continue
		}
		source := result.Source(o.Figure)
		basis, remedy := "("+source.Basis(o.Figure).String()+")", "more --tasks may decide it"
		if source.Uncertain() {
			basis, remedy = "with its 95% range", "the whole range must meet it, and more evidence may decide it"
		}
		if caveat := caveatOn(o, result.Settings); caveat != "" {
			remedy = text.Uncapitalised(strings.TrimSuffix(caveat, "."))
		}
		miss := fmt.Errorf("%s %s: %s is %s %s, and the objective is %s", o.Key, o.Verdict, o.Figure, report.Stated(source, o.Figure), basis, o.Key.Format(o.Target))
		if o.Verdict == engine.Undecided {
			miss = fmt.Errorf("%w; %s", miss, remedy)
		}
		misses = append(misses, miss)
	}
	return shortOf(misses)
}

// caveatOn leaves out a caveat that is only of another objective's p95 time.
func caveatOn(o engine.Objective, s engine.Settings) string {
	if !o.Figure.IsTime() {
		s, _ = s.With(engine.SLOSecondsP95, engine.Unset) // it is optional
	}
	return s.Caveat()
}

// checkCounted holds what was counted in the runs, by its intervals, to the objectives.
func checkCounted(r *fit.Result) error {
	var misses []error
	for _, o := range summary.Objectives(r) {
		if o.Verdict != engine.Met {
			misses = append(misses, fmt.Errorf("%s %s: %s", o.Key, o.Verdict, o.Reason))
		}
	}
	return shortOf(misses)
}

// checkMeasured fails a set whose success is worse or, given a margin, is not shown to be within it.
func checkMeasured(results []measure.Result, margin *float64) error {
	var misses []error
	for _, r := range results {
		if r.Success == nil {
			return fmt.Errorf("--check needs outcomes, and %s and %s do not both have them", r.Against, r.Name)
		}
		low := *cmp.Or(r.LowAtWorst, &r.Success.Low)
		switch {
		case margin == nil && r.Verdict == measure.Worse:
			misses = append(misses, errors.New(findings.Verdict(r)))
		case margin != nil && low < -*margin:
			misses = append(misses, fmt.Errorf("%s may be up to %s points worse than %s, and the margin is %s",
				r.Name, numfmt.Points(-low), r.Against, numfmt.Points(*margin)))
		}
	}
	return shortOf(misses)
}

// passing says what it means to pass checkMeasured.
func passing(results []measure.Result, margin *float64) string {
	switch {
	case margin != nil:
		return "success is shown to be at most " + numfmt.Points(*margin) + " points worse"
	case slices.ContainsFunc(results, func(r measure.Result) bool { return r.Verdict == measure.Undecided || r.GainMayBeUndone() }):
		return "success is not shown to be worse, though it may be"
	}
	return "success is better"
}

// tasksUnchecked warns of a set that stops short, as when its harness died.
func tasksUnchecked(results []measure.Result) (warnings []string) {
	for _, r := range results {
		if r.PairedTasks > 0 && r.OnlyInFirst.Count > 0 {
			warnings = append(warnings, fmt.Sprintf("%s lacks %s of %s, and the check goes only by the %s that both have",
				r.Name, numfmt.Plural(r.OnlyInFirst.Count, "task", "tasks"), r.Against, numfmt.Count(r.PairedTasks)))
		}
	}
	return warnings
}

func shortOf(misses []error) error {
	if misses == nil {
		return nil
	}
	return shortfall{errors.Join(misses...)}
}
