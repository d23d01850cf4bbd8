package handout

import (
	"fmt"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/page"
	"github.com/agentodds/agentodds/internal/report"
	"github.com/agentodds/agentodds/internal/runs/findings"
	"github.com/agentodds/agentodds/internal/runs/observe"
	"github.com/agentodds/agentodds/internal/runs/record"
	"github.com/agentodds/agentodds/internal/runs/summary"
	"github.com/agentodds/agentodds/internal/svg"
	"github.com/agentodds/agentodds/scenarios"
)

// recorded is the runs that a scenario carries. With none, it has nothing to say.
type recorded struct {
	set         *record.Set
	fitted, now engine.Settings
}

func recordedIn(sc scenarios.Scenario) recorded {
	book := record.Unseal(sc.Runs)
	if book == nil {
		return recorded{}
	}
	set := book.Current()
	fitted, err := scenarios.Parse(set.Name, []byte(set.Model))
	if err != nil { // a snapshot that was edited by hand
		fitted = sc
	}
	return recorded{set, fitted.Settings, sc.Settings}
}

func (r recorded) speakForThemselves() bool {
	return r.set != nil && len(report.Changed(r.fitted, r.now)) == 0
}

func (r recorded) headline() string     { return findings.Headline(r.set.Figures) }
func (r recorded) firstFinding() string { return firstFinding(r.set.Figures) }

// whatIf sets changed settings against the runs.
func (r recorded) whatIf() string {
	if r.set == nil || r.speakForThemselves() {
		return ""
	}
	return changesInWords("This is a what-if. Changed from the fit", r.fitted, r.now, report.ByTitle) + " As recorded: " + r.headline()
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
	return counted(countedHeading, r.set.Figures)
}

func firstFinding(o *observe.Figures) string {
	found := findings.Of(o)
	if len(found) == 0 {
		return ""
	}
	return "What stands out most: " + found[0].Text
}

func countedIn(o *observe.Figures) string {
	sentence := fmt.Sprintf("The counts are of %s of %s, and hold for other tasks only as far as those are like these.",
		numfmt.Plural(o.Runs, "recorded run", "recorded runs"), numfmt.Plural(o.Tasks, "task", "tasks"))
	if o.Success == nil {
		sentence += " No run has an outcome, so a model's success is a guess."
	}
	return sentence
}

// counted is what the Runs view shows.
func counted(heading string, o *observe.Figures) page.Part {
	const rows = 10
	part := page.Part{Heading: heading}
	if endings := findings.Endings(o); endings != nil {
		part.Draw(svg.Stacks("How the "+numfmt.Plural(o.Runs, "run", "runs")+" ended", svg.Bar{Parts: endings}))
	}
	part.Add(findings.Section(o))
	overTime := findings.Timeline(o)
	for _, chart := range overTime.Charts {
		chart.Title += ", " + uncapitalised(overTime.Title)
		part.Draw(svg.Lines(chart, overTime.Caption))
	}
	part.Add(summary.Totals(o), findings.Errors(o, rows).Section, findings.Tools(o, rows).Section, findings.Caps(o).Section)
	return part
}
