package answer

import (
	"fmt"
	"math"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/text"
)

// judgeAgainstOutcomes starts a headline, where the share that a judge passes is well outside the interval of the share that is right.
func judgeAgainstOutcomes(o *analysis.Figures) string {
	const leastGap = 0.02
	r := o.Review
	if r == nil || o.Success == nil || isSample(o) {
		return ""
	}
	passed, right, judge := float64(r.Passed)/float64(r.Runs), *o.Success, "The judge"
	switch results := r.Right + r.Wrong; {
	case r.Runs == o.Runs && r.Imputed == o.Runs-o.RunsWithOutcome:
	case results == 0 || r.GradedByVerdict:
		return ""
	default:
		passed = float64(results-r.RightFlagged-r.WrongFlagged) / float64(results)
		right = stats.Wilson(float64(r.Right)/float64(results), float64(results))
		judge = "Of " + numfmt.Plural(results, "result", "results") + " with a verdict and an outcome, the judge"
	}
	if passed >= right.Low && passed <= right.High || math.Abs(passed-right.Value) < leastGap {
		return ""
	}
	return judge + " passes " + wholeShare(passed) + ", but " + wholeShare(right.Value) + " are right. "
}

func wholeShare(share float64) string {
	if share < 0.01 || share > 0.99 {
		return roundShare(share)
	}
	return numfmt.Fixed(100*share, 0) + "%"
}

// correctedSuccess is the headline where only some reviewed runs have an outcome.
func correctedSuccess(o *analysis.Figures) string {
	return fmt.Sprintf("Success is %s, from the verdicts on %s, if the %s with an outcome were picked at random, or by verdict.",
		Format(engine.Success, *o.Success), runsOf(o.Review.Runs), numfmt.Count(o.Review.Runs-o.Review.Imputed))
}

// judgeErrors says how a judge's verdicts stand against the outcomes.
func judgeErrors(o *analysis.Figures) []Finding {
	r := o.Review
	if r == nil {
		return nil
	}
	var rates []string
	add := func(rate *stats.Estimate, flagged, all int, kind, name string) {
		if rate != nil {
			share := numfmt.OutOf(flagged, all)
			if r.GradedByVerdict {
				share = "about " + wholeShare(rate.Value) + " of"
			}
			rates = append(rates, fmt.Sprintf("%s %s results (%s %s, %s)", share, kind, name,
				numfmt.Percent(rate.Value), numfmt.Between(numfmt.Percent(rate.Low), numfmt.Percent(rate.High))))
		}
	}
	add(r.Recall, r.WrongFlagged, r.Wrong, "wrong", "recall")
	add(r.FalseAlarm, r.RightFlagged, r.Right, "right", "false alarms")
	if rates == nil {
		return []Finding{{Text: "The judge passes " + numfmt.OutOf(r.Passed, r.Runs) + " runs. To learn how often it is right, record the outcomes of a random hundred."}}
	}
	found := Finding{Text: "The judge flags " + text.List(rates, "and") + ".", FailedRuns: r.Wrong - r.WrongFlagged}
	if found.FailedRuns+r.RightFlagged > 0 {
		found.Pick = Pick{kind: misjudged}
	}
	return []Finding{found}
}
