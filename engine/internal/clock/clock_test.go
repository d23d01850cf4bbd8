package clock

import (
	"math"
	"slices"
	"testing"

	"github.com/agentodds/agentodds/engine/internal/chain"
	"github.com/agentodds/agentodds/engine/internal/sim"
	"github.com/agentodds/agentodds/engine/internal/task"
)

// planOf has 20,000 tasks of one sure step of a second, which arrive once in two seconds.
func planOf(change func(*chain.Load)) *Plan {
	const none = chain.Unset
	load := chain.Load{IsSet: true, Arrivals: 0.5, Concurrency: none, RateLimit: none, RetryBudget: none, Circuit: none}
	change(&load)
	rules := chain.TaskRules{Breaker: true, RetryPool: none, Budget: none, Deadline: none, Load: load}
	c := chain.New(rules, []chain.Step{{Rules: chain.Rules{Success: 1, AttemptSeconds: 1}, Copies: 1}})
	return NewPlan(sim.NewPlan(c, 1), 20_000, 1)
}

func TestRunsAgreeWithQueueingTheory(t *testing.T) {
	for name, c := range map[string]struct {
		change           func(*chain.Load)
		success, seconds float64
	}{
		// M/D/1 waits for load / (2 (1 - load)) of a service.
		"one at a time": {func(l *chain.Load) { l.Concurrency = 1 }, 1, 1.5},
		// A bucket of one call accepts 1 / (1 + load) of them, and the rest take no time.
		"a rate limit":     {func(l *chain.Load) { l.RateLimit = 1 }, 1 / 1.5, 1 / 1.5},
		"down for a tenth": {func(l *chain.Load) { l.Downtime = 4000 }, 0.9, 0.9},
	} {
		r := Repeat{}.Run(t.Context(), planOf(c.change), func(int) {}).Tally.Result()
		success, seconds := float64(r.Succeeded)/float64(r.Tasks), r.Seconds.Mean.Value
		if math.Abs(success-c.success) > 0.01 || math.Abs(seconds/c.seconds-1) > 0.03 {
			t.Errorf("%s: success is %v in %v s, want %v in %v s", name, success, seconds, c.success, c.seconds)
		}
	}
}

func TestTheTimelineAveragesOverEachBucket(t *testing.T) {
	timeline := &Timeline{Step: 2, Moments: make([]Moment, mostMoments)}
	timeline.waited(1, 4.5)
	timeline.ended(5, task.Succeeded)
	var waiting []float64
	for _, m := range timeline.finished(math.Inf(1)).Moments {
		waiting = append(waiting, m.Waiting.Mean)
	}
	if !slices.Equal(waiting, []float64{0.5, 1, 0.25}) {
		t.Errorf("the mean numbers waiting are %v", waiting)
	}
}
