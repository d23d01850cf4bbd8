package engine

import (
	"fmt"
	"math/rand/v2"
	"testing"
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
