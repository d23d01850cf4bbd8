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

// judgeMisleads reports whether the share that a judge passes lies outside the interval of success, and well away from it.
func judgeMisleads(o *analysis.Figures) bool {
	const leastGap = 0.02
	r := o.Review
	if r == nil || o.Success == nil || isSample(o) || 2*r.Runs < o.Runs {
		return false
	}
	passed := float64(r.Passed) / float64(r.Runs)
	return (passed < o.Success.Low || passed > o.Success.High) && math.Abs(passed-o.Success.Value) >= leastGap
}

func wholeShare(share float64) string {
	if share < 0.01 || share > 0.99 {
		return roundShare(share)
	}
	return numfmt.Fixed(100*share, 0) + "%"
}

func judgePasses(r *analysis.Review) string {
	return "The judge passes " + wholeShare(float64(r.Passed)/float64(r.Runs))
}

// correctedSuccess is the headline where only some reviewed runs have an outcome.
func correctedSuccess(o *analysis.Figures) string {
	return fmt.Sprintf("Success is %s, from the verdicts on %s, if the %s with an outcome are a random part of them.",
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
			rates = append(rates, fmt.Sprintf("%s %s results (%s %s, %s)", numfmt.OutOf(flagged, all), kind, name,
				numfmt.Percent(rate.Value), numfmt.Between(numfmt.Percent(rate.Low), numfmt.Percent(rate.High))))
		}
	}
	add(r.Recall, r.WrongFlagged, r.Wrong, "wrong", "recall")
	add(r.FalseAlarm, r.RightFlagged, r.Right, "right", "false alarms")
	if rates == nil {
		return []Finding{{Text: judgePasses(r) + " of " + runsOf(r.Runs) + ". To learn how often it is right, record the outcomes of a random hundred."}}
	}
	found := Finding{Text: "The judge flags " + text.List(rates, "and") + ".", FailedRuns: r.Wrong - r.WrongFlagged}
	if found.FailedRuns+r.RightFlagged > 0 {
		found.Pick = Pick{kind: misjudged}
	}
	return []Finding{found}
}
