package fit

import (
	"encoding/json"
	"flag"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/ingest"
	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/runs"
)

// tracesFolder holds the public files that docs/fit.md lists, which are not part of the project.
func tracesFolder(t *testing.T) string {
	t.Helper()
	folder := os.Getenv("AGENTODDS_TRACES")
	if folder == "" {
		t.Skip("AGENTODDS_TRACES is not set")
	}
	return folder
}

func readPublic(t *testing.T, name string, options ingest.Options) *runs.Set {
	t.Helper()
	set, err := ingest.Read(t.Context(), []string{filepath.Join(tracesFolder(t), name)}, options)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func fitPublic(t *testing.T, name string) *Result {
	t.Helper()
	return fitted(t, readPublic(t, name, ingest.Options{}), "")
}

const airline = "tau-bench/sierra-gpt-4o-airline.json"

func TestPublicFilesGiveTheirFigures(t *testing.T) {
	for name, want := range map[string]struct {
		counts  [6]int // runs, tasks, runs with an outcome, successes, tool errors, tool calls
		passAll []float64
	}{
		airline: {[6]int{200, 50, 200, 84, 73, 1164}, []float64{.420, .273, .220, .200}},
		"tau2-bench/sierra-telecom-4trials-5tasks.json": {[6]int{20, 5, 20, 16, 0, 192}, []float64{.8, .8, .8, .8}},
		"tau2-bench/sierra-qwen2.5-7b-airline.json":     {[6]int{50, 50, 50, 9, 79, 344}, []float64{.18}},
		"tau2-bench/activegraph-airline-1run.json":      {[6]int{1, 1, 1, 0, 2, 9}, []float64{0}},
		"inspect/popularity-gpt-5-5epochs.eval":         {[6]int{50, 10, 50, 30, 0, 0}, []float64{.6, .6, .6, .6, .6}},
		"inspect/browser-tools.json":                    {[6]int{1, 1, 1, 1, 0, 4}, []float64{1}},
		"inspect/tool-call-errors.json":                 {[6]int{1, 1, 0, 0, 11, 11}, nil},
		"inspect/vitals-arithmetic-tool.json":           {[6]int{2, 2, 2, 2, 0, 2}, []float64{1}},
		"otlp/prism-rag-earnings.json":                  {[6]int{1, 1, 0, 0, 0, 0}, nil},
		"otlp/vs-copilot-1.jsonl":                       {[6]int{1, 1, 0, 0, 0, 3}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			o := fitPublic(t, name).Observed
			if got := [6]int{o.Runs, o.Tasks, o.RunsWithOutcome, o.Successes, o.ToolErrors, o.ToolCalls}; got != want.counts {
				t.Errorf("counts are %v, want %v", got, want.counts)
			}
			if !slices.EqualFunc(o.PassAll, want.passAll, func(a, b float64) bool { return math.Abs(a-b) < 0.0005 }) {
				t.Errorf("pass^k is %v, want %v", o.PassAll, want.passAll)
			}
		})
	}
}

func TestAirlineScenarioGivesTheObservedPassK(t *testing.T) {
	result := fitPublic(t, airline)
	o, predicted := result.Observed, engine.Exact(result.Settings).PassAll
	t.Logf("pass^k: observed %.3f, model %.3f", o.PassAll, predicted[:4])
	for k, observed := range o.PassAll {
		if math.Abs(predicted[k]-observed) > 0.03 {
			t.Errorf("pass^%d is %v, observed %v", k+1, predicted[k], observed)
		}
	}
	tried, worked := 0, 0
	for _, retry := range o.Retries {
		tried, worked = tried+retry.Tried, worked+retry.Worked
	}
	if tried != 63 || tried-worked != 35 || o.FailuresWithoutError != 89 {
		t.Errorf("%d of %d retries failed, and %d failed runs have no error", tried-worked, tried, o.FailuresWithoutError)
	}
}

func TestSmallFilesGiveTheirFigures(t *testing.T) {
	checkListedFiles(t, "expected-small.json")
}

func TestFilesOfOtherToolsGiveTheirCounts(t *testing.T) {
	checkListedFiles(t, "expected.json")
}

func TestFilesOfNewerToolsGiveTheirFigures(t *testing.T) {
	checkListedFiles(t, "expected-2.json")
}

