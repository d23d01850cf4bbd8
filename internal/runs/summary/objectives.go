package summary

import (
	"fmt"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/runs/fit"
	"github.com/agentodds/agentodds/internal/runs/observe"
)

// An Objective is one that is set, held against what was counted.
type Objective struct {
	Key     engine.Key
	Verdict engine.Verdict
	Reason  string
}

// Objectives judges the objectives in a result's settings. One is met only if the whole interval meets it.
func Objectives(r *fit.Result) (objectives []Objective) {
	o := r.Observed
	add := func(k engine.Key, counted *observe.Interval, format func(float64) string) {
		if r.Settings.Get(k) != engine.Unset {
			objectives = append(objectives, judge(k, r.Settings.Get(k), counted, format))
		}
	}
	add(engine.SLOSuccess, successAtWorst(o), numfmt.Percent)
	if len(objectives) > 0 && o.SuccessBounds != nil && o.Success != nil {
		objectives[0].Reason += "; the interval allows for " + numfmt.Plural(o.Runs-o.RunsWithOutcome, "run", "runs") + " with no outcome"
	}
	add(engine.SLORecoveryCost, recoveryCost(o, r.Settings.Format(engine.Unit)), func(x float64) string { return numfmt.Amount(x) + " " + r.Settings.Format(engine.Unit) })
	add(engine.SLOZeroRecovery, o.ZeroRecovery, numfmt.Percent)
	return objectives
}

func judge(k engine.Key, target float64, counted *observe.Interval, format func(float64) string) Objective {
	if counted == nil {
		return Objective{k, engine.Undecided, "the runs do not record " + k.Info().Goal}
	}
	atWorst, atBest := counted.Low >= target, counted.High >= target
	if k == engine.SLORecoveryCost {
		atWorst = counted.High <= target
		atBest = counted.Low <= target
	}
	reason := fmt.Sprintf("the runs give %s, with a 95%% interval of %s to %s, and the objective is %s",
		format(counted.Value), format(counted.Low), format(counted.High), k.Format(target))
	switch {
	case atWorst:
		return Objective{k, engine.Met, reason}
	case atBest:
		return Objective{k, engine.Undecided, reason + "; the whole interval must meet it, and more runs may decide it"}
	}
	return Objective{k, engine.Missed, reason}
}

// successAtWorst widens the interval, so that it holds however the runs with no outcome ended.
func successAtWorst(o *observe.Figures) *observe.Interval {
	if o.Success == nil || o.SuccessBounds == nil {
		return o.Success
	}
	unknown := o.SuccessBounds[1] - o.SuccessBounds[0]
	return &observe.Interval{Value: o.Success.Value, Low: o.Success.Low * (1 - unknown), High: o.Success.High*(1-unknown) + unknown}
}

// recoveryCost is that of a success, in the unit of the fitted scenario.
func recoveryCost(o *observe.Figures, unit string) *observe.Interval {
	switch {
	case o.Cost != nil && o.Cost.Unit == unit:
		return o.RecoveryPerSuccess.Cost
	case o.Tokens != nil && o.Tokens.Unit == unit:
		return o.RecoveryPerSuccess.Tokens
	case unit == observe.OnCalls:
		return o.RecoveryPerSuccess.Calls
	}
	return nil
}
