package answer

import (
	"slices"
	"strconv"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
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