// checkListedFiles reads each file that a list names, and compares its figures with those in the list.
func checkListedFiles(t *testing.T, name string) {
	t.Helper()
	list, err := os.ReadFile(filepath.Join(tracesFolder(t), name))
	if err != nil {
		t.Skip(err)
	}
	var cases []struct {
		File   string
		Flags  []string
		Want   map[string]json.RawMessage
		Refuse bool
	}
	if err := json.Unmarshal(list, &cases); err != nil || len(cases) == 0 {
		t.Fatalf("%d cases: %v", len(cases), err)
	}
	for _, c := range cases {
		t.Run(c.File, func(t *testing.T) {
			var options ingest.Options
			flags := flag.NewFlagSet("", flag.ContinueOnError)
			flags.StringVar(&options.TaskAttribute, "task-attr", "", "")
			flags.StringVar(&options.OutcomeAttribute, "outcome-attr", "", "")
			if err := flags.Parse(c.Flags); err != nil {
				t.Fatal(err)
			}
			if c.Refuse {
				_, err := ingest.Read(t.Context(), []string{filepath.Join(tracesFolder(t), c.File)}, options)
				if err == nil || !strings.Contains(err.Error(), "may be") || !strings.Contains(err.Error(), " --") {
					t.Errorf("the error should give both readings, and a flag: %v", err)
				}
				return
			}
			observed, err := json.Marshal(analysis.Count(readPublic(t, c.File, options)))
			if err != nil {
				t.Fatal(err)
			}
			for path, want := range c.Want {
				if got := lazyjson.Value(observed).Get(path); !isFigure(got, want) {
					t.Errorf("%s is %s, want %s", path, got, want)
				}
			}
		})
	}
}

// isFigure compares a figure, without its interval, with a value or with a pair that is a range.
func isFigure(got lazyjson.Value, want json.RawMessage) bool {
	if got.Get("value").Exists() {
		got = got.Get("value")
	}
	var ends []float64
	if json.Unmarshal(want, &ends) == nil && len(ends) == 2 {
		return got.Exists() && ends[0] <= got.Amount() && got.Amount() <= ends[1]
	}
	return string(got) == string(want)
}

func TestAirlineScenarioIsNoSurerThanItsRuns(t *testing.T) {
	r, _ := engine.Evaluate(t.Context(), engine.Request{Settings: fitPublic(t, airline).Settings}, nil)
	success := r.Figures.Range(engine.Success)
	t.Logf("success %+v", success)
	if math.Abs(success.Low-0.33) > 0.02 || math.Abs(success.High-0.52) > 0.02 || r.Limit.MeasureNext != nil || r.Limit.Kind != engine.LimitUnnamed {
		t.Error("the range should be about 33% to 52%, with no limit and nothing to measure next")
	}
}

func TestPassKIsPredictedFromFewerTrials(t *testing.T) {
	data, err := os.ReadFile(filepath.Join(tracesFolder(t), "outcomes", "mcpmark.csv"))
	if err != nil {
		t.Fatal(err)
	}
	type tables struct{ firstTwo, all string }
	header, rows, _ := strings.Cut(string(data), "\n")
	models := map[string]tables{}
	for row := range strings.Lines(rows) {
		cells := strings.Split(row, ",") // model, task, trial, …
		m := models[cells[0]]
		m.all += row
		if cells[2] <= "2" {
			m.firstTwo += row
		}
		models[cells[0]] = m
	}
	var fromTwo, fromFour float64
	for _, m := range models {
		two, four := fitted(t, tableOf(t, header+"\n"+m.firstTwo), ""), fitted(t, tableOf(t, header+"\n"+m.all), "")
		miss := func(r *Result) float64 {
			return 100 * math.Abs(engine.Exact(r.Settings).PassAll[3]-four.Observed.PassAll[3]) / float64(len(models))
		}
		fromTwo += miss(two)
		fromFour += miss(four)
	}
	t.Logf("over %d models, pass^4 is off by %.2f points from two trials, and by %.2f from four", len(models), fromTwo, fromFour)
	if fromTwo > 1.9 || fromFour > 1 {
		t.Error("the goals are 1.9 and 1.0")
	}
}
