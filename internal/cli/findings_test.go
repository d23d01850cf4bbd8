package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	recorded = "../golden/testdata/recorded.csv"
	oldRuns  = recorded + " --where version=old"
)

func checkHas(t *testing.T, output string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(strings.Join(strings.Fields(output), " "), want) {
			t.Errorf("no %q in\n%s", want, output)
		}
	}
}

// counted has the keys of the findings, as a program would name them.
type counted struct {
	Silent int `json:"failures_without_error"`
	Loud   int `json:"failures_with_error"`
	Never  int `json:"tasks_never"`
	Always int `json:"tasks_always"`
	Errors []struct {
		Tool, Pattern        string
		Count, Runs, Retries int
		FailedRuns           int     `json:"failed_runs"`
		Worked               int     `json:"retries_worked"`
		Gain                 float32 `json:"most_gain"`
		Cost                 float32
	}
	Tools []struct {
		Name            string
		Runs, Successes int
	}
	Loops struct {
		Repeats     int
		FailedAgain int `json:"failed_again"`
	}
	StopAfter []struct {
		Calls, Successes int
		ToolCalls        int `json:"tool_calls"`
	} `json:"stop_after"`
}

func countedIn(t *testing.T, args string) counted {
	t.Helper()
	return documentOf[struct{ Observed counted }](t, "fit "+args).Observed
}

func TestFindingsAreCounted(t *testing.T) {
	const want = "{3 2 2 1 " +
		"[{pay card <n> was declined 4 2 3 2 1 0.25 0.04} {find timeout after <n> 1 1 1 0 1 0 0.01}] " +
		"[{pay 3 1} {find 8 3} {book 3 1}] {3 2} [{1 1 8} {2 2 14} {3 3 17} {4 3 18}]}"
	if got := fmt.Sprint(countedIn(t, oldRuns)); got != want {
		t.Errorf("got\n%s, want\n%s", got, want)
	}
	checkHas(t, outputWith(t, "", "fit --all "+oldRuns),
		"3 of 8 runs succeed", "3 of the 5 failed runs had no tool error", "Of 4 tasks, 2 never, 1 sometimes and 1 always succeed", "at most 50%",
		`pay fails with "card <n> was declined" 4 times in 2 runs, of which 2 failed. Fixing it could gain at most 25.0 points`,
		"failed again 2 of 3 times", "Never succeed (2): refund, upgrade.", "Stop at 3 calls 3 of 3 5.6% of calls", "This is association")
}

func TestRunsWithNoOutcomeBoundTheAnswer(t *testing.T) {
	const table = "task,success\na,1\nb,1\nc,\nd,\n"
	checkHas(t, outputWith(t, table, "fit -"), "2 of 2 runs succeed and 2 more have no outcome, so success is 50% to 100%")
}

func TestRunsGoWhereverAScenarioGoes(t *testing.T) {
	scenario := filepath.Join(t.TempDir(), "fitted.toml")
	outputWith(t, "", "fit "+oldRuns+" -o "+scenario)
	for _, command := range []string{"run --format csv --retries 5", "sweep --vary retries=0,1 --format csv"} {
		unnamed := strings.NewReplacer("recorded old", "", "fitted", "")
		direct, saved := outputWith(t, "", command+" "+oldRuns), outputWith(t, "", command+" "+scenario)
		if unnamed.Replace(direct) != unnamed.Replace(saved) {
			t.Errorf("%s gives\n%s\nand with the fitted file\n%s", command, direct, saved)
		}
	}
	checkHas(t, outputWith(t, "", "spans --tasks 1 "+oldRuns), "invoke_agent recorded old")
	checkHas(t, outputWith(t, "", "advise "+oldRuns), `pay fails with "card <n> was declined"`)
	checkHas(t, outputWith(t, "", "advise --all "+scenario), "Halve the failure rate", "The runs cannot show that any change to the model would gain.")
	checkHas(t, outputWith(t, "", "run --by version "+recorded), "old: Fitted to 8 runs of 4 tasks in recorded.csv. 3 of 8", "new: Fitted to 8 runs of 4 tasks in recorded.csv. 8 of 8")
	checkHas(t, outputWith(t, "", recorded), "11 of 16 runs succeed", "Split them with --by version")
	checkRefusedWith(t, "", "run saga --by model", "--by is for files of recorded runs")
	checkRefusedWith(t, "", "run --by version --format json "+recorded, "pick it with --where")
}

