package engine

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/internal/study"
)

// everyPolicy calls visit with each legal ladder, order and spacing, and the most restarts.
// It knows nothing of the search's own space.
func everyPolicy(s Settings, visit func(Settings)) {
	var vary func(s Settings, keys []Key)
	vary = func(s Settings, keys []Key) {
		if len(keys) == 0 {
			visit(s.with(Restarts, maxRestarts))
			return
		}
		for value := 0.0; value <= keys[0].Info().Max && (keys[0] != Checkpoint || value < s.Get(Steps)); value++ {
			vary(s.with(keys[0], value), keys[1:])
			if s.Unreached(keys[0]) == s.count(Steps) {
				break
			}
		}
	}
	vary(s, []Key{Retries, Fallbacks, Replans, Policy, Checkpoint})
}

// optimum is the best of every policy, for each goal.
type optimum struct{ cost, totalCost, success float64 }

func bruteForce(s Settings, target float64) optimum {
	best := optimum{cost: math.Inf(1), totalCost: math.Inf(1)}
	everyPolicy(s, func(s Settings) {
		for _, p := range exactScores(s, policyOf(s), 0).all {
			best.totalCost = min(best.totalCost, p.totalCost.Value)
			best.success = max(best.success, p.success.Value)
			if meets(p.success.Value, target) {
				best.cost = min(best.cost, p.cost.Value)
			}
		}
	})
	return best
}

// randomChain has failures enough, at any length, for recovery to matter.
func randomChain(t testing.TB, seed, steps int) (s Settings, target float64) {
	r := rand.New(rand.NewPCG(uint64(seed), 7))
	pick := func(values ...float64) float64 { return values[r.IntN(len(values))] }
	s = given(t, fmt.Sprint("steps=", steps, " fresh_context=on"))
	for _, draw := range []struct {
		key   Key
		value float64
	}{
		{StepSuccess, 1 - min(pick(0.3, 1, 3, 10)/float64(steps), 0.6)}, {Recall, pick(0.97, 0.995, 1, 1)},
		{SharedCause, pick(0, 0, 0.1, 0.4)}, {DependencyShare, pick(0, 0.3)}, {FalseAlarm, pick(0, 0, 0.02)},
		{Drift, pick(0, 0, 2) / float64(steps*steps)}, {RetrySuccess, pick(Unset, 0.35, 0.6)},
		{FallbackSuccess, pick(0.3, 0.6, 0.9)}, {FallbackCost, pick(1, 2, 5)}, {ReplanSuccess, pick(0.3, 0.9)}, {ReplanCost, pick(0.02, 0.2, 1)},
		{CheckpointCost, pick(0, 0.2, 2, 5)}, {LossWrong, pick(1, 10) * float64(steps)}, {LossGivenUp, pick(2, 5) * float64(steps)},
	} {
		s = s.with(draw.key, draw.value)
	}
	return s, pick(0.8, 0.9, 0.95, 0.99)
}

func climbed(t testing.TB, s Settings, target float64) *Search {
	j := &searchJob{ctx: t.Context(), settings: s, constraints: constraintsOf(&s, target), whole: newPolicySpace(&s, []Key{ReviewRecall}), advice: &Advice{}}
	c := exactClimber(j.ctx, j.whole, nil)
	j.explore(c, j.constraints, searchWork, 0)
	return j.conclude(findings{tried: len(c.all), candidates: c.all})
}

func checkAgainst(t *testing.T, search *Search, best optimum, target float64) {
	t.Helper()
	const tolerance = sameCost * 1.0001
	if got := search.LeastLoss.Figures.Of(TotalCost).Value; got > best.totalCost*tolerance {
		t.Errorf("%s comes to %v with losses; brute force finds %v", search.LeastLoss.Text, got, best.totalCost)
	}
	if search.Cheapest == nil {
		if got := search.Closest.Figures.Of(Success).Value; meets(best.success, target) || got < best.success-2*shareGrain {
			t.Errorf("the best is %s, with %v; brute force finds %v", search.Closest.Text, got, best.success)
		}
		return
	}
	if f := search.Cheapest.Figures; !meets(f.Of(Success).Value, target) || f.Of(Cost).Value > best.cost*tolerance {
		t.Errorf("%s gives %v for %v; brute force finds %v", search.Cheapest.Text, f.Of(Success).Value, f.Of(Cost).Value, best.cost)
	}
}

// withoutReplans fixes the replans and the order at every step, which leaves a twelfth of the policies.
func withoutReplans(t *testing.T, s Settings) Settings {
	return withSteps(t, s, Step{Name: "a", Repeat: s.count(Steps), Own: map[Key]float64{Replans: 0, Policy: retryFirst}})
}

