package answer

import (
	"math"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/policy"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/replay"
	"github.com/agentodds/agentodds/internal/stats"
)

type foundJSON struct {
	Policies   int               `json:"policies"`
	Reachable  bool              `json:"reachable"`
	Best       doc.JSON          `json:"best"`
	Safer      doc.JSON          `json:"safer,omitempty"`
	Frontier   []policyPointJSON `json:"frontier"`
	WithReview *foundJSON        `json:"with_review,omitempty"`
}

type policyPointJSON struct {
	policyJSON
	Success float64 `json:"success"`
	Cost    float64 `json:"cost"`
}

func newFoundJSON(p project.Project, f *Found) *foundJSON {
	if f == nil {
		return nil
	}
	var safer doc.JSON
	if f.Safer != nil {
		safer = replayedJSON(p, f.Safer.Result)
	}
	return &foundJSON{
		Safer:    safer,
		Policies: f.Policies, Reachable: f.Reachable,
		Best: doc.Join(replayedJSON(p, f.Result), doc.Member("success_where_chosen", f.Seen.Success.Value)),
		Frontier: each(f.Frontier, func(point replay.Point) policyPointJSON {
			return policyPointJSON{newPolicyJSON(p, point.Policy), point.Success, point.Price}
		}),
	}
}

func (a RunsAdvice) data() doc.JSON {
	found := newFoundJSON(a.Project, a.Found)
	if found != nil {
		found.WithReview = newFoundJSON(a.Project, a.IfReviewed)
	}
	return doc.Encode(struct {
		documentJSON
		Target    float64    `json:"target"`
		Reachable bool       `json:"reachable"`
		Warnings  []string   `json:"warnings"`
		Cards     []doc.JSON `json:"cards"`
		Replay    *foundJSON `json:"replay"`
	}{newDocumentJSON(a.RunsName()), a.Target, a.Shortfall() == "", append([]string{}, a.warnings()...), each(a.cards(), factsJSON), found})
}

// sheet has a row for the pick of each search, and for each policy of its frontier.
func (a RunsAdvice) sheet() (sheet doc.Sheet) {
	add := func(kind string, one policy.Policy, success stats.Estimate, price float64) {
		var row csvRow
		row.text("kind", kind)
		row.policy(a.Project, one)
		row.number("success", success.Value)
		row.number("success_low", success.Low)
		row.number("success_high", success.High)
		row.number("cost", price)
		sheet = row.addTo(sheet)
	}
	for _, f := range []*Found{a.Found, a.IfReviewed} {
		if f == nil {
			continue
		}
		ending := ""
		if f == a.IfReviewed {
			ending = "_with_review"
		}
		add("best"+ending, f.Policy, f.Success, f.Price)
		for _, point := range f.Frontier {
			add("frontier"+ending, point.Policy, stats.Around(point.Success, math.NaN()), point.Price)
		}
	}
	if sheet == nil { // the header alone
		add("", a.Policy(), stats.Estimate{}, 0)
		return sheet[:1]
	}
	return sheet
}
