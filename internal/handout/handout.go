// Package handout puts results together as documents, for a reader who does not have the program.
// Each opens with the answer and how sure it is. Then comes what was counted, what the model
// works out, and what is assumed, in parts that keep the three apart.
package handout

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/page"
	"github.com/agentodds/agentodds/internal/report"
	"github.com/agentodds/agentodds/scenarios"
)

const (
	countedHeading  = "Counted in the runs"
	modelledHeading = "Worked out by the model"
	assumedHeading  = "Assumptions and warnings"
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

const givenSettings = "The settings were given, not fitted to recorded runs, so the answer is only as good as they are."

// groundsOf says what a scenario's settings rest on, and what weakens them.
func groundsOf(sc scenarios.Scenario) []string {
	var grounds []string
	if sc.Observed != nil {
		grounds = append(grounds, "The settings began as a fit to "+numfmt.Plural(sc.Observed.Runs, "recorded run", "recorded runs")+".")
	}
	if sc.Settings.Counted() != nil {
		grounds = append(grounds, report.Premise)
	}
	return []string{cmp.Or(strings.Join(grounds, " "), givenSettings), firstWarning(report.Warnings(sc.Settings).Notes)}
}

func firstWarning(warnings []string) string {
	switch len(warnings) {
	case 0:
		return ""
	case 1:
		return "A warning: " + fullStopped(warnings[0])
	}
	return fmt.Sprintf("The first of %d warnings: %s", len(warnings), fullStopped(warnings[0]))
}

func assumptions(s engine.Settings) page.Part {
	part := page.Part{Heading: assumedHeading, IsDetail: true}
	part.Add(report.Warnings(s), report.Inputs(s), report.SettingsTable("Settings", s))
	return part
}

// changesInWords lists how the settings differ from others, or is "" if they do not.
func changesInWords(lead string, from, to engine.Settings, naming report.Naming) string {
	changes := report.SlideChanges(from, to, naming)
	if changes == nil {
		return ""
	}
	return lead + ": " + strings.Join(changes, ", ") + "."
}

// answerWith leads with the first sentence that is not empty.
func answerWith(d *page.Document, sentences ...string) {
	for _, sentence := range sentences {
		if d.Answer == "" {
			d.Answer = sentence
		} else {
			d.Also = append(d.Also, sentence)
		}
	}
}

func fullStopped(sentence string) string { return strings.TrimSuffix(sentence, ".") + "." }
