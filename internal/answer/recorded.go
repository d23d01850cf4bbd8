package answer

import (
	"fmt"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/project"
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

func (r recordedRuns) part() doc.Section {
	if r.set == nil {
		return doc.Section{}
	}
	return countedSection(r.set.Figures)
}

// sayWhatRunsShow leads with their success. The highlights are the first finding and, if that is another, the error to fix first.
func sayWhatRunsShow(d *doc.Document, o *analysis.Figures) {
	d.Say(Headline(o))
	found := Findings(o)
	if len(found) > 0 {
		d.Highlights = append(d.Highlights, "What stands out most: "+found[0].Text)
	}
	if place := slices.IndexFunc(found, Finding.IsOfAnError); place > 0 && found[place].FailedRuns > 0 {
		part := numfmt.OutOf(found[place].FailedRuns, o.RunsWithOutcome-o.Successes)
		d.Highlights = append(d.Highlights, fmt.Sprintf("The commonest error in the failed runs (%s): %s", part, found[place].Text))
	}
}

func countedIn(o *analysis.Figures) string {
	sentence := fmt.Sprintf("The counts are of %s of %s, and hold for other tasks only as far as those are like these.",
		numfmt.Plural(o.Runs, "recorded run", "recorded runs"), numfmt.Plural(o.Tasks, "task", "tasks"))
	if o.Success == nil {
		sentence += " No run has an outcome, so any success that a model gives for them is a guess."
	}
	return sentence
}

// countedSection is what the Runs view shows.
func countedSection(o *analysis.Figures) doc.Section {

	part := doc.Section{Heading: countedHeading}
	if endings := endings(o); endings != nil {
		part.Draw(doc.Stacks{Title: "How the " + numfmt.Plural(o.Runs, "run", "runs") + " ended", Bars: []doc.Bar{{Segments: endings}}}, "")
	}
	part.Add(findingsTable(o))
	overTime := OverTimeCharts(o)
	for _, chart := range overTime.Charts {
		chart.Title += ", " + text.Uncapitalised(overTime.Title)
		part.Draw(chart, overTime.Caption)
	}
	part.Add(totalsTable(o), ErrorsTable(o, mostRows).Table, ToolsTable(o, mostRows).Table, CapsTable(o).Table)
	return part
}
