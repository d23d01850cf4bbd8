package cli

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// decidedByTask has tasks of which seven in ten always pass, and tool errors that do no harm.
func decidedByTask() string {
	random := rand.New(rand.NewPCG(1, 2))
	var table strings.Builder
	table.WriteString("task,trial,tool,error,cost_usd,outcome\n")
	for run := range 400 {
		task := run / 4
		for tool := range 3 {
			for random.Float64() < 0.15 {
				fmt.Fprintf(&table, "%d,%d,tool%d,timeout,0.01,\n", task, run%4, tool)
			}
			fmt.Fprintf(&table, "%d,%d,tool%d,,0.01,%t\n", task, run%4, tool, task%10 < 7)
		}
	}
	return table.String()
}

type countedInterval struct{ Value, Low, High float64 }

type fittedMetrics struct {
	Exact struct {
		Success float64
		PassAll []float64 `json:"pass_all"`
	}
	Ranges struct {
		Success, Cost, Attempts [2]float64
		SilentWrong             [2]float64   `json:"silent_wrong"`
		PassAll                 [][2]float64 `json:"pass_all"`
	}
	Objectives  []struct{ Verdict string }
	Limit       *string
	MeasureNext *struct{ Key string } `json:"measure_next"`
}

type fittedRun struct {
	Metrics  fittedMetrics
	Pins     []struct{ Metrics fittedMetrics }
	ByLength []struct {
		Interval [2]float64 `json:"restart_interval"`
	} `json:"by_length"`
}

func checkHolds(t *testing.T, what string, ends [2]float64, counted countedInterval) {
	t.Helper()
	if ends[0] > counted.Low || ends[1] < counted.High {
		t.Errorf("%s: the range %v does not take in %+v", what, ends, counted)
	}
}

func checkNamesNothing(t *testing.T, m fittedMetrics) {
	t.Helper()
	if m.Limit == nil || *m.Limit != "" || m.MeasureNext != nil {
		t.Errorf("it names a limit, or what to measure: %+v", m)
	}
}

func TestAFittedScenarioPromisesNothingThatItsRunsDoNotBack(t *testing.T) {
	inFolderOf(t, "runs.csv", decidedByTask())
	counted := documentOf[struct {
		Observed struct {
			Success, Attempts countedInterval
			SilentWrong       countedInterval `json:"silent_wrong"`
			Cost              struct{ Mean countedInterval }
			Passes            []struct{ All countedInterval } `json:"pass_k"`
		}
	}](t, "fit runs.csv -o fitted.toml").Observed
	const cured = " --recall 99% --retries 4 --shared-cause 0 --step-success 99.99% --hard-share 0 --task-spread 1 --attempt-cost 1 --slo-success 95%"
	saveSnapshot(t, "fitted.toml"+cured)
	for _, args := range []string{"fitted.toml" + cured, "saved.json"} {
		run := documentOf[fittedRun](t, "run "+args)
		m := run.Metrics
		if m.Exact.Success < 0.99 || m.Objectives[0].Verdict != "undecided" {
			t.Errorf("%s: success is %v, and the objective is %v", args, m.Exact.Success, m.Objectives)
		}
		checkNamesNothing(t, m)
		checkHolds(t, "success", m.Ranges.Success, counted.Success)
		checkHolds(t, "silently wrong", m.Ranges.SilentWrong, counted.SilentWrong)
		checkHolds(t, "attempts", m.Ranges.Attempts, counted.Attempts)
		checkHolds(t, "cost", m.Ranges.Cost, counted.Cost.Mean)
		checkHolds(t, "pass^4", m.Ranges.PassAll[3], counted.Passes[3].All)
		checkHolds(t, "the curve", run.ByLength[0].Interval, counted.Success)
	}

	advice := documentOf[struct {
		fittedMetrics
		Levers []struct {
			Range [2]float64
			First *float64
		}
	}](t, "advise fitted.toml --target 75%")
	checkNamesNothing(t, advice.fittedMetrics)
	for _, lever := range advice.Levers {
		if lever.Range[0] > 0 || lever.First != nil {
			t.Errorf("a lever promises %+v", lever)
		}
	}
	if len(advice.Levers) == 0 {
		t.Error("there are no levers")
	}
	for _, line := range []string{"run saved.json", "advise fitted.toml --target 75%", "compare fitted.toml saved.json", "sweep fitted.toml --vary retries=1,2"} {
		for _, format := range []string{"text", "markdown"} {
			output := strings.Join(strings.Fields(outputWith(t, "", line+" --format "+format)), " ")
			if strings.Count(output, "if your agent works like this model") != 1 || strings.Contains(output, "best lever") || strings.Contains(output, "best first") {
				t.Errorf("%s:\n%s", line, output)
			}
		}
	}
}

func TestAnAgentThatNeverVariesIsFittedAtItsSuccess(t *testing.T) {
	for _, passing := range []int{140, 0, 200} {
		inFolderOf(t, "runs.csv", trialsOf(200, 4, "success", func(task, _ int) string { return fmt.Sprint(task < passing) }))
		exact, counted := documentOf[fittedRun](t, "run runs.csv").Metrics.Exact, float64(passing)/200
		if math.Abs(exact.Success-counted) > 0.01 || math.Abs(exact.PassAll[3]-counted) > 0.02 {
			t.Errorf("%v are counted, and the model has %v and a pass^4 of %v", counted, exact.Success, exact.PassAll[3])
		}
	}
}

func TestStoredFitsAreHeldToTheirRunsToo(t *testing.T) {
	folder := filepath.Join("testdata", "format1")
	// Of the 24 runs that it was fitted to, 8 succeed: all those of 4 tasks in 12.
	fitted := documentOf[fittedRun](t, "run --review-recall 99% --restarts 5 --recall 99% "+filepath.Join(folder, "fitted.toml"))
	checkHolds(t, "a scenario", fitted.Metrics.Ranges.Success, countedInterval{Low: 1.0 / 12, High: 7.0 / 12})
	checkNamesNothing(t, fitted.Metrics)

	snapshot := filepath.Join(folder, "runs-snapshot.json")
	saved := documentOf[fittedRun](t, "run "+snapshot)
	if len(saved.Pins) != 1 || math.Abs(saved.Metrics.Exact.Success-0.943) > 0.001 || math.Abs(saved.Pins[0].Metrics.Exact.Success-0.932) > 0.001 {
		t.Fatalf("the snapshot gives %+v", saved)
	}
	checkNamesNothing(t, saved.Metrics)
	checkNamesNothing(t, saved.Pins[0].Metrics)
	checkHas(t, outputWith(t, "", "compare "+snapshot), "Undecided: new may be better than old", "33.3% → 91.7%", "took longer")
}

func TestAFitSaysWhereItsFiguresComeFrom(t *testing.T) {
	for _, outcome := range []string{"0\n", "1\n"} {
		for _, count := range []int{3, 10, 30} {
			output := strings.Join(strings.Fields(outputWith(t, "success\n"+strings.Repeat(outcome, count), "fit --all -")), " ")
			if note := regexp.MustCompile(`step_success: [^.]*`).FindString(output); note == "" || strings.Contains(note, "middle of its draws") {
				t.Errorf("%d runs of %s: the value is next to the counted one, and its note is %q", count, outcome, note)
			}
		}
	}
	checkHas(t, outputWith(t, "", "sweep --vary retry_pool=1 "+filepath.Join("testdata", "format1", "fitted.toml")), "Some figures are simulated.")
}
