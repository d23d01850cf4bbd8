package answer

import (
	"fmt"
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/numfmt"
)

// spendingWithoutOutcomes is left out where most runs have an outcome, since the findings that use it say more.
func spendingWithoutOutcomes(o *analysis.Figures) []Finding {
	if mostHaveOutcomes(o) {
		return nil
	}
	return slices.Concat(costliestRuns(o), spentOnErrors(o))
}

func mostHaveOutcomes(o *analysis.Figures) bool { return 2*o.RunsWithOutcome >= o.Runs }

func callsFail(t analysis.Tool) string {
	return fmt.Sprintf("%s calls fail (%s)", numfmt.OutOf(t.Errors, t.Calls), roundShare(errorRate(t)))
}

func errorRate(t analysis.Tool) float64 { return float64(t.Errors) / float64(max(t.Calls, 1)) }

// failingTool names the tool with most errors, and another whose rate is clearly higher.
func failingTool(o *analysis.Figures) []Finding {
	const several = 3
	if len(o.Tools) < 2 || o.Tools[0].Errors < 2 || o.Tools[0].Name == "" {
		return nil
	}
	most := o.Tools[0]
	words := fmt.Sprintf("Of the tools, %s has the most errors: %s.", toolName(most.Name), callsFail(most))
	switch most.Errors {
	case o.ToolErrors:
		words = fmt.Sprintf("Of the tools, only %s has errors: %s.", toolName(most.Name), callsFail(most))
	case o.Tools[1].Errors:
		words = fmt.Sprintf("Of the tools, none has more errors than %s: %s.", toolName(most.Name), callsFail(most))
	}
	higher := slices.IndexFunc(o.Tools, func(t analysis.Tool) bool {
		return t.Errors >= several && t.ErrorRate != nil && o.AmongTools(*t.ErrorRate).Low > errorRate(most)
	})
	if higher > 0 {
		words += fmt.Sprintf(" %s has a higher rate: %s.", toolName(o.Tools[higher].Name), callsFail(o.Tools[higher]))
	}
	return []Finding{{Text: words, Pick: Pick{kind: withTool}}}
}

func stuckSteps(o *analysis.Figures) []Finding {
	s := o.Stuck
	if s.Steps == 0 {
		return nil
	}
	words := fmt.Sprintf("Stuck in %s: %s failed %d times or more. The worst failed %s times",
		runsOf(s.Runs), numfmt.Plural(s.Steps, "step", "steps"), analysis.StuckAfter, numfmt.Count(s.MostFailures))
	if s.Steps == 1 {
		words = fmt.Sprintf("Stuck in 1 run: a step failed %s times", numfmt.Count(s.MostFailures))
	}
	if s.Tool != "" {
		words += ", calling " + toolName(s.Tool)
	}
	return []Finding{{Text: words + ".", Pick: Pick{kind: stuck}, topic: ofLoops}}
}

func spentOnErrors(o *analysis.Figures) []Finding {
	s := o.Spending
	if s == nil || s.OnFailedCalls == 0 {
		return nil
	}
	words := "Failed calls used " + partOfSpending(s, s.OnFailedCalls)
	if s.Runs < o.Runs {
		words += " in the " + numfmt.Plural(s.Runs, "run that records it", "runs that record it")
	}
	if s.EvenShare {
		words += ", if the calls of a run cost alike"
	}
	found := Finding{Text: words + ".", Pick: Pick{kind: withAnyError}}
	if s.On == analysis.OnTokens {
		found.topic = ofTokens
	}
	return []Finding{found}
}

// costliestRuns speaks only where they used twice their share.
func costliestRuns(o *analysis.Figures) []Finding {
	s := o.Spending
	if s == nil || s.CostliestRuns == 0 || s.OnCostliestRuns*float64(s.Runs) < 2*s.Total*float64(s.CostliestRuns) {
		return nil
	}
	which := "The costliest " + numfmt.Count(s.CostliestRuns)
	if s.CostliestRuns == 1 {
		which = "The costliest"
	}
	words := fmt.Sprintf("%s of %s used %s.", which, runsOf(s.Runs), partOfSpending(s, s.OnCostliestRuns))
	if s.CostliestRuns == 1 && s.CostliestRun != "" {
		words += " It is " + s.CostliestRun + "."
	}
	return []Finding{{Text: words, Pick: Pick{kind: costliest, on: s.On, limit: s.Above}}}
}

func partOfSpending(s *analysis.Spending, part float64) string {
	format := numfmt.Amount
	if s.On == analysis.OnTokens {
		format = func(tokens float64) string { return numfmt.Count(int(math.Round(min(tokens, 1e18)))) }
	}
	return fmt.Sprintf("%s of %s %s (%s)", format(part), format(s.Total), s.Unit, roundShare(part/s.Total))
}
