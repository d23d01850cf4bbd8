package answer

import (
	"fmt"
	"slices"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/fit"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/runs"
)

// FitInBrief is the headline of each set, the chief findings, and what to run next. files are the words that name the runs in a command.
func FitInBrief(results []*fit.Result, files []string, check *Check) doc.Document {
	const mostFindings = 5
	first := results[0]
	d := doc.Document{Kind: fitKind, Title: first.Name}
	if len(results) == 1 {
		d.About = howRead(first.Sources)
		d.Say(Headline(first.Observed), Explained(first.Observed))
		d.Opening = []doc.Block{{Table: findingsTable(ChiefFindings(first.Observed))}}
	} else {
		d.Title = fmt.Sprintf("%d sets of runs", len(results))
		d.Say(successOfSets(successRows(results)))
		table := doc.Table{Title: "Each set"}
		for _, r := range results {
			table.Note("%s: %s", r.Name, Headline(r.Observed))
			found := ChiefFindings(r.Observed)
			table.Notes = append(table.Notes, findingsTable(found[:min(len(found), mostFindings/len(results))]).Notes...)
		}
		d.Opening = []doc.Block{{Table: table}}
	}
	d.Opening = append(d.Opening, doc.Block{Table: nextSteps(results, files)})
	check.addTo(&d)
	return d
}

func nextSteps(results []*fit.Result, files []string) doc.Table {
	t, o := doc.Table{Title: "Next"}, results[0].Observed
	step := func(purpose string, command ...[]string) {
		t.Add(fmt.Sprintf("%-18s %s", purpose, doc.Origin{Command: slices.Concat(command...)}.CommandLine()))
	}
	if o.ToolCalls > 0 {
		step("see each call", files)
	} else {
		step("see each run", files)
	}
	switch {
	case len(results) > 1 && o.Success != nil:
		step("test the sets", []string{"compare"}, files)
	case hasTrials(o):
		step("weigh each remedy", []string{"advise"}, files)
	}
	step("print everything", []string{"fit"}, files, []string{"--all"})
	return t
}

// howRead shows any guess that was made in the reading, such as which column is the outcome.
func howRead(sources []runs.Source) string {
	if len(sources) == 1 {
		return sources[0].Reading
	}
	return "the runs of " + numfmt.Count(len(sources)) + " files, as one set"
}
