package cli

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/internal/study"
)

// fitTable writes NAME.toml from runs of which the first few succeed. Each row ends with the further cells.
func fitTable(t *testing.T, name string, successes, runs int, columns string, cells func(run int) string) {
	t.Helper()
	var table strings.Builder
	fmt.Fprintln(&table, "task,success"+columns)
	for i := range runs {
		fmt.Fprintf(&table, "%s%d,%v%s\n", name, i, i < successes, cells(i))
	}
	outputWith(t, table.String(), "fit - --force -o "+name+".toml")
}

func noCells(int) string { return "" }

type rangedDocument struct {
	Inputs  struct{ Unit string }
	Metrics struct {
		Exact struct {
			Success, Cost float64
			Seconds       *float64
		}
		Ranges *struct{ Success, Cost [2]float64 }
	}
	Warnings []string
	Observed struct {
		CostP95 float64 `json:"cost_p95"`
	}
}

func documentOf[T any](t *testing.T, line string) (document T) {
	t.Helper()
	if err := json.Unmarshal([]byte(outputWith(t, "", line+" --format json")), &document); err != nil {
		t.Fatal(err)
	}
	return document
}

func TestAGateGoesByTheEvidence(t *testing.T) {
	study.UseWholeBudget(t)
	t.Chdir(t.TempDir())
	// The ends are those of Beta(successes + 1, failures + 1).
	for _, c := range []struct {
		successes, runs, status int
		gate                    string
		low, high               float64
	}{{3, 3, 1, "90%", 0.398, 0.994}, {19, 20, 1, "90%", 0.762, 0.988}, {990, 1000, 0, "97%", 0.982, 0.995}} {
		fitTable(t, "a", c.successes, c.runs, "", noCells)
		if _, stderr, status := ranWith(t, "", "run a.toml --check --slo-success "+c.gate); status != c.status {
			t.Errorf("%d of %d: exit %d: %s", c.successes, c.runs, status, stderr)
		}
		m := documentOf[rangedDocument](t, "run a.toml").Metrics
		if got, slack := m.Ranges.Success, (c.high-c.low)/10; math.Abs(got[0]-c.low) > slack || math.Abs(got[1]-c.high) > slack || m.Exact.Success > got[1] || m.Exact.Success == 1 {
			t.Errorf("%d of %d: success is %v, in %v", c.successes, c.runs, m.Exact.Success, got)
		}
	}
}

func TestAFittedScenarioIsNeverCalledExactAndKeepsItsWarnings(t *testing.T) {
	t.Chdir(t.TempDir())
	fitTable(t, "a", 23, 50, "", noCells)
	fitTable(t, "b", 28, 50, "", noCells)
	for _, line := range []string{"run a.toml", "run a.toml --format csv", "advise a.toml", "compare a.toml b.toml", "sweep a.toml --vary retries=0,1"} {
		stdout, stderr, _ := ranWith(t, "", line)
		if strings.Contains(stdout, "exact") || !strings.Contains(stdout+stderr, "Too few runs") || !strings.Contains(line, "csv") && strings.Contains(strings.ToLower(stdout), "seconds") {
			t.Errorf("%s:\n%s%s", line, stdout, stderr)
		}
	}
	if out := outputWith(t, "", "compare a.toml b.toml"); !strings.Contains(out, `From "a" to "b", the evidence cannot tell whether success differs: +10.0 points (-`) {
		t.Error(out)
	}

	snapshot := outputWith(t, "", "run a.toml --recall 10%..30% --format json")
	if err := os.WriteFile("s.json", []byte(snapshot), 0o600); err != nil {
		t.Fatal(err)
	}
	if again := outputWith(t, "", "run s.json --format json"); again != snapshot {
		t.Errorf("the snapshot reopens as\n%s", again)
	}
	if d := documentOf[rangedDocument](t, "run s.json"); d.Metrics.Exact.Seconds != nil || d.Inputs.Unit != "calls" || len(d.Warnings) != 1 {
		t.Errorf("the snapshot is %+v", d)
	}
}

func TestCertainInputsHaveNoRanges(t *testing.T) {
	if !strings.Contains(outputWith(t, "", "run --format json"), `"ranges": null`) {
		t.Error("the defaults have ranges")
	}
}

func TestALeverGivesTheRangeOfItsGain(t *testing.T) {
	study.UseWholeBudget(t)
	d := documentOf[struct {
		Levers []struct {
			Key   string
			Range [2]float64
			First float64
		}
	}](t, "advise --steps 1 --recall 0 --step-success 50%..90% --keep review,branches")
	if lever := d.Levers[0]; lever.Key != "step_success" || math.Abs(lever.Range[0]-0.055) > 1e-9 || math.Abs(lever.Range[1]-0.245) > 1e-9 || lever.First != 1 {
		t.Errorf("the first lever is %+v", lever)
	}
}

func TestRecordedCostAndTimeAreMatched(t *testing.T) {
	t.Chdir(t.TempDir())
	fitTable(t, "dear", 60, 100, ",cost_usd,latency_ms", func(run int) string { return fmt.Sprintf(",%v,%d", float64(run+1)/100, 4000*(run%2)) })
	d := documentOf[rangedDocument](t, "run dear.toml")
	if m := d.Metrics; d.Inputs.Unit != "USD" || math.Abs(m.Exact.Cost-0.505) > 1e-3 || math.Abs(*m.Exact.Seconds-2) > 1e-3 || d.Observed.CostP95 != 0.95 {
		t.Errorf("the scenario is %+v", d)
	}
	// The mean's standard error is 0.029.
	if cost := d.Metrics.Ranges.Cost; math.Abs(cost[0]-0.45) > 0.01 || math.Abs(cost[1]-0.565) > 0.01 {
		t.Errorf("the cost is in %v", cost)
	}
	fitTable(t, "wordy", 60, 100, ",tokens", func(int) string { return ",900" })
	out := outputWith(t, "", "compare dear.toml wordy.toml")
	if row := strings.Join(strings.Fields(out), " "); !strings.Contains(row, " 0.505 USD wordy ") || !strings.Contains(row, " 900.00 tokens ") || strings.Contains(row, "the cost rises") {
		t.Error(out)
	}
}

func TestMixedCurrenciesAreNotAveraged(t *testing.T) {
	t.Chdir(t.TempDir())
	fitTable(t, "a", 5, 10, ",cost", func(run int) string { return [...]string{",$1", ",€2"}[run%2] })
	if d := documentOf[rangedDocument](t, "run a.toml"); d.Inputs.Unit != "calls" || !strings.Contains(strings.Join(d.Warnings, " "), "different currencies") {
		t.Errorf("the scenario is %+v", d)
	}
}

func TestALimitOnAFittedMeanDecidesNoObjective(t *testing.T) {
	t.Chdir(t.TempDir())
	fitTable(t, "timed", 100, 100, ",seconds", func(run int) string { return fmt.Sprint(",", 1+100*(run%2)) })
	fitTable(t, "untimed", 100, 100, "", noCells)
	for line, want := range map[string]string{
		"timed.toml --deadline 90": "only the mean time is fitted", "untimed.toml --deadline 90": "no time was recorded",
		"timed.toml": "", "timed.toml --deadline 90 --attempt-seconds 50": "",
	} {
		if _, stderr, status := ranWith(t, "", "run --check --slo-success 80% "+line); (status == 0) != (want == "") || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit %d: %s", line, status, stderr)
		}
	}
}
