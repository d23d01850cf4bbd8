package answer

import (
	"fmt"
	"slices"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
)

// Explained says how many of the failed runs show what they did wrong, or is "".
func Explained(o *analysis.Figures) string {
	if o.FailuresExplained == 0 {
		return ""
	}
	failed := o.RunsWithOutcome - o.Successes
	if o.FailuresExplained == failed {
		return "The record shows what went wrong in every failed run."
	}
	return fmt.Sprintf("The record shows what went wrong in %s of the %s failed runs.", numfmt.Count(o.FailuresExplained), numfmt.Count(failed))
}

// A faultRow is a difference or a failed check.
type faultRow struct {
	analysis.Affected
	passingRuns int
	pick        Pick
}

// faultRows has most failed runs first.
func faultRows(o *analysis.Figures) (all []faultRow) {
	for i, d := range o.Differences {
		all = append(all, faultRow{d.Affected, d.PassingRuns, Pick{kind: withDifference, place: i}})
	}
	for i, c := range o.FailedChecks {
		all = append(all, faultRow{c.Affected, 0, Pick{kind: withFailedCheck, place: i}})
	}
	slices.SortStableFunc(all, func(a, b faultRow) int { return b.FailedRuns - a.FailedRuns })
	return all
}

func faults(o *analysis.Figures) (found []Finding) {
	const most = 3 // the table has the rest
	all := faultRows(o)
	for _, r := range all[:min(len(all), most)] {
		found = append(found, Finding{Text: r.pick.faultInWords(o), Pick: r.pick, FailedRuns: r.FailedRuns})
	}
	return found
}

func (p Pick) faultInWords(o *analysis.Figures) string {
	if p.kind == withDifference {
		return differenceInWords(o, o.Differences[p.place])
	}
	c := o.FailedChecks[p.place]
	return fmt.Sprintf(`%s did not meet the grader's check "%s".`, affectedInWords(c.Affected), checkName(c.Check))
}

func affectedInWords(a analysis.Affected) string {
	if a.FailedRuns == 1 {
		return "1 failed run"
	}
	return fmt.Sprintf("%s failed runs, of %s,", numfmt.Count(a.FailedRuns), numfmt.Plural(a.Tasks, "task", "tasks"))
}

func differenceInWords(o *analysis.Figures, d analysis.Difference) string {
	they, tool := "they", toolName(d.Tool)
	if d.FailedRuns == 1 {
		they = "it"
	}
	var did string
	switch byTrial := d.Against == analysis.PassingTrial; {
	case d.Kind == analysis.Unwanted && byTrial:
		did = "made a call to " + tool + " beyond those of passing trials"
	case d.Kind == analysis.Unwanted:
		did = "called " + tool + " when " + they + " should not have"
	case d.Kind == analysis.WrongArgument && byTrial:
		did = "called " + tool + " differently from passing trials, in " + toolName(d.Argument)
	case d.Kind == analysis.WrongArgument:
		did = "called " + tool + " with the wrong " + toolName(d.Argument)
	case byTrial:
		did = "did not complete a call to " + tool + " that passing trials made"
	default:
		did = "did not complete an expected call to " + tool
	}
	words := affectedInWords(d.Affected) + " " + did + "."
	switch {
	case d.PassingRuns > 0:
		return words + " The same goes for " + numfmt.Plural(d.PassingRuns, "passing run", "passing runs") + ", of other tasks."
	case d.Against == analysis.PassingTrial, d.Kind == analysis.MissingWrite, o.Successes == 0:
		return words
	}
	return words + " No passing run did."
}

func checkName(name string) string { return text.ShortenMiddle(name, 60) }

func causeLabel(c analysis.Cause) string {
	switch c.Kind {
	case analysis.Unwanted:
		return "unwanted " + toolName(c.Tool)
	case analysis.WrongArgument:
		return "wrong " + toolName(c.Argument) + " in " + toolName(c.Tool)
	case analysis.MissingWrite:
		return "missing " + toolName(c.Tool)
	}
	return "failed check: " + checkName(c.Check)
}

// FaultsTable has at most that many differences and failed checks, most failed runs first.
func FaultsTable(o *analysis.Figures, rows int) RunsTable {
	t := RunsTable{Table: doc.Table{ID: "differences", Title: "What the failed runs did wrong", Head: []string{"", "failed runs", "tasks"}, Bars: true}, restTitle: "What other failed runs did wrong"}
	all := faultRows(o)
	if all == nil {
		return t
	}
	if slices.ContainsFunc(all, func(r faultRow) bool { return r.passingRuns > 0 }) {
		t.Head = append(t.Head, "passing runs")
	}
	for _, r := range all[:min(len(all), rows)] {
		cells := []string{causeLabel(r.pick.cause(o)), numfmt.Count(r.FailedRuns), numfmt.Count(r.Tasks), numfmt.Count(r.passingRuns)}
		t.add(r.pick, doc.Row{Cells: cells[:len(t.Head)], Bar: float64(r.FailedRuns) / float64(max(all[0].FailedRuns, 1))})
	}
	t.noteRest(len(all))
	t.Note("Each run counts once, by the first thing that went wrong, which need not be the cause.")
	return t
}
