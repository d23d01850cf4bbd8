package fit

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/study"
)

// spreadIn fits the time spread alone.
func spreadIn(set *runs.Set) *Result {
	f := &fitter{set: set, tasks: set.Tasks()}
	f.Settings = engine.Defaults()
	f.fitTimeSpread()
	return &f.Result
}

// timedRuns each make that many calls to one tool.
func timedRuns(count, calls int, seconds func(run int) float64) *runs.Set {
	set := &runs.Set{}
	for i := range count {
		run := &runs.Run{Name: fmt.Sprint(i), Outcome: runs.Succeeded, Detail: runs.ToolCalls}
		for range calls {
			run.Calls = append(run.Calls, runs.Call{Seconds: float32(seconds(i))})
		}
		set.Add(run)
	}
	return set
}

func TestTimeSpreadIsRecoveredAndGivesTheP95(t *testing.T) {
	for _, spread := range []float64{1, 3, 1.5}[:study.Size(2, 3)] {
		truth, _ := settingsOf(t, fmt.Sprint("tasks=300 steps=10 step_success=90% attempt_seconds=2 time_spread=", spread, study.Size(" restarts=0", "")))
		result := fitted(t, throughSpans(t, truth, 1), "")
		if e := result.estimate(engine.TimeSpread); e.Source != Measured || e.Low > spread || e.High < spread || e.High-e.Low > (spread-1)/8 {
			t.Errorf("a spread of %v gives %v, from %v to %v", spread, e.Value, e.Low, e.High)
		}
		p95 := result.Checks[slices.IndexFunc(result.Checks, func(c Check) bool { return c.Name == "seconds_p95" })]
		if math.Abs(p95.Predicted/p95.Observed.Value-1) > 0.1 {
			t.Errorf("a spread of %v gives %+v", spread, p95)
		}
		if caveat := mustSet(result.Settings, engine.SLOSecondsP95, 100).Caveat(); (caveat == "") != (spread > 1) {
			t.Errorf("a spread of %v has the caveat %q", spread, caveat)
		}
	}
}

func TestEachStepHasItsOwnSpread(t *testing.T) {
	truth, _ := settingsOf(t, "tasks=1200 step_success=80% retries=1 fallbacks=1 fallback_cost=5")
	spreads := []float64{1, 1.5, 3}
	var steps []engine.Step
	for i, seconds := range []float64{30, 0.2, 4} {
		steps = append(steps, engine.Step{Own: map[engine.Key]float64{engine.TimeSpread: spreads[i], engine.AttemptSeconds: seconds}})
	}
	found := spreadIn(throughSpans(t, must(truth.WithSteps(steps)), 1)).TimeSpreads
	for i, want := range spreads {
		if got := found[i]; got.Low > want || got.High < want || got.High-got.Low > (want-1)/3 {
			t.Errorf("a spread of %v gives %+v", want, got)
		}
	}
}

func TestFixedTimesHaveNoSpread(t *testing.T) {
	for _, changes := range []string{
		"failure_seconds=30 recall=60%", "fallbacks=1 replans=1 fallback_cost=4 backoff=3", "deadline=4.5", "branches=3 quorum=2 deadline=4.5",
	} {
		truth, _ := settingsOf(t, "tasks=100 steps=4 step_success=75% "+changes)
		if e := spreadIn(throughSpans(t, truth, 1)).estimate(engine.TimeSpread); e.High != 1 || e.Source != Measured {
			t.Errorf("%s gives %v, up to %v, %s", changes, e.Value, e.High, e.Source)
		}
	}
}

func TestRoundedMissingAndFewDurations(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	onAClockOfSeconds := func(seconds, spread float64) func(int) float64 {
		return func(int) float64 {
			return math.Floor(random.Float64() + seconds*math.Pow(spread, random.NormFloat64()))
		}
	}
	everyOtherRun := func(run int) float64 { return float64(run%2) * math.Pow(2, random.NormFloat64()) }
	for name, c := range map[string]struct {
		set   *runs.Set
		want  float64
		basis Source
	}{
		"fixed, between ticks": {timedRuns(100, 5, onAClockOfSeconds(1.5, 1)), 1, Measured},
		"a few ticks":          {timedRuns(1000, 5, onAClockOfSeconds(4, 1.1)), 1.1, Measured},
		"below a tick":         {timedRuns(100, 5, onAClockOfSeconds(0.5, 2)), 1, Assumed},
		"half are missing":     {timedRuns(4000, 5, everyOtherRun), 2, Measured},
		"few":                  {timedRuns(2, 5, onAClockOfSeconds(100, 2)), 1, Assumed},
	} {
		if e := spreadIn(c.set).estimate(engine.TimeSpread); math.Abs(e.Value-c.want) > 0.02 || e.Source != c.basis {
			t.Errorf("%s: %v, %s", name, e.Value, e.Source)
		}
	}
	if found := spreadIn(timedRuns(50, 5, func(int) float64 { return 0 })); found.Estimates != nil {
		t.Errorf("no durations give %+v", found.Estimates)
	}
}

func TestTheIntervalOfTimeSpreadCoversTheTruth(t *testing.T) {
	const fits = 200
	source := rand.NewPCG(2, 2)
	random := rand.New(source)
	for name, seconds := range map[string]func() func(int) float64{
		"independent calls": func() func(int) float64 {
			return func(int) float64 { return math.Pow(2, random.NormFloat64()) }
		},
		"calls alike within a run": func() func(int) float64 {
			ofRun := make([]float64, 60)
			for i := range ofRun {
				ofRun[i] = math.Pow(2, random.NormFloat64())
			}
			return func(run int) float64 { return ofRun[run] }
		},
	} {
		source.Seed(2, 2)
		covered := 0
		for range fits {
			if e := spreadIn(timedRuns(60, 4, seconds())).estimate(engine.TimeSpread); e.Low <= 2 && 2 <= e.High {
				covered++
			}
		}
		t.Logf("%s: %d of %d", name, covered, fits)
		if covered < 0.9*fits {
			t.Errorf("%s: %d of %d intervals cover the truth", name, covered, fits)
		}
	}
}

func TestASpreadThatDoesNotGiveTheP95DecidesNoObjective(t *testing.T) {
	var table strings.Builder
	table.WriteString("run,step,seconds,success\n")
	random := rand.New(rand.NewPCG(3, 3))
	for run := range 100 {
		for step := range 1 + 20*(run%10/9) {
			fmt.Fprintf(&table, "%d,%d,%.3f,1\n", run, step+1, math.Pow(1.5, random.NormFloat64()))
		}
	}
	result := fitted(t, tableOf(t, table.String()), "")
	if e := result.estimate(engine.TimeSpread); e.Low > 1.5 || e.High < 1.5 || e.Source != Measured {
		t.Errorf("the spread is %v, from %v to %v", e.Value, e.Low, e.High)
	}
	s := mustSet(result.Settings, engine.SLOSecondsP95, 15)
	if !strings.Contains(s.Caveat(), "not shown to vary as the runs' do") || mustSet(s, engine.TimeSpread, 4).Caveat() != "" {
		t.Errorf("the caveat is %q", s.Caveat())
	}
}
