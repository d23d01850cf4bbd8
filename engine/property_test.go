package engine

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/agentodds/agentodds/engine/internal/exact"
	"github.com/agentodds/agentodds/engine/internal/sim"
	"github.com/agentodds/agentodds/internal/study"
)

// scripted simulates tasks from the first block that draws scripts.
func scripted(s Settings, tasks int) *Simulation {
	return inScriptedBlock(s, tasks, (*sim.Block).Next)
}

func inScriptedBlock(s Settings, tasks int, next func(*sim.Block)) *Simulation {
	simulator := newSimulator(s)
	block := sim.NewBlock(simulator.plan, sim.FirstScriptedBlock)
	for range tasks {
		next(block)
	}
	return simulator.simulation(block.Finish().Result())
}

// Counting like tasks together must give what running each of them gives.
func TestScriptedTasksCountAsIfRunOneByOne(t *testing.T) {
	const tasks = 3000
	forRandomSettings(t, study.Size(4, 24), func(t *testing.T, s Settings) {
		got := scripted(s, tasks)
		want := inScriptedBlock(s, tasks, func(b *sim.Block) { b.Record() })
		for _, f := range AllFigures() {
			if !near(got.Of(f).Value, want.Of(f).Value, 1e-9) {
				t.Errorf("%s: %v together, %v one by one", f, got.Of(f), want.Of(f))
			}
		}
		if fmt.Sprint(got.examples, got.Rungs, got.Hops, got.PassAll) != fmt.Sprint(want.examples, want.Rungs, want.Hops, want.PassAll) {
			t.Error("the examples, rungs, hops or passes differ")
		}
	})
}

func TestPartsAddUpToTheTotals(t *testing.T) {
	forRandomSettings(t, study.Size(30, 120), func(t *testing.T, s Settings) {
		run := simulated(t, s, 3000).Figures
		for _, f := range []*Figures{run, bestFigures(s, func(Settings) *Figures { return run })} {
			var wrong, givenUp, cost float64
			for _, step := range f.Steps {
				wrong, givenUp, cost = wrong+step.SilentWrong, givenUp+step.GivenUp, cost+step.RecoveryCost
			}
			r, total := f.Recovery, orZero(f.Of(RecoveryCost).Value)
			for name, pair := range map[string][2]float64{
				"outcomes":      {f.Of(Success).Value + f.Of(SilentWrong).Value + f.Of(GivenUp).Value, 1},
				"silent errors": {wrong, f.Of(SilentWrong).Value},
				"give-ups":      {givenUp, f.Of(GivenUp).Value},
				"cost by step":  {cost, total},
				"cost by kind":  {r.Retry + r.Fallback + r.Replan + r.Restart + r.Economy, total},
			} {
				if !near(pair[0], pair[1], 1e-9) {
					t.Errorf("%s, %d tasks: the parts give %v, the total is %v", name, f.Tasks, pair[0], pair[1])
				}
			}
		}
	})
}

func orZero(x float64) float64 {
	if math.IsNaN(x) {
		return 0
	}
	return x
}

func TestCurvesAgreeWithEachChainAlone(t *testing.T) {
	forRandomExactSettings(t, study.Size(6, 80), func(t *testing.T, s Settings) {
		for _, p := range evaluated(t, Request{Settings: s}).ByLength {
			short := s.prefix(p.Steps)
			if want := Exact(short); !near(p.Current.Value, want.Of(Success).Value, 1e-12) || !near(p.NoRecovery, want.Of(NoRecovery).Value, 1e-12) {
				t.Errorf("%+v, but that chain gives %v", p, want.Of(Success).Value)
			}
			if want := Exact(short.withoutCheckpoints()).Of(Success).Value; !near(p.Restart.Value, want, 1e-12) {
				t.Errorf("%+v, but with no checkpoint that chain gives %v", p, want)
			}
		}
	})
}

