package engine

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/internal/study"
)

// randomShop has a blind write somewhere among a few steps.
func randomShop(t *testing.T, seed int) Settings {
	r := rand.New(rand.NewPCG(uint64(seed), 32))
	pick := func(values ...string) string { return values[r.IntN(len(values))] }
	steps := make([]Step, 2+r.IntN(5))
	for i := range steps {
		steps[i].Name = fmt.Sprint("step ", i+1)
	}
	steps[r.IntN(len(steps))] = named(t, "pay", "write=blind lost_ack="+pick("10%", "50%", "100%"), nil)
	chain := fmt.Sprint("step_success=", pick("80%", "90%", "95%"), " recall=", pick("60%", "80%", "99%"), " shared_cause=", pick("0%", "30%"),
		" retries=", pick("0", "1", "3"), " restarts=", pick("0", "2"))
	return withSteps(t, given(t, chain), steps...)
}

// The search goes by a closed form. The simulation, which counts each duplicate, is the judge.
func TestNoPolicyAddsDuplicates(t *testing.T) {
	for n := range study.Size(3, 60) {
		seed := (n + 57) % 60 // the closed form alone is misled by the first
		s := randomShop(t, seed)
		tasks, target := study.Size(40_000, 400_000), 1-0.6*(1-Exact(s).Of(Success).Value)
		now := simulated(t, s, tasks).Of(Duplicates)
		search := searched(t, s, target, Write)
		for _, best := range []*Recommendation{cmp.Or(search.Cheapest, search.Closest), search.AsBuilt} {
			if got := simulated(t, best.Settings, tasks).Of(Duplicates); got.Low > 1.01*now.High {
				t.Errorf("seed %d: %s makes %.4f duplicates a task, and now there are %.4f", seed, best.Text, got.Value, now.Value)
			}
		}
	}
}

func TestAPolicyKeysAWriteThatItWouldRepeat(t *testing.T) {
	s := withSteps(t, Defaults(), Step{Name: "find", Repeat: 2}, named(t, "pay", "write=blind lost_ack=50%", nil), Step{Name: "confirm"})
	search := searched(t, s, 0.99)
	if best := search.Cheapest; best == nil || !strings.HasPrefix(best.Text, `a key on "pay"`) || simulated(t, best.Settings, 5000).Of(Duplicates).Value != 0 {
		t.Fatalf("got %+v", best)
	}
	if built := search.AsBuilt; built.Settings.BlindWritesInWords() != `"pay"` {
		t.Errorf("%s is said to need nothing new", built.Text)
	}
	if review := leverFor(t, s, ReviewRecall); !review.AddsDuplicates || leverFor(t, s, Branches).AddsDuplicates {
		t.Errorf("a review restarts after the payment, and a vote does not: %v", review.Risks)
	}
}

func TestAnAddedReviewCostsAnAttemptUnlessPriced(t *testing.T) {
	for settings, want := range map[string][2]float64{"attempt_cost=3 attempt_seconds=2": {3, 2}, "attempt_cost=3 review_cost=0.5 review_seconds=9": {0.5, 9}} {
		s := given(t, settings+" restarts=0 recall=0")
		before, after := Exact(s), leverFor(t, s, ReviewRecall).Figures
		if got := [2]float64{after.Of(Cost).Value - before.Of(Cost).Value, after.Of(Seconds).Value - before.Of(Seconds).Value}; !near(got[0], want[0], 1e-9) || !near(got[1], want[1], 1e-9) {
			t.Errorf("%s: the review adds %v, want %v", settings, got, want)
		}
	}
	s := withSteps(t, given(t, "restarts=0 step_success=100%"), named(t, "judge", "attempt_cost=1 review_recall=90%", nil), named(t, "send", "attempt_cost=5", nil))
	if got := Exact(s.withAddedReview()).Of(Cost).Value; got != 1+5+3 {
		t.Errorf("beside a free review of its own, a task costs %v", got)
	}
}

func TestAdviceUnderLoadStopsWhenItsWorkIsSpent(t *testing.T) {
	s := given(t, smallStorm)
	each := sampler{ctx: t.Context(), effort: effort{repeats: fewestRuns, paired: true}}
	base := each.simulated(s)
	oneSample := fewestRuns * base.repeats.workEach
	tried := func(work float64) int {
		return len(whileAffordable(each, base, nil, work, make([]int, 4), func(each sampler, _ int) *Figures { return each.simulated(s) }))
	}
	if few, none := tried(2.5*oneSample), tried(0.9*oneSample); few != 3 || none != 0 {
		t.Errorf("two and a half samples' work made %d, and less than one's %d", few, none)
	}

	base.repeats.workEach = loadLeverWork
	request := Request{Settings: s, Target: 0.99}
	advice := newAdvice(t.Context(), request, base, nil)
	search := newSearchJob(t.Context(), request, base, advice, nil).search()
	if !advice.IsCut || len(advice.Levers) > 0 || search.Tried != 1 || !search.Closest.Settings.Equal(s) {
		t.Errorf("with vast runs it tried %d levers and %d policies", len(advice.Levers), search.Tried)
	}
}

func TestTheSearchShowsItsBestSoFar(t *testing.T) {
	var best []float64
	r, _ := Evaluate(study.Context(t), Request{Settings: Defaults(), Advise: true, Target: 0.95}, func(r *Result) {
		if r.Advice != nil && r.Advice.BestSoFar != nil {
			best = append(best, r.Advice.BestSoFar.Figures.Of(Success).Value)
		}
	})
	if len(best) < 2 || Success.Format(best[0]) != "81.1%" || best[len(best)-1] < 0.95 || r.Advice.BestSoFar != nil {
		t.Errorf("on the way the best had %v", best)
	}
}
