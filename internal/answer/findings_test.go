package answer

import (
	"slices"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/internal/project"
)

// unjudged has four runs with no outcome. In a, edit fails three times; b is the costliest.
const unjudged = `version,run,tool,error,tokens
v,a,edit,no match,10
v,a,edit,no match,10
v,a,read,,10
v,a,edit,no match,10
v,a,edit,,10
v,b,edit,,400
v,b,test,failed 2,500
v,c,read,,20
v,d,read,,30
`

// pickedBy names the runs of the finding that has these words.
func pickedBy(t *testing.T, set *project.Set, words string) (names []string) {
	t.Helper()
	found := Findings(set.Figures)
	at := slices.IndexFunc(found, func(f Finding) bool { return f.Text == words })
	if at < 0 {
		t.Fatalf("no finding is %q: %v", words, found)
	}
	for _, run := range found[at].Pick.Runs(set) {
		names = append(names, strings.TrimPrefix(run.Name, "run "))
	}
	return names
}

func TestFindingsThatNeedNoOutcome(t *testing.T) {
	const spending = `Failed calls used 530 of 1,000 tokens (53%).`
	set := projectOf(t, unjudged).Current()
	if first := Findings(set.Figures)[0].Text; !strings.HasPrefix(first, `edit fails with "no match" 3 times`) {
		t.Errorf("the first finding is %q", first)
	}
	for words, want := range map[string]string{
		"Of the tools, edit has the most errors: 3 of 5 calls fail (60%).": "a b",
		"Stuck in 1 run: a step failed 3 times, calling edit.":             "a",
		spending: "a b",
		"The costliest of 4 runs used 900 of 1,000 tokens (90%). It is run b.": "b",
	} {
		if got := strings.Join(pickedBy(t, set, words), " "); got != want {
			t.Errorf("%q picks the runs %q, want %q", words, got, want)
		}
	}
}

func TestSpendingSaysWhatItRestsOn(t *testing.T) {
	set := projectOf(t, "version,run,outcome,tool_calls,tool_errors,tokens\nv,a,,4,1,400\nv,b,,2,0,\n").Current()
	pickedBy(t, set, "Failed calls used 100 of 400 tokens (25%) in the 1 run that records it, if the calls of a run cost alike.")
}

func TestASuccessBetweenFailuresIsNotStuck(t *testing.T) {
	set := projectOf(t, "version,run,tool,error\nv,a,edit,yes\nv,a,edit,yes\nv,a,edit,\nv,a,edit,yes\n").Current()
	if stuck := set.Figures.Stuck; stuck.Steps != 0 || stuck.MostFailures != 0 {
		t.Errorf("%+v", stuck)
	}
}

func TestWithNoOutcomesTheCostliestErrorIsListedFirst(t *testing.T) {
	set := projectOf(t, unjudged).Current()
	table := ErrorsTable(set.Figures, 1)
	if got := table.Rows[0].Cells[0]; got != "test: failed <n>" {
		t.Errorf("the first row is %q, though test used 500 tokens and edit 30", got)
	}
	if picked := table.Picks[0].Runs(set); len(picked) != 1 || picked[0].Name != "run b" {
		t.Errorf("it picks %d runs, want run b alone", len(picked))
	}
}
