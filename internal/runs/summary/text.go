package summary

import (
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/fit"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/report"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/runs/findings"
	"github.com/agentodds/agentodds/internal/text"
)

// writeText prints all of a result but its cautions.
func writeText(w io.Writer, r *fit.Result) error {
	o := r.Observed
	counted := []report.Section{Totals(o), toolsSection(o), errorsSection(o), findings.Tools(o, mostRows).Section, findings.Tasks(o), findings.Caps(o).Section}
	return report.WriteText(w, slices.Concat([]report.Section{findings.Section(o)}, Reading(r.Sources, o), counted, recoverySections(o), Fitted(r))...)
}

// Reading says what was read, what was left out, and which runs have no outcome.
func Reading(sources []runs.Source, o *analysis.Figures) []report.Section {
	leftOut, noOutcome := gapSections(o)
	return []report.Section{sourcesSection(sources), leftOut, noOutcome}
}

// Details are the counts that no finding leads to.
func Details(o *analysis.Figures) []report.Section {
	return append([]report.Section{toolsSection(o), findings.Tasks(o)}, recoverySections(o)...)
}

func recoverySections(o *analysis.Figures) []report.Section {
	return []report.Section{retriesSection(o), hopsSection(o), recoverySection(o), passesSection(o)}
}

// Fitted is the estimates, and how well they fit.
func Fitted(r *fit.Result) []report.Section {
	return []report.Section{estimatesSection(r), timeSpreadsSection(r.TimeSpreads), checksSection(r)}
}

// writeSetsText prints each result under its set's name.
func writeSetsText(w io.Writer, results []*fit.Result) error {
	for i, r := range results {
		WriteSetHeading(w, i, r.Name)
		if err := writeText(w, r); err != nil {
			return err
		}
	}
	return nil
}

// WriteSetHeading starts what is printed of the set at that place, from 0.
func WriteSetHeading(w io.Writer, place int, name string) {
	if place > 0 {
		fmt.Fprintln(w)
	}
	fmt.Fprintf(w, "== %s ==\n\n", name)
}

// rangeOf writes an estimate's interval, or nothing where the runs give none.
func rangeOf(e fit.Setting) string {
	if e.Source == fit.Assumed && !e.Pinned && (!e.Drawn() || e.Value == engine.Unset) {
		return ""
	}
	return between(e.Estimate, e.Key.Format)
}

func basisOf(e fit.Setting) string {
	if e.Pinned {
		return "pinned"
	}
	return string(e.Source)
}

func estimatesSection(r *fit.Result) report.Section {
	s := report.Section{Title: "Estimates", Head: []string{"", "value", intervalHead, "basis"}}
	var notes []string
	keys := map[string][]string{}
	for _, e := range r.Estimates {
		s.Add(e.Key.String(), e.Key.Format(e.Value), rangeOf(e), basisOf(e))
		keys[e.Note] = append(keys[e.Note], e.Key.String())
		if !e.Pinned && !slices.Contains(notes, e.Note) {
			notes = append(notes, e.Note)
		}
	}
	for _, note := range notes {
		s.Note("%s: %s.", text.List(keys[note], "and"), note)
	}
	if means := report.MeansOverTasks(r.Settings); means != "" {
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

// timeSpreadsSection is empty unless some two of them clearly differ.
func timeSpreadsSection(spreads []fit.ToolSpread) report.Section {
	const clearly = 1.1
	highestLow, lowestHigh := 0.0, math.Inf(1)
	for _, t := range spreads {
		highestLow = max(highestLow, t.Low)
		lowestHigh = min(lowestHigh, t.High)
	}
	if highestLow <= clearly*lowestHigh {
		return report.Section{}
	}
	s := report.Section{Title: "Time spread by step or tool", Head: []string{"", "calls", "spread", intervalHead}}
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

func checksSection(r *fit.Result) report.Section {
	s := report.Section{Title: "The model against the runs", Head: []string{"", "observed", intervalHead, "model", ""}}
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
