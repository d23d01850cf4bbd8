package analysis

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/study"
)

var newYear = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// hourly has a run of two tools for each hour. Of every ten, fails says how many need a retry of the second.
func hourly(hours int, fails func(hour int) int) string {
	var table strings.Builder
	table.WriteString("run,time,tool,error,cost,outcome\n")
	for hour := range hours {
		row := func(tool, failure string) {
			fmt.Fprintf(&table, "%d,%s,%s,%s,2,pass\n", hour, newYear.Add(time.Duration(hour)*time.Hour).Format(time.DateTime), tool, failure)
		}
		row("find", "")
		if hour%10 < fails(hour) {
			row("pay", "declined")
		}
		row("pay", "")
	}
	return table.String()
}

func sketchOf(shifts []Shift) string {
	var all []string
	for _, s := range shifts {
		all = append(all, fmt.Sprintf("%s %.2f→%.2f at hour %.0f in %s", s.Figure, s.Before, s.After, s.At.Sub(newYear).Hours(), s.Tool))
	}
	return strings.Join(all, "; ")
}

func TestAShiftSaysWhenFromWhatToWhatAndInWhichTool(t *testing.T) {
	f := observed(t, hourly(400, func(hour int) int { return 1 + 5*min(hour/300, 1) }))
	if got, want := sketchOf(f.Shifts), "zero_recovery 0.90→0.40 at hour 300 in pay; recovery_cost_per_success 0.20→1.20 at hour 300 in pay"; got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
	if e := f.Shifts[0].ToolErrors; !near(e.Before, 0.1) || !near(e.After, 0.6) || !near(e.Share, 1) {
		t.Errorf("the tool's errors are %+v", *e)
	}
	periods := f.Timeline.Periods
	if last := periods[len(periods)-1]; len(periods) != 8 || last.Runs != 50 || *last.Success != 1 || !near(*last.ZeroRecovery, 0.4) || !near(*last.RecoveryCost, 1.2) {
		t.Errorf("%d periods, and the last is %+v", len(periods), last)
	}
}

func TestABadSpellIsTwoShifts(t *testing.T) {
	f := observed(t, hourly(600, func(hour int) int { return [...]int{1, 10, 0}[hour/200] }))
	if got, want := sketchOf(f.Shifts[:2]), "zero_recovery 0.90→0.00 at hour 200 in pay; zero_recovery 0.00→1.00 at hour 400 in pay"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAShortOutageIsNamedAndNothingElse(t *testing.T) {
	for outage, want := range map[[2]int]string{
		{985, 1000}: "zero_recovery 0.90→0.00 at hour 985 in pay",
		{0, 15}:     "zero_recovery 0.00→0.90 at hour 15 in pay",
		{505, 527}:  "zero_recovery 0.90→0.00 at hour 505 in pay; zero_recovery 0.00→0.90 at hour 527 in pay",
	} {
		f := observed(t, hourly(1000, func(hour int) int {
			if hour >= outage[0] && hour < outage[1] {
				return 10
			}
			return 1
		}))
		ofShare := slices.DeleteFunc(f.Shifts, func(s Shift) bool { return !s.IsOfShare() })
		if got := sketchOf(ofShare); got != want {
			t.Errorf("hours %v: got %s, want %s", outage, got, want)
		}
	}
}

func TestRunsWithOneTimeOrNoneHaveNoTimeline(t *testing.T) {
	for _, cell := range []string{"", "2026-01-01", "12.5"} {
		f := observed(t, "time,outcome\n"+strings.Repeat(cell+",pass\n", 50)+strings.Repeat(cell+",fail\n", 50))
		if f.Timeline != nil || f.Shifts == nil || len(f.Shifts) > 0 {
			t.Errorf("with the time %q: %+v, %v", cell, f.Timeline, f.Shifts)
		}
	}
}

// steadyRuns has tasks of very different difficulty, and costs with a long tail.
func steadyRuns(random *rand.Rand, count int, taskOf func(place int) int) *runs.Set {
	set, hardness := &runs.Set{}, map[int]float64{}
	for place := range count {
		task := taskOf(place)
		if hardness[task] == 0 {
			hardness[task] = random.Float64()
		}
		run := &runs.Run{Task: fmt.Sprint(task), Start: int64(place + 1), Detail: runs.Counts, Steps: 5, Outcome: runs.Succeeded}
		if random.Float64() < hardness[task] {
			run.Hops = 1 + int32(random.ExpFloat64()*random.ExpFloat64())
		}
		if random.Float64() < hardness[task]*hardness[task] {
			run.Outcome = runs.Failed
		}
		run.CallCount = run.Steps + run.Hops
		run.Cost = float64(run.CallCount) * math.Exp(hardness[task]+random.NormFloat64())
		set.Add(run)
	}
	return set
}

// overTime works out only the shifts.
func overTime(set *runs.Set) *Figures {
	f := &Figures{Runs: len(set.Runs), Success: &stats.Estimate{}, Cost: &Used{Runs: len(set.Runs), Mean: &stats.Estimate{Value: 15}}}
	f.addTimeline(set, set.Tasks(), false)
	return f
}

func TestSteadyRunsRaiseAnAlarmOnceIn20AtMost(t *testing.T) {
	const count = 120
	sets := study.Size(200, 1000)
	for name, taskOf := range map[string]func(int) int{
		"a task for each run":        func(place int) int { return place },
		"one task":                   func(int) int { return 0 },
		"the same tasks every night": func(place int) int { return place % 15 },
		"a task's trials in a row":   func(place int) int { return place / 10 },
		"three tasks at a time":      func(place int) int { return place/30*3 + place%3 },
	} {
		random, alarms := rand.New(rand.NewPCG(1, 2)), 0
		for range sets {
			f := overTime(steadyRuns(random, count, taskOf))
			alarms += min(len(f.Shifts)+len(f.MixChanges), 1)
		}
		t.Logf("%s: %d of %d", name, alarms, sets)
		if alarms == 0 && study.InFull() || alarms > sets/20 {
			t.Errorf("%s: %d alarms in %d steady sets", name, alarms, sets)
		}
	}
}

// alarmsWhileWatching follows runs as they grow by ten at a time.
func alarmsWhileWatching(all []*runs.Run) (alarms int) {
	const step = 10
	last := &Figures{}
	for seen := step; seen <= len(all); seen += step {
		set := &runs.Set{Runs: all[:seen], ShiftsSeen: last.ShiftsByFigure()}
		last = overTime(set)
		alarms += min(len(last.Shifts)+len(last.MixChanges), 1)
	}
	return alarms
}

func TestWatchingSteadyRunsRaisesAnAlarmOnceIn20AtMost(t *testing.T) {
	const count = 400
	watches := study.Size(20, 100)
	random, alarmed := rand.New(rand.NewPCG(1, 2)), 0
	for range watches {
		alarmed += min(alarmsWhileWatching(steadyRuns(random, count, func(place int) int { return place }).Runs), 1)
	}
	if alarmed > watches/20 {
		t.Errorf("%d of %d watches had an alarm", alarmed, watches)
	}
}

// Each round watches steady runs grow.
func BenchmarkAlarmsWhileWatching(b *testing.B) {
	for _, count := range []int{1000, 10000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			random, alarmed := rand.New(rand.NewPCG(1, 2)), 0
			for b.Loop() {
				alarmed += min(alarmsWhileWatching(steadyRuns(random, count, func(place int) int { return place }).Runs), 1)
			}
			b.ReportMetric(100*float64(alarmed)/float64(b.N), "%alarmed")
		})
	}
}
