package answer

import (
	"cmp"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/measure"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/stats"
)

type measuredJSON struct {
	Verdict  measure.Verdict `json:"verdict"`
	Runs     int             `json:"runs"`
	NewRuns  int             `json:"new_runs"`
	Ending   measure.Ending  `json:"ended_by"`
	Tasks    int             `json:"tasks"`
	Seed     uint32          `json:"seed"`
	Cost     *float64        `json:"cost"`
	Costed   int             `json:"runs_with_cost"`
	Success  *testJSON       `json:"success"`
	AsFailed *testJSON       `json:"missing_as_failed"`
	Agents   []tallyJSON     `json:"agents"`
	Warnings []string        `json:"warnings"`
	Check    *checkJSON      `json:"check,omitempty"`
}

type testJSON struct {
	stats.Estimate
	Before *float64 `json:"before,omitempty"`
	After  *float64 `json:"after,omitempty"`
	Pairs  int      `json:"pairs"`
}

type tallyJSON struct {
	Name      string     `json:"name"`
	Runs      int        `json:"runs"`
	Passed    int        `json:"passed"`
	Failed    int        `json:"failed"`
	Stopped   int        `json:"stopped"`
	NoOutcome int        `json:"no_outcome"`
	Score     doc.Number `json:"score"`
	Cost      doc.Number `json:"cost"`
	Tokens    doc.Number `json:"tokens"`
	Seconds   doc.Number `json:"seconds"`
}

func (m Measured) json() doc.JSON {
	j := measuredJSON{
		Verdict: m.Verdict(), Runs: m.Runs(), NewRuns: m.Runs() - m.Earlier, Ending: cmp.Or(m.Ending(), "interrupt"), Tasks: len(m.Tasks), Seed: m.Seed, Costed: m.Spent().N,
		Success: m.testData(m.Recorded), Warnings: m.warnings(), Check: m.Check.data(),
	}
	if m.AsFailed.Pairs > m.Recorded.Pairs {
		j.AsFailed = m.testData(m.AsFailed)
	}
	if cost := m.Spent(); cost.N > 0 {
		j.Cost = new(numfmt.Tidy(cost.Sum))
	}
	mean := func(m stats.Moments) doc.Number { return doc.Number(numfmt.Tidy(m.Mean().Value)) }
	for agent, t := range m.Tallies[:m.Agents] {
		j.Agents = append(j.Agents, tallyJSON{
			Name: m.AgentName(agent), Runs: t.Ended,
			Passed: t.Outcomes[runs.Succeeded], Failed: t.Outcomes[runs.Failed], Stopped: t.Outcomes[runs.GivenUp], NoOutcome: t.Outcomes[runs.NoOutcome],
			Score: mean(t.Score), Cost: mean(t.Cost), Tokens: mean(t.Tokens), Seconds: mean(t.Seconds),
		})
	}
	return doc.Encode(j)
}

func (m Measured) testData(t measure.Test) *testJSON {
	if t.Pairs == 0 {
		return nil
	}
	j := &testJSON{Estimate: m.Estimate(t), Pairs: t.Pairs}
	if m.Agents == 2 {
		j.Before = new(t.Success(0))
		j.After = new(t.Success(1))
	}
	return j
}
