package handout

import (
	"fmt"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/page"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/report"
	"github.com/agentodds/agentodds/internal/runs/findings"
	"github.com/agentodds/agentodds/internal/runs/summary"
	"github.com/agentodds/agentodds/internal/svg"
	"github.com/agentodds/agentodds/internal/text"
)

// recorded is the runs that a scenario carries. With none, it has nothing to say.
type recorded struct {
	set         *project.Set
	fitted, now engine.Settings
}

func recordedIn(p project.Project) recorded {
	if p.Current() == nil {
		return recorded{}
	}
	return recorded{p.Current(), *p.Fitted, p.Settings}
}

func (r recorded) speakForThemselves() bool {
	return r.set != nil && len(report.Changed(r.fitted, r.now)) == 0
}

// whatIf sets changed settings against the runs.
func (r recorded) whatIf() string {
	if r.set == nil || r.speakForThemselves() {
		return ""
	}
	return changesInWords("This is a what-if. Changed from the fit", r.fitted, r.now, report.ByTitle) + " As recorded: " + findings.Headline(r.set.Figures)
}

// aboutTheModel sets one of our own sentences apart from what was counted, if anything was.
func (r recorded) aboutTheModel(sentence string) string {
	switch {
	case r.set == nil:
		return sentence
	case r.set.Figures.Success == nil:
		return "In the model, which has no outcome to go by, " + text.Uncapitalised(sentence)
	}
	return "In the model, " + text.Uncapitalised(sentence)
}

func (r recorded) howSure() string {
	if r.set == nil {
		return ""
	}
	return countedIn(r.set.Figures)
}

func (r recorded) part() page.Part {
	if r.set == nil {
		return page.Part{}
	}
	return counted(r.set.Figures)
}

// whatRunsShow is their success, the first finding and, if that is another, the error to fix first.
func whatRunsShow(o *analysis.Figures) []string {
	sentences := []string{findings.Headline(o)}
	found := findings.Of(o)
	if len(found) > 0 {
		sentences = append(sentences, "What stands out most: "+found[0].Text)
	}
	if place := slices.IndexFunc(found, findings.Finding.IsOfAnError); place > 0 && found[place].FailedRuns > 0 {
		part := numfmt.OutOf(found[place].FailedRuns, o.RunsWithOutcome-o.Successes)
		sentences = append(sentences, fmt.Sprintf("The commonest error in the failed runs (%s): %s", part, found[place].Text))
	}
	return sentences
}

func countedIn(o *analysis.Figures) string {
	sentence := fmt.Sprintf("The counts are of %s of %s, and hold for other tasks only as far as those are like these.",
		numfmt.Plural(o.Runs, "recorded run", "recorded runs"), numfmt.Plural(o.Tasks, "task", "tasks"))
	if o.Success == nil {
		sentence += " No run has an outcome, so any success that a model gives for them is a guess."
	}
	return sentence
}

// counted is what the Runs view shows.
func counted(o *analysis.Figures) page.Part {
	const rows = 10
	part := page.Part{Heading: countedHeading}
	if endings := findings.Endings(o); endings != nil {
		part.Draw(svg.Stacks("How the "+numfmt.Plural(o.Runs, "run", "runs")+" ended", svg.Bar{Parts: endings}))
	}
	part.Add(findings.Section(o))
	overTime := findings.Timeline(o)
	for _, chart := range overTime.Charts {
		chart.Title += ", " + text.Uncapitalised(overTime.Title)
		part.Draw(svg.Lines(chart, overTime.Caption))
	}
	part.Add(summary.Totals(o), findings.Errors(o, rows).Section, findings.Tools(o, rows).Section, findings.Caps(o).Section)
	return part
}
