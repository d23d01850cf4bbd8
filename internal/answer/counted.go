package answer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/text"
)

// recordedRuns is the runs that a scenario carries. With none, it has nothing to say.
type recordedRuns struct {
	set         *project.Set
	fitted, now engine.Settings
}

func recordedIn(p project.Project) recordedRuns {
	if p.Current() == nil {
		return recordedRuns{}
	}
	return recordedRuns{p.Current(), *p.Fitted, p.Settings}
}

// areUnchanged reports whether there are runs, and the settings are still those fitted to them.
func (r recordedRuns) areUnchanged() bool {
	return r.set != nil && len(Changed(r.fitted, r.now)) == 0
}

// whatIf sets changed settings against the runs.
func (r recordedRuns) whatIf() string {
	if r.set == nil || r.areUnchanged() {
		return ""
	}
	return changesInWords("This is a what-if. Changed from the fit", r.fitted, r.now) + " As recorded: " + Headline(r.set.Figures)
}

// aboutTheModel sets one of our own sentences apart from what was counted, if anything was.
func (r recordedRuns) aboutTheModel(sentence string) string {
	switch {
	case r.set == nil:
		return sentence
	case r.set.Figures.Success == nil:
		return "In the model, which has no outcome to go by, " + text.Uncapitalised(sentence)
	}
	return "In the model, " + text.Uncapitalised(sentence)
}

func (r recordedRuns) howSure() string {
	if r.set == nil {
		return ""
	}
	return countedIn(r.set.Figures)
}

func (r recordedRuns) section() doc.Section {
	if r.set == nil {
		return doc.Section{}
	}
	return countedSection(r.set.Figures)
}

// highlightsOf gives the first finding and, if that is another, the error to fix first.
func highlightsOf(o *analysis.Figures) (highlights []string) {
	found := Findings(o)
	if len(found) > 0 {
		highlights = append(highlights, "What stands out most: "+found[0].Text)
	}
	if place := slices.IndexFunc(found, Finding.IsOfAnError); place > 0 && found[place].FailedRuns > 0 {
		part := numfmt.OutOf(found[place].FailedRuns, o.RunsWithOutcome-o.Successes)
		highlights = append(highlights, fmt.Sprintf("The commonest error in the failed runs (%s): %s", part, found[place].Text))
	}
	return highlights
}

func countedIn(o *analysis.Figures) string {
	sentence := fmt.Sprintf("The counts are of %s of %s, and hold for other tasks only as far as those are like these.",
		numfmt.Plural(o.Runs, "recorded run", "recorded runs"), numfmt.Plural(o.Tasks, "task", "tasks"))
	if o.Success == nil {
		sentence += " No run has an outcome, so any success that a model gives for them is a guess."
	}
	return sentence
}

// countedSection has the findings and their tables. The Runs view draws most of them too, but not the totals.
func countedSection(o *analysis.Figures) doc.Section {
	section := doc.Section{Heading: countedHeading}
	if endings := endings(o); endings != nil {
		section.Draw(doc.Stacks{Title: "How the " + numfmt.Plural(o.Runs, "run", "runs") + " ended", Bars: []doc.Bar{{Segments: endings}}}, "")
	}
	findings := findingsTable(Findings(o))
	findings.Notes = slices.Concat([]string{Headline(o), Explained(o)}, findings.Notes)
	section.Add(findings)
	overTime := OverTimeCharts(o)
	for _, chart := range overTime.Charts {
		chart.Title += ", " + text.Uncapitalised(overTime.Title)
		section.Draw(chart, overTime.Caption)
	}
	section.Add(totalsTable(o), FaultsTable(o, mostRows).Table, ErrorsTable(o, mostRows).Table, ToolsTable(o, mostRows).Table, TimeTable(o, mostRows).Table, CapsTable(o).Table)
	return section
}

// mostRows bounds each list in the text. JSON and CSV hold every row.
const mostRows = 20

func firstRows[T any](all []T) []T { return all[:min(len(all), mostRows)] }

