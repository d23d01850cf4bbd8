package answer

import (
	"slices"
	"strconv"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
)

// comparisonSheet has a row for each figure of each set after the first.
func comparisonSheet(results []analysis.Comparison) doc.Sheet {
	rows := doc.Sheet{{"name", "against", "figure", "unit", "before", "after", "change", "low", "high", "p", "verdict", "paired_tasks", "tasks_needed"}}
	for _, r := range results {
		figures := comparedRows(r)
		if r.Score != nil {
			figures = slices.Insert(figures, 0, comparedFigure{Key: "success", Change: r.Success})
		}
		for _, f := range figures {
			row := []string{text.Cell(r.Name), text.Cell(r.Against), f.Key, text.Cell(f.Unit)}
			for _, x := range []float64{f.Before, f.After, f.Value, f.Low, f.High, f.P} {
				row = append(row, strconv.FormatFloat(numfmt.Tidy(x), 'g', -1, 64))
			}
			if f.hasNoInterval {
				row[slices.Index(rows[0], "low")] = ""
				row[slices.Index(rows[0], "high")] = ""
			}
			needed := ""
			if f.Change == r.Success && r.TasksNeeded != nil {
				needed = strconv.Itoa(*r.TasksNeeded)
			}
			rows = append(rows, append(row, string(f.Verdict), strconv.Itoa(r.PairedTasks), needed))
		}
	}
	return rows
}

type comparisonJSON struct {
	Format      int                   `json:"format"`
	Standings   []standingJSON        `json:"standings,omitempty"`
	Measured    []analysis.Comparison `json:"measured,omitempty"`
	Check       *checkJSON            `json:"check,omitempty"`
	Differences []differenceJSON      `json:"differences"`
	Scenarios   []comparedJSON        `json:"scenarios"`
}

type checkJSON struct {
	Passed  bool     `json:"passed"`
	Reasons []string `json:"reasons"`
}

type differenceJSON struct {
	Key    string   `json:"key"`
	Step   string   `json:"step,omitempty"`
	Values []string `json:"values"`
}

type comparedJSON struct {
	baselineJSON
	SettingsChanged int  `json:"settings_changed"`
	Controlled      bool `json:"controlled"`
	changesJSON
}

// data measures each column against the first. Beside what was measured in runs, there may be no columns.
func (c Compared) data() doc.JSON {
	columns, measured, check := c.Models.baseFirst(), c.Measured, c.Check.data()
	if len(columns) == 0 {
		return doc.Encode(comparisonJSON{scenarios.Format, c.Ranking.data(), measured, check, []differenceJSON{}, []comparedJSON{}})
	}
	first := columns[0]
	return doc.Encode(comparisonJSON{
		Format:    scenarios.Format,
		Standings: c.Ranking.data(),
		Measured:  measured,
		Check:     check,
		Differences: each(differencesOf(columns...), func(d engine.Difference) differenceJSON {
			return differenceJSON{Key: d.Name, Step: d.Step, Values: d.Values}
		}),
		Scenarios: each(columns, func(c engine.Baseline) comparedJSON {
			changed := len(Changed(first.Settings, c.Settings))
			return comparedJSON{newBaselineJSON(c), changed, changed == 1, newChangesJSON(first.Figures, c.Figures)}
		}),
	})
}

type changesJSON struct {
	Change      doc.JSON `json:"change"`
	WithinNoise []string `json:"within_noise"`
	Ranges      doc.JSON `json:"change_ranges,omitempty"`
}

func newChangesJSON(from, to *engine.Figures) changesJSON {
	var changes, ranges []doc.JSON
	noise := []string{}
	for _, figure := range figuresToCompare(from, to) {
		change := ChangeOf(figure, from, to)
		changes = append(changes, doc.Member(figure.String(), doc.Number(change.Value)))
		ranges = append(ranges, doc.Member(figure.String(), jsonInterval{doc.Number(change.Low), doc.Number(change.High)}))
		if change.Noise {
			noise = append(noise, figure.String())
		}
	}
	all := changesJSON{Change: doc.Join(changes...), WithinNoise: noise}
	if from.Uncertain() || to.Uncertain() {
		all.Ranges = doc.Join(ranges...)
	}
	return all
}
