package chain

import (
	"math"
	"slices"
	"testing"
)

func near(a, b float64) bool { return math.Abs(a-b) < 1e-12 }

// fourSteps cost 2 and take 3 s each, with one retry after 1 s, two restarts, and a checkpoint in the middle that costs 5.
func fourSteps(change func(*TaskRules)) *Chain {
	rules := TaskRules{Restarts: 2, CheckpointEvery: 2, CheckpointCost: 5, FailureScale: 1, RetryPool: Unset, Budget: Unset, Deadline: Unset}
	change(&rules)
	step := Rules{Success: 0.9, Retries: 1, Backoff: 1, BackoffCap: Unset, AttemptCost: 2, AttemptSeconds: 3}
	return New(rules, []Step{{Rules: step, Copies: 4}})
}

func TestCostsOfAChain(t *testing.T) {
	c := fourSteps(func(*TaskRules) {})
	if ideal, redo := c.IdealCost(), c.RedoCosts(); ideal != 4*2+5 || !slices.Equal(redo, []float64{2, 4, 2, 4}) {
		t.Errorf("the ideal cost is %v, and restarts repeat %v", ideal, redo)
	}
	// Both phases once and one of them twice more: eight visits of two attempts.
	if got, want := c.WorstCase(), (WorstCase{Attempts: 16, Calls: 16, Cost: 16*2 + 5, Seconds: 8 * (3 + 1 + 3)}); got != want {
		t.Errorf("the worst case is %+v, want %+v", got, want)
	}
	if got := fourSteps(func(r *TaskRules) { r.RetryPool = 3 }).WorstCase().Attempts; got != 8+3 {
		t.Errorf("a pool of three retries allows %v attempts", got)
	}
}

func TestSuccessWithNoRecovery(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*TaskRules)
		want   float64
	}{
		"plain":         {func(*TaskRules) {}, math.Pow(0.9, 4)},
		"drift":         {func(r *TaskRules) { r.Drift = 0.1 }, 0.9 * 0.8 * 0.7 * 0.6},
		"fresh context": {func(r *TaskRules) { r.Drift, r.FreshContext = 0.1, true }, 0.9 * 0.8 * 0.9 * 0.8},
		"hard tasks":    {func(r *TaskRules) { r.HardShare, r.HardFactor = 0.25, 5 }, 0.75*math.Pow(0.9, 4) + 0.25*math.Pow(0.5, 4)},
	} {
		if got := fourSteps(c.change).NoRecoveryByLength()[3]; !near(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestParallelStepsWaitOnlyForWhatTheyNeed(t *testing.T) {
	step := func(seconds float64, needs ...int) Step {
		return Step{Rules: Rules{AttemptSeconds: seconds, Replans: 1}, Copies: 1, Needs: needs}
	}
	c := New(TaskRules{Parallel: true}, []Step{step(1), step(5, 0), step(2, 0), step(1, 1, 2)})
	if ends := c.Ends(func(l *Link) float64 { return l.AttemptSeconds }); !c.Overlaps || !slices.Equal(ends, []float64{1, 6, 3, 7}) {
		t.Errorf("the steps end at %v; overlaps: %v", ends, c.Overlaps)
	}
	for i, want := range []int{4, 2, 2, 1} {
		if got := c.Links[i].Replanned; got != want {
			t.Errorf("a replan of step %d covers %d steps, want %d", i, got, want)
		}
	}
}
