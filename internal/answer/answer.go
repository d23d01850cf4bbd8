// Package answer has the sentences, tables and charts that the commands, the reports and the dashboard show.
//
// Each question has a function that returns a Document, in the file of its name: Run, Advice, Sweep, Tour, Fit and
// Compare. A document opens with the answer and how sure it is. Then come what was counted in the runs, what the model
// works out and what is assumed, in sections that keep the three apart.
//
// To show one more figure, add its row to a table here. Text, Markdown and HTML then have it, and so does the screen
// if a view in tui draws that table. Its JSON and CSV are in the files that end in _json, _csv or _data, except that
// the JSON of what is counted in runs comes from the tags of analysis.Figures.
package answer

import (
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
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

// groundsOf says what a scenario's settings rest on, but for any that a sweep varies.
func groundsOf(sc scenarios.Scenario, varied ...engine.Axis) (grounds []string) {
	if sc.Observed != nil {
		grounds = append(grounds, "The settings began as a fit to "+numfmt.Plural(sc.Observed.Runs, "recorded run", "recorded runs")+".")
	}
	if sc.Settings.Counted() != nil {
		grounds = append(grounds, Premise)
	}
	if grounds == nil {
		return []string{"The settings are not fitted to recorded runs, so the answer is only as good as they are." + defaultsIn(sc.Settings, varied)}
	}
	return grounds
}

// defaultsIn names the two settings that matter most, if nobody has changed them.
func defaultsIn(s engine.Settings, varied []engine.Axis) string {
	var kept []string
	for _, k := range []engine.Key{engine.StepSuccess, engine.Recall} {
		isVaried := slices.ContainsFunc(varied, func(axis engine.Axis) bool { return axis.Key == k })
		if !isVaried && s.Format(k) == engine.Defaults().Format(k) && s.Unreached(k) < int(s.Get(engine.Steps)) {
			kept = append(kept, titleOf(k)+" "+s.Format(k))
		}
	}
	if kept == nil {
		return ""
	}
	return " Left at the default, which is an illustration: " + text.List(kept, "and") + "."
}

// about starts the document of a scenario.
func about(kind string, sc scenarios.Scenario) doc.Document {
	return doc.Document{Kind: kind, Title: sc.Name, About: sc.Description, Warnings: Warnings(sc.Settings)}
}

func assumptionsSection(s engine.Settings) doc.Section {
	section := doc.Section{Heading: assumedHeading, IsDetail: true}
	section.Add(Inputs(s), SettingsTable("Settings", s))
	return section
}

// glossary has the words that a reader who has not seen the program may not know.
var glossary = []struct{ word, meaning string }{
	{"points", "percentage points; from 40% to 45% is 5 points"},
	{"silent", "wrong, though nothing said so"},
	{"given up", "ended with a failure that was noticed and not mended, or was stopped"},
	{"recovery", `retries, fallbacks, replans and restarts. "Used no recovery" is the share that finished without needing any; "with no recovery" is what success would be if there were none`},
	{"detector", "the checks that notice a failed step. Its recall is the share of failures that they catch"},
	{"shared cause", "the share of failures that a retry cannot mend, since it meets the same cause"},
	{"duplicate", "a step's action done twice, such as a double payment"},
	{"idempotency key", "an id sent with a request, by which the other side does it only once"},
	{"lever", "one stated change to the agent, tried in the model"},
	{"sliders", "the settings at their likeliest values, without their ranges"},
	{"draws", "sets of settings that the evidence allows. The model is worked out for each"},
	{"p95", "the value that 95% of tasks stay within"},
	{"pass^k", "the chance that all of k trials of a task succeed, and pass@k that at least one does"},
	{"tokens", "as the runs record them, with any that were read from a cache"},
}

// withGlossary gives a document those of the words that it uses.
func withGlossary(d doc.Document) doc.Document {
	used := strings.ToLower(d.Words())
	for _, entry := range glossary {
		if strings.Contains(used, entry.word) {
			d.Glossary = append(d.Glossary, entry.word+": "+entry.meaning+".")
		}
	}
	return d
}
