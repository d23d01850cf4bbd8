package answer

import (
	"fmt"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/fit"
	"github.com/agentodds/agentodds/internal/numfmt"
)

const fitKind = "Recorded runs"

// Fit is what was counted in one set of runs or in several, and the model of each. Sets that were split
// by a column have data of their own layout, even where there is only one. The check may be nil.
func Fit(results []*fit.Result, split bool, check *Check) doc.Document {
	first := results[0]
	d := doc.Document{Kind: fitKind, Title: first.Name}
	if len(results) > 1 {
		d = fitOfSets(results)
	} else {
		d.Sections = fitParts(first)
		sayWhatRunsShow(&d, first.Observed)
		d.Caveats = []string{countedIn(first.Observed)}
	}
	for _, r := range results {
		d.Warnings = append(d.Warnings, OfSet(r, len(results), r.Cautions)...)
	}
	d.Data = doc.Data{JSON: func() doc.JSON { return doc.Encode(newFitJSON(first)) }, CSV: func() doc.Sheet { return sheetOfFit(first) }}
	if split {
		d.Data = doc.Data{JSON: func() doc.JSON { return dataOfSets(results) }, CSV: func() doc.Sheet { return sheetOfSets(results) }}
	}
	check.addTo(&d)
	return withGlossary(d)
}

// OfSet says whose the sentences are, if the set is one of several.
func OfSet(r *fit.Result, sets int, sentences []string) []string {
	if sets == 1 {
		return sentences
	}
	return each(sentences, func(sentence string) string { return r.Name + ": " + sentence })
}

func fitParts(r *fit.Result) []doc.Section {
	details := doc.Section{Heading: "More that was counted", IsDetail: true}
	details.Add(detailTables(r.Observed)...)
	model := doc.Section{Heading: "The model that was fitted to them", IsDetail: true}
	model.Add(fittedTables(r)...)
	read := doc.Section{Heading: "What was read", IsDetail: true}
	read.Add(readingTables(r.Sources, r.Observed)...)
	return []doc.Section{countedSection(r.Observed), details, model, read}
}

func fitOfSets(results []*fit.Result) doc.Document {
	d := doc.Document{Kind: fitKind, Title: fmt.Sprintf("%d sets of runs", len(results))}
	chart := doc.Intervals{Title: "Success, with its 95% interval", Axis: doc.Shares}
	table := doc.Table{Title: "Each set"}
	var sets []doc.Section
	for _, r := range results {
		table.Note("%s: %s", r.Name, Headline(r.Observed))
		if s := r.Observed.Success; s != nil {
			chart.Rows = append(chart.Rows, doc.IntervalRow{Label: r.Name, Note: numfmt.Percent(s.Value), Estimate: *s, Tone: doc.Accent})
		}
		set := doc.Section{Heading: r.Name, IsDetail: true}
		for _, part := range fitParts(r) {
			set.Blocks = append(set.Blocks, part.Blocks...)
		}
		sets = append(sets, set)
	}
	all := doc.Section{Heading: countedHeading}
	if chart.Rows != nil {
		all.Draw(chart, "")
	}
	all.Add(table)
	d.Answer = successOfSets(chart.Rows)
	d.Caveats = []string{"Each set is counted on its own, with its own 95% interval. Whether one is better than another takes a test, which agentodds compare makes."}
	d.Sections = append([]doc.Section{all}, sets...)
	return d
}

func successOfSets(sets []doc.IntervalRow) string {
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
