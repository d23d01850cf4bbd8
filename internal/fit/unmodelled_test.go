package fit

import (
	"strings"
	"testing"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/study"
)

func TestBranchesAndReviewsGiveTheFirstWarning(t *testing.T) {
	for changes, want := range map[string]string{
		"branches=3 quorum=2": "branches or overlapping attempts:", "review_recall=90%": "reviews:",
	} {
		truth, _ := settingsOf(t, study.Size("tasks=30 restarts=0", "tasks=100")+" steps=2 step_success=80% "+changes)
		if warnings := fitted(t, unpriced(throughSpans(t, truth, 1)), "").Settings.Warnings(); !strings.HasPrefix(warnings[0], unmodelled+want) {
			t.Errorf("%s: %q", changes, warnings)
		}
	}
}

func TestPinnedBranchesLeaveThePricesAndMarkWhatIsSimulated(t *testing.T) {
	truth, _ := settingsOf(t, "tasks=200 steps=2 step_success=80% attempt_seconds=3 attempt_cost=2")
	set := simulated(truth, 1)
	plain, result := fitted(t, set, ""), fitted(t, set, "branches=3 review_recall=80% review_cost=1")
	for _, key := range []engine.Key{engine.AttemptCost, engine.AttemptSeconds} {
		if got, want := result.Settings.Get(key), plain.Settings.Get(key); got != want {
			t.Errorf("%s is %v, and %v with no pins", key, got, want)
		}
	}
	for _, c := range result.Checks {
		if c.Name == "seconds" && !c.Simulated || c.Name == "cost" && c.Simulated || !(c.Predicted >= 0) {
			t.Errorf("%+v", c)
		}
	}
	checkWarns(t, result, "as pinned, but the estimates were made without")
}

// It fails for a new key that takes the closed form away, and is not in notInPrices.
func TestAnyPinLeavesAScaleForThePrices(t *testing.T) {
	f := &fitter{}
	f.prices = []price{{Used: &analysis.Used{}, key: engine.AttemptCost, Mean: engine.Cost}, {Used: &analysis.Used{}, key: engine.AttemptSeconds, Mean: engine.Seconds}}
	for _, key := range engine.Keys() {
		s, err := engine.Defaults().With(key, min(key.Info().Max, 3))
		if err != nil {
			continue // a label
		}
		for _, scale := range f.scalesIn(s) {
			if !(scale.each >= 0) {
				t.Errorf("%s gives %+v", key, scale)
			}
		}
	}
}
