package cli

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

// A period says how runs go before a change, or after it.
type period struct {
	hardShare, fall, cost float64
	version               string
}

// twoPeriods has 400 runs of each, an hour apart, on 20 easy and 20 hard tasks.
func twoPeriods(seed uint64, periods ...period) string {
	random, start := rand.New(rand.NewPCG(seed, 2)), time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	var table strings.Builder
	table.WriteString("task,start,success,cost_usd,version\n")
	for hour := range 800 {
		p, task, chance := periods[hour/400], random.IntN(20), 0.9
		if random.Float64() < p.hardShare {
			task += 20
			chance = 0.45
		}
		fmt.Fprintf(&table, "%d,%s,%t,%.3f,%s\n", task, start.Add(time.Duration(hour)*time.Hour).Format(time.DateTime),
			random.Float64() < chance-p.fall, p.cost*math.Exp(random.NormFloat64()), p.version)
	}
	return table.String()
}

type change struct {
	Figure        string
	Before, After float64
	RunsBefore    int `json:"runs_before"`
	Changed       []struct{ Column, Before, After string }
}

func changesIn(t *testing.T, table string) (shifts, mixes []change) {
	t.Helper()
	observed := decoded[struct {
		Observed struct {
			Shifts []change
			Mixes  []change `json:"mix_changes"`
		}
	}](t, outputWith(t, table, "fit - --format json --step-success 90% --task-spread 1 --hard-share 0 --hard-factor 1")).Observed
	return observed.Shifts, observed.Mixes
}

func TestAHarderMixIsNamedAsThat(t *testing.T) {
	var table string
	for seed := range uint64(3) {
		table = twoPeriods(seed, period{0.2, 0, 1, "v1"}, period{0.8, 0, 1, "v1"})
		if shifts, mixes := changesIn(t, table); len(shifts) > 0 || len(mixes) == 0 || math.Abs(mixes[0].After-mixes[0].Before+0.27) > 0.08 {
			t.Errorf("seed %d: shifts %+v, and changes of mix %+v", seed, shifts, mixes)
		}
	}
	checkHas(t, outputWith(t, table, "fit -"), "1. The mix of tasks changed around 17 Jan 2026", "Within tasks, no shift shows.")
}

func TestNewHardTasksAreAChangeOfMix(t *testing.T) {
	table := twoPeriods(1, period{0, 0, 1, "v1"}, period{0.6, 0, 1, "v1"})
	if shifts, mixes := changesIn(t, table); len(shifts) > 0 || len(mixes) != 1 || mixes[0].RunsBefore < 350 {
		t.Errorf("shifts %+v, and changes of mix %+v", shifts, mixes)
	}
}

func TestAFallInScoresIsAShift(t *testing.T) {
	table := "task,start,score\n"
	for day := range 28 {
		table += fmt.Sprintf("a,2026-02-%02d,%.1f\n", day+1, 0.9-0.7*float64(day/14))
	}
	checkHas(t, outputWith(t, table, "fit -"), "1. The mean score fell from 90.0% to 20.0% around 15 Feb 2026.")
}

func TestAFallShowsUnderAnEasierMix(t *testing.T) {
	for seed := range uint64(3) {
		shifts, _ := changesIn(t, twoPeriods(seed, period{0.72, 0, 1, "v1"}, period{0.28, 0.2, 1, "v1"}))
		if len(shifts) != 1 || shifts[0].Figure != "success" || math.Abs(shifts[0].After-shifts[0].Before+0.2) > 0.08 || shifts[0].Changed != nil {
			t.Errorf("seed %d: %+v", seed, shifts)
		}
	}
}

func TestAJumpInCostIsNamedWithItsVersion(t *testing.T) {
	table := twoPeriods(1, period{0.5, 0, 1, "v1"}, period{0.5, 0, 5, "v2"})
	shifts, mixes := changesIn(t, table)
	if len(shifts) != 1 || len(mixes) > 0 || shifts[0].Figure != "cost_per_run" || math.Abs(shifts[0].After/shifts[0].Before-5) > 1 {
		t.Errorf("shifts %+v, and changes of mix %+v", shifts, mixes)
	}
	checkHas(t, outputWith(t, table, "fit -"), "1. The cost of a run rose from", "At that time, version went from v1 to v2.")
}

// manyTools has runs that call a fifth of 40 tools at random. Those that call tool0 succeed less often by its harm.
func manyTools(seed uint64, trials int, harm float64) string {
	random := rand.New(rand.NewPCG(seed, 2))
	var table strings.Builder
	table.WriteString("task,trial,tool,error,outcome\n")
	for run := range 240 {
		chance := 0.6
		for tool := range 40 {
			if random.Float64() < 0.2 {
				fmt.Fprintf(&table, "%d,%d,tool%d,,\n", run/trials, run%trials, tool)
				chance -= harm * float64(1-min(tool, 1))
			}
		}
		fmt.Fprintf(&table, "%d,%d,answer,,%t\n", run/trials, run%trials, random.Float64() < chance)
	}
	return table.String()
}

func TestNoToolIsBlamedByChance(t *testing.T) {
	const line = "fit - --step-success 90% --recall 50% --shared-cause 0 --task-spread 1 --hard-share 0 --hard-factor 1"
	for _, trials := range []int{1, 4} {
		for seed := range uint64(8) {
			if output := outputWith(t, manyTools(seed, trials, 0), line); strings.Contains(output, ". Runs that call") {
				t.Errorf("seed %d, %d trials: a harmless tool is a finding", seed, trials)
			}
		}
		checkHas(t, outputWith(t, manyTools(1, trials, 0.58), line), "Runs that call tool0 succeed")
	}
}
