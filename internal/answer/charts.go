package answer

import (
	"fmt"
	"slices"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
)

// endings divides the runs by how they ended. It is nil for a sample, whose counts are not in proportion, and with no outcomes.
func endings(o *analysis.Figures) doc.Stack {
	if o.Success == nil || isSample(o) {
		return nil
	}
	part := func(runs int, how string, ink doc.Tone) doc.Segment {
		return doc.Segment{Share: float64(runs) / float64(o.Runs), Label: how, Tone: ink}
	}
	failures := doc.Stack{part(o.RunsWithOutcome-o.Successes, "Failed", doc.Bad)}
	if o.ToolCalls > 0 {
		failures = doc.Stack{part(o.FailuresWithoutError, "Failed with no tool error", doc.Warning), part(o.FailuresWithError, "Failed after a tool error", doc.Bad)}
	}
	all := slices.Concat(doc.Stack{part(o.Successes, "Succeeded", doc.Good)}, failures, doc.Stack{part(o.Runs-o.RunsWithOutcome, "No outcome", doc.Faint)})
	return slices.DeleteFunc(all, func(p doc.Segment) bool { return p.Share == 0 })
}

// ChangesChart has a row for each set whose verdict comes from an interval.
func ChangesChart(results []analysis.Comparison) doc.Intervals {
	chart := doc.Intervals{Title: "The change in " + leadTitle(results) + ", in points, with its 95% interval", Zero: "no change from " + setName(results[0].Against)}
	reach := 0.01
	for _, r := range results {
		if f, ok := decisive(r); ok && !f.hasNoInterval {
			ink := map[analysis.Verdict]doc.Tone{analysis.Better: doc.Good, analysis.Worse: doc.Bad, analysis.Undecided: doc.Muted}[r.Verdict]
			note := fmt.Sprintf("%s, %s%s", numfmt.SignedPoints(f.Value), r.Verdict, f.qualifier(results))
			row := doc.IntervalRow{Label: r.Name, Note: note, Estimate: f.Estimate, Tone: ink}
			if r.GainMayBeUndone() && r.Verdict == analysis.Undecided {
				row.Low = *r.LowAtWorst
			}
			chart.Rows = append(chart.Rows, row)
			reach = max(reach, -row.Low, row.High)
		}
	}
	chart.Axis = doc.Around(-reach, reach, pointsLabel)
	return chart
}

func pointsLabel(share float64) string {
	label := numfmt.Plain(numfmt.Tidy(100 * share))
	if share > 0 {
		return "+" + label
	}
	return label
}
