package handout

import (
	"fmt"

	"github.com/agentodds/agentodds/internal/fit"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/page"
	"github.com/agentodds/agentodds/internal/plot"
	"github.com/agentodds/agentodds/internal/report"
	"github.com/agentodds/agentodds/internal/runs/findings"
	"github.com/agentodds/agentodds/internal/runs/summary"
	"github.com/agentodds/agentodds/internal/svg"
)

const fitKind = "Recorded runs"

// Fit is what was counted in one set of runs or in several, and the model of each.
func Fit(results []*fit.Result) page.Document {
	if len(results) > 1 {
		return withGlossary(fitOfSets(results))
	}
	r := results[0]
	d := page.Document{Kind: fitKind, Title: r.Name, Parts: fitParts(r)}
	answerWith(&d, whatRunsShow(r.Observed)...)
	d.Sure = []string{countedIn(r.Observed), firstWarning(r.Cautions)}
	return withGlossary(d)
}

func fitParts(r *fit.Result) []page.Part {
	details := page.Part{Heading: "More that was counted", IsDetail: true}
	details.Add(summary.Details(r.Observed)...)
	model := page.Part{Heading: "The model that was fitted to them", IsDetail: true}
	model.Add(summary.Fitted(r)...)
	assumed := page.Part{Heading: assumedHeading, IsDetail: true}
	assumed.Add(report.Section{Title: "Warnings", Notes: r.Warnings()})
	assumed.Add(summary.Reading(r.Sources, r.Observed)...)
	return []page.Part{counted(r.Observed), details, model, assumed}
}

func fitOfSets(results []*fit.Result) page.Document {
	d := page.Document{Kind: fitKind, Title: fmt.Sprintf("%d sets of runs", len(results))}
	chart := plot.Intervals{Title: "Success, with its 95% interval", Axis: plot.Shares}
	table := report.Section{Title: "Each set"}
	var sets []page.Part
	for _, r := range results {
		table.Note("%s: %s", r.Name, findings.Headline(r.Observed))
		if s := r.Observed.Success; s != nil {
			chart.Rows = append(chart.Rows, plot.Interval{Label: r.Name, Note: numfmt.Percent(s.Value), Estimate: *s, Ink: plot.Accent})
		}
		set := page.Part{Heading: r.Name, IsDetail: true}
		for _, part := range fitParts(r) {
			set.Blocks = append(set.Blocks, part.Blocks...)
		}
		sets = append(sets, set)
	}
	all := page.Part{Heading: countedHeading}
	if chart.Rows != nil {
		all.Draw(svg.Intervals(chart))
	}
	all.Add(table)
	d.Answer = successOfSets(chart.Rows)
	d.Sure = []string{"Each set is counted on its own, with its own 95% interval. Whether one is better than another takes a test, which agentodds compare makes."}
	d.Parts = append([]page.Part{all}, sets...)
	return d
}

func successOfSets(sets []plot.Interval) string {
	if len(sets) == 0 {
		return "No run has an outcome, so success is unknown."
	}
	lowest, highest := sets[0], sets[0]
	for _, set := range sets {
		if set.Value < lowest.Value {
			lowest = set
		}
		if set.Value > highest.Value {
			highest = set
		}
	}
	if lowest == highest {
		return "Success is " + lowest.Note + " in each set that has outcomes."
	}
	return fmt.Sprintf("Success runs from %s, in %s, to %s, in %s.", lowest.Note, lowest.Label, highest.Note, highest.Label)
}
