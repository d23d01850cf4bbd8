package observe

import (
	"cmp"
	"slices"
	"time"

	"github.com/agentodds/agentodds/internal/runs"
)

// The figures that are followed over time. The last stands in for the one before it where no run has an outcome.
const (
	SuccessFigure      = "success"
	ZeroRecoveryFigure = "zero_recovery"
	RecoveryCostFigure = "recovery_cost_per_success"
	CostPerRunFigure   = "recovery_cost_per_run"
)

// Timeline is the runs that have a time, in periods with about as many in each.
type Timeline struct {
	Runs int `json:"runs"`
	// CostFigure names the RecoveryCost of the periods, and CostUnit is money, tokens or calls.
	CostFigure string   `json:"cost_figure"`
	CostUnit   string   `json:"cost_unit"`
	Periods    []Period `json:"periods"`
}

// Period is the runs that began from one time to another. A figure that none of them gives is nil.
type Period struct {
	From         time.Time `json:"from"`
	To           time.Time `json:"to"`
	Runs         int       `json:"runs"`
	Success      *float64  `json:"success"`
	ZeroRecovery *float64  `json:"zero_recovery"`
	RecoveryCost *float64  `json:"recovery_cost"`
}

// A timedRun has its task's place among the tasks.
type timedRun struct {
	*runs.Run
	task int
}

// A gauge gives a run's part in a figure, if it has one.
type gauge struct {
	figure, unit string
	of           func(*runs.Run) (value float64, counts bool)
}

func (g gauge) mean(all []timedRun) *float64 {
	var sum, weight float64
	for _, run := range all {
		if value, counts := g.of(run.Run); counts {
			sum += value * run.Weight
			weight += run.Weight
		}
	}
	if weight == 0 {
		return nil
	}
	return new(sum / weight)
}

var (
	successGauge = gauge{figure: SuccessFigure, of: func(run *runs.Run) (float64, bool) {
		return one(succeeded(run)), run.Outcome != runs.NoOutcome
	}}
	zeroRecoveryGauge = gauge{figure: ZeroRecoveryFigure, of: func(run *runs.Run) (float64, bool) {
		return one(usedNoRecovery(run)), hasCounts(run)
	}}
)

// costGauge goes by money or else tokens, if most runs record them, and otherwise by calls.
func (f *Figures) costGauge() gauge {
	g := gauge{figure: RecoveryCostFigure, unit: "calls"}
	spent := func(run *runs.Run) (float64, bool) { return extraAttempts(run), true }
	switch {
	case f.Cost != nil && 2*f.Cost.Runs > f.Runs:
		g.unit = f.Cost.Unit
		spent = func(run *runs.Run) (float64, bool) { return spentOnRecovery(run, run.Cost, costOfCall), run.Cost > 0 }
	case f.Tokens != nil && 2*f.Tokens.Runs > f.Runs:
		g.unit = f.Tokens.Unit
		spent = func(run *runs.Run) (float64, bool) {
			return spentOnRecovery(run, run.Tokens, tokensOfCall), run.Tokens > 0
		}
	}
	if f.Success == nil {
		g.figure = CostPerRunFigure
	}
	g.of = func(run *runs.Run) (float64, bool) {
		amount, recorded := spent(run)
		return amount, recorded && hasCounts(run) && (f.Success == nil || succeeded(run))
	}
	return g
}

// addTimeline needs the figures of what the runs used.
func (f *Figures) addTimeline(set *runs.Set, tasks [][]*runs.Run) {
	f.Shifts = []Shift{}
	timed := inOrderOfTime(tasks)
	periods := periodsOf(timed)
	if len(periods) < 2 {
		return
	}
	cost := f.costGauge()
	f.Timeline = &Timeline{Runs: len(timed), CostFigure: cost.figure, CostUnit: cost.unit}
	for _, period := range periods {
		f.Timeline.Periods = append(f.Timeline.Periods, Period{
			From: startOf(period[0]), To: startOf(period[len(period)-1]), Runs: len(period),
			Success: successGauge.mean(period), ZeroRecovery: zeroRecoveryGauge.mean(period), RecoveryCost: cost.mean(period),
		})
	}
	for _, g := range []gauge{successGauge, zeroRecoveryGauge, cost} {
		f.Shifts = append(f.Shifts, g.shifts(set, timed)...)
	}
}

func startOf(run timedRun) time.Time { return time.Unix(0, run.Start).UTC() }

func inOrderOfTime(tasks [][]*runs.Run) (timed []timedRun) {
	for task, trials := range tasks {
		for _, run := range trials {
			if run.Start != 0 {
				timed = append(timed, timedRun{run, task})
			}
		}
	}
	slices.SortStableFunc(timed, func(a, b timedRun) int { return cmp.Compare(a.Start, b.Start) })
	return timed
}

// periodsOf makes more periods of more runs, and larger ones. Runs with the same time stay together.
func periodsOf(timed []timedRun) (periods [][]timedRun) {
	const leastRuns, usualRuns, fewPeriods, mostPeriods = 10, 50, 8, 24
	count := min(max(len(timed)/usualRuns, min(len(timed)/leastRuns, fewPeriods)), mostPeriods)
	first := 0
	for period := 1; period <= count; period++ {
		end := period * len(timed) / count
		for end < len(timed) && timed[end].Start == timed[end-1].Start {
			end++
		}
		if end > first {
			periods = append(periods, timed[first:end])
			first = end
		}
	}
	return periods
}
