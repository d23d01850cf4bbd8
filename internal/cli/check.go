package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/fit"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/report"
	"github.com/agentodds/agentodds/internal/runs/findings"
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

func checkObjectives(sc project.Project, result *engine.Result) error {
	var misses []error
	if set := sc.Current(); set != nil {
		misses = unreadIn(set.Figures)
	}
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
	misses := unreadIn(r.Observed)
	for _, o := range summary.Objectives(r) {
		if o.Verdict != engine.Met {
			misses = append(misses, fmt.Errorf("%s %s: %s", o.Key, o.Verdict, o.Reason))
		}
	}
	return shortOf(misses)
}

func unreadIn(counted *analysis.Figures) (misses []error) {
	if len(counted.UnreadFiles) == 0 {
		return nil
	}
	return []error{errors.New(findings.MayBeMissing(counted.UnreadFiles))}
}

func shortOf(misses []error) error {
	if misses == nil {
		return nil
	}
	return shortfall{errors.Join(misses...)}
}
