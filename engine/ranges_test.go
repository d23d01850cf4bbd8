package engine

import (
	"math"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/internal/study"
)

func checkRange(t *testing.T, name string, got Estimate, low, high, tolerance float64) {
	t.Helper()
	if !near(got.Low, low, tolerance) || !near(got.High, high, tolerance) {
		t.Errorf("%s is %+v, want %v to %v", name, got, low, high)
	}
}

func exactOf(t *testing.T, settings string, f Figure) float64 {
	return Exact(given(t, settings)).Of(f).Value
}

// The middle 95% of 60% to 90%.
const lowRecall, highRecall = " recall=60.75%", " recall=89.25%"

func TestARangeIsThatOfTheInput(t *testing.T) {
	r := evaluatedInFull(t, Request{Settings: given(t, "recall=60%..90%"), Plot: &Plot{Figure: Success, Axes: []Axis{{Retries, []float64{0, 3}}}}})
	for _, f := range []Figure{Success, Attempts} {
		checkRange(t, f.String(), r.Figures.Range(f), exactOf(t, lowRecall, f), exactOf(t, highRecall, f), 1e-6)
		if got := r.Figures.Of(f); got != exactly(exactOf(t, "recall=75%", f)) {
			t.Errorf("at the slider, %s is %v", f, got)
		}
	}
	checkRange(t, "the curve", r.ByLength[49].Current, exactOf(t, "steps=50"+lowRecall, Success), exactOf(t, "steps=50"+highRecall, Success), 1e-5)
	checkRange(t, "the sweep", r.Grid.Values[0], exactOf(t, "retries=0"+lowRecall, Success), exactOf(t, "retries=0"+highRecall, Success), 1e-5)
	worst, best := evaluatedInFull(t, Request{Settings: given(t, lowRecall)}), evaluatedInFull(t, Request{Settings: given(t, highRecall)})
	if h := r.Horizons[0]; h.Low != worst.Horizons[0].Steps || math.Abs(float64(h.High-best.Horizons[0].Steps)) > 1 {
		t.Errorf("the horizon is %+v", h)
	}
}

func TestSimulatedFiguresHaveRangesToo(t *testing.T) {
	r := evaluatedInFull(t, Request{Settings: given(t, "attempt_seconds=1..3 step_success=100% steps=10")})
	checkRange(t, "p95", r.Source(SecondsP95).Range(SecondsP95), 10.5, 29.5, 0.06)
	chain := study.Size("steps=5 step_success=80%", "")
	r = evaluatedInFull(t, Request{Settings: given(t, chain+" recall=60%..90% budget=1000")})
	checkRange(t, "under a limit", r.Figures.Range(Success), exactOf(t, chain+lowRecall, Success), exactOf(t, chain+highRecall, Success), 0.02)
}

func TestTypedRangesAreIndependentAndDrawsAreJoint(t *testing.T) {
	const costs = "steps=1 step_success=100% "
	// The sum of two even draws from 0 to 1 has 2.5% below √0.05.
	apart := evaluatedInFull(t, Request{Settings: given(t, costs+"attempt_cost=0..1 check_cost=0..1")})
	checkRange(t, "apart", apart.Figures.Range(Cost), math.Sqrt(0.05), 2-math.Sqrt(0.05), 0.1)
	opposed := withDraws(t, withDraws(t, given(t, costs), AttemptCost, 0, 1), CheckCost, 1, 0)
	checkRange(t, "opposed", evaluatedInFull(t, Request{Settings: opposed}).Figures.Range(Cost), 1, 1, 1e-9)
}

func TestAStepHasARangeOfItsOwn(t *testing.T) {
	shaky := Step{Own: map[Key]float64{StepSuccess: 0.7}, Doubts: map[Key]Doubt{StepSuccess: uniformDoubt(StepSuccess, 0.5, 0.9)}}
	s := withSteps(t, given(t, "recall=0 step_success=50%"), shaky, Step{})
	checkRange(t, "success", evaluatedInFull(t, Request{Settings: s}).Figures.Range(Success), 0.255, 0.445, 1e-9)

	// A step that is moved keeps to the chain's draws.
	chain := given(t, "steps=2 recall=0 step_success=50%..90%")
	moved, _ := chain.WithOwn(0, StepSuccess, 0.85)
	gain := evaluatedInFull(t, Request{Settings: moved}).Figures.ChangeFrom(evaluatedInFull(t, Request{Settings: chain}).Figures, Success)
	checkRange(t, "the gain", gain, 0.89*0.11/2, 0.51*0.49/2, 1e-4)
}

