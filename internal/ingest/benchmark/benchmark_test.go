package benchmark

import (
	"slices"
	"testing"

	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/runs"
)

func entriesOf(t *testing.T, set *runs.Set, source string, read func(lazyjson.Object) []Result, record string) (entries []Entry) {
	t.Helper()
	set.Sources = append(set.Sources, runs.Source{Name: source})
	for _, result := range read(lazyjson.Value(record).Object()) {
		entry, err := result.Entry(set, Options{}, source, false)
		if err != nil {
			t.Fatal(err)
		}
		entries = append(entries, entry)
	}
	return entries
}

func TestAnInstanceInASummaryAndInItsOwnReportCountsOnce(t *testing.T) {
	set := &runs.Set{}
	entries := slices.Concat(
		entriesOf(t, set, "summary.json", SWEBench,
			`{"submitted_ids": ["a-1", "a-2", "a-3", "a-4"], "resolved_ids": ["a-1"], "empty_patch_ids": ["a-3"], "error_ids": ["a-4"]}`),
		entriesOf(t, set, "report.json", SWEBench, `{"a-1": {"resolved": true}}`))
	AddAndJoin(set, entries)
	var got []runs.Outcome
	for _, run := range set.Runs {
		got = append(got, run.Outcome)
	}
	if want := []runs.Outcome{runs.Succeeded, runs.Failed, runs.GivenUp, runs.Failed}; !slices.Equal(got, want) {
		t.Errorf("the outcomes are %v, want %v", got, want)
	}
}

func TestATrialsRewardJoinsTheLogInItsFolder(t *testing.T) {
	log := &runs.Run{Source: "job/t1/agent/log.json", Detail: runs.ToolCalls, Calls: make([]runs.Call, 2)}
	set := &runs.Set{Sources: []runs.Source{{Name: log.Source}}}
	set.Add(log)
	entries := entriesOf(t, set, "job/t1/result.json", Harbor,
		`{"trial_name": "t1", "task_name": "sort", "verifier_result": {"rewards": {"style": 1, "reward": 0.25}}}`)
	if joined := AddAndJoin(set, entries); !joined || len(set.Runs) != 1 {
		t.Fatalf("joined %v, into %d runs", joined, len(set.Runs))
	}
	if run := set.Runs[0]; run.Task != "sort" || run.Outcome != runs.SilentlyWrong || run.Score != 0.25 || run.CallCount != 2 {
		t.Errorf("the run is %+v", run)
	}
	if log.Outcome != runs.NoOutcome {
		t.Error("the log's own run was changed, so it cannot be joined again")
	}
}
