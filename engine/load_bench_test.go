package engine

import (
	"fmt"
	"slices"
	"testing"

	"github.com/agentodds/agentodds/engine/internal/clock"
)

func BenchmarkLoadRun(b *testing.B) {
	for _, c := range [][2]string{{"the bad half minute", badHalfMinute}, {"the storm", theStorm}, {"a million tasks", badHalfMinute + "tasks=1e6"}} {
		plan := newSimulator(given(b, c[1])).shared
		b.Run(c[0], func(b *testing.B) {
			b.ReportAllocs()
			for number := 0; b.Loop(); number++ {
				clock.Repeat{Number: number, Timed: true}.Run(b.Context(), plan, func(int) {})
			}
		})
	}
}

func BenchmarkLoadFirstLook(b *testing.B) {
	for _, c := range [][2]string{{"the storm", theStorm}, {"20 steps", "arrivals=200 rate_limit=6700 downtime=30"}, {"1,000 steps", "steps=1000 arrivals=200"}} {
		request := Request{Settings: given(b, c[1])}
		b.Run(c[0], func(b *testing.B) {
			for b.Loop() {
				new(evaluation).begin(request, nil)
			}
		})
	}
}

func BenchmarkLoadAdvice(b *testing.B) {
	for _, steps := range []string{"steps=5", "steps=50", "steps=1000"} {
		b.Run(steps, func(b *testing.B) { benchmarkAdvice(b, given(b, theStorm+"slo_seconds_p95=60 "+steps), 0.99) })
	}
}

// BenchmarkLoadCoverage counts how often the intervals of an evaluation hold the figures of all its seeds together.
func BenchmarkLoadCoverage(b *testing.B) {
	const seeds = 200
	for _, c := range [][2]string{{"the bad half minute", badHalfMinute}, {"the storm", theStorm}} {
		b.Run(c[0], func(b *testing.B) {
			for b.Loop() {
				for figure, share := range coverage(b, given(b, c[1]), seeds, thorough.repeats, Success, Calls, CostPerSuccess, SecondsP95) {
					b.ReportMetric(100*share, fmt.Sprint("%", figure))
				}
			}
		})
	}
}

// coverage is the share of seeds whose interval holds the mean of all seeds or, for the p95, that of the tasks of many other runs.
func coverage(t testing.TB, s Settings, seeds, runs int, figures ...Figure) map[Figure]float64 {
	estimates := map[Figure][]Estimate{}
	for seed := range seeds {
		f := overRuns(t, s.with(Seed, float64(seed)), runs)
		for _, figure := range figures {
			estimates[figure] = append(estimates[figure], f.Of(figure))
		}
	}
	shares := map[Figure]float64{}
	for figure, all := range estimates {
		truth := 0.0
		for _, e := range all {
			truth += e.Value / float64(seeds)
		}
		if figure == SecondsP95 {
			truth = p95OfRuns(s, seeds, 20*runs)
		}
		for _, e := range all {
			if e.Low <= truth && truth <= e.High {
				shares[figure] += 1 / float64(seeds)
			}
		}
	}
	return shares
}

// p95OfRuns sorts the times themselves, since an estimate is the top of its bin.
func p95OfRuns(s Settings, firstSeed, runs int) float64 {
	var times []float64
	for seed := range runs {
		for task := range Tasks(s.with(Seed, float64(firstSeed+seed))) {
			times = append(times, task.Seconds)
		}
	}
	slices.Sort(times)
	return times[len(times)*95/100]
}
