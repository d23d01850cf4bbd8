package answer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

func caching(o *analysis.Figures) []Finding {
	c := o.Caching
	if c == nil {
		return nil
	}
	words := fmt.Sprintf("Of %s tokens", numfmt.Compact(c.Cached+c.Fresh))
	if o.Tokens != nil && c.Runs < o.Tokens.Runs {
		words += " in the " + numfmt.Plural(c.Runs, "run that records", "runs that record") + " a cache"
	}
	words += fmt.Sprintf(", %s were cache reads, and %s were fresh.", wholeShare(c.Cached/(c.Cached+c.Fresh)), numfmt.Compact(c.Fresh))
	return []Finding{{Text: words, topic: ofTokens}}
}

// timeUse names the tools that took a twentieth of the time.
func timeUse(o *analysis.Figures) []Finding {
	const mostNamed, leastShare = 3, 0.05
	t := o.TimeUse
	if t == nil {
		return nil
	}
	var parts []string
	for _, tool := range t.Tools[:min(len(t.Tools), mostNamed)] {
		if share := tool.Seconds / t.Seconds; share >= leastShare {
			parts = append(parts, wholeShare(share)+" waiting for "+toolName(tool.Tool))
		}
	}
	parts = append(parts, wholeShare(t.Elsewhere/t.Seconds)+" outside the tools")
	words := "Of " + duration(t.Seconds)
	if t.Runs < o.Runs {
		words += " in the " + numfmt.Plural(t.Runs, "run that times its", "runs that time their") + " calls"
	}
	words += ", " + strings.Replace(text.List(parts, "and"), "% ", "% was spent ", 1) + "."
	if t.LongWaits > 0 {
		words += fmt.Sprintf(" Apart from that, %s of over %s took %s%s.", numfmt.Plural(t.LongWaits, "wait", "waits"), duration(runs.LongWait), duration(t.Waited), waitedFor(t))
	}
	return []Finding{{Text: words, Pick: Pick{kind: timed}, topic: ofTime}}
}

// waitedFor names the tool with most of the long waits, if any has some.
func waitedFor(t *analysis.TimeUse) string {
	var most analysis.ToolTime
	for _, tool := range t.Tools {
		if tool.Waited > most.Waited {
			most = tool
		}
	}
	switch {
	case most.Waited == 0:
		return ", outside the tools"
	case most.Waited > 0.995*t.Waited:
		return ", for " + toolName(most.Tool)
	}
	return ", " + wholeShare(most.Waited/t.Waited) + " of it for " + toolName(most.Tool)
}

func duration(seconds float64) string {
	switch {
	case seconds < 120:
		return numfmt.Short(numfmt.Significant(seconds, 2)) + " s"
	case seconds < 120*60:
		return numfmt.Fixed(seconds/60, 0) + " min"
	}
	return numfmt.Fixed(seconds/3600, 1) + " h"
}

// TimeTable has at most that many tools, and the time outside them.
func TimeTable(o *analysis.Figures, rows int) RunsTable {
	table := RunsTable{Table: doc.Table{ID: "waits", Title: "Where the time went", Head: []string{"", "time", "share"}, Bars: true}}
	t := o.TimeUse
	if t == nil {
		return table
	}
	add := func(label string, seconds float64, pick Pick) {
		table.add(pick, doc.Row{Cells: []string{label, duration(seconds), numfmt.Percent(seconds / t.Seconds)}, Bar: seconds / t.Seconds})
	}
	add("outside the tools, mostly the model", t.Elsewhere, Pick{kind: timed, place: -1})
	for i, tool := range t.Tools[:min(len(t.Tools), rows)] {
		if tool.Seconds > 0 {
			add(toolName(tool.Tool), tool.Seconds, Pick{kind: timed, place: i + 1})
		}
	}
	if t.LongWaits > 0 {
		label := fmt.Sprintf("apart: %s of over %s", numfmt.Plural(t.LongWaits, "wait", "waits"), duration(runs.LongWait)) + waitedFor(t)
		table.add(Pick{kind: withLongWait}, doc.Row{Cells: []string{label, duration(t.Waited), ""}})
	}
	table.Note("A tool's time is from its call to its result, with any wait for approval.")
	return table
}

func cycles(o *analysis.Figures) []Finding {
	c := o.Cycles
	if c.Runs == 0 {
		return nil
	}
	what := text.List(each(c.Longest.Tools, toolName), "and") + " was called"
	if len(c.Longest.Tools) > 1 {
		what = fmt.Sprintf("a cycle of %d calls, to %s, came", len(c.Longest.Tools), text.List(slices.Compact(each(c.Longest.Tools, toolName)), "and"))
	}
	what += fmt.Sprintf(" %s times running with the same arguments.", numfmt.Count(c.Longest.Times))
	words := "A loop in 1 run: " + what
	if c.Runs > 1 {
		words = fmt.Sprintf("Loops in %s. In the longest, %s", runsOf(c.Runs), what)
	}
	return []Finding{{Text: words, Pick: Pick{kind: cycling}, FailedRuns: c.FailedRuns, topic: ofLoops}}
}
