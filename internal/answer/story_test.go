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
	told := tell(p.Current(), p.Current().Runs[0])
	if want := []string{
		"Trace a1 failed: its last review flagged the work.",
		"5 calls, 3 errors, 2 reviews (2 flagged), 7 s",
		`step 1, branch 1, search: fails: "timeout"`,
		"step 1, branch 2, search: ",
		`step 1, branch 1, search: after a restart, with the arguments that failed before, fails: "timeout"`,
		`step 1, branch 2, search: fails: "timeout"`,
		"step 1, branch 2, search: retry 1, with the arguments that failed before",
	}; !slices.Equal(told, want) {
		t.Errorf("the story is\n%s", strings.Join(told, "\n"))
	}
}

func tell(set *project.Set, run *runs.Run) []string {
	story := StoryOf(set, run)
	told := []string{story.Headline(), strings.Join(story.Facts(), ", ")}
	for place := range run.Calls {
		call := story.Call(place)
		told = append(told, call.Number+", "+call.Tool+": "+call.Remark)
	}
	return told
}
