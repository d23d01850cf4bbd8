package engine

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/agentodds/agentodds/internal/study"
)

func advised(t *testing.T, s Settings, target float64) *Advice {
	return evaluatedWith(moderateContext(t), Request{Settings: s, Advise: true, Target: target}).Advice
}

// searched is the search alone, with those keys kept.
func searched(t testing.TB, s Settings, target float64, keep ...Key) *Search {
	base := pairedSampler(t.Context(), 1e5).figures(s)
	return newSearchJob(moderateContext(t), Request{Settings: s, Target: target, Keep: keep}, base, &Advice{}, nil).search()
}

// unsearched is the levers and the changes of one setting.
func unsearched(ctx context.Context, s Settings, target float64) *Advice {
	request := Request{Settings: s, Target: target}
	advice := newAdvice(ctx, request, Exact(s), nil)
	advice.addReaches(ctx, request, Exact(s), nil)
	return advice
}

func TestAdviceAtTheDefaults(t *testing.T) {
	advice := unsearched(t.Context(), Defaults(), 0.95)
	for i, want := range []string{"branches=3 quorum=2 vote=on", "review_recall=80% review_cost=1 review_seconds=1", "step_success=97.5%", "recall=90%"} {
		if got := advice.Levers[i]; !got.Settings.Equal(given(t, want)) {
			t.Errorf("lever %d is %q, want %s", i+1, got.Text, want)
		}
	}
	retries := advice.ToTarget[slices.IndexFunc(advice.ToTarget, func(r Reach) bool { return r.Key == Retries })]
	if ceiling := Success.Format(retries.Figures.Of(Success).Value); retries.Reached || ceiling != "81.1%" {
		t.Errorf("retries: reached %v, ceiling %s", retries.Reached, ceiling)
	}
}

func TestFollowingAdviceGivesThePromisedFigure(t *testing.T) {
	forRandomExactSettings(t, study.Size(3, 24), func(t *testing.T, s Settings) {
		target := math.Ceil(50+50*Exact(s).Of(Success).Value-0.5) / 100
		advice := unsearched(study.Context(t), s, target)
		for _, lever := range advice.Levers {
			got, promised := simulated(t, lever.Settings, 5000).Of(Success), lever.Figures.Of(Success).Value
			if len(Differences(s, lever.Settings)) == 0 || math.Abs(got.Value-promised) > 2.5*got.Margin() {
				t.Errorf("%s: promised %v, simulated %v", lever.Text, promised, got)
			}
		}
		for _, reach := range advice.ToTarget {
			k, value := reach.Key, reach.Settings.Get(reach.Key)
			followed, err := s.With(k, value)
			if got := Exact(followed).Of(Success).Value; err != nil || got != reach.Figures.Of(Success).Value || meets(got, target) != reach.Reached {
				t.Errorf("%s: got %v, %v for a target of %v", reach.Text, got, err, target)
			}
			if values := valuesToTry(&s, k); reach.Reached && value != s.Get(k) {
				if less := values[slices.Index(values, value)-1]; meets(Exact(s.with(k, less)).Of(Success).Value, target) {
					t.Errorf("%s is not the least change: %v is enough", reach.Text, less)
				}
			}
		}
	})
}

func TestFixFirstFindsTheWeakStep(t *testing.T) {
	s := withSteps(t, Defaults(), Step{Name: "a"}, Step{Name: "weak", Own: map[Key]float64{Recall: 0.1}}, Step{Name: "c", Own: map[Key]float64{StepSuccess: 0.9}})
	if move := fixFirst(t.Context(), s, Exact(s), nil); move.Step != "weak" || Exact(s).WorstStep() != 1 {
		t.Errorf("got %q, and the worst step is %d", move.Text, Exact(s).WorstStep())
	}
	if worst := Exact(Defaults()).WorstStep(); worst != -1 {
		t.Errorf("step %d of an even chain is called the worst", worst)
	}
}

func TestPolicySearchAgreesWithBruteForce(t *testing.T) {
	const target = 0.965
	s := given(t, "steps=2 step_success=70% recall=97% shared_cause=40% dependency_share=30% fallback_cost=3 replan_cost=2 checkpoint_cost=0.1 loss_wrong=40 loss_given_up=15")
	cheapest, leastLoss := math.Inf(1), math.Inf(1)
	var all []*Figures
	var try func(s Settings, keys []Key)
	try = func(s Settings, keys []Key) {
		if len(keys) > 0 {
			for value := 0.0; value <= keys[0].Info().Max && (keys[0] != Checkpoint || value < 2); value++ {
				try(s.with(keys[0], value), keys[1:])
			}
			return
		}
		f := Exact(s)
		all, leastLoss = append(all, f), min(leastLoss, f.Of(TotalCost).Value)
		if f.Of(Success).Value >= target {
			cheapest = min(cheapest, f.Of(Cost).Value)
		}
	}
	keep := study.Size([]Key{Policy, Restarts}, nil)
	try(s, slices.DeleteFunc([]Key{Retries, Fallbacks, Replans, Policy, Restarts, Checkpoint}, func(k Key) bool { return slices.Contains(keep, k) }))

	search := searched(t, s, target, keep...)
	if f := Exact(search.Cheapest.Settings); f.Of(Success).Value < target || f.Of(Cost).Value > cheapest*sameCost {
		t.Errorf("%s gives %v for %v; brute force finds %v", search.Cheapest.Text, f.Of(Success).Value, f.Of(Cost).Value, cheapest)
	}
	if got := Exact(search.LeastLoss.Settings).Of(TotalCost).Value; got > leastLoss*sameCost {
		t.Errorf("%s costs %v; brute force finds %v", search.LeastLoss.Text, got, leastLoss)
	}
	if !slices.Contains(search.Cheapest.RestsOn, FallbackSuccess) && !slices.Contains(search.Cheapest.RestsOn, ReplanSuccess) {
		t.Errorf("%s rests on %v", search.Cheapest.Text, search.Cheapest.RestsOn)
	}
	for _, p := range search.Frontier {
		if slices.ContainsFunc(all, func(f *Figures) bool {
			return f.Of(Cost).Value <= p.Cost && f.Of(Success).Value > p.Success.Value+2*shareGrain
		}) {
			t.Errorf("%+v is not on the frontier", p)
		}
	}
}

func TestAdviceUnderLimitsIsSimulated(t *testing.T) {
	s := given(t, "steps=2 step_success=70% recall=1 restarts=0 retry_pool=0")
	search := searched(t, s, 0.9)
	if f := search.Cheapest.Figures; f.Exact() || f.Of(Success).Low < 0.9 {
		t.Errorf("%s: %d tasks, success %v", search.Cheapest.Text, f.Tasks, f.Of(Success))
	}
}

func TestNoPolicyIsCalledNoRecovery(t *testing.T) {
	plain := given(t, "steps=2 false_alarm=10%")
	own := withSteps(t, plain, Step{Name: "a", Own: map[Key]float64{Retries: 2}}, Step{Name: "b"})
	for want, s := range map[string]Settings{"give up at the first flag": plain, "only the steps' own recovery": own} {
		if search := searched(t, s, 0.9, ReviewRecall); search.Frontier[0].Text != want || search.Exhaustive != (s.named == nil) {
			t.Errorf("the frontier starts with %+v, want %q", search.Frontier[0], want)
		}
	}
}
