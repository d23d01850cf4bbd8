package engine

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/internal/study"
)

func notesOf(m Move) string { return strings.Join(slices.Concat(m.Assumes, m.Risks), "; ") }

func leverFor(t *testing.T, s Settings, k Key) Move {
	t.Helper()
	all := newAdvice(study.Context(t), Request{Settings: s}, pairedSampler(t.Context(), 1e5).figures(s), nil).Levers
	i := slices.IndexFunc(all, func(m Move) bool { return m.Key == k })
	if i < 0 {
		t.Fatalf("there is no lever for %s", k)
	}
	return all[i]
}

func TestTheNewLeversStateWhatTheyAssume(t *testing.T) {
	review := leverFor(t, Defaults(), ReviewRecall)
	if got := Success.Format(review.Figures.Of(Success).Value); got != "95.0%" || notesOf(review) != "a review flags 80% of wrong work, and costs one attempt" {
		t.Errorf("%s gives %s: %s", review.Text, got, notesOf(review))
	}
	s := withSteps(t, given(t, "recall=0 shared_cause=10%"), named(t, "a", "attempt_seconds=3", nil),
		named(t, "weak", "step_success=80%", nothing), named(t, "weaker, but writes", "step_success=70% write=keyed", []string{"a", "weak"}))
	vote, f := leverFor(t, s, Branches), 0.18/0.98
	want := 0.95 * 0.7 * 0.98 * (1 - 3*f*f + 2*f*f*f)
	if got := vote.Figures.Of(Success).Value; vote.Step != "weak" || !near(got, want, 1e-12) || !strings.Contains(notesOf(vote), "the cause of 10% of failures") {
		t.Errorf("%s gives %v, want %v: %s", vote.Text, got, want, notesOf(vote))
	}
	if atOnce := leverFor(t, s, Parallel); atOnce.Figures.Of(Seconds).Value != 4 || !strings.Contains(notesOf(atOnce), "needs only what it lists") {
		t.Errorf("%s takes %v s: %s", atOnce.Text, atOnce.Figures.Of(Seconds), notesOf(atOnce))
	}
}

func TestAReviewReachesWhatNoRungCan(t *testing.T) {
	search := searched(t, Defaults(), 0.95)
	if best := search.Cheapest; best == nil || !best.Settings.isSet(ReviewRecall) || !strings.Contains(notesOf(best.Move), "a review flags 80%") {
		t.Fatalf("got %+v", best)
	}
	if built := search.AsBuilt; built.Settings.hasReviews() || built.Settings.uses(Fallbacks) || Success.Format(built.Figures.Of(Success).Value) != "81.1%" {
		t.Errorf("with what it has: %s", built.Text)
	}
}

func TestWhatItHasStandsBesideWhatItWouldBuild(t *testing.T) {
	s := given(t, "recall=1 retries=0 checkpoint_cost=0.2 fallback_success=99%")
	all, kept := searched(t, s, 0.99, ReviewRecall), searched(t, s, 0.99, Fallbacks, Replans, ReviewRecall)
	if !all.Cheapest.Settings.uses(Fallbacks) || all.AsBuilt.Text != kept.Cheapest.Text || kept.AsBuilt != kept.Cheapest {
		t.Errorf("the cheapest is %q, beside %q; with nothing to build it is %q", all.Cheapest.Text, all.AsBuilt.Text, kept.Cheapest.Text)
	}
}

func TestKeptSettingsStayAsTheyAre(t *testing.T) {
	s, keep := given(t, "recall=1 retries=0 checkpoint_cost=0.2"), []Key{Retries, Fallbacks, Replans, Restarts, ReviewRecall, Recall, Vote}
	advice := evaluated(t, Request{Settings: s, Advise: true, Target: 0.85, Keep: keep}).Advice
	moves := append(slices.Clone(advice.Levers), advice.Search.Cheapest.Move)
	for _, reach := range advice.ToTarget {
		moves = append(moves, reach.Move)
	}
	for _, m := range moves {
		if i := slices.IndexFunc(keep, func(k Key) bool { return m.Settings.Get(k) != s.Get(k) }); i >= 0 {
			t.Errorf("%s changes %s", m.Text, keep[i])
		}
	}
	least := math.Inf(1)
	for every := range 20 {
		if f := Exact(s.with(Checkpoint, float64(every))); f.Of(Success).Value >= 0.85 {
			least = min(least, f.Of(Cost).Value)
		}
	}
	if best := advice.Search.Cheapest; best.Figures.Of(Cost).Value > least*sameCost || !advice.Search.Exhaustive {
		t.Errorf("%s costs %v, and the best spacing %v", best.Text, best.Figures.Of(Cost).Value, least)
	}
}

