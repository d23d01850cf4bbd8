package engine

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/agentodds/agentodds/engine/internal/clock"
	"github.com/agentodds/agentodds/engine/internal/sim"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/parallel"
	"github.com/agentodds/agentodds/internal/stats"
)

// Load holds the results of whole runs of tasks that share a provider. docs/model.md defines its terms.
type Load struct {
	IdealCalls          int     // of a task with no failure
	DownFrom, DownUntil float64 // the incident, in seconds of a run
	Runs                []LoadRun
	// Partial says that this is a first look at the start of one run, whose Storm and Recovery are not known.
	Partial bool
	// Overload is a sentence if the queue grows without end, or tasks were held back for lack of memory. Otherwise it is "".
	Overload string
}

// LoadRun is one run.
type LoadRun struct {
	Success, Calls float64 // means over its tasks
	Storm          bool    // at its end, retries kept a provider refusing that could have served every task
	// Recovery is the seconds from the end of the incident until the system was back to normal.
	// It is infinite if that was not before the last task arrived, and NaN if no incident had ended by then,
	// or the system was overloaded anyway.
	Recovery float64
	// Strain is a sentence if the system was in trouble with no incident to blame, and otherwise "".
	Strain string
	// Timeline has a Moment for each Step of seconds. Only the Figures of a Result have it.
	Timeline []Moment
	Step     float64
}

// Moment is one time bucket of a run.
type Moment struct {
	Sent, Accepted                   int     // calls
	Succeeded, SilentlyWrong, GaveUp int     // tasks that ended in it
	Running, Waiting                 float64 // tasks, as means over it
	CircuitOpen                      float64 // the share of it
}

// Load is nil unless the figures are of settings with Arrivals.
func (f *Figures) Load() *Load { return f.load }

func (f *Figures) isOverloaded() bool { return f.load != nil && f.load.Overload != "" }

// Storms counts the runs that had one.
func (l *Load) Storms() (count int) {
	for _, run := range l.Runs {
		if run.Storm {
			count++
		}
	}
	return count
}

// Sound reports whether the system is stable: no queue grows without end, and at most one run in 20 has a
// storm. Otherwise the figures hold only because the run ends. It is true with no load.
func (l *Load) Sound() bool { return l == nil || l.Overload == "" && 20*l.Storms() <= len(l.Runs) }

// isStormy reports whether most runs had one.
func (l *Load) isStormy() bool { return l != nil && 2*l.Storms() > len(l.Runs) }

// trouble names what is wrong with the system as a whole, or is "". A storm that loses few tasks is no limit.
func (f *Figures) trouble() string {
	const manyLost = 0.05
	l := f.load
	switch {
	case l == nil:
		return ""
	case l.Overload == "" && l.isStormy() && f.Of(GivenUp).Value > max(manyLost, f.Of(SilentWrong).Value):
		return fmt.Sprintf("A retry storm is the limit: it came in %d of %d runs.", l.Storms(), len(l.Runs))
	}
	return l.Overload
}

func newLoad(p *clock.Plan, runs []*clock.Run, f *Figures) *Load {
	each := &f.repeats
	l := &Load{IdealCalls: p.IdealCalls(), DownFrom: p.DownFrom, DownUntil: p.DownUntil, Partial: runs[0].Tasks < p.Tasks, Overload: overload(p, runs, f)}
	for i, run := range runs {
		one := LoadRun{Success: each.values[Success][i], Calls: each.values[Calls][i], Storm: run.Storm && !l.Partial, Recovery: run.Recovery, Strain: strain(p, run)}
		overloadedAnyway := l.Overload != "" || one.Strain != ""
		if l.Partial || overloadedAnyway && !one.Storm {
			one.Recovery = math.NaN()
		}
		if run.Timeline != nil {
			one.Timeline = publicMoments(run.Timeline.Moments)
			one.Step = run.Timeline.Step
		}
		l.Runs = append(l.Runs, one)
	}
	return l
}

func strain(p *clock.Plan, run *clock.Run) string {
	const most, nearlyAll = 0.5, 0.9
	switch {
	case p.Load.RateLimit != Unset && p.Need > p.Load.RateLimit:
		return "Even with none refused, the tasks would need about " + numfmt.Short(numfmt.Significant(minute*p.Need, 3)) + " calls a minute, which is over the limit."
	case run.Refused > most:
		return "Even early in the run, most calls were refused."
	case run.Queued > nearlyAll:
		return "Even early in the run, nearly every task had to queue."
	}
	return ""
}

