package answer

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/internal/ingest"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/runs"
)

// spansOf writes one trace, with a span of a second for each set of attributes.
func spansOf(t *testing.T, attributes ...string) project.Project {
	t.Helper()
	var lines strings.Builder
	for i, list := range attributes {
		fmt.Fprintf(&lines, `{"trace_id":"a1","span_id":"b%d","parent_span_id":"c1","name":"search","start_time":"2026-01-01T00:00:0%dZ",`+
			`"end_time":"2026-01-01T00:00:0%dZ","attributes":{"agentodds.task.outcome":"failed",%s}}`+"\n", i, i, i+1, list)
	}
	return opened(t, ingest.Options{Stdin: strings.NewReader(lines.String())})
}

const (
	search       = `"gen_ai.operation.name":"execute_tool","gen_ai.tool.call.arguments":"cats","agentodds.step.index":1,`
	firstFails   = search + `"agentodds.branch.index":1,"error.type":"timeout"`
	secondFails  = search + `"agentodds.branch.index":2,"error.type":"timeout"`
	secondPasses = search + `"agentodds.branch.index":2`
	reviewFlags  = `"agentodds.review.verdict":"flagged"`
)

func TestABranchIsNoRetryLoopOrStuckStep(t *testing.T) {
	set := spansOf(t, firstFails, secondFails, search+`"agentodds.branch.index":3,"error.type":"timeout"`, search+`"agentodds.branch.index":4`).Current()
	if run, o := set.Runs[0], set.Figures; run.Hops != 0 || run.Outcome != runs.SilentlyWrong || o.Loops.Repeats != 0 || o.Stuck.Steps != 0 {
		t.Errorf("the run is %+v, with %+v and %+v", run, o.Loops, o.Stuck)
	}
}

func TestASnapshotTellsBranchesAndReviews(t *testing.T) {
	read := spansOf(t, firstFails, secondPasses, reviewFlags, firstFails, secondFails, secondPasses, reviewFlags)
	p, err := reopened(saved(t, read))
	if err != nil {
		t.Fatal(err)
	}
	var told []string
	for _, line := range Story(p.Current().Set, p.Current().Runs[0]) {
		told = append(told, line.Text)
	}
	if want := []string{
		"Recorded in stdin: 5 calls, 3 errors, 2 reviews (2 flagged) and 7 s.",
		`Step 1, branch 1, search: fails: "timeout"`,
		"Step 1, branch 2, search: gives no error.",
		`Step 1, branch 1, search: after a restart, with the arguments that failed before, it fails: "timeout"`,
		`Step 1, branch 2, search: fails: "timeout"`,
		"Step 1, branch 2, search: retry 1 with the arguments that failed before, gives no error.",
		"The run fails: its last review flagged the work.",
	}; !slices.Equal(told, want) {
		t.Errorf("the story is\n%s", strings.Join(told, "\n"))
	}
}
