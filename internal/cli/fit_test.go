package cli

import (
	"encoding/csv"
	"encoding/json"
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/agentodds/agentodds/internal/study"
)

// ranWith runs a command line in the current folder, with input as its standard input.
func ranWith(t *testing.T, input, line string) (stdout, stderr string, status int) {
	t.Helper()
	var out, errs strings.Builder
	status = Run(study.Context(t), strings.Fields(line), Streams{In: strings.NewReader(input), Out: &out, Err: &errs})
	return out.String(), errs.String(), status
}

func outputWith(t *testing.T, input, line string) string {
	t.Helper()
	stdout, stderr, status := ranWith(t, input, line)
	if status != 0 {
		t.Fatalf("%s: exit %d: %s", line, status, stderr)
	}
	return stdout
}

func checkRefusedWith(t *testing.T, input, line, want string) {
	t.Helper()
	if stdout, stderr, status := ranWith(t, input, line); status != 2 || stdout != "" || !strings.Contains(stderr, want) {
		t.Errorf("%s: exit %d, output %q, and the error should have %q: %s", line, status, stdout, want, stderr)
	}
}

type fitDocument struct {
	Observed struct {
		Runs, Tasks, Successes int
		ToolCalls              int       `json:"tool_calls"`
		ToolErrors             int       `json:"tool_errors"`
		PassAll                []float64 `json:"pass_all"`
	}
	Estimates map[string]struct {
		Value, Low, High float64
		Basis            string
		Pinned           bool
	}
	Warnings []string
}

func fitJSON(t *testing.T, input, flags string) (d fitDocument) {
	t.Helper()
	if err := json.Unmarshal([]byte(outputWith(t, input, "fit - --format json "+flags)), &d); err != nil {
		t.Fatal(err)
	}
	return d
}

const recordedCalls = `task,trial,tool,error,grade
a,1,find,yes,4
a,1,find,no,4
a,2,find,no,5
b,1,hold,no,2
b,2,hold,no,5
`

const recordedCallsFlags = " --column outcome=grade --pass-mark 4"

func TestSpansThenFitRecoversTheSettings(t *testing.T) {
	traces := outputWith(t, "", "spans --tasks 6000 --steps 1 --step-success 60% --retries 2 --shared-cause 40%")
	d := fitJSON(t, traces, "")
	for key, truth := range map[string]float64{"steps": 1, "retries": 2, "step_success": 0.6, "recall": 0.8, "shared_cause": 0.4} {
		if e := d.Estimates[key]; math.Abs(e.Value-truth) > 0.05 || e.Low > e.Value || e.High < e.Value || e.Basis == "assumed" {
			t.Errorf("%s is %+v, truth %v", key, e, truth)
		}
	}
	if d.Observed.Runs != 6000 || len(d.Warnings) != 0 {
		t.Errorf("%d runs, warnings %q", d.Observed.Runs, d.Warnings)
	}
}

func TestFitPrintsEachFormat(t *testing.T) {
	d := fitJSON(t, recordedCalls, "--recall 90%"+recordedCallsFlags)
	if o := d.Observed; [5]int{o.Runs, o.Tasks, o.Successes, o.ToolCalls, o.ToolErrors} != [5]int{4, 2, 3, 5, 1} || o.PassAll[1] != 0.5 {
		t.Errorf("observed %+v", o)
	}
	if e := d.Estimates["recall"]; e.Value != 0.9 || !e.Pinned {
		t.Errorf("recall is %+v", e)
	}

	stdout, stderr, _ := ranWith(t, recordedCalls, "fit --all"+recordedCallsFlags)
	for _, want := range []string{`outcome from "grade"`, "3 of 4", "retry 1", "pass@k", "do not mark their steps", "The model against the runs"} {
		if !strings.Contains(stdout, want) {
			t.Errorf("the report lacks %q:\n%s", want, stdout)
		}
	}
	if !strings.Contains(stderr, "warning: Too few runs") {
		t.Errorf("stderr: %s", stderr)
	}

	rows, err := csv.NewReader(strings.NewReader(outputWith(t, recordedCalls, "fit --format csv"+recordedCallsFlags))).ReadAll()
	if err != nil || strings.Join(rows[4][:3], ",") != "observed,success,0.75" {
		t.Errorf("%v, %v", rows, err)
	}
}

func TestFitWritesAScenarioAndGuardsOthers(t *testing.T) {
	t.Chdir(t.TempDir())
	const line = "fit -o mine.toml" + recordedCallsFlags
	outputWith(t, recordedCalls, line)
	outputWith(t, recordedCalls, line+" --attempt-cost 3") // over its own file
	file, err := os.ReadFile("mine.toml")
	if err != nil || !strings.Contains(string(file), "# inferred, 95% interval") || !strings.Contains(string(file), "attempt_cost = 3") {
		t.Fatalf("%v\n%s", err, file)
	}
	if shown := outputWith(t, "", "run mine.toml"); !strings.Contains(shown, "observed in 4 runs") {
		t.Errorf("run shows:\n%s", shown)
	}

	edited := string(file) + "# tuned\n"
	if err := os.WriteFile("mine.toml", []byte(edited), 0o644); err != nil {
		t.Fatal(err)
	}
	checkRefusedWith(t, recordedCalls, line, "add --force")
	checkRefusedWith(t, "", "fit mine.toml -o mine.toml --force", "one of the inputs")
	if now, _ := os.ReadFile("mine.toml"); string(now) != edited {
		t.Error("the edited file was replaced")
	}
	outputWith(t, recordedCalls, line+" --force")
}

func TestFitOpenShowsTheObservedBesideTheModel(t *testing.T) {
	if shown := outputWith(t, recordedCalls, "fit --open"+recordedCallsFlags); !strings.Contains(shown, "fitted: Fitted to 4 runs") {
		t.Error(shown)
	}
}

func TestFitAndSpansRefuseBadFlags(t *testing.T) {
	t.Chdir(t.TempDir())
	for line, want := range map[string]string{
		"fit absent.json":                    "absent.json: ",
		"fit -o absent/x.toml":               "no folder absent",
		"fit --pass-mark high":               "--pass-mark must be a number",
		"fit --column grade":                 "is not ROLE=COLUMN",
		"fit --open --format json":           "cannot go with --format json",
		"fit --recall 120%":                  "recall",
		"spans --keep-clean 150%":            "--keep-clean must be",
		"spans --keep-clean 10 --recall 0.8": "mixes bare percentages",
		"spans --start yesterday":            "--start must be",
		"spans --every soon":                 "--every must be",
	} {
		checkRefusedWith(t, recordedCalls, line, want)
	}
}

func TestSpansStartWhenAsked(t *testing.T) {
	now := time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)
	for typed, ago := range map[string]time.Duration{
		"now": 0, "-90m": 90 * time.Minute, "2027-03-01": 12 * time.Hour, "2027-03-01T12:00:00+01:00": time.Hour,
	} {
		if start, err := parseStart(typed, now); err != nil || now.Sub(start) != ago {
			t.Errorf("%s is %v, %v", typed, start, err)
		}
	}
	traces := outputWith(t, "", "spans --tasks 2 --start 2001-09-09T01:46:40Z --every 500ms")
	if _, second, _ := strings.Cut(traces, "\n"); !strings.Contains(second, `"startTimeUnixNano":"1000000000500000000"`) {
		t.Error(second)
	}
}
