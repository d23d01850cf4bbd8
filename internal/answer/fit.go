package answer

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"math"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/fit"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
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
		d.Sections = fitSections(first)
		d.Say(Headline(first.Observed))
		d.Highlights = highlightsOf(first.Observed)
		d.Caveats = []string{countedIn(first.Observed)}
		if files := len(first.Sources); files > 1 {
			d.About = "The runs of " + numfmt.Count(files) + " files, as one set."
		}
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

func fitSections(r *fit.Result) []doc.Section {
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
	chart := doc.Intervals{Title: "Success, with its 95% interval", Axis: doc.Shares, Rows: successRows(results)}
	table := doc.Table{Title: "Each set"}
	var sets []doc.Section
	for _, r := range results {
		table.Note("%s: %s", r.Name, Headline(r.Observed))
		set := doc.Section{Heading: r.Name, IsDetail: true}
		for _, section := range fitSections(r) {
			set.Blocks = append(set.Blocks, section.Blocks...)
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

func successRows(results []*fit.Result) (rows []doc.IntervalRow) {
	for _, r := range results {
		if s := r.Observed.Success; s != nil {
			rows = append(rows, doc.IntervalRow{Label: r.Name, Note: numfmt.Percent(s.Value), Estimate: *s, Tone: doc.Accent})
		}
	}
	return rows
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

// readingTables says what was read, what was left out, and which runs have no outcome.
func readingTables(sources []runs.Source, o *analysis.Figures) []doc.Table {
	leftOut, noOutcome := gapTables(o)
	return []doc.Table{sourcesTable(sources), leftOut, noOutcome}
}

// detailTables are the counts that no finding leads to.
func detailTables(o *analysis.Figures) []doc.Table {
	return append([]doc.Table{toolErrorsTable(o), tasksTable(o)}, countedRecoveryTables(o)...)
}

func countedRecoveryTables(o *analysis.Figures) []doc.Table {
	return []doc.Table{retriesTable(o), countedHopsTable(o), countedRecoveryTable(o), countedPassesTable(o)}
}

// fittedTables is the estimates, and how well they fit.
func fittedTables(r *fit.Result) []doc.Table {
	return []doc.Table{estimatesTable(r), timeSpreadsTable(r.TimeSpreads), checksTable(r)}
}

// intervalOfSetting writes an estimate's interval, or nothing where the runs give none.
func intervalOfSetting(e fit.Setting) string {
	if e.Source == fit.Assumed && !e.Pinned && (!e.Drawn() || e.Value == engine.Unset) {
		return ""
	}
	return between(e.Estimate, e.Key.Format)
}

func sourceOf(e fit.Setting) string {
	if e.Pinned {
		return "pinned"
	}
	return string(e.Source)
}

func estimatesTable(r *fit.Result) doc.Table {
	s := doc.Table{Title: "Estimates", Head: []string{"", "value", intervalHead, "basis"}}
	var notes []string
	keys := map[string][]string{}
	for _, e := range r.Estimates {
		s.Add(e.Key.String(), e.Key.Format(e.Value), intervalOfSetting(e), sourceOf(e))
		keys[e.Note] = append(keys[e.Note], e.Key.String())
		if !e.Pinned && !slices.Contains(notes, e.Note) {
			notes = append(notes, e.Note)
		}
	}
	for _, note := range notes {
		s.Note("%s: %s.", text.List(keys[note], "and"), note)
	}
	if means := MeansOverTasks(r.Settings); means != "" {
		s.Note("%s", means)
	}
	if !r.Settings.Timed() {
		s.Note("The runs record no time, so the scenario shows none.")
	}
	if r.Premise != "" {
		s.Note("%s", r.Premise)
	}
	return s
}

// timeSpreadsTable is empty unless the spreads of at least two tools clearly differ.
func timeSpreadsTable(spreads []fit.ToolSpread) doc.Table {
	const clearly = 1.1
	highestLow, lowestHigh := 0.0, math.Inf(1)
	for _, t := range spreads {
		highestLow = max(highestLow, t.Low)
		lowestHigh = min(lowestHigh, t.High)
	}
	if highestLow <= clearly*lowestHigh {
		return doc.Table{}
	}
	s := doc.Table{Title: "Time spread by step or tool", Head: []string{"", "calls", "spread", intervalHead}}
	mostCalled := slices.SortedStableFunc(slices.Values(spreads), func(a, b fit.ToolSpread) int { return b.Calls - a.Calls })
	for _, t := range mostCalled[:min(len(spreads), mostRows)] {
		s.Add(text.Shorten(t.Name, 40), numfmt.Count(t.Calls), engine.TimeSpread.Format(t.Value), between(t.Estimate, engine.TimeSpread.Format))
	}
	if len(spreads) > mostRows {
		s.Note("JSON and CSV have all %s.", numfmt.Count(len(spreads)))
	}
	s.Note("The scenario has one spread for all, in which each counts by the time that it takes.")
	return s
}

func fitInWords(c fit.Check) string {
	if c.Fits {
		return "fits"
	}
	return "fits badly"
}

func checksTable(r *fit.Result) doc.Table {
	s := doc.Table{Title: "The model against the runs", Head: []string{"", "observed", intervalHead, "model", ""}}
	for _, c := range r.Checks {
		predicted := c.Format(c.Predicted)
		if c.Simulated {
			predicted = "about " + predicted
		}
		s.Add(c.Title, c.Format(c.Observed.Value), between(c.Observed, c.Format), predicted, fitInWords(c))
	}
	if r.Misfit != "" {
		s.Note("%s", r.Misfit)
	}
	return s
}

// FittedScenarioFile returns a scenario file that notes each value's basis and interval.
func FittedScenarioFile(name string, r *fit.Result) []byte {
	comments := map[engine.Key]string{}
	for _, e := range r.Estimates {
		comment := sourceOf(e)
		if interval := intervalOfSetting(e); interval != "" {
			comment += ", " + intervalHead + " " + interval
		}
		comments[e.Key] = comment + " (" + e.Note + ")"
	}
	body := append([]byte("\n"), r.Scenario(name).TOML(comments)...)
	return append(stamp(body), body...)
}

func stamp(body []byte) []byte {
	return fmt.Appendf(nil, "# Written by agentodds fit, which replaces it only while it is unedited (%08x).\n", crc32.ChecksumIEEE(body))
}

// IsUneditedFit reports whether data is a file as FittedScenarioFile wrote it.
func IsUneditedFit(data []byte) bool {
	data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")) // as Git may check it out
	_, body, _ := bytes.Cut(data, []byte("\n"))
	return bytes.HasPrefix(data, stamp(body))
}