func TestAWhatIfStaysSharp(t *testing.T) {
	before := evaluatedInFull(t, Request{Settings: given(t, "recall=60%..90%")}).Figures
	after := evaluatedInFull(t, Request{Settings: given(t, "recall=60%..90% steps=19")}).Figures
	gain := func(recall string) float64 {
		return exactOf(t, "steps=19"+recall, Success) - exactOf(t, recall, Success)
	}
	checkRange(t, "the change", after.ChangeFrom(before, Success), gain(highRecall), gain(lowRecall), 1e-6)

	if pending := Exact(given(t, "recall=60%..90%")).ChangeFrom(before, Success); !math.IsInf(pending.High, 1) {
		t.Errorf("a change with no draws is %v", pending)
	}
	if cost := Exact(given(t, "unit=USD")).ChangeFrom(Exact(Defaults()), Cost); !math.IsNaN(cost.Value) {
		t.Errorf("dollars less calls is %v", cost)
	}
}

func TestAnObjectiveNeedsItsWholeRange(t *testing.T) {
	for target, want := range map[string]Verdict{"66%": Met, "70%": Undecided, "88%": Undecided, "90%": Missed} {
		met := false
		r, _ := Evaluate(t.Context(), Request{Settings: given(t, "recall=60%..90% slo_success="+target)}, func(partial *Result) {
			met = met || partial.Objectives()[0].Verdict == Met
		})
		if got := r.Objectives()[0].Verdict; got != want || met != (want == Met) {
			t.Errorf("%s is %s, want %s; met on the way: %v", target, got, want, met)
		}
	}
}

func TestTheLimitIsNamedOnlyIfItHoldsInMostDraws(t *testing.T) {
	sure := evaluatedInFull(t, Request{Settings: given(t, "recall=60%..90%")})
	if want := "The detector is the limit: a perfect one adds 10.7 to 33.6 points."; sure.Limit.String() != want || sure.Limit.MeasureNext != nil {
		t.Errorf("the limit is %q", sure.Limit)
	}
	open := evaluatedInFull(t, Request{Settings: given(t, "step_success=94%..96% recall=78%..82% shared_cause=0%..100% attempt_cost=1..9")})
	if !strings.HasPrefix(open.Limit.String(), "The evidence cannot tell what limits success. Measure shared cause next: retry") || open.Limit.MeasureNext.Key != SharedCause {
		t.Errorf("the limit is %q", open.Limit)
	}
}

func TestLeversGoDrawByDraw(t *testing.T) {
	const chain = "steps=3 restarts=0 retries=2 step_success=70% shared_cause=0 "
	r := evaluatedInFull(t, Request{Settings: given(t, chain+"recall=0%..100% check_cost=0..1"), Advise: true, Target: 0.9, Keep: study.Size([]Key{Fallbacks, Replans, Policy, Checkpoint}, nil)})
	firsts := map[Key]float64{}
	for _, lever := range r.Advice.Levers {
		firsts[lever.Key] = lever.First
		if lever.Key != Recall {
			continue
		}
		low, high := exactOf(t, chain+"recall=98.75%", Success)-exactOf(t, chain+"recall=97.5%", Success), 0.0
		for percent := range 100 {
			s := given(t, chain).with(Recall, float64(percent)/100)
			high = max(high, Exact(s.everywhere(Recall, halveMisses)).Of(Success).Value-Exact(s).Of(Success).Value)
		}
		checkRange(t, lever.Text, lever.Figures.ChangeFrom(r.Figures, Success), low, high, 0.002)
	}
	if sum := firsts[StepSuccess] + firsts[Recall] + firsts[Steps] + firsts[Retries] + firsts[Restarts] + firsts[Fallbacks] + firsts[Replans] + firsts[ReviewRecall] + firsts[Branches]; !near(sum, 1, 1e-9) {
		t.Errorf("the firsts add up to %v: %v", sum, firsts)
	}
	if cheapest := r.Advice.Search.Closest; !cheapest.Figures.Ranged() || !r.Advice.ToTarget[0].Figures.Ranged() {
		t.Error("the finalists have no ranges")
	}
}

func TestAnOpenChoiceOfLeverNamesWhatDecidesIt(t *testing.T) {
	r := evaluatedWith(moderateContext(t), Request{Settings: given(t, "steps=3 step_success=90% retries=0 restarts=0 recall=20%..100% check_cost=0..1"), Advise: true, Target: 0.5})
	if next := r.Advice.MeasureNext; next == nil || next.Key != Recall || r.Advice.Levers[0].First > 0.9 {
		t.Errorf("next is %v, and the first lever is first in %v", next, r.Advice.Levers[0].First)
	}
}

func TestUnrecordedTimeIsUndefinedUntilItIsSet(t *testing.T) {
	s, _ := Defaults().WithDoubt(AttemptSeconds, Doubt{At: 1, Assumed: true})
	r := evaluatedInFull(t, Request{Settings: s})
	for _, seconds := range []float64{r.Figures.Of(Seconds).Value, r.Simulated.Of(SecondsP95).Value, r.Worst.Seconds} {
		if !math.IsNaN(seconds) {
			t.Errorf("a time is %v", seconds)
		}
	}
	if f := Exact(s.with(AttemptSeconds, 2)); f.Of(Seconds).Value != 2*f.Of(Attempts).Value {
		t.Errorf("with a time set, a task takes %v", f.Of(Seconds))
	}
}
