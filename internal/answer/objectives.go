package answer

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/fit"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/stats"
)

// An countedObjective is one that is set, held against what was counted.
type countedObjective struct {
	Key     engine.Key
	Verdict engine.Verdict
	Reason  string
}

// CountedObjectives judges the objectives in a result's settings. One is met only if the whole interval meets it.
func CountedObjectives(r *fit.Result) (objectives []countedObjective) {
	for _, k := range engine.Keys() {
		if target := r.Settings.Get(k); k.Info().Goal != "" && target != engine.Unset {
			objectives = append(objectives, countedFor(k, r).judge(k, target))
		}
	}
	return objectives
}

// A countedFigure is what the runs give for an objective.
type countedFigure struct {
	*stats.Estimate // nil if they do not tell
	isCeiling       bool
	format          func(float64) string
	// lack says why there is no interval, and allowance what it has been widened for. Either may be empty.
	lack, allowance string
}

func countedFor(k engine.Key, r *fit.Result) countedFigure {
	o, unit := r.Observed, r.Settings.Format(engine.Unit)
	switch k {
	case engine.SLOSuccess:
		return successAtWorst(o)
	case engine.SLORecoveryCost:
		return countedFigure{Estimate: o.RecoveryCostIn(unit), isCeiling: true, format: inUnit(unit)}
	case engine.SLOZeroRecovery:
		return countedFigure{Estimate: o.ZeroRecovery, format: numfmt.Percent}
	case engine.SLOSilentWrong:
		c := shareAtWorst(o, o.SilentWrong)
		c.isCeiling = true
		c.lack = "the runs do not tell which of them are silently wrong"
		return c
	case engine.SLOSecondsP95:
		return secondsP95(o)
	}
	return countedFigure{}
}

func inUnit(unit string) func(float64) string {
	return func(x float64) string { return numfmt.Amount(x) + " " + unit }
}

func (c countedFigure) judge(k engine.Key, target float64) countedObjective {
	if c.Estimate == nil {
		return countedObjective{k, engine.Undecided, cmp.Or(c.lack, "the runs do not record "+k.Info().Goal)}
	}
	atWorst, atBest := c.Low >= target, c.High >= target
	if c.isCeiling {
		atWorst = c.High <= target
		atBest = c.Low <= target
	}
	ends := c.format(c.Low) + " or more"
	if !math.IsInf(c.High, 1) {
		ends = c.format(c.Low) + " to " + c.format(c.High)
	}
	o := countedObjective{k, engine.Missed, fmt.Sprintf("the runs give %s, with a 95%% interval of %s, and the objective is %s", c.format(c.Value), ends, k.Format(target))}
	if atWorst {
		o.Verdict = engine.Met
	} else if atBest {
		o.Verdict = engine.Undecided
		o.Reason += "; the whole interval must meet it, and more runs may decide it"
	}
	if c.allowance != "" {
		o.Reason += "; the interval allows for " + c.allowance
	}
	return o
}

func successAtWorst(o *analysis.Figures) countedFigure {
	c := shareAtWorst(o, o.Success)
	c.Estimate = o.SuccessAtWorst()
	if o.FirstTrials != nil {
		c.allowance = strings.TrimPrefix(c.allowance+" and first trials alone", " and ")
	}
	return c
}

func shareAtWorst(o *analysis.Figures, share *stats.Estimate) countedFigure {
	c := countedFigure{Estimate: o.AtWorst(share), format: numfmt.Percent}
	if share == nil || o.SuccessBounds == nil {
		return c
	}
	c.allowance = numfmt.Plural(o.Runs-o.RunsWithOutcome, "run", "runs") + " with no outcome"
	return c
}

func secondsP95(o *analysis.Figures) countedFigure {
	if o.Seconds == nil {
		return countedFigure{lack: "the runs do not record their time"}
	}
	c := countedFigure{Estimate: &o.Seconds.SureP95, isCeiling: true, format: inUnit("s")}
	if untimed := o.Runs - o.Seconds.Runs; untimed > 0 {
		c.allowance = numfmt.Plural(untimed, "run", "runs") + " with no time"
	}
	return c
}
