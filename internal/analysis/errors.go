package analysis

import (
	"cmp"
	"slices"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

// ErrorGroup is the errors of one tool whose messages share a pattern.
type ErrorGroup struct {
	Tool string `json:"tool"`
	// OfRun says that the error is recorded for whole runs, and not for calls.
	OfRun bool `json:"of_run"`
	// Pattern is empty where no message was recorded, or none was kept.
	Pattern            string `json:"pattern"`
	Count              int    `json:"count"`
	Runs               int    `json:"runs"`
	FailedRuns         int    `json:"failed_runs"`
	RunsWithoutOutcome int    `json:"runs_without_outcome"`
	// Retries counts the errors that were followed by another attempt at their step.
	Retries       int `json:"retries"`
	RetriesWorked int `json:"retries_worked"`
	// What the failed calls used in all, or nil if that is not recorded.
	Cost   *float64 `json:"cost"`
	Tokens *float64 `json:"tokens"`
	// MostGain is what success would rise by if every failed run with this error succeeded. It is nil without outcomes.
	MostGain *float64 `json:"most_gain"`
}

type errorKey struct {
	tool    runs.Name
	message runs.Message
	ofRun   bool
}

type errorTally struct {
	ErrorGroup
	latest             *runs.Run
	cost, tokens, lost float64
}

type errorTallies map[errorKey]*errorTally

func errorGroups(set *runs.Set) []ErrorGroup {
	tallies, judged := errorTallies{}, 0.0
	for _, run := range set.Runs {
		judged += one(run.Outcome != runs.NoOutcome) * run.Weight
		if run.Errors > 0 {
			tallies.count(run)
		}
		if run.Message != 0 {
			tallies.add(errorKey{message: run.Message, ofRun: true}, run)
		}
	}
	groups := []ErrorGroup{}
	for key, t := range tallies {
		t.Tool = text.Clean(set.Text(key.tool))
		t.OfRun = key.ofRun
		t.Pattern = set.Pattern(key.message)
		if t.cost > 0 {
			t.Cost = &t.cost
		}
		if t.tokens > 0 {
			t.Tokens = &t.tokens
		}
		if judged > 0 {
			t.MostGain = new(t.lost / judged)
		}
		groups = append(groups, t.ErrorGroup)
	}
	slices.SortFunc(groups, func(a, b ErrorGroup) int {
		return cmp.Or(b.FailedRuns-a.FailedRuns, b.Count-a.Count, b.Runs-a.Runs, cmp.Compare(a.Tool, b.Tool), cmp.Compare(a.Pattern, b.Pattern),
			cmp.Compare(one(a.OfRun), one(b.OfRun)))
	})
	return groups
}

func (tallies errorTallies) count(run *runs.Run) {
	costOf := partOf(run, run.Cost, costOfCall)
	tokensOf := partOf(run, run.Tokens, tokensOfCall)
	failing := map[uint32]*errorTally{} // by step
	for _, call := range run.Calls {
		if before := failing[call.Step]; before != nil && call.Kind == runs.Retry {
			before.Retries++
			before.RetriesWorked += int(one(!call.Failed))
		}
		delete(failing, call.Step)
		if !call.Failed {
			continue
		}
		t := tallies.add(errorKey{tool: call.Tool, message: call.Message}, run)
		failing[call.Step] = t
		t.cost += costOf(call)
		t.tokens += tokensOf(call)
	}
}

// add counts one error, and returns its tally.
func (tallies errorTallies) add(key errorKey, run *runs.Run) *errorTally {
	if tallies[key] == nil {
		tallies[key] = &errorTally{}
	}
	t := tallies[key]
	t.Count++
	t.countRun(run)
	return t
}

func (t *errorTally) countRun(run *runs.Run) {
	if t.latest == run {
		return
	}
	t.latest = run
	t.Runs++
	t.RunsWithoutOutcome += int(one(run.Outcome == runs.NoOutcome))
	if run.HasFailed() {
		t.FailedRuns++
		t.lost += run.Weight
	}
}

// partOf gives a call's own amount or, where the calls have none, its even share of the run's.
func partOf(run *runs.Run, total float64, amount func(runs.Call) float32) func(runs.Call) float64 {
	if callsHaveAmounts(run, amount) {
		return func(c runs.Call) float64 { return float64(amount(c)) }
	}
	return func(runs.Call) float64 { return total / float64(max(run.Attempts(), 1)) }
}

func callsHaveAmounts(run *runs.Run, amount func(runs.Call) float32) bool {
	return slices.ContainsFunc(run.Calls, func(c runs.Call) bool { return amount(c) > 0 })
}
