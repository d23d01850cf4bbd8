package runs

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestAddFindsStepsAndRetries(t *testing.T) {
	const find, pay = 1, 2
	for name, c := range map[string]struct {
		detail  Detail
		calls   []Call
		want    string
		outcome Outcome
	}{
		"a tool that is called again": {ToolCalls, []Call{{Tool: pay, Failed: true}, {Tool: find}, {Tool: pay}}, "0 none, 1 none, 0 retry", SilentlyWrong},
		"a tool that is left failing": {ToolCalls, []Call{{Tool: find}, {Tool: pay, Failed: true}}, "0 none, 1 none", GivenUp},
		"a return to an earlier step": {MarkedSteps, []Call{{Step: 7}, {Step: 8, Failed: true}, {Step: 7}, {Step: 8}}, "0 none, 1 none, 0 restart, 1 none", SilentlyWrong},
	} {
		run := &Run{Detail: c.detail, Calls: c.calls, Outcome: Failed}
		new(Set).Add(run)
		var steps []string
		for _, call := range run.Calls {
			steps = append(steps, fmt.Sprint(call.Step, " ", call.Kind))
		}
		if got := strings.Join(steps, ", "); got != c.want || run.Outcome != c.outcome {
			t.Errorf("%s: got %q and outcome %d, want %q and %d", name, got, run.Outcome, c.want, c.outcome)
		}
	}
}

func names(all []*Run) (joined string) {
	for _, run := range all {
		joined += run.Name
	}
	return joined
}

func TestByGoesByTheFirstValueOfALabel(t *testing.T) {
	set := &Set{}
	for i, model := range []string{"small", "large", "small"} {
		run := &Run{Name: fmt.Sprint(i)}
		set.Label(run, "Model", model)
		set.Label(run, "Model", "other")
		set.Add(run)
	}
	sets, err := set.By("model", nil)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, s := range sets {
		got = append(got, s.Name+" "+names(s.Runs))
	}
	if want := []string{"small 02", "large 1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFirstTrialsGoByNumberAndKeepRunsWithNoTask(t *testing.T) {
	set := &Set{Runs: []*Run{{Name: "a", Task: "x", Trial: 2}, {Name: "b", Task: "x", Trial: 1}, {Name: "c"}, {Name: "d", Task: "y"}, {Name: "e"}}}
	if got := names(set.FirstTrials().Runs); got != "cebd" {
		t.Errorf("the first trials are %q", got)
	}
	if tasks := len(set.Tasks()); tasks != 4 {
		t.Errorf("%d tasks, want 4", tasks)
	}
}
