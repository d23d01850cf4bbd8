package engine

import (
	"context"
	"fmt"
	"math"
	"testing"

	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/study"
)

func evaluated(t testing.TB, request Request) *Result {
	t.Helper()
	r, err := Evaluate(study.Context(t), request, nil)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestCoreTable(t *testing.T) {
	for settings, want := range map[string]string{
		"":                                    "81.1% 1625 374 1 21.23",
		"retries=0":                           "67.0% 1345 314 341 26.10",
		"retries=3":                           "81.1% 1610 390 0 20.85",
		"recall=50%":                          "59.5% 1192 808 0 20.68",
		"recall=50% retries=3":                "59.5% 1198 802 0 20.54",
		"recall=1 retries=0":                  "73.6% 1475 0 525 26.43",
		"recall=1 retries=0 checkpoint=true":  "90.5% 1801 0 199 20.38",
		"recall=1 retries=3 shared_cause=1":   "35.8% 696 0 1304 29.35",
		"steps=50 step_success=99% recall=0%": "60.5% 1235 765 0 50.00",
		// Keys that cannot change an outcome leave the reference stream alone.
		"attempt_cost=3 backoff=1 write=keyed fallback_overlap=50% hard_share=30% budget=1e9": "81.1% 1625 374 1 21.23",
	} {
		s := given(t, settings)
		run := evaluated(t, Request{Settings: s}).Simulated
		exact := Exact(s.with(Budget, Unset)).Of(Success).Value
		if got := fmt.Sprint(numfmt.Percent(exact), " ", run.Succeeded, run.SilentlyWrong, run.GaveUp, " ", numfmt.Amount(run.Of(Attempts).Value)); got != want {
			t.Errorf("%s: got %s, want %s", settings, got, want)
		}
	}
}

func TestWorkedExamples(t *testing.T) {
	const (
		checked = "steps=10 recall=90% restarts=0 "
		ladder  = "steps=1 step_success=33/47 shared_cause=5/14 dependency_share=1/5 recall=1 restarts=0 policy=triage retry_success=8/9 fallback_success=60% replan_success=1 "
		region  = "steps=10 recall=1 shared_cause=50% fallbacks=1 restarts=0 "
		saga    = "steps=5 step_success=70% recall=1 retries=2 restarts=0 write=keyed "
		green   = "steps=1 step_success=25% recall=99.3% retries=10"
		vote    = "recall=0 branches=3 vote=on "
		search  = "steps=1 step_success=80% recall=1 retries=0 restarts=0 branches=5 "
		early   = "steps=5 recall=99.9% retries=10 "
	)
	for _, c := range []struct {
		settings        string
		figure          Figure
		want, tolerance float64
	}{
		{"recall=0", Success, 0.358, 5e-4},
		{"recall=0 steps=30 step_success=92%", Success, 0.082, 5e-4},
		{"recall=0 steps=24", Success, 0.292, 5e-4},
		{"recall=0 steps=24 drift=0.2%", Success, 0.162, 5e-4},
		{"recall=0 steps=10", Success, 0.599, 5e-4},
		{"recall=0 steps=10 drift=0.2%", Success, 0.544, 5e-4},
		{checked + "retry_success=60%", Success, 0.792, 5e-4},
		{checked, Success, 0.930, 5e-4},
		{checked + "restarts=2", Success, 0.949, 5e-4},
		{checked + "restarts=2 checkpoint=4", Success, 0.949, 5e-4},
		{checked + "restarts=2", Attempts, 10.57, 5e-3},
		{checked + "restarts=2 checkpoint=4", Attempts, 10.50, 5e-3},
		{ladder + "retries=0", Success, 33.0 / 47, 1e-12},
		{ladder, Success, 41.0 / 47, 1e-12},
		{ladder + "fallbacks=1", Success, 44.0 / 47, 1e-12},
		{ladder + "fallbacks=1 replans=1", Success, 45.0 / 47, 1e-12},
		{region, Success, 0.975, 5e-4},
		{region + "fallback_overlap=1", Success, 0.776, 5e-4},
		{saga, Success, 0.87, 5e-3},
		{saga + "retry_pool=2", Success, 0.65, 5e-3},
		{saga + "retry_pool=2 lost_updates=82.7%", Success, 0.86, 5e-3},
		{saga + "step_success=0", Attempts, 3, 1e-12},
		{saga + "step_success=0 breaker=false", Attempts, 15, 0},
		{green, Success, 0.979, 5e-4},
		{green, CostMultiple, 3.9, 0.05},
		{early + "step_success=95%", ZeroRecovery, 0.77, 5e-3},
		{early + "step_success=80%", ZeroRecovery, 0.33, 5e-3},
		{early + "step_success=50%", ZeroRecovery, 0.03, 5e-3},
		{early + "step_success=50%", Success, 1, 5e-3},
		{"review_recall=80%", Success, 0.950, 5e-4},
		{"review_recall=80%", Attempts, 24.78, 5e-3},
		{"review_recall=80% checkpoint=5", Success, 0.956, 5e-4},
		{"review_recall=80% checkpoint=5", Attempts, 21.77, 5e-3},
		{vote, Success, 0.865, 5e-4},
		{vote + "shared_cause=50%", Success, 0.580, 5e-4},
		{search, Success, 0.328, 5e-4},
		{search + "quorum=3", Success, 0.942, 5e-4},
		{"snowball=5%", Success, 0.764, 2.5e-3},
		{"snowball=5% checkpoint=5 fresh_context=on", Success, 0.799, 2.5e-3},
	} {
		each := sampler{ctx: t.Context(), effort: effort{least: 300_000}}
		if got := each.only(c.figure, given(t, c.settings)).Value; math.Abs(got-c.want) > c.tolerance {
			t.Errorf("%s: %s = %v, want %v", c.settings, c.figure, got, c.want)
		}
	}
}

// One failure that a checkpoint has saved dooms the second step, and one that it has not is forgotten.
func TestARestartPutsTheSnowballBackToTheCheckpoint(t *testing.T) {
	const clean, exhausted = 0.5, 0.25
	want := clean*(1-exhausted*exhausted) + exhausted*clean*(1-exhausted)
	s := given(t, "steps=2 step_success=50% recall=1 retries=1 restarts=1 checkpoint=1 snowball=100%")
	f := sampler{ctx: t.Context(), effort: effort{least: 300_000}}.figures(s)
	if got := f.Of(Success).Value; !near(got, want, 0.004) {
		t.Errorf("success is %v, want %v", got, want)
	}
}

func TestHorizons(t *testing.T) {
	for success, want := range map[string][2]int{"90%": {6, 1}, "95%": {13, 2}, "99%": {68, 10}, "99.9%": {692, 105}, "100%": {1000, 1000}, "0%": {0, 0}} {
		h := evaluated(t, Request{Settings: given(t, "recall=0 step_success="+success)}).Horizons
		if got := [2]int{h[0].Steps, h[2].Steps}; got != want || h[0].OrMore != (want[0] == maxSteps) {
			t.Errorf("%s: got %+v, want %v", success, h, want)
		}
	}
}

func TestUsuallyAgainstReliably(t *testing.T) {
	for spread, want := range map[string][2]int{"1": {692, 223}, "3": {629, 150}} {
		h := evaluated(t, Request{Settings: given(t, "recall=0 step_success=99.9% task_spread="+spread)}).Horizons
		if got := [2]int{h[0].Steps, h[1].Steps}; got != want {
			t.Errorf("a spread of %s: got %v, want %v", spread, got, want)
		}
	}
}

func TestOnlyTheCertainIsZeroOrOne(t *testing.T) {
	for settings, want := range map[string][3]string{
		"step_success=1":                                      {"100%", "0%", "0%"},
		"step_success=0 steps=100":                            {"0%", "<0.0001%", ">99.9999%"},
		"recall=1 retries=10 restarts=10":                     {">99.9999%", "0%", "<0.0001%"},
		"review_recall=1 restarts=10 steps=2":                 {">99.9999%", "0%", "<0.0001%"},
		"review_recall=1 step_success=1":                      {"100%", "0%", "0%"},
		"review_recall=0 review_false_alarm=1 step_success=1": {"0%", "0%", "100%"},
		"branches=9 quorum=1 recall=1 restarts=0":             {">99.9999%", "0%", "<0.0001%"},
		"steps=1000 step_success=1% recall=0":                 {"<0.0001%", ">99.9999%", "0%"},
		"recall=1 fallbacks=1 fallback_success=100%":          {"100%", "0%", "0%"},
	} {
		f := Exact(given(t, settings))
		if got := [3]string{Success.Format(f.Of(Success).Value), Success.Format(f.Of(SilentWrong).Value), Success.Format(f.Of(GivenUp).Value)}; got != want {
			t.Errorf("%s: got %v, want %v", settings, got, want)
		}
	}
}

func TestReplanPricesTheStepsThatDependOnIt(t *testing.T) {
	c := withSteps(t, given(t, "replans=1"),
		Step{Name: "plan"},
		Step{Name: "Search", Repeat: 2, Needs: []string{"plan"}},
		Step{Name: "aside", Needs: []string{}},
		Step{Name: "write", Needs: []string{"search"}},
	).resolve()
	var got []int
	for _, l := range c.Links {
		got = append(got, l.Replanned)
	}
	if fmt.Sprint(got) != "[4 1 2 1 1]" {
		t.Errorf("steps planned anew: %v", got)
	}
}

func TestLimitNamesTheCause(t *testing.T) {
	for settings, want := range map[string]string{
		"":                                   "The detector is the limit: more retries add under 0.1 points.",
		"retries=0":                          "Retries are the limit: more of them add 14.1 points.",
		"recall=1 shared_cause=1":            "The shared cause is the limit: it costs 64.1 points.",
		"step_success=1":                     "Nothing limits success: no task can fail.",
		"step_success=1 false_alarm=1":       "False alarms are the limit: they cost 100.0 points.",
		"step_success=1 deadline=5":          "The deadline is the limit: it costs about 100.0 points.",
		"recall=0 retries=0 restarts=0":      "The steps are the limit: more retries or a better detector alone add little.",
		"recall=1 write=blind lost_ack=100%": "Blind writes are the limit: keying them adds 64.1 points.",
	} {
		if got := evaluated(t, Request{Settings: given(t, settings)}).Limit.String(); got != want {
			t.Errorf("%s: got %q", settings, got)
		}
	}
}

func TestObjectives(t *testing.T) {
	for settings, want := range map[string]Verdict{
		"slo_success=81%":                           Met,
		"slo_success=82%":                           Missed,
		"steps=1 recall=0 slo_success=95%":          Met,
		"recall=1 retries=10 slo_success=100%":      Missed,
		"slo_recovery_cost=1.2":                     Met,
		"slo_recovery_cost=1.1":                     Missed,
		"step_success=0 slo_recovery_cost=5":        Missed,
		"slo_zero_recovery=45%":                     Missed,
		"steps=1 recall=0 budget=9 slo_success=95%": Undecided,
		"steps=1 recall=0 budget=9 slo_success=94%": Met,
	} {
		if got := evaluated(t, Request{Settings: given(t, settings)}).Objectives(); len(got) != 1 || got[0].Verdict != want {
			t.Errorf("%s: got %+v, want %s", settings, got, want)
		}
	}
}

func evaluatedInFull(t testing.TB, request Request) *Result {
	return evaluatedWith(t.Context(), request)
}

func evaluatedWith(ctx context.Context, request Request) *Result {
	r, _ := Evaluate(ctx, request, nil) // the test's context outlasts it
	return r
}