// Each objective here rules out the policy that is cheapest without it.
func TestTheSearchKeepsToEveryObjective(t *testing.T) {
	const target, chain = 0.9, "steps=4 step_success=80% recall=95% shared_cause=10% backoff=4 fallback_cost=2 checkpoint_cost=0.5 "
	keep := []Key{Replans, Policy, ReviewRecall}
	for settings, objective := range map[string]string{
		chain + "time_spread=1.3":                 "slo_seconds_p95=12",
		chain + "review_recall=70% review_cost=1": "slo_silent_wrong=1.4%",
		chain + "recall=1 shared_cause=0 retry_success=10% fallback_cost=20 checkpoint_cost=2": "slo_recovery_cost=1.5",
		chain + "branches=2 quorum=1 recall=99% false_alarm=10% fallback_cost=0.5":             "slo_zero_recovery=60%",
	} {
		t.Run(objective, func(t *testing.T) {
			if !strings.HasPrefix(objective, "slo_recovery_cost") {
				study.SkipUnlessInFull(t)
			}
			t.Parallel()
			s := given(t, settings+" slo_success=90% "+objective)
			keepsAll := func(s Settings) bool {
				return !slices.ContainsFunc(evaluated(t, Request{Settings: s}).Objectives(), func(o Objective) bool { return o.Verdict != Met })
			}
			free, best := searched(t, given(t, settings), target, keep...).Cheapest, searched(t, s, target, keep...).Cheapest
			if best == nil || !keepsAll(best.Settings) || keepsAll(policyOf(free.Settings).apply(s)) {
				t.Fatalf("without the objective %q, and with it %+v", free.Text, best)
			}
			space := newPolicySpace(&s, keep)
			c := exactClimber(t.Context(), space, nil)
			c.tryAll()
			a := constraintsOf(&s, target)
			for _, p := range a.exactOnly().meeting(c.all, 0) {
				if p.cost.Value*1.003 >= best.Figures.Of(Cost).Value {
					continue
				}
				p.figures = pairedSampler(t.Context(), 5e4).figures(p.apply(s))
				if a.areMet(&p, atWorst) && keepsAll(p.apply(s)) {
					t.Fatalf("%s costs %v, and %s %v", best.Text, best.Figures.Of(Cost).Value, p.describe(&s), p.cost.Value)
				}
			}
		})
	}
}

func TestTheSearchWaitsOutAnOutageWithinTheTimeAllowed(t *testing.T) {
	s := given(t, "steps=5 recall=1 outage=10 restarts=0")
	keep := []Key{Restarts, Fallbacks, Replans, ReviewRecall}
	if none := searched(t, s, 0.99, append(keep, Backoff)...); none.Cheapest != nil {
		t.Errorf("with no backoff, %s reaches the target", none.Cheapest.Text)
	}
	free, timed := searched(t, s, 0.99, keep...).Cheapest, searched(t, s.with(SLOSecondsP95, 30), 0.99, keep...).Cheapest
	if free.SecondsP95.Value <= 30 || timed.SecondsP95.High > 30 || timed.Settings.Get(Backoff) == 0 {
		t.Errorf("%s takes %v, and %s %v", free.Text, free.SecondsP95, timed.Text, timed.SecondsP95)
	}
	if got := simulated(t, free.Settings, 100_000).Of(SecondsP95).Value; !near(got, free.SecondsP95.Value, 0.02) {
		t.Errorf("%s takes %v, not %v", free.Text, got, free.SecondsP95)
	}
}

func TestAnAnswerThatLeansOnInstantRestartsSaysSo(t *testing.T) {
	s := given(t, "recall=1 outage=3600 retries=0 restarts=10 checkpoint=1")
	best := searched(t, s, 0.9999, Retries, Fallbacks, Replans, ReviewRecall).Cheapest
	if notes := notesOf(best.Move); !strings.Contains(notes, "only 35.8% if restarts come before an outage is over") {
		t.Errorf("%s: %s", best.Text, notes)
	}
	if got := fmt.Sprint(s.Cautions()); !strings.Contains(got, "about 1 s after a fault that lasts 3,600 s") {
		t.Errorf("the cautions are %s", got)
	}
	for _, sound := range []Settings{s.with(Restarts, 0), s.with(Retries, 1).with(Backoff, 4000), Defaults()} {
		if sound.Cautions() != nil {
			t.Errorf("got %q", sound.Cautions())
		}
	}
}