func noteRest(s *doc.Table, all int) {
	if all > mostRows {
		s.Note("… and %s more; --format json lists them all.", numfmt.Count(all-mostRows))
	}
}

func sourcesTable(sources []runs.Source) doc.Table {
	s := doc.Table{Title: "Read"}
	for _, source := range firstRows(sources) {
		s.Note("%s: %s", source.Name, cmp.Or(source.Reading, source.Format))
	}
	noteRest(&s, len(sources))
	return s
}

// between writes the ends of an interval, or nothing where it has none.
func between(i stats.Estimate, format func(float64) string) string {
	if format(i.Low) == format(i.High) {
		return ""
	}
	return format(i.Low) + " to " + format(i.High)
}

const intervalHead = "95% interval"

// totalsTable has the main figures of the runs, with their intervals.
func totalsTable(o *analysis.Figures) doc.Table {
	s := doc.Table{
		Title: "Observed in " + numfmt.Plural(o.Runs, "run", "runs") + " of " + numfmt.Plural(o.Tasks, "task", "tasks"),
		Head:  []string{"", "count", "figure", intervalHead},
	}
	add := func(title, count string, i *stats.Estimate, format func(float64) string) {
		if i != nil {
			s.Add(title, count, format(i.Value), between(*i, format))
		}
	}
	add("mean score", "", o.Score, numfmt.Percent)
	if o.Imputed() > 0 {
		add("successes, corrected by the verdicts", "", o.Success, numfmt.Percent)
	} else {
		add("successes", numfmt.OutOf(o.Successes, o.RunsWithOutcome), o.Success, numfmt.Percent)
	}
	if o.SuccessBounds != nil && o.Success != nil && o.Imputed() == 0 {
		s.Note("Shares are of the runs with an outcome. Of all %s, success is %s.", numfmt.Count(o.Runs), successBounds(o))
	}
	add("silent failures", "", o.SilentWrong, numfmt.Percent)
	add("given up", "", o.GivenUp, numfmt.Percent)
	add("tool errors", numfmt.OutOf(o.ToolErrors, o.ToolCalls), o.ErrorRate, numfmt.Percent)
	add("finished with no recovery", "", o.ZeroRecovery, numfmt.Percent)
	add("steps a run", "", o.Steps, numfmt.Amount)
	add("attempts a run", "", o.Attempts, numfmt.Amount)
	for _, used := range []*analysis.Used{o.Cost, o.Tokens, o.Seconds} {
		switch {
		case used == nil:
		case used.Runs < o.Runs:
			add(used.Unit+" a run", "in "+runsOf(used.Runs), used.Mean, numfmt.Amount)
		default:
			add(used.Unit+" a run", "", used.Mean, numfmt.Amount)
		}
	}
	if failures := o.RunsWithOutcome - o.Successes; o.ToolCalls == 0 {
		s.Note("No tool calls are recorded.")
	} else if failures > 0 {
		s.Note("Failed runs with no tool error: %s. A silent failure may have had errors, and got past them.", numfmt.OutOf(o.FailuresWithoutError, failures))
	}
	if o.RepresentedRuns > float64(o.Runs) {
		s.Note("This is a sample. The counts are of the sample; the figures are weighted to stand for the whole.")
	}
	return s
}

func toolErrorsTable(o *analysis.Figures) doc.Table {
	s := doc.Table{Title: "Tools", Head: []string{"", "calls", "errors", "error rate", intervalHead}}
	if !slices.ContainsFunc(o.Tools, func(t analysis.Tool) bool { return t.Name != "" }) {
		return s
	}
	for _, t := range firstRows(o.Tools) {
		s.Add(text.Shorten(cmp.Or(t.Name, "(no name)"), 40), numfmt.Count(t.Calls), numfmt.Count(t.Errors),
			numfmt.Percent(t.ErrorRate.Value), between(*t.ErrorRate, numfmt.Percent))
	}
	noteRest(&s, len(o.Tools))
	return s
}