func TestASnapshotKeepsTheFindings(t *testing.T) {
	snapshot := outputWith(t, "", "run --format json "+oldRuns)
	if got, want := outputWith(t, snapshot, "run -"), outputWith(t, "", "run "+oldRuns); got != want {
		t.Errorf("the snapshot gives\n%s\nand the runs\n%s", got, want)
	}
	if again := outputWith(t, snapshot, "run - --format json"); again != snapshot {
		t.Error("the snapshot changes when it is saved again")
	}
	for _, line := range []string{"run - --no-text --format json", "run --no-text --format json " + oldRuns, "fit --no-text " + oldRuns} {
		if output := outputWith(t, snapshot, line); strings.Contains(output, "declined") || !strings.Contains(output, "pay") {
			t.Errorf("%s has the message, or not the tool", line)
		}
	}
}

func TestFitHoldsTheCountedFiguresToTheObjectives(t *testing.T) {
	for _, c := range []struct {
		successes, failures, unknown, status int
		says                                 string
	}{{3, 0, 0, 1, "undecided"}, {196, 4, 0, 0, ""}, {196, 4, 30, 1, "30 runs with no outcome"}, {50, 50, 0, 1, "missed"}} {
		table := "agent,success\n" + strings.Repeat("a,1\n", c.successes) + strings.Repeat("a,0\n", c.failures) + strings.Repeat("a,\n", c.unknown)
		if _, stderr, status := ranWith(t, table, "fit - --slo-success 90% --check"); status != c.status || !strings.Contains(stderr, c.says) {
			t.Errorf("%+v: exit %d: %s", c, status, stderr)
		}
	}
}

func publicFile(t *testing.T, name string) string {
	if os.Getenv("AGENTODDS_TRACES") == "" {
		t.Skip("AGENTODDS_TRACES is not set")
	}
	return filepath.Join(os.Getenv("AGENTODDS_TRACES"), name)
}

func TestTheAirlineFindings(t *testing.T) {
	airline := publicFile(t, "tau-bench/sierra-gpt-4o-airline.json")
	checkHas(t, fmt.Sprint(countedIn(t, airline)), "{89 27 14 10 [{book_reservation payment amount does not add up, total price is <n>, but paid <n> 24 13 21 12 ",
		"{update_reservation_flights 58 17}", "{book_reservation 24 1}", "{cancel_reservation 46 12}", "{12 83 1083}")
	checkHas(t, outputWith(t, "", "fit --all "+airline), "9 of 9 as the tool's very next call", "Stop at 12 calls: keep 83 of 84 successes, save 7%")
}

func TestStoppedRunsNeedNoCheckToBeSeen(t *testing.T) {
	const table = "task,tool,error,outcome\na,find,,pass\nb,find,,timeout\nc,find,,timeout\n"
	checkHas(t, outputWith(t, table, "fit -"), "2 of the 2 failed runs had no tool error, and gave up or got stopped.")
	checkHas(t, outputWith(t, table+"d,find,,fail\ne,find,yes,fail\n", "fit -"),
		"3 of the 4 failed runs had no tool error. Only a check on the result could catch 1 of them; 2 gave up or got stopped. The other 1 had an error.")
}

func TestTasksAreSortedWhereOnlySomeRanAgain(t *testing.T) {
	checkHas(t, outputWith(t, "task,success\na,0\na,0\nb,1\nc,1\n", "fit --all -"),
		"Of 3 tasks, 1 never, 0 sometimes and 2 always succeed. 2 of them ran only once", "Never succeed (1): a.")
}

func TestARunsOwnErrorIsGrouped(t *testing.T) {
	const table = "task,success,error\na,0,timeout after 30s\nb,0,timeout after 45s\nc,1,timeout after 9s\nd,0,\ne,1,None\n"
	const finding = `The error "timeout after <n>" is recorded for 3 runs, of which 2 failed. Fixing it could gain at most 40.0 points.`
	checkHas(t, outputWith(t, table, "fit --all -"), "2 of 5 runs succeed", finding, "timeout after <n> 3 3 2 +40.0")
	checkHas(t, outputWith(t, "task,success,error\na,1,\nb,,crashed\nc,,crashed\n", "fit -"), "is recorded for 2 runs, of which 0 failed and 2 have no outcome.")
	snapshot := outputWith(t, table, "run - --format json")
	checkHas(t, outputWith(t, snapshot, "run -"), finding)
	if strings.Count(snapshot, `"message": 1`) != 3 || strings.Contains(outputWith(t, snapshot, "run - --no-text --format json"), "timeout after") {
		t.Error("the snapshot lacks the runs' errors, or keeps them under --no-text")
	}
}

func TestABadErrorPatternIsRefused(t *testing.T) {
	checkRefusedWith(t, "", "fit ../ingest/testdata/chat.jsonl --error-pattern (", "--error-pattern")
}

func TestErrorsKeepTheirMessagesWhenListedByCost(t *testing.T) {
	const table = "run,tool,error,tokens\na,edit,no match,10\na,edit,no match,10\nb,test,too slow,500\n"
	checkHas(t, outputWith(t, table, "fit --all -"), "test: too slow 1 1 n/a 500.00 edit: no match 2 1 0 of 1 20.00")
}
