package findings

import (
	"fmt"
	"slices"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/plot"
)

// Endings divides the runs by how they ended. It is nil for a sample, whose counts are not in proportion, and with no outcomes.
func Endings(o *analysis.Figures) plot.Stack {
	if o.Success == nil || isSample(o) {
		return nil
	}
	part := func(runs int, how string, ink plot.Ink) plot.Part {
		return plot.Part{Share: float64(runs) / float64(o.Runs), Label: how, Ink: ink}
	}
	failures := plot.Stack{part(o.RunsWithOutcome-o.Successes, "Failed", plot.Bad)}
	if o.ToolCalls > 0 {
		failures = plot.Stack{part(o.FailuresWithoutError, "Failed with no tool error", plot.Warning), part(o.FailuresWithError, "Failed after a tool error", plot.Bad)}
	}
	all := slices.Concat(plot.Stack{part(o.Successes, "Succeeded", plot.Good)}, failures, plot.Stack{part(o.Runs-o.RunsWithOutcome, "No outcome", plot.Faint)})
	return slices.DeleteFunc(all, func(p plot.Part) bool { return p.Share == 0 })
}

// ChangesChart has a row for each set whose verdict comes from an interval.
func ChangesChart(results []analysis.Comparison) plot.Intervals {
	chart := plot.Intervals{Title: "The change in " + leadTitle(results) + ", in points, with its 95% interval", Zero: "no change from " + setName(results[0].Against)}
	reach := 0.01
	for _, r := range results {
		if f, ok := decisive(r); ok && !f.hasNoInterval {
			ink := map[analysis.Verdict]plot.Ink{analysis.Better: plot.Good, analysis.Worse: plot.Bad, analysis.Undecided: plot.Muted}[r.Verdict]
			note := fmt.Sprintf("%s, %s%s", numfmt.SignedPoints(f.Value), r.Verdict, f.qualifier(results))
			row := plot.Interval{Label: r.Name, Note: note, Estimate: f.Estimate, Ink: ink}
			if r.GainMayBeUndone() && r.Verdict == analysis.Undecided {
				row.Low = *r.LowAtWorst
			}
			chart.Rows = append(chart.Rows, row)
			reach = max(reach, -row.Low, row.High)
		}
	}
	chart.Axis = plot.Around(-reach, reach, pointsLabel)
	return chart
}

func pointsLabel(share float64) string {
	label := numfmt.Plain(numfmt.Tidy(100 * share))
	if share > 0 {
		return "+" + label
	}
	return label
}
