package analysis

import (
	"slices"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

// Spending says where the money went or, if few runs record that, the tokens. It is of the runs that record it.
type Spending struct {
	// On is OnCost or OnTokens.
	On    string  `json:"on"`
	Unit  string  `json:"unit"`
	Runs  int     `json:"runs"`
	Total float64 `json:"total"`

	OnFailedCalls float64 `json:"on_failed_calls"`
	// EvenShare says that some failed calls have no amount of their own, and bear an even share of their run's.
	EvenShare bool `json:"even_share"`

	// The costliest runs are those that used more than Above: a tenth of them at most, or else one.
	CostliestRuns   int     `json:"costliest_runs"`
	OnCostliestRuns float64 `json:"on_costliest_runs"`
	Above           float64 `json:"above"`
	// CostliestRun names the one that used most.
	CostliestRun string `json:"costliest_run,omitempty"`
}

func (f *Figures) addSpending(set *runs.Set) {
	switch {
	case f.Cost != nil && (f.Tokens == nil || 2*f.Cost.Runs > f.Tokens.Runs):
		f.Spending = spendingOf(set, OnCost, f.Cost.Unit, costOfCall)
	case f.Tokens != nil:
		f.Spending = spendingOf(set, OnTokens, f.Tokens.Unit, tokensOfCall)
	}
}

func costOfCall(c runs.Call) float32   { return c.Cost }
func tokensOfCall(c runs.Call) float32 { return c.Tokens }

func spendingOf(set *runs.Set, on, unit string, ofCall func(runs.Call) float32) *Spending {
	s := &Spending{On: on, Unit: unit}
	var amounts []float64
	most := 0.0
	for _, run := range set.Runs {
		amount, recorded := Needs(run, on)
		if recorded {
			amounts = append(amounts, amount)
			s.Total += amount
			s.countFailedCalls(run, amount, ofCall)
		}
		if recorded && amount > most {
			most = amount
			s.CostliestRun = text.ShortenMiddle(text.Clean(run.Name), 80)
		}
	}
	s.Runs = len(amounts)
	slices.Sort(amounts)
	s.Above = amounts[max(s.Runs-max(s.Runs/10, 1)-1, 0)]
	for _, amount := range amounts {
		if amount > s.Above {
			s.CostliestRuns++
			s.OnCostliestRuns += amount
		}
	}
	return s
}

func (s *Spending) countFailedCalls(run *runs.Run, total float64, ofCall func(runs.Call) float32) {
	if run.Errors == 0 || total == 0 {
		return
	}
	if !callsHaveAmounts(run, ofCall) {
		s.EvenShare = true
		s.OnFailedCalls += total * float64(run.Errors) / float64(max(run.Attempts(), 1))
		return
	}
	for _, call := range run.Calls {
		s.OnFailedCalls += one(call.Failed) * float64(ofCall(call))
	}
}
