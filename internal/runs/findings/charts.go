package findings

import (
	"fmt"
	"slices"

	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/plot"
	"github.com/agentodds/agentodds/internal/runs/measure"
	"github.com/agentodds/agentodds/internal/runs/observe"
)

// Endings divides the runs by how they ended. It is nil for a sample, whose counts are not in proportion, and with no outcomes.
func Endings(o *observe.Figures) plot.Stack {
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

// ChangeTitle is that of a picture of changes in success.
const ChangeTitle = "The change in success, in points, with its 95% interval"

// ChangesChart has a row for each set that has outcomes to hold against the first.
func ChangesChart(results []measure.Result) plot.Intervals {
	chart, reach := plot.Intervals{Title: ChangeTitle, Zero: "no change from " + setName(results[0].Against)}, 0.01
	for _, r := range results {
		if c := r.Success; c != nil {
			ink := map[measure.Verdict]plot.Ink{measure.Better: plot.Good, measure.Worse: plot.Bad, measure.Undecided: plot.Muted}[r.Verdict]
			note := fmt.Sprintf("%s, %s", numfmt.SignedPoints(c.Value), r.Verdict)
			chart.Rows = append(chart.Rows, plot.Interval{Label: r.Name, Note: note, Value: c.Value, Low: c.Low, High: c.High, Ink: ink})
			reach = max(reach, -c.Low, c.High)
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