// ordinal writes a retry's or a hop count's row, of which the last takes in all above it.
func ordinal(n int) string {
	if n == analysis.MostCounted {
		return strconv.Itoa(n) + "+"
	}
	return strconv.Itoa(n)
}

func retriesTable(o *analysis.Figures) doc.Table {
	s := doc.Table{Title: "Retries that worked", Head: []string{"", "count", "share", intervalHead}}
	for _, r := range o.Retries {
		s.Add("retry "+ordinal(r.Number), numfmt.OutOf(r.Worked, r.Tried), numfmt.Percent(r.Rate.Value), between(*r.Rate, numfmt.Percent))
	}
	return s
}

func countedHopsTable(o *analysis.Figures) doc.Table {
	s := doc.Table{Title: "Recovery actions", Head: []string{"", "of all runs", "of successes", intervalHead}}
	if o.ToolCalls == 0 {
		return s
	}
	if o.Hops == nil {
		s.Head = s.Head[:2]
	}
	for hops, share := range o.HopsOfAll {
		switch {
		case share == 0:
		case o.Hops == nil:
			s.Add(ordinal(hops), numfmt.Percent(share))
		default:
			s.Add(ordinal(hops), numfmt.Percent(share), numfmt.Percent(o.Hops[hops]), between(*o.HopsIntervals[hops], numfmt.Percent))
		}
	}
	return s
}

func countedRecoveryTable(o *analysis.Figures) doc.Table {
	s := doc.Table{Title: "Recovery cost", Head: []string{"", "a run", intervalHead, "a success", intervalHead}}
	add := func(unit string, perRun, perSuccess *stats.Estimate) {
		if perRun == nil || o.ToolCalls == 0 {
			return
		}
		cells := []string{unit, numfmt.Amount(perRun.Value), between(*perRun, numfmt.Amount), numfmt.None}
		if perSuccess != nil {
			cells = append(cells[:3], numfmt.Amount(perSuccess.Value), between(*perSuccess, numfmt.Amount))
		}
		s.Add(cells...)
	}
	add("calls", o.RecoveryPerRun.Calls, o.RecoveryPerSuccess.Calls)
	add("tokens", o.RecoveryPerRun.Tokens, o.RecoveryPerSuccess.Tokens)
	add("cost", o.RecoveryPerRun.Cost, o.RecoveryPerSuccess.Cost)
	return s
}

func countedPassesTable(o *analysis.Figures) doc.Table {
	if len(o.Passes) < 2 {
		return doc.Table{}
	}
	s := doc.Table{
		Title: fmt.Sprintf("Repeated trials, over the %s with %d or more", numfmt.Plural(o.Passes[0].Tasks, "task", "tasks"), len(o.Passes)),
		Head:  []string{"k", "pass^k", intervalHead, "if independent", "pass@k", intervalHead, "if independent"},
	}
	for _, p := range o.Passes {
		s.Add(fmt.Sprint(p.K),
			numfmt.Percent(p.All.Value), between(*p.All, numfmt.Percent), numfmt.Percent(p.IndependentAll),
			numfmt.Percent(p.Any.Value), between(*p.Any, numfmt.Percent), numfmt.Percent(p.IndependentAny))
	}
	return s
}

func gapTables(o *analysis.Figures) (leftOut, noOutcome doc.Table) {
	leftOut.Title = "Left out: " + numfmt.Count(len(o.LeftOut))
	for _, left := range firstRows(o.LeftOut) {
		leftOut.Note("%s (%s)", text.Shorten(left.Run, 200), left.Reason)
	}
	noteRest(&leftOut, len(o.LeftOut))
	noOutcome.Title = "No outcome: " + numfmt.Count(len(o.NoOutcome))
	for _, name := range firstRows(o.NoOutcome) {
		noOutcome.Note("%s", text.Shorten(name, 200))
	}
	noteRest(&noOutcome, len(o.NoOutcome))
	return leftOut, noOutcome
}