// The tasks that are counted must be those that are told of, event by event.
func TestTasksMatchTheTally(t *testing.T) {
	const tasks = 2400
	forRandomSettings(t, study.Size(12, 40), func(t *testing.T, s Settings) {
		s = s.with(TaskCount, tasks)
		run, worst := simulated(t, s, tasks), s.resolve().WorstCase()
		var outcomes [3]int
		var costs []float64
		attempts := 0
		for task := range Tasks(s) {
			made := len(slices.DeleteFunc(task.Events, func(e Event) bool { return e.Kind == Restart || e.Kind == Review }))
			outcomes[task.Outcome]++
			attempts, costs = attempts+made, append(costs, task.Cost)
			if float64(made) > worst.Attempts || task.Cost > worst.Cost+1e-6 || task.Seconds > worst.Seconds+1e-6 {
				t.Fatalf("task %d took %d attempts, %v and %v s; the worst case is %+v", task.Number, made, task.Cost, task.Seconds, worst)
			}
		}
		if outcomes != [3]int{run.Succeeded, run.SilentlyWrong, run.GaveUp} || float64(attempts)/tasks != run.Of(Attempts).Value {
			t.Errorf("the tasks give %v and %d attempts", outcomes, attempts)
		}
		slices.Sort(costs)
		for figure, rank := range map[Figure]int{CostMedian: 1200, CostP95: 2280, CostP99: 2376} {
			if got, want := run.Of(figure).Value, costs[rank-1]; math.Abs(got-want) > want/100 {
				t.Errorf("%s = %v, want %v", figure, got, want)
			}
		}
	})
}

func TestAnyNumberOfCoresGivesTheSameResult(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	s := given(t, "attempt_cost=0.37 backoff=1 jitter=on shared_cause=20% steps=6")
	var results []string
	for _, cores := range []int{1, 2, 7} {
		runtime.GOMAXPROCS(cores)
		run := simulated(t, s, 200_000)
		results = append(results, fmt.Sprint(*run.Figures, run.examples))
	}
	if results[0] != results[1] || results[0] != results[2] {
		t.Error("the results differ")
	}
}

func TestEverySettingAtBothEnds(t *testing.T) {
	busy := given(t, "steps=4 tasks=200 shared_cause=20% fallbacks=1 replans=1 write=blind lost_ack=10% backoff=1 outage=2 hard_share=10% hard_factor=2 checkpoint=2")
	loaded := busy.with(Arrivals, 100).with(RateLimit, 400).with(Downtime, 10).with(Circuit, 20)
	for _, k := range Keys() {
		from := busy
		if k.Info().Group == "Load" {
			from = loaded
		}
		for _, value := range []float64{k.Info().Min, k.Info().Max} {
			if k == Unit || k == TaskCount && value > 1 {
				continue
			}
			t.Run(fmt.Sprint(k, "=", value), func(t *testing.T) {
				t.Parallel()
				r := firstLook(from.with(k, value))
				for _, f := range AllFigures() {
					perSuccess := f == RecoveryCost || f == CostPerSuccess || f == CostMultiple
					source := r.Source(f)
					got := source.Of(f).Value
					if math.IsInf(got, 0) || f.IsShare() && (got < 0 || got > 1) || math.IsNaN(got) && (!perSuccess || source.Hops != nil && source.IdealCost > 0) {
						t.Errorf("%s = %v", f, got)
					}
				}
			})
		}
	}
}

// The search of policies adds up its figures by itself, for all restarts at once.
func TestScoresByRestartsAgreeWithEachAlone(t *testing.T) {
	forRandomExactSettings(t, study.Size(12, 80), func(t *testing.T, s Settings) {
		s = s.with(Parallel, 0)
		for restarts, got := range exact.ByRestarts(s.resolve()) {
			want := Exact(s.with(Restarts, float64(restarts)))
			if !near(got.SilentWrong, want.Of(SilentWrong).Value, 1e-12) || !near(got.Success, want.Of(Success).Value, 1e-12) || !near(got.Cost, want.Of(Cost).Value, 1e-12) || !near(got.TotalCost, want.Of(TotalCost).Value, 1e-12) {
				t.Errorf("%d restarts score %+v, but alone give %v, %v and %v", restarts, got, want.Of(Success), want.Of(Cost), want.Of(TotalCost))
			}
		}
	})
}
