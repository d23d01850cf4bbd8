package answer

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/text"
)

// A Ranking is standings, with the name of each set by its place.
type Ranking struct {
	*analysis.Standings
	Names []string
}

// RankingOf has nil standings where the project has.
func RankingOf(p project.Project) Ranking {
	return Ranking{p.Standings(), each(p.Sets(), func(set *project.Set) string { return set.Name })}
}

// Leads reports whether there are enough sets with outcomes for a ranking to say more than a pair does.
func (r Ranking) Leads() bool {
	return r.Standings != nil && len(r.Rows) > 2 && !math.IsNaN(r.Rows[1].Score)
}

func (r Ranking) name(row analysis.Standing) string { return setName(r.Names[row.Set]) }

func (r Ranking) tied() []analysis.Standing {
	return slices.DeleteFunc(slices.Clone(r.Rows), func(row analysis.Standing) bool { return !row.TiedWithBest })
}

func (r Ranking) costOf(row analysis.Standing) string {
	if math.IsNaN(row.CostPerSuccess) || math.IsInf(row.CostPerSuccess, 0) {
		return numfmt.None
	}
	return numfmt.Compact(row.CostPerSuccess)
}

// earned is what a cost is for.
func (r Ranking) earned() string {
	if r.ByScore {
		return "for a full score"
	}
	return "a success"
}

// Verdict names the best, and those that cannot be told from it.
func (r Ranking) Verdict() string {
	const mostNamed = 4
	best, tied := r.Rows[0], r.tied()
	words := fmt.Sprintf("Of %d sets, %s succeeds most, at %s", len(r.Rows), r.name(best), numfmt.Percent(best.Score))
	if r.ByScore {
		words = fmt.Sprintf("Of %d sets, %s has the best mean score, at %s", len(r.Rows), r.name(best), numfmt.Percent(best.Score))
	}
	if best.NoOutcome > 0 {
		words += fmt.Sprintf(" (%s if its %s failed)", numfmt.Percent(best.AtWorst), numfmt.Plural(best.NoOutcome, "run with no outcome", "runs with no outcome"))
	}
	switch isUnranked := func(row analysis.Standing) bool { return row.IsApart || math.IsNaN(row.Score) }; {
	case len(tied) > 1:
	case slices.ContainsFunc(r.Rows, isUnranked):
		return words + ", and clearly beats each of the others that can be ranked."
	case r.Tasks == 0:
		return words + ", but each ran its own tasks, which may be what differs."
	default:
		return words + ", and clearly beats each of the others."
	}
	others := text.List(each(tied[1:], r.name), "or")
	if len(tied) > mostNamed {
		others = numfmt.Count(len(tied)-1) + " others"
	}
	return strings.TrimSpace(words + ", but these runs cannot rule out " + others + " as the best. " + r.chooseOnCost())
}

// chooseOnCost is for sets that cannot be told apart. It is "" unless some are.
func (r Ranking) chooseOnCost() string {
	if r.Standings == nil || len(r.tied()) < 2 {
		return ""
	}
	tied := slices.DeleteFunc(r.tied(), func(row analysis.Standing) bool { return r.costOf(row) == numfmt.None })
	if r.Unit != "" && len(tied) < 2 { // they have no success to price
		return ""
	}
	if len(tied) < 2 {
		return "To choose on cost, record it for each, in one currency."
	}
	slices.SortStableFunc(tied, func(a, b analysis.Standing) int { return cmp.Compare(a.CostPerSuccess, b.CostPerSuccess) })
	return fmt.Sprintf("Choose on cost: %s takes %s %s %s, and %s %s.",
		r.name(tied[0]), r.costOf(tied[0]), r.Unit, r.earned(), r.name(tied[1]), r.costOf(tied[1]))
}

// Table has a row for each set, the best first.
func (r Ranking) Table() doc.Table {
	t := doc.Table{ID: "sets", Title: "Standings, each on its own tasks", Head: []string{"", "success", "against the best"}, Bars: true}
	if r.Tasks > 0 {
		t.Title = "Standings, on " + numfmt.Plural(r.Tasks, "shared task", "shared tasks")
	}
	if r.ByScore {
		t.Head[1] = "mean score"
	}
	if r.Unit != "" {
		t.Head = append(t.Head, r.Unit+" "+r.earned(), "")
	}
	for i, row := range r.Rows {
		against, tone := "worse", doc.Plain
		switch {
		case math.IsNaN(row.Score):
			against = "no outcomes"
		case row.IsApart:
			against = "other tasks"
		case i == 0:
			against, tone = "best", doc.Good
		case row.TiedWithBest:
			against, tone = "too close to call", doc.Good
		}
		cells := []string{r.name(row), numfmt.Percent(row.Score), against, r.costOf(row), ""}
		if row.Dominated {
			cells[4] = "beaten on both"
		}
		if row.NoOutcome > 0 && !math.IsNaN(row.Score) {
			cells[0] += " (" + numfmt.Count(row.NoOutcome) + " with no outcome)"
		}
		t.AddRow(row.Score, tone, cells[:len(t.Head)]...)
	}
	return t
}

type standingJSON struct {
	Name           string      `json:"name"`
	Success        doc.Number  `json:"success"`
	Score          *doc.Number `json:"score,omitempty"`
	CostPerSuccess doc.Number  `json:"cost_per_success"`
	Unit           string      `json:"unit,omitempty"`
	TiedWithBest   bool        `json:"tied_with_best"`
	Dominated      bool        `json:"dominated"`
	NoOutcome      int         `json:"no_outcome,omitempty"`
	IsApart        bool        `json:"other_tasks,omitempty"`
}

func (r Ranking) data() []standingJSON {
	if r.Standings == nil {
		return nil
	}
	return each(r.Rows, func(row analysis.Standing) standingJSON {
		written := standingJSON{r.Names[row.Set], doc.Number(row.Success), nil, doc.Number(row.CostPerSuccess), r.Unit, row.TiedWithBest, row.Dominated, row.NoOutcome, row.IsApart}
		if r.ByScore {
			written.Score = new(doc.Number(row.Score))
		}
		return written
	})
}
