package fit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/ingest"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/study"
)

func checkWarns(t *testing.T, result *Result, part string) {
	t.Helper()
	if !slices.ContainsFunc(result.Warnings(), func(w string) bool { return strings.Contains(w, part) }) {
		t.Errorf("no warning has %q: %q", part, result.Warnings())
	}
}

func checkBases(t *testing.T, result *Result, basis Source, keys ...engine.Key) {
	t.Helper()
	for _, key := range keys {
		if e := result.estimate(key); e.Source != basis || e.Note == "" {
			t.Errorf("%s should be %s, with a note: %+v", key, basis, e)
		}
	}
}

func tableOf(t *testing.T, csv string) *runs.Set {
	t.Helper()
	set, err := ingest.Read(t.Context(), []string{"-"}, ingest.Options{Stdin: strings.NewReader(csv)})
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func simulatedWith(t *testing.T, changes string) *runs.Set {
	truth, _ := settingsOf(t, changes)
	return unpriced(simulated(truth, 1))
}

func TestSuccessAgreesWithTheEngine(t *testing.T) {
	for _, changes := range []string{
		"", "restarts=10 retries=0 recall=100%", "shared_cause=40% retries=3 retry_success=60% steps=200",
		"shared_cause=70% step_success=60% fallbacks=2 replans=1 fallback_success=50% steps=4 hard_share=25% hard_factor=1.5",
		"task_spread=4 shared_cause=30% retry_success=60% fallbacks=1 steps=5", "task_spread=30 hard_share=20% hard_factor=2",
	} {
		settings, _ := settingsOf(t, changes)
		got := 0.0
		classes, _ := model{chain: chainOf(settings)}.odds(pointOf(settings))
		for _, class := range classes {
			got += class.share * class.success(chainOf(settings))
		}
		if want := engine.Exact(settings).Of(engine.Success).Value; math.Abs(got-want) > 1e-8 {
			t.Errorf("%q: %v, engine %v", changes, got, want)
		}
	}
}

func TestAFewRunsWithNoOutcomeAreCountedInAWarning(t *testing.T) {
	set := simulatedWith(t, "tasks=100 steps=5 step_success=80%")
	for _, run := range set.Runs[:7] {
		run.Outcome = runs.NoOutcome
	}
	checkWarns(t, fitted(t, set, ""), "7 runs have no outcome")
}

func TestWithoutOutcomesRecallIsAssumed(t *testing.T) {
	set := simulatedWith(t, study.Size("tasks=400", "tasks=1000")+" steps=5 step_success=80%")
	for _, run := range set.Runs {
		run.Outcome = runs.NoOutcome
	}
	result := fitted(t, set, "")
	checkBases(t, result, Assumed, engine.Recall, engine.HardShare, engine.HardFactor)
	checkWarns(t, result, "With no outcomes, success and advice are guesses")
	// 16% of first attempts are flagged, so a recall of 40% makes 40% wrong.
	if got := fitted(t, set, "recall=40%").estimate(engine.StepSuccess); math.Abs(got.Value-0.6) > 0.03 {
		t.Errorf("step success at a pinned recall is %+v", got)
	}
}

func TestOneRetryLeavesRetrySuccessUnset(t *testing.T) {
	set := simulatedWith(t, "tasks=2000 steps=5 step_success=80% shared_cause=20% retry_success=50% restarts=0")
	result := fitted(t, set, "")
	if e := result.estimate(engine.RetrySuccess); e.Value != engine.Unset || e.Source != Assumed || !strings.Contains(e.Note, "one retry") {
		t.Errorf("retry success is %+v", e)
	}
	checkBases(t, result, Measured, engine.Steps, engine.Retries, engine.Restarts)
	checkBases(t, result, Inferred, coreKeys...)

	result = fitted(t, set, "shared_cause=20%")
	if e := result.estimate(engine.SharedCause); !e.Pinned || e.Value != 0.2 || e.Low != 0.2 || e.High != 0.2 {
		t.Errorf("the pinned shared cause is %+v", e)
	}
	if e := result.estimate(engine.RetrySuccess); math.Abs(e.Value-0.5) > 0.05 {
		t.Errorf("with shared cause pinned, retry success is %+v", e)
	}
}

func TestOneRunGivesWideIntervals(t *testing.T) {
	result := fitted(t, tableOf(t, "run,tool,error,outcome\n1,search,yes,pass\n1,search,no,pass\n"), "")
	checkWarns(t, result, "Too few runs")
	checkWarns(t, result, "do not mark their steps")
	for _, key := range coreKeys {
		if e := result.estimate(key); e.High-e.Low < 0.5 {
			t.Errorf("%s is too sure: %+v", key, e)
		}
	}
}

func TestOutcomesAloneGivePassK(t *testing.T) {
	csv := "task,outcome\n"
	for task, successes := range slices.Repeat([]int{4, 4, 4, 3, 3, 2, 1, 0, 0, 0}, 5) {
		for trial := range 4 {
			csv += fmt.Sprintf("%d,%v\n", task, trial < successes)
		}
	}
	for _, pins := range []string{"", "steps=12 recall=90% retries=2 restarts=1", "steps=12"}[:study.Size(2, 3)] {
		result := fitted(t, tableOf(t, csv), pins)
		checkBases(t, result, Assumed, engine.Steps, engine.Recall, engine.SharedCause, engine.Retries)
		checkBases(t, result, Inferred, engine.StepSuccess, engine.TaskSpread)
		for k, observed := range result.Observed.PassAll {
			if predicted := engine.Exact(result.Settings).PassAll[k]; math.Abs(predicted-observed) > 0.02 {
				t.Errorf("%q: pass^%d is %v, observed %v", pins, k+1, predicted, observed)
			}
		}
	}
}

func TestAlikeTasksAreNotCalledHard(t *testing.T) {
	truth, _ := settingsOf(t, study.Size("tasks=200", "tasks=800")+" steps=4 step_success=80%")
	if e := fitted(t, unpriced(simulated(truth, 4)), "").estimate(engine.HardShare); e.Value != 0 || !strings.Contains(e.Note, "no sign") {
		t.Errorf("hard share is %+v", e)
	}
}

func TestCountsOfCallsGiveRecall(t *testing.T) {
	truth, _ := settingsOf(t, "tasks=3000 steps=10 step_success=90% recall=70% retries=10 restarts=0")
	csv := "success,tool_calls,tool_errors\n"
	for _, run := range simulated(truth, 1).Runs {
		csv += fmt.Sprintf("%v,%d,%d\n", run.Outcome == runs.Succeeded, run.CallCount, run.Errors)
	}
	checkRecovers(t, truth, fitted(t, tableOf(t, csv), "retries=10"), engine.Steps, engine.StepSuccess, engine.Recall)
}

func TestSaysWhereTheModelFitsBadly(t *testing.T) {
	for changes, warning := range map[string]string{
		"step_success=70% retry_success=100% recall=100%":        "retries that work (observed 100%",
		"step_success=99% drift=5%":                              "Some steps fail more often",
		"shared_cause=50% policy=replan-first replans=1 steps=8": "before their retries are used up",
	} {
		checkWarns(t, fitted(t, simulatedWith(t, study.Size("tasks=300", "tasks=1000")+" steps=5 "+changes), ""), warning)
	}
	checkWarns(t, fitted(t, simulatedWith(t, "tasks=200 steps=5"), "false_alarm=30% attempt_cost=2"), "have false_alarm as pinned")
}

func TestStepsAfterGivingUpAreNotEvidence(t *testing.T) {
	truth, _ := settingsOf(t, "tasks=3000 steps=6 step_success=80% shared_cause=40% restarts=0 breaker=false")
	checkRecovers(t, truth, fitted(t, unpriced(simulated(truth, 1)), ""), coreKeys...)
}

func TestCountsPastTheModelsRangeAreCapped(t *testing.T) {
	result := fitted(t, tableOf(t, "run,tool,error\n"+strings.Repeat("1,search,timeout\n", 15)), "")
	checkWarns(t, result, "the model stops at 10")
	if got := result.Settings.Get(engine.Retries); got != 10 {
		t.Errorf("retries is %v", got)
	}
}

func TestStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	set := simulatedWith(t, "tasks=50")
	if _, err := Runs(ctx, set, analysis.Count(set), engine.Defaults(), nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestWhatTheRunsCannotTellIsWideAndInTheMiddle(t *testing.T) {
	s := fitted(t, tableOf(t, "success\n"+strings.Repeat("1\n0\n", 100)), "").Settings
	for _, key := range []engine.Key{engine.Recall, engine.SharedCause} {
		if d := s.Doubt(key); d.Low > 0.05 || d.High < 0.95 || math.Abs(d.At-0.5) > 0.15 {
			t.Errorf("%s is %v, from %v to %v", key, d.At, d.Low, d.High)
		}
	}
	if d := s.Doubt(engine.TaskSpread); d.Low > 1.2 || d.High < 20 || d.At < 1.5 {
		t.Errorf("the spread is %v, from %v to %v", d.At, d.Low, d.High)
	}
	if !s.Doubt(engine.FallbackSuccess).Assumed || math.Abs(engine.Exact(s).Of(engine.Success).Value-0.5) > 0.002 {
		t.Error("the fallback is not assumed, or success is not as observed")
	}
}

func TestACountThatNoRunUsedUpMayBeHigher(t *testing.T) {
	s := fitted(t, tableOf(t, "run,step,error,outcome\n1,a,yes,pass\n1,a,no,pass\n"), "").Settings
	if retries, restarts := s.Doubt(engine.Retries), s.Doubt(engine.Restarts); retries.At != 1 || retries.Low != 1 || retries.High < 4 || restarts.High < 3 {
		t.Errorf("retries are %v to %v, and restarts up to %v", retries.Low, retries.High, restarts.High)
	}
}

func TestALimitThatTheFitKnowsNothingOfDoesNotFlatterSuccess(t *testing.T) {
	result := fitted(t, simulatedWith(t, "tasks=500 steps=5 step_success=80% recall=100% retries=3 restarts=0 budget=6"), "")
	if got, observed := engine.Exact(result.Settings).Of(engine.Success).Value, result.Observed.Success; got > observed.High || got < observed.Low {
		t.Errorf("success is %v, observed %+v", got, *observed)
	}
}
