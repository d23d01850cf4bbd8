package task

import (
	"cmp"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/agentodds/agentodds/engine/internal/chain"
	"github.com/agentodds/agentodds/engine/internal/exact"
)

type plainDice struct{ *rand.Rand }

func (d plainDice) Roll(chance float64) bool { return d.Float64() < chance }
func (d plainDice) Spread() float64          { return 0.5 + d.Float64() }
func (d plainDice) Normal() float64          { return d.NormFloat64() }

// begun returns a task with dice and a log of its own.
func begun(p *Plan, seed int) *Agenda {
	t := NewAgenda(New(p, plainDice{rand.New(rand.NewPCG(uint64(seed), 0))}))
	t.Log = &Log{}
	t.Begin(0)
	return t
}

func noLimits() chain.TaskRules {
	return chain.TaskRules{FailureScale: 1, HardFactor: 1, Breaker: true, RetryPool: chain.Unset, Budget: chain.Unset, Deadline: chain.Unset}
}

// busyChain has every rung, blind writes, checkpoints and hard tasks.
func busyChain(rules chain.TaskRules) *chain.Chain {
	rules.Restarts, rules.CheckpointEvery = 2, 2
	rules.HardShare, rules.HardFactor = 0.2, 2
	return chain.New(rules, []chain.Step{{Copies: 5, Rules: chain.Rules{
		Success: 0.75, Recall: 0.9, SharedCause: 0.3, FalseAlarm: 0.05,
		Policy: chain.Triage, Retries: 2, Fallbacks: 1, Replans: 1, Misclassify: 0.2, DependencyShare: 0.3, FallbackOverlap: 0.4,
		RetrySuccess: 0.6, FallbackSuccess: 0.7, ReplanSuccess: 0.5, Backoff: 1, BackoffCap: 1.5, Jitter: true, Outage: 2,
		Write: chain.Blind, LostAck: 0.1,
		Review: chain.Review{IsSet: true, Recall: 0.7, FalseAlarm: 0.1, Cost: 0.5, Seconds: 2}, TimeSigma: 0.4,
		AttemptCost: 1, FallbackCost: 2, ReplanCost: 0.5, AttemptSeconds: 1, FailureSeconds: 3,
	}}})
}

// onOneClock runs the tasks together, always the one that is due first, and
// counts how often it turns from one to another.
func onOneClock(tasks []*Agenda) (turns int) {
	running := slices.Clone(tasks)
	var last *Agenda
	for len(running) > 0 {
		t := slices.MinFunc(running, func(a, b *Agenda) int { return cmp.Compare(a.Due(), b.Due()) })
		t.Advance()
		if t != last {
			turns++
		}
		last = t
		running = slices.DeleteFunc(running, (*Agenda).Ended)
	}
	return turns
}

func TestTasksOnOneClockGoAsEachGoesAlone(t *testing.T) {
	const count = 300
	limited := noLimits()
	limited.RetryPool, limited.LostUpdates, limited.Breaker = 2, 0.3, false
	limited.Budget, limited.Reserve, limited.EconomyCost, limited.EconomyFactor = 12, 0.3, 0.5, 2
	limited.Deadline = 25
	limited.Snowball = 0.05
	for _, rules := range []chain.TaskRules{noLimits(), limited} {
		p := NewPlan(busyChain(rules))
		tasks := make([]*Agenda, count)
		for seed := range tasks {
			tasks[seed] = begun(p, seed)
		}
		if turns := onOneClock(tasks); turns < 4*count {
			t.Fatalf("the tasks took only %d turns", turns)
		}
		for seed, together := range tasks {
			alone := begun(p, seed)
			for !alone.Ended() {
				alone.Visit()
			}
			if !reflect.DeepEqual(together.Account, alone.Account) || !slices.Equal(*together.Log, *alone.Log) {
				t.Fatalf("task %d: on the clock %+v, alone %+v", seed, together.Account, alone.Account)
			}
		}
	}
}

func TestTheRulesWithNoFastPathAgreeWithTheClosedForm(t *testing.T) {
	const count = 40_000
	c := busyChain(noLimits())
	task := NewAgenda(New(NewPlan(c), plainDice{rand.New(rand.NewPCG(1, 2))}))
	var outcomes [GaveUp + 1]float64
	seconds := 0.0
	for range count {
		for task.Begin(0); !task.Ended(); {
			task.Advance()
		}
		outcomes[task.Outcome] += 1.0 / count
		seconds += task.Clock / count
	}
	want := exact.Solve(c)
	for outcome, share := range []float64{want.Success, want.SilentWrong, want.GivenUp} {
		if math.Abs(outcomes[outcome]-share) > 4*math.Sqrt(share*(1-share)/count) {
			t.Errorf("outcome %d: %v of the tasks, want %v", outcome, outcomes[outcome], share)
		}
	}
	if math.Abs(seconds/want.Seconds-1) > 0.02 {
		t.Errorf("%v seconds a task, want %v", seconds, want.Seconds)
	}
}

// downForLong is one step that fails, in an outage that its own retry cannot outlast.
func downForLong(rules chain.TaskRules) *Plan {
	return NewPlan(chain.New(rules, []chain.Step{{Copies: 1, Rules: chain.Rules{
		Recall: 1, Retries: 1, RetrySuccess: 1, Backoff: 2, BackoffCap: chain.Unset, Outage: 1e6, AttemptSeconds: 1, FailureSeconds: 3,
	}}}))
}

func TestATaskIsDueAtItsDeadline(t *testing.T) {
	rules := noLimits()
	rules.Deadline = 2
	task := begun(downForLong(rules), 1)
	task.Advance()
	due := task.Due()
	task.Advance()
	if due != 2 || !task.Ended() || task.Outcome != GaveUp || task.Clock != 2 {
		t.Errorf("due at %v, the task stands as %+v", due, task.Totals)
	}
}
