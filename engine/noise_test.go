package engine

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/internal/study"
)

func limitOf(t *testing.T, s Settings) string {
	g := sampler{ctx: t.Context(), effort: effort{least: 5000}}
	return g.limit(s, g.figures(s)).String()
}

func TestNoSeedNamesALimitByChance(t *testing.T) {
	for settings, want := range map[string]string{
		"step_success=99.9% recall=0 retries=0 restarts=0 budget=1e6": stepsAreTheLimit,
		"recall=0 retries=0 restarts=0 budget=20 reserve=50%":         "The simulation shows no clear limit",
		"budget=1e6":            "The detector is the limit: a perfect one adds about 18.9 points.",
		"recall=1 retry_pool=0": "The retry pool is the limit",
	} {
		for seed := range 12 {
			if got := limitOf(t, given(t, fmt.Sprint(settings, " seed=", seed))); !strings.HasPrefix(got, want) {
				t.Errorf("%s, seed %d: %s", settings, seed, got)
			}
		}
	}
}

func TestTwoLimitsWithinTheNoiseAreBothNamed(t *testing.T) {
	// Blind writes spoil the one step just as often as the detector misses a failure of the other.
	s := withSteps(t, given(t, "step_success=80% retries=10 restarts=0 retry_pool=10"),
		Step{Name: "a", Own: map[Key]float64{Recall: 0}},
		Step{Name: "b", Own: map[Key]float64{Recall: 1, Write: writeBlind, LostAck: 1}})
	if got := limitOf(t, s); !strings.Contains(got, "limit success about equally") {
		t.Error(got)
	}
}

func TestNoStepOfAnEvenChainIsWorstByChance(t *testing.T) {
	for seed := range 12 {
		even := given(t, fmt.Sprint("steps=8 restarts=0 recall=0 budget=1e6 seed=", seed))
		if worst := simulated(t, even, 2000).WorstStep(); worst != -1 {
			t.Errorf("seed %d: step %d is called the worst", seed, worst)
		}
		uneven := withSteps(t, even, Step{Name: "a", Repeat: 3}, Step{Name: "weak", Own: map[Key]float64{StepSuccess: 0.8}})
		if worst := simulated(t, uneven, 2000).WorstStep(); worst != 3 {
			t.Errorf("seed %d: step %d is called the worst, and not the weak one", seed, worst)
		}
	}
}

func TestNoStepIsFixedFirstByChance(t *testing.T) {
	for success, first := range map[float64]bool{0.95: false, 0.7: true} {
		s := withSteps(t, given(t, "budget=1e6"), Step{Name: "a"}, Step{Name: "b", Own: map[Key]float64{StepSuccess: success}})
		if move := fixFirst(t.Context(), s, simulated(t, s, 2000).Figures, nil); strings.Contains(move.Text, "first") != first {
			t.Errorf("with b at %v: %s", success, move.Text)
		}
	}
}

func TestLeversWithinTheNoiseKeepTheirOrder(t *testing.T) {
	// With every failure missed, only the first three can move success.
	const want = "Vote of three on every step, Halve the failure rate, Fewer steps: 3, not 4, Halve the detector's misses, A quarter more budget, Add a review at the end"
	for seed := range study.Size(1, 3) {
		s := given(t, fmt.Sprint("steps=4 recall=0 retries=0 restarts=0 budget=1e6 seed=", seed))
		var got []string
		for _, lever := range newAdvice(t.Context(), Request{Settings: s}, simulated(t, s, 2000).Figures, nil).Levers {
			got = append(got, lever.Text)
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("seed %d: %q", seed, got)
		}
	}
}

func TestNoCeilingIsBelowThePresentSuccess(t *testing.T) {
	for seed := range study.Size(1, 4) {
		s := given(t, fmt.Sprint("steps=4 step_success=80% recall=90% retries=1 restarts=6 budget=6 seed=", seed))
		base := simulated(t, s, 100_000).Figures
		var advice Advice
		advice.addReaches(moderateContext(t), Request{Settings: s, Target: 0.99}, base, nil)
		for _, reach := range advice.ToTarget {
			if got := reach.Figures.Of(Success).Value; got < base.Of(Success).Value {
				t.Errorf("seed %d: %s gives at most %v, and success is %v now", seed, reach.Text, got, base.Of(Success).Value)
			}
		}
	}
}

func TestAPeakBetweenTwoStridesIsFound(t *testing.T) {
	s := given(t, "steps=200 step_success=99.99% recall=95% drift=0.05% fresh_context=on checkpoint_cost=2 budget=240")
	sc := scan{from: s, base: simulated(t, s, 2000).Figures, key: Checkpoint, values: valuesToTry(&s, Checkpoint), target: 0.965}
	// Only spacings of about 11 to 14 reach the target.
	if reach := sc.run(pairedSampler(t.Context(), reachWork/10/4), reachWork/10); !reach.Reached || simulated(t, reach.Settings, 20_000).Of(Success).High < sc.target {
		t.Errorf("%s gives %v", reach.Text, reach.Figures.Of(Success))
	}
}