func TestClimbingFindsWhatBruteForceDoes(t *testing.T) {
	lengths := []int{3, 5, 8, 12, 17, 40, 104, 150}
	for seed := range study.Size(3, 3*len(lengths)) {
		steps := lengths[seed%len(lengths)]
		t.Run(fmt.Sprint("seed ", seed, ", ", steps, " steps"), func(t *testing.T) {
			t.Parallel()
			s, target := randomChain(t, seed, steps)
			if !study.InFull() || steps > 20 && seed < len(lengths) {
				s = withoutReplans(t, s)
			}
			checkAgainst(t, climbed(t, s, target), bruteForce(s, target), target)
		})
	}
}

// bruteForceUnderLimits simulates, cheapest first, every policy that might
// meet the target, and returns the least cost of one that clearly does. A limit
// only takes success away here, so the closed form without it rules most out.
func bruteForceUnderLimits(t *testing.T, s Settings, target, below float64) (cost float64, text string) {
	var hopeful []scoredPolicy
	everyPolicy(s.withoutLimits(), func(free Settings) {
		hopeful = append(hopeful, keep(exactScores(free, policyOf(free), 0).all, func(p scoredPolicy) bool { return p.success.Value > target })...)
	})
	cost = below
	for _, p := range byCost(hopeful) {
		rough := simulated(t, p.apply(s), 300)
		if rough.Of(Success).High < target || rough.Of(Cost).Low > cost {
			continue
		}
		f := simulated(t, p.apply(s), 20_000)
		if meets(widened(f.Of(Success)).Low, target) && f.Of(Cost).High < cost {
			cost, text = f.Of(Cost).High, p.describe(&s)
		}
	}
	return cost, text
}

func TestTheSearchUnderLimitsFindsWhatBruteForceDoes(t *testing.T) {
	for settings, target := range map[string]float64{
		"budget=14 fallback_cost=3 checkpoint_cost=0.4":                   0.9,
		"retry_pool=1 fallback_cost=4 checkpoint_cost=1":                  0.95,
		"deadline=12 backoff=3 fallback_cost=1.5 shared_cause=20% seed=5": 0.9,
	} {
		t.Run(settings, func(t *testing.T) {
			if !strings.HasPrefix(settings, "retry_pool") {
				study.SkipUnlessInFull(t)
			}
			t.Parallel()
			s := withoutReplans(t, given(t, "steps=5 step_success=75% recall=99% fallback_success=70% "+settings))
			search := searched(t, s, target, ReviewRecall)
			if search.Cheapest == nil || search.Exhaustive {
				t.Fatalf("got %+v", search)
			}
			found := simulated(t, search.Cheapest.Settings, 200_000)
			if found.Of(Success).High < target {
				t.Errorf("%s gives only %v", search.Cheapest.Text, found.Of(Success))
			}
			if cost, text := bruteForceUnderLimits(t, s, target, found.Of(Cost).Value/1.01); text != "" {
				t.Errorf("%s costs %v, and %s %v", search.Cheapest.Text, found.Of(Cost).Value, text, cost)
			}
		})
	}
}

// With a limit that is set and never met, the closed form's brute force holds for a long chain too.
func TestAnIdleLimitLosesLittle(t *testing.T) {
	const target = 0.95
	s := withoutReplans(t, given(t, study.Size("steps=20", "steps=120")+" step_success=97% recall=99.5% drift=0.05% fresh_context=on checkpoint_cost=2"))
	search := searched(t, s.with(Budget, 1e8), target)
	if search.Cheapest == nil {
		t.Fatalf("the best is %s", search.Closest.Text)
	}
	f, best := Exact(search.Cheapest.Settings.withoutLimits()), bruteForce(s, target+0.1*(1-target))
	if f.Of(Success).Value < target || f.Of(Cost).Value > best.cost*1.005 {
		t.Errorf("%s gives %v for %v; brute force finds %v", search.Cheapest.Text, f.Of(Success).Value, f.Of(Cost).Value, best.cost)
	}
}

func TestTheCheapestPolicyIsNoDearerThanOneSetting(t *testing.T) {
	advice := advised(t, given(t, "steps=200 step_success=99.99% recall=95% drift=0.05% fresh_context=on checkpoint_cost=2"), 0.95)
	alone := advice.ToTarget[slices.IndexFunc(advice.ToTarget, func(r Reach) bool { return r.Key == Checkpoint })]
	got, most := advice.Search.Cheapest.Figures.Of(Cost).Value, alone.Figures.Of(Cost).Value
	if alone.Settings.Get(Checkpoint) != 21 || math.Round(most) != 219 || got > most || advice.Search.Exhaustive {
		t.Errorf("%s costs %v, and %s %v", advice.Search.Cheapest.Text, got, alone.Text, most)
	}
}

func TestATargetThatTakesManyRestartsIsReached(t *testing.T) {
	const weak = "step_success=50% recall=1 retry_success=35% fallback_success=30% replan_success=30% "
	for _, more := range []string{"steps=20 budget=1e6", "steps=101"} {
		cheapest := searched(t, given(t, weak+more), 0.99).Cheapest
		if cheapest == nil || Exact(cheapest.Settings.withoutLimits()).Of(Success).Value < 0.99 {
			t.Errorf("%s: got %+v", more, cheapest)
		}
	}
}
