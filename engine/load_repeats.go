package engine

import (
	"context"
	"math"
	"slices"

	"github.com/agentodds/agentodds/engine/internal/clock"
	"github.com/agentodds/agentodds/engine/internal/sim"
	"github.com/agentodds/agentodds/internal/parallel"
	"github.com/agentodds/agentodds/internal/stats"
)

// runSize is the calls of a run in which nothing fails.
func runSize(s *Settings) float64 { return s.values[TaskCount] * float64(s.resolve().IdealCalls()) }

// repeatsOf reduces the number of runs where each is large. It depends only on the size, so that two policies
// get the same runs.
func repeatsOf(s *Settings, wanted int) int {
	const usualSize, fewest = 20_000, 3
	least := min(max(wanted/10, fewest), wanted)
	return max(int(float64(wanted)*min(usualSize/runSize(s), 1)), least, 1)
}

// repeats holds each run's value of each figure, except for percentiles.
type repeats struct {
	values  [figureCount][]float64
	streams [2]uint64 // the seed and the stream
}

// repeated is the figures of all the runs, and the first by itself.
type repeated struct {
	figures *Figures
	first   *Simulation
	work    float64 // as a sample counts it
}

// repeat makes count runs in parallel, and adds 1 to m in all. It returns nil if ctx ends first.
func (s *simulator) repeat(ctx context.Context, count int, first clock.Repeat, m *meter) *repeated {
	more := func(tasks int) { m.add(float64(tasks) / float64(count*s.shared.Tasks)) }
	var runs []*clock.Run
	var tallies []*sim.Tally
	err := parallel.InOrder(ctx, count, func(number int) *clock.Run {
		each := first
		each.Number = number
		return each.Run(ctx, s.shared, more)
	}, func(_ int, run *clock.Run) {
		runs = append(runs, run)
		tallies = append(tallies, run.Tally)
	})
	if err != nil {
		return nil
	}
	all := &repeated{figures: s.pooled(tallies, runs), first: s.simulation(sim.Pooled(tallies[:1]))}
	f := all.figures
	f.repeats.streams = [2]uint64{uint64(s.settings.values[Seed]), first.Stream}
	all.work = float64(f.Tasks) * (2*f.Of(Attempts).Value + f.Of(RefusedCalls).Value)
	all.first.repeat = first
	all.first.setSingleRunMargins(f, count)
	return all
}

// pooled gives the figures of all the runs' tasks, with intervals from how the runs differ.
func (s *simulator) pooled(tallies []*sim.Tally, runs []*clock.Run) *Figures {
	f := s.simulation(sim.Pooled(tallies)).Figures
	for _, tally := range tallies {
		one := s.simulation(tally.Result()).Figures
		for _, figure := range figureOrder {
			if f.Basis(figure) == stats.Simulated && !figure.isPercentile() {
				f.repeats.values[figure] = append(f.repeats.values[figure], f.partOf(one, figure))
			}
		}
	}
	for figure, values := range f.repeats.values {
		if pooled := &f.values[figure]; values != nil && !math.IsNaN(pooled.Value) {
			*pooled = Figure(figure).intervalOverRuns(*pooled, stats.OverRepeats(pooled.Value, values))
		}
	}
	f.load = newLoad(s.shared, runs, f)
	return f
}

// partOf is one run's value of a figure. A per-success figure is linearised around the pooled value, so that
// the mean over runs is the pooled value and a run with few successes has little weight.
func (f *Figures) partOf(run *Figures, figure Figure) float64 {
	value, pooled := run.Of(figure).Value, f.Of(figure).Value
	weight := run.Of(Success).Value / f.Of(Success).Value
	switch {
	case figure == CostPerSuccess:
		return pooled + run.Of(Cost).Value/f.Of(Success).Value - weight*pooled
	case figure != RecoveryCost && figure != CostMultiple:
		return value
	case weight == 0:
		return pooled
	}
	return pooled + weight*(value-pooled)
}

// intervalOverRuns turns an interval from the runs into the figure's. That of a share stays as wide as for
// independent tasks, since runs may agree by chance. A bounded one is cut to what the figure can be.
func (f Figure) intervalOverRuns(ofTasks, ofRuns Estimate) Estimate {
	e := ofRuns.As(stats.Simulated)
	if f.IsShare() {
		e = e.Holding(ofTasks.Low, ofTasks.High)
	}
	if math.IsInf(e.High, 1) || f == RecoveryCost {
		return e
	}
	e.Low = max(e.Low, 0)
	if f.IsShare() {
		e.High = min(e.High, 1)
	}
	return e
}

func (f Figure) isPercentile() bool {
	return slices.Contains([]Figure{AttemptsMedian, AttemptsP95, AttemptsP99, CostMedian, CostP95, CostP99, SecondsMedian, SecondsP95, SecondsP99}, f)
}

// setSingleRunMargins gives one run's figures the margins of a single run, scaled up from those of count runs.
func (f *Figures) setSingleRunMargins(all *Figures, count int) {
	for figure := range f.values {
		if e := &f.values[figure]; e.Basis == stats.Simulated && !math.IsNaN(e.Value) {
			pooled := all.values[figure]
			margin := min(pooled.High-pooled.Value, pooled.Value-pooled.Low)
			if values := all.repeats.values[figure]; values != nil {
				margin = stats.MarginOverRepeats(values)
			}
			*e = Figure(figure).intervalOverRuns(*e, stats.Around(e.Value, margin*math.Sqrt(float64(count))))
		}
	}
}

// Noise is the 95% margin of simulation noise in the difference from other. If both have the same runs under
// load, it comes from the paired differences, and is much smaller.
func (f *Figures) Noise(other *Figures, figure Figure) float64 {
	mine, theirs := f.repeats.values[figure], other.repeats.values[figure]
	if len(mine) < 2 || len(mine) != len(theirs) || f.repeats.streams != other.repeats.streams {
		return stats.NoiseBetween(f.Of(figure), other.Of(figure))
	}
	differences := make([]float64, len(mine))
	for i := range mine {
		differences[i] = mine[i] - theirs[i]
	}
	return stats.OverRepeats(f.Of(figure).Value-other.Of(figure).Value, differences).Margin()
}
