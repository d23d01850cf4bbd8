package analysis

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/agentodds/agentodds/internal/runs"
)

// The figures that are followed over time. The score is followed where some run has a partial one, and recovery goes by the run where none has an outcome.
const (
	SuccessFigure        = "success"
	ScoreFigure          = "score"
	ZeroRecoveryFigure   = "zero_recovery"
	RecoveryCostFigure   = "recovery_cost_per_success"
	RecoveryPerRunFigure = "recovery_cost_per_run"
	WholeCostFigure      = "cost_per_run"
)

// Timeline is the runs that have a time, in periods with about as many in each.
type Timeline struct {
	Runs int `json:"runs"`
	// CostFigure names the RecoveryCost of the periods. CostUnit, of that and of their Cost, is money, tokens or calls.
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
	Score        *float64  `json:"score,omitempty"`
	ZeroRecovery *float64  `json:"zero_recovery"`
	RecoveryCost *float64  `json:"recovery_cost"`
	Cost         *float64  `json:"cost"` // of a whole run
}

// A timedRun has its task's place among the tasks.
type timedRun struct {
	*runs.Run
	task int
}

// A metric gives a run's part in a figure, if it has one.
type metric struct {
	figure, unit string
	of           figure
	// scale, if set, is that on which shifts are sought. leastRatio is the smallest that is worth naming.
	scale      func(float64) float64
	leastRatio float64
}

func (g metric) value(run timedRun) float64 {
	value, _ := g.of(run.Run)
	return value
}

func (g metric) onScale(value float64) float64 {
	if g.scale == nil {
		return value
	}
	return g.scale(value)
}

func (g metric) mean(all []timedRun) *float64 {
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
	noMetric           = metric{of: func(*runs.Run) (float64, bool) { return 0, false }}
	successMetric      = metric{figure: SuccessFigure, of: success}
	zeroRecoveryMetric = metric{figure: ZeroRecoveryFigure, of: func(run *runs.Run) (float64, bool) {
		return one(usedNoRecovery(run)), hasCounts(run)
	}}
)

func (f *Figures) scoreMetric() metric {
	if f.Score == nil {
		return noMetric
	}
	return metric{figure: ScoreFigure, of: (*runs.Run).Credit}
}

// mostlyUsed is money or else tokens, if most runs record them, and otherwise nil.
func (f *Figures) mostlyUsed() (*Used, runs.Measure) {
	switch {
	case f.Cost != nil && 2*f.Cost.Runs > f.Runs:
		return f.Cost, runs.Money
	case f.Tokens != nil && 2*f.Tokens.Runs > f.Runs:
		return f.Tokens, runs.Tokens
	}
	return nil, 0
}

// wholeCostMetric goes by logs, since a few runs cost many times what the rest do.
func (f *Figures) wholeCostMetric() metric {
	const leastRatio = 1.25
	used, m := f.mostlyUsed()
	if used == nil {
		return noMetric
	}
	return metric{
		figure: WholeCostFigure, unit: used.Unit, leastRatio: leastRatio,
		of:    amountUsed(m),
		scale: func(cost float64) float64 { return math.Log(cost + used.Mean.Value/100) }, // a run may cost nothing
	}
}

// recoveryMetric goes by calls where no cost is recorded.
func (f *Figures) recoveryMetric() metric {
	g := metric{figure: RecoveryCostFigure, unit: "calls"}
	spent := func(run *runs.Run) (float64, bool) { return extraAttempts(run), true }
	if used, m := f.mostlyUsed(); used != nil {
		g.unit = used.Unit
		ofCall := [...]func(runs.Call) float32{runs.Money: costOfCall, runs.Tokens: tokensOfCall}[m]
		spent = func(run *runs.Run) (float64, bool) {
			total, _ := run.Used(m)
			return spentOnRecovery(run, total, ofCall), total > 0
		}
	}
	if f.Success == nil {
		g.figure = RecoveryPerRunFigure
	}
	g.of = func(run *runs.Run) (float64, bool) {
		amount, recorded := spent(run)
		return amount, recorded && hasCounts(run) && (f.Success == nil || succeeded(run))
	}
	return g
}

// addTimeline needs the figures of what the runs used.
func (f *Figures) addTimeline(set *runs.Set, tasks [][]*runs.Run, firstTrialsOnly bool) {
	f.Shifts = []Shift{}
	f.MixChanges = []Shift{}
	timed := inOrderOfTime(tasks)
	periods := periodsOf(timed)
	if len(periods) < 2 {
		return
	}
	score, cost, whole := f.scoreMetric(), f.recoveryMetric(), f.wholeCostMetric()
	f.Timeline = &Timeline{Runs: len(timed), CostFigure: cost.figure, CostUnit: cost.unit}
	for _, period := range periods {
		f.Timeline.Periods = append(f.Timeline.Periods, Period{
			From: startOf(period[0]), To: startOf(period[len(period)-1]), Runs: len(period),
			Success: successMetric.mean(period), Score: score.mean(period), ZeroRecovery: zeroRecoveryMetric.mean(period),
			RecoveryCost: cost.mean(period), Cost: whole.mean(period),
		})
	}
	if firstTrialsOnly { // a task that is run again would seem to have got better
		timed = inOrderOfTime(set.FirstTrials().Tasks())
	}
	for _, g := range []metric{score, successMetric, zeroRecoveryMetric, cost, whole} {
		shifts, mixes := g.seriesOf(set, timed).changes()
		f.Shifts = append(f.Shifts, slices.DeleteFunc(shifts, f.isJustRecovery)...)
		f.MixChanges = append(f.MixChanges, mixes...)
	}
}

// isJustRecovery is true of a shift in the whole cost that is mostly a shift in recovery cost, already listed.
func (f *Figures) isJustRecovery(whole Shift) bool {
	return whole.Figure == WholeCostFigure && slices.ContainsFunc(f.Shifts, func(s Shift) bool {
		return !s.IsOfShare() && (s.After-s.Before)/(whole.After-whole.Before) > 0.5
	})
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
