package answer

import (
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

// readingTables says what was read, what was left out, and which runs have no outcome.
func readingTables(sources []runs.Source, o *analysis.Figures) []doc.Table {
	leftOut, noOutcome := gapTables(o)
	return []doc.Table{sourcesTable(sources), leftOut, noOutcome}
}

// detailTables are the counts that no finding leads to.
func detailTables(o *analysis.Figures) []doc.Table {
	return append([]doc.Table{toolErrorsTable(o), tasksTable(o)}, recoverySections(o)...)
}

func recoverySections(o *analysis.Figures) []doc.Table {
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

// timeSpreadsTable is empty unless some two of them clearly differ.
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