func publicMoments(all []clock.Moment) []Moment {
	moments := make([]Moment, len(all))
	for i, m := range all {
		moments[i] = Moment{
			Sent: m.Sent, Accepted: m.Accepted, Succeeded: m.Ended[Succeeded], SilentlyWrong: m.Ended[SilentlyWrong], GaveUp: m.Ended[GaveUp],
			Running: m.Running.Mean, Waiting: m.Waiting.Mean, CircuitOpen: min(m.Open.Mean, 1),
		}
	}
	return moments
}

// overload says why the queue grows without end, or returns "". By Little's law, throughput is at most the
// concurrency over the mean running time.
func overload(p *clock.Plan, runs []*clock.Run, f *Figures) string {
	hold := 0.0
	for _, run := range runs {
		if run.Crowded {
			return fmt.Sprintf("Tasks pile up: more than %s would run at once, which is the most that a run holds. The rest were kept in a queue.", numfmt.Count(p.MostRunning))
		}
		hold += run.Hold / float64(len(runs))
	}
	leaving := float64(p.Load.Concurrency) / hold
	if p.Load.Concurrency == Unset || !(numfmt.Tidy(leaving) <= numfmt.Tidy(p.Load.Arrivals)) {
		return ""
	}
	const manyRefused = 0.25
	end := "without end"
	if p.Deadline != Unset {
		end = "towards the deadline"
	}
	return fmt.Sprintf("The queue grows %s: %s tasks a minute arrive, and %s at a time%s finish about %s. A longer run waits longer.",
		end, Arrivals.Format(numfmt.Tidy(minute*p.Load.Arrivals)), numfmt.Count(p.Load.Concurrency),
		when(f.Of(RefusedCalls).Value > manyRefused*f.Of(Calls).Value, ", slowed by refusals,"), numfmt.Short(numfmt.Significant(minute*leaving, 3)))
}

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
	values   [figureCount][]float64
	streams  [2]uint64 // the seed and the stream
	workEach float64
}

// repeated is the figures of all the runs, and the first by itself.
type repeated struct {
	figures *Figures
	first   *Simulation
	work    float64 // as a sample counts it
}

// repeat makes count runs in parallel, or fewer for a paired sampler if they are large, and adds 1 to the
// sampler's meter in all. It returns nil if the sampler's context ends first.
func (s *simulator) repeat(sp sampler, count int, first clock.Repeat) *repeated {
	ctx, enough := context.WithCancel(sp.ctx)
	defer enough()
	more := func(tasks int) { sp.meter.add(float64(tasks) / float64(count*s.shared.Tasks)) }
	var runs []*clock.Run
	var tallies []*sim.Tally
	work := 0.0
	most, plenty := sp.allowance.limits()
	_ = parallel.InOrder(ctx, count, func(number int) *clock.Run {
		each := first
		each.Number = number
		each.MostWork = most
		return each.Run(ctx, s.shared, more)
	}, func(_ int, run *clock.Run) {
		runs = append(runs, run)
		tallies = append(tallies, run.Tally)
		work += run.Work
		sp.allowance.spend(run.Work)
		if most > 0 && run.Work > most { // it was cut short, so the measurement is void
			sp.allowance.spend(sp.allowance.left + 1)
		}
		if sp.paired && len(runs) >= fewestRuns && work > plenty {
			enough()
		}
	})
	if sp.ctx.Err() != nil {
		return nil
	}
	all := &repeated{figures: s.pooled(tallies, runs), first: s.simulation(sim.Pooled(tallies[:1])), work: work}
	f := all.figures
	f.repeats.streams = [2]uint64{uint64(s.settings.values[Seed]), first.Stream}
	f.repeats.workEach = work / float64(len(runs))
	all.first.repeat = first
	all.first.setSingleRunMargins(f, len(runs))
	return all
}

// pooled gives the figures of all the runs' tasks, with intervals from how the runs differ.
func (s *simulator) pooled(tallies []*sim.Tally, runs []*clock.Run) *Figures {
	f := s.simulation(sim.Pooled(tallies)).Figures
	for _, tally := range tallies {
		one := s.simulation(tally.Result()).Figures
		for figure := range figureCount {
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