func TestRungsAreChosenStepByStep(t *testing.T) {
	s := withSteps(t, given(t, "step_success=99.9% recall=1 retries=0 restarts=0"), named(t, "read", "", nil),
		named(t, "look up", "step_success=80% shared_cause=100%", nil), named(t, "pay", "step_success=97% write=blind lost_ack=100%", nil))
	best := searched(t, s, 0.94, Replans, Restarts, ReviewRecall, Write).Cheapest
	if best.Text != "1 fallback at look up" || len(best.Risks) > 0 {
		t.Errorf("got %q: %s", best.Text, notesOf(best.Move))
	}
	if got := Exact(best.Settings).Of(Success).Value; !near(got, 0.999*0.98*0.97, 1e-12) {
		t.Errorf("%s gives %v", best.Text, got)
	}
}

func TestNothingRepeatsABlindWriteWithoutSayingSo(t *testing.T) {
	const risk = `duplicates of "pay"`
	s := withSteps(t, given(t, "recall=1 retries=0 restarts=0"), named(t, "read", "", nil), named(t, "pay", "step_success=80% write=blind", nil))
	advice := advised(t, s, 0.97)
	moves := append(slices.Clone(advice.Levers), advice.Search.Cheapest.Move, advice.Search.AsBuilt.Move)
	for _, reach := range advice.ToTarget {
		moves = append(moves, reach.Move)
	}
	repeating := 0
	for _, m := range moves {
		c := m.Settings.resolve()
		pay := c.Links[1]
		repeats := pay.Retries+pay.Fallbacks+pay.Replans+c.Restarts > 0 && c.BlindWrites() != nil
		if repeats != strings.Contains(notesOf(m), risk) {
			t.Errorf("%s: %s", m.Text, notesOf(m))
		}
		if repeats {
			repeating++
		}
	}
	if repeating < 5 {
		t.Errorf("%d moves repeat it", repeating)
	}
}

func TestAPolicySaysWhatItTakesAway(t *testing.T) {
	s := Defaults()
	if got := (policy{}).with(reviewPart, 1).describe(&s); got != "a review at the end, no retry, no restart" {
		t.Errorf("got %q", got)
	}
}

func TestCheckpointsSayWhatElseTheyDo(t *testing.T) {
	s := withSteps(t, given(t, "parallel=on attempt_seconds=10"), named(t, "a", "", nothing), named(t, "b", "", nothing),
		named(t, "merge", "review_recall=90% review_seconds=7", []string{"a", "b"}))
	const want = "a checkpoint is free; checkpoints make parallel steps wait, for 10 s a task; checkpoints hide earlier work from a review"
	if got := notesOf(leverFor(t, s, Checkpoint)); got != want {
		t.Errorf("got %q", got)
	}
	if got := checkpointRisks(s, s.with(Checkpoint, 3)); got != nil {
		t.Errorf("one at the end: %q", got)
	}
}

func TestNoStepOfEqualOnesIsToBeFixedFirst(t *testing.T) {
	s := withSteps(t, Defaults(), Step{Name: "a"}, Step{Name: "b"}, Step{Name: "c"}, Step{Name: "d"}, Step{Name: "e"}).with(Restarts, 0)
	if got := fixFirst(t.Context(), s, Exact(s), nil).Text; got != "Fix a: halve its failures" {
		t.Errorf("got %q", got)
	}
}

// With a blind write, parallel steps have no closed form, but that of the same steps in a row is a good guide.
func TestWhatItHasIsTunedThoughSuccessIsSimulated(t *testing.T) {
	s := withSteps(t, given(t, "parallel=on step_success=85% recall=95% retries=0 restarts=0 slo_seconds_p95=4"),
		named(t, "a", "", nothing), named(t, "b", "", nothing), named(t, "send", "write=blind lost_ack=50% step_success=99%", []string{"a", "b"}))
	byHand := simulated(t, s.with(Retries, 2), 50_000)
	built := searched(t, s, 0.999).AsBuilt
	if got := built.Figures.Of(Success); byHand.Of(SecondsP95).High > 4 || got.High < byHand.Of(Success).Low || built.SecondsP95.High > 4 {
		t.Errorf("%s gives %v in %v s, and two retries %v in %v s", built.Text, got, built.SecondsP95, byHand.Of(Success), byHand.Of(SecondsP95))
	}
}
