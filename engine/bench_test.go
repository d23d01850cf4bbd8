package engine

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"
)

func BenchmarkRecompute(b *testing.B) {
	for b.Loop() {
		evaluated(b, Request{Settings: Defaults()})
	}
}

func BenchmarkClosedForm(b *testing.B) {
	for _, n := range []int{250, 500, 1000} {
		steps := make([]Step, n)
		for i := range steps {
			steps[i].Own = map[Key]float64{StepSuccess: 0.999 - float64(i%97)/1e4, Recall: 0.8 + float64(i%13)/100}
		}
		s := withSteps(b, given(b, "shared_cause=30% restarts=2"), steps...)
		b.Run(fmt.Sprint(n, " uneven steps"), func(b *testing.B) {
			for b.Loop() {
				Exact(s)
			}
		})
	}
}

const manyTasks = 20_000_000

func BenchmarkManyTasks(b *testing.B) {
	rate := func(b *testing.B, run func() int) {
		for b.Loop() {
			if success := float64(run()) / manyTasks; !near(success, 0.811, 0.001) {
				b.Fatalf("success is %v", success)
			}
		}
		b.ReportMetric(float64(b.N)*manyTasks/1e6/b.Elapsed().Seconds(), "Mtasks/s")
	}
	b.Run("engine", func(b *testing.B) { rate(b, func() int { return simulated(b, Defaults(), manyTasks).Succeeded }) })
	b.Run("plain loop", func(b *testing.B) { rate(b, plainLoop) })
}

// plainLoop is the yardstick: the defaults on one core, with a draw for each
// attempt, counting nothing but successes.
func plainLoop() (succeeded int) {
	pcg := rand.NewPCG(1, 2)
	uniform := func() float64 { return float64(int64(pcg.Uint64()>>11)) / (1 << 53) }
	for range manyTasks {
		wrong, restarts, tries := false, 0, 0
		for step := 0; step < 20 && restarts <= 2; {
			switch {
			case uniform() >= 0.05:
				step, tries = step+1, 0
			case uniform() >= 0.8:
				step, tries, wrong = step+1, 0, true
			case tries == 0:
				tries++
			default:
				step, tries, wrong, restarts = 0, 0, false, restarts+1
			}
		}
		if !wrong && restarts <= 2 {
			succeeded++
		}
	}
	return succeeded
}

// With the same failures a task, time should not grow with the steps.
func BenchmarkLongChain(b *testing.B) {
	for _, settings := range []string{"steps=20 step_success=95%", "steps=1000 step_success=99.9%"} {
		b.Run(settings, func(b *testing.B) {
			for b.Loop() {
				simulated(b, given(b, settings), 5_000_000)
			}
		})
	}
}

// With all of a budget in reserve no step can be skipped, so this times the rules.
func BenchmarkStepByStep(b *testing.B) {
	s := given(b, "budget=40 reserve=100%")
	for b.Loop() {
		simulated(b, s, 200_000)
	}
}

// BenchmarkAdvice times the whole advice, as far as the search, on the hardest settings that are known.
func BenchmarkAdvice(b *testing.B) {
	const everything = "step_success=90% recall=99.9% shared_cause=30% dependency_share=20% fallback_overlap=20% hard_share=20% " +
		"hard_factor=2 false_alarm=5% drift=0.001% outage=2 backoff=1 jitter=on misclassify=10% lost_ack=10% write=keyed " +
		"retries=9 fallbacks=3 replans=2 restarts=10 loss_wrong=1000 "
	uneven := make([]Step, maxSteps)
	for i := range uneven {
		uneven[i].Own = map[Key]float64{AttemptCost: 1 + float64(i%13)/100}
	}
	// Every step climbs its whole ladder, and the last one fails in each of 11 passes.
	const futile = "step_success=0 recall=1 retries=10 fallbacks=4 fallback_success=0 replans=3 replan_success=1 restarts=10 budget=1e9 "
	deadEnd := []Step{{Name: "work", Repeat: maxSteps - 1}, {Name: "end", Own: map[Key]float64{ReplanSuccess: 0}}}
	for _, c := range []struct {
		name     string
		settings Settings
	}{
		{"defaults", Defaults()},
		{"tight budget", given(b, "budget=24 recall=99%")},
		{"200 steps that drift", given(b, "steps=200 step_success=99.99% recall=95% drift=0.05% fresh_context=on checkpoint_cost=2")},
		{"1000 uneven steps", withSteps(b, given(b, everything+"policy=triage"), uneven...)},
		{"1000 steps, within reach", given(b, everything+"steps=1000 recall=99.98% retries=2 fallbacks=1 replans=1 replan_success=97%")},
		{"1000 uneven steps, every limit", withSteps(b, given(b, everything+"budget=9e4 deadline=9e4 retry_pool=900 breaker=off"), uneven...)},
		{"176,000 attempts a task", withSteps(b, given(b, futile), deadEnd...)},
	} {
		b.Run(c.name, func(b *testing.B) { benchmarkAdvice(b, c.settings, 0.95) })
	}
}

// benchmarkAdvice also reports when the levers come, which the first cards are made of.
func benchmarkAdvice(b *testing.B, s Settings, target float64) {
	for b.Loop() {
		began, hasLevers := time.Now(), false
		ctx, stop := context.WithCancel(b.Context())
		_, _ = Evaluate(ctx, Request{Settings: s, Advise: true, Target: target}, func(r *Result) {
			if r.Advice != nil && !hasLevers {
				hasLevers = true
				b.ReportMetric(time.Since(began).Seconds(), "s-to-cards")
			}
			if r.Advice != nil && r.Advice.Search != nil {
				stop()
			}
		})
		stop()
	}
}

// BenchmarkRanges times each answer to a change of settings like those fitted to τ-bench's airline runs.
func BenchmarkRanges(b *testing.B) {
	s := given(b, "steps=6 retries=6..10 restarts=0 step_success=80%..91% recall=12%..41% shared_cause=0%..100% task_spread=2..7 retry_success=0%..90%")
	for _, c := range []struct {
		name   string
		advise bool
		enough func(*Result) bool
	}{
		{"figure", true, func(*Result) bool { return true }},
		{"range", false, func(r *Result) bool { return r.Figures.Ranged() }},
		{"levers", true, func(r *Result) bool { return r.Advice != nil }},
		{"bands", false, (*Result).Banded},
		{"policies", true, func(r *Result) bool { return r.Advice != nil && r.Advice.Search != nil }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				ctx, stop := context.WithCancel(b.Context())
				_, _ = Evaluate(ctx, Request{Settings: s, Advise: c.advise, Target: 0.95}, func(r *Result) {
					if c.enough(r) {
						stop()
					}
				})
				stop()
			}
		})
	}
}
