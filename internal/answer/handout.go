// Package answer has every sentence, table and chart that the commands, the reports and the dashboard show, once.
//
// Each question has a function that returns a Document: Run, Advice, Sweep, Tour, Fit and Compare.
// A document opens with the answer and how sure it is. Then come what was counted in the runs, what the
// model works out and what is assumed, in sections that keep the three apart. Its JSON and CSV are in the files named so.
package answer

import (
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/scenarios"
)

const (
	countedHeading  = "Counted in the runs"
	modelledHeading = "Worked out by the model"
	assumedHeading  = "Assumptions"
)

// basisOf says where the odds of a result come from.
func basisOf(r *engine.Result) string {
	f := r.Figures
	simulated := "simulated over " + numfmt.Plural(f.Tasks, "task", "tasks")
	if l := f.Load(); l != nil {
		simulated = "simulated in " + numfmt.Plural(len(l.Runs), "run", "runs") + " of " + r.Settings.Format(engine.TaskCount) + " tasks"
	}
	switch {
	case f.Fitted() && f.Exact():
		return "Beside each of the model's figures is its 95% range, which takes in what the runs counted."
	case f.Uncertain() && f.Exact():
		return "Beside each of the model's figures is the 95% range that its uncertain inputs leave."
	case f.Uncertain():
		return "The model's figures are " + simulated + ". Beside each is the 95% range that its uncertain inputs leave."
	case f.Exact():
		return "The odds are exact for these settings. A figure with ±, its 95% interval, is simulated."
	}
	return "The figures are " + simulated + "; ± is the 95% interval, in points for a share."
}

// groundsOf says what a scenario's settings rest on.
func groundsOf(sc scenarios.Scenario) (grounds []string) {
	if sc.Observed != nil {
		grounds = append(grounds, "The settings began as a fit to "+numfmt.Plural(sc.Observed.Runs, "recorded run", "recorded runs")+".")
	}
	if sc.Settings.Counted() != nil {
		grounds = append(grounds, Premise)
	}
	if grounds == nil {
		return []string{"The settings were given, not fitted to recorded runs, so the answer is only as good as they are."}
	}
	return grounds
}

// about starts the document of a scenario.
func about(kind string, sc scenarios.Scenario) doc.Document {
	return doc.Document{Kind: kind, Title: sc.Name, About: sc.Description, Warnings: Warnings(sc.Settings)}
}

func assumptionsSection(s engine.Settings) doc.Section {
	part := doc.Section{Heading: assumedHeading, IsDetail: true}
	part.Add(Inputs(s), SettingsTable("Settings", s))
	return part
}

// changesInWords lists how the settings differ from others, or is "" if they do not.
func changesInWords(lead string, from, to engine.Settings) string {
	changes := SlideChanges(from, to)
	if changes == nil {
		return ""
	}
	return lead + ": " + strings.Join(changes, ", ") + "."
}
