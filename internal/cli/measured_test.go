package cli

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"testing"
)

type measuredChange struct{ Value, Low, High float64 }

type measuredSet struct {
	Name, Verdict string
	PairedTasks   int `json:"paired_tasks"`
	TasksNeeded   int `json:"tasks_needed"`
	P             float64
	Success, Cost measuredChange
	ToolErrors    measuredChange `json:"tool_errors"`
}

func measuredIn(t *testing.T, input, args string) []measuredSet {
	t.Helper()
	var document struct{ Measured []measuredSet }
	if err := json.Unmarshal([]byte(outputWith(t, input, "compare --format json "+args)), &document); err != nil {
		t.Fatal(err)
	}
	return document.Measured
}

// versions is a table of 50 tasks, in which each version succeeds in every trial of the first so many.
func versions(trials int, solved ...int) string {
	table := "version,task,trial,success\n"
	for version, count := range solved {
		for run := range 50 * trials {
			table += fmt.Sprintf("v%d,%d,%d,%t\n", version, run%50, run/50, run%50 < count)
		}
	}
	return table
}

func TestVerdictsGoByTasks(t *testing.T) {
	for _, c := range []struct {
		table, verdict string
		p, change      float64
	}{
		{versions(1, 23, 27), "undecided", 2.0 / 16, 0.08},
		{versions(1, 23, 28), "undecided", 2.0 / 32, 0.10},
		{versions(20, 23, 27), "undecided", 2.0 / 16, 0.08}, // trials that are alike add nothing
		{versions(1, 23, 29), "better", 2.0 / 64, 0.12},
		{versions(1, 29, 23), "worse", 2.0 / 64, -0.12},
		{versions(1, 23, 29, 23), "undecided", 2 * 2.0 / 64, 0.12}, // corrected for two comparisons
	} {
		m := measuredIn(t, c.table, "- --by version")[0]
		undecided := m.Success.Low <= 0 && m.Success.High >= 0
		if m.Name != "v1" || m.PairedTasks != 50 || m.Verdict != c.verdict || math.Abs(m.P-c.p)+math.Abs(m.Success.Value-c.change) > 1e-9 ||
			undecided != (c.verdict == "undecided") || undecided != (m.TasksNeeded > 50) {
			t.Errorf("got %+v, want %s, p %v and a change of %v", m, c.verdict, c.p, c.change)
		}
	}
}

func TestOnlySharedTasksArePaired(t *testing.T) {
	m := measuredIn(t, "", recorded+" --by version")[0]
	// Over refund, rebook and cancel: 3 of 6 succeed against 6, in 15 calls against 12, with 5 errors against none.
	if got := fmt.Sprintf("%d %.3f %.3f %.3f", m.PairedTasks, m.Success.Value, m.Cost.Value, m.ToolErrors.Value); got != "3 0.500 -0.005 -0.833" {
		t.Errorf("got %s", got)
	}
	checkHas(t, outputWith(t, "", "compare --by version "+recorded),
		"refund 0 of 2 2 of 2 rose", "Only in old (1): upgrade.", "Only in new (1): baggage.", "To settle it")
	checkHas(t, outputWith(t, "", "compare --by version --format csv "+recorded), "new,old,success,,0.5,1,0.5,")
	checkHas(t, outputWith(t, "version,task,success\na,1,1\na,2,0\nb,3,1\nb,4,1\n", "compare - --by version"), "Unpaired, since no task is shared")
}

func TestTwoFilesOrTheirSnapshotsAreCompared(t *testing.T) {
	t.Chdir(t.TempDir())
	write := func(name, content string) {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("old.csv", versions(1, 20))
	write("new.csv", versions(1, 30))
	write("old.json", outputWith(t, "", "run old.csv --format json"))
	for _, args := range []string{"old.csv new.csv", "old.json new.csv"} {
		checkHas(t, outputWith(t, "", "compare "+args), "new is better than old. Success is 40.0% → 60.0%, +20.0 points")
	}
	checkHas(t, outputWith(t, versions(1, 30), "compare old.csv -"), "stdin is better than old")
	checkRefusedWith(t, "model,success\no3,1\no4,1\na,1\nb,1\nc,1\nd,1\ngpt-5-medium,1\n", "compare - --by model --where model=gpt5", "the nearest value is gpt-5-medium")
	checkRefusedWith(t, "", "fit old.json", "old.json is a scenario or a snapshot, not a file of runs")
	checkRefusedWith(t, "", "compare old.csv", "these runs are one set")
	checkRefusedWith(t, "", "compare saga bookstore --check", "--check compares sets of recorded runs")
}

func TestPublicModelsAreToldApart(t *testing.T) {
	byModel := publicFile(t, "outcomes/mcpmark.csv") + " --by model --where model="
	m := measuredIn(t, "", byModel+"gpt-5-low,gpt-5-2-high")[0]
	if got := fmt.Sprintf("%s %.3f %.2f", m.Verdict, m.Success.Value, (m.Success.High-m.Success.Low)/2); got != "better 0.106 0.07" {
		t.Errorf("got %s", got)
	}
	if m := measuredIn(t, "", byModel+"gpt-5-mini-medium,gpt-5-mini-high")[0]; m.Verdict != "undecided" {
		t.Errorf("got %+v", m)
	}
}

func TestAFigureSaysWhichTasksItIsOf(t *testing.T) {
	const table = "version,task,success,cost_usd\n" +
		"a,1,1,1\na,1,1,1\na,2,0,2\na,3,0,90\na,4,1,\n" +
		"b,1,1,1\nb,2,1,1\nb,3,0,\nb,4,,\n"
	checkHas(t, outputWith(t, table, "compare - --by version"),
		"Success on the 3 tasks with an outcome in both, as a mean over tasks, is 33.3% → 66.7%", "With no outcome in a set (1): 4.",
		"USD a run 1.50 1.00", "The row of USD a run is over the 2 tasks with that figure in both sets")
}

func TestTheTasksNeededAreEnoughForAVerdict(t *testing.T) {
	for _, newTasks := range []string{"", "other-"} { // paired, and unpaired
		allFlip := func(tasks int) measuredSet {
			table := "version,task,success\n"
			for task := range tasks {
				table += fmt.Sprintf("old,%d,0\nnew,%s%[1]d,1\n", task, newTasks)
			}
			return measuredIn(t, table, "- --by version")[0]
		}
		for tasks := 1; tasks <= 3; tasks++ {
			if needed := allFlip(tasks).TasksNeeded; needed > 20 || allFlip(needed).Verdict != "better" {
				t.Errorf("%d %stasks ask for %d, which give %s", tasks, newTasks, needed, allFlip(needed).Verdict)
			}
		}
	}
}
