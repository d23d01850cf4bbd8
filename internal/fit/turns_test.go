package fit

import (
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/study"
)

// busyRuns are the same runs for any shuffler, which only orders the calls within each turn.
func busyRuns(shuffler *rand.Rand) *runs.Set {
	set, random := &runs.Set{}, rand.New(rand.NewPCG(1, 2))
	for i := range study.Size(30, 80) {
		run := &runs.Run{Task: strconv.Itoa(i / 2), Name: strconv.Itoa(i), Detail: runs.ToolCalls, Outcome: runs.Succeeded}
		if random.IntN(2) == 0 {
			run.Outcome = runs.Failed
		}
		for range 6 {
			calls := make([]runs.Call, 1+random.IntN(4))
			for j := range calls {
				calls[j] = runs.Call{Tool: set.Intern(strconv.Itoa(random.IntN(2))), Failed: random.IntN(3) == 0}
			}
			shuffler.Shuffle(len(calls), func(a, b int) { calls[a], calls[b] = calls[b], calls[a] })
			calls[0].Tokens = 120 // a reader charges the turn to its first call
			run.Tokens += 120
			run.AddTurn(0, calls...)
		}
		set.Add(run)
	}
	return set
}

func TestTheOrderWithinATurnChangesNoFigure(t *testing.T) {
	pins := study.Size("task_spread=1", "") // a spread is slow to fit
	want := fitted(t, busyRuns(rand.New(rand.NewPCG(0, 0))), pins)
	if len(want.Observed.Retries) < 2 {
		t.Fatalf("the runs should have second retries: %+v", want.Observed.Retries)
	}
	for seed := range study.Size[uint64](1, 2) {
		got := fitted(t, busyRuns(rand.New(rand.NewPCG(seed, 1))), pins)
		if !reflect.DeepEqual(got.Observed, want.Observed) || !reflect.DeepEqual(got.Estimates, want.Estimates) {
			t.Errorf("order %d gives\n%+v\nin place of\n%+v", seed, got.Estimates, want.Estimates)
		}
	}
}

func TestAStopIsAFailureThatWasNoticed(t *testing.T) {
	recall := func(detail runs.Detail, failure runs.Outcome) float64 {
		set := &runs.Set{}
		for i := range 200 {
			run := &runs.Run{Name: strconv.Itoa(i), Detail: runs.ToolCalls, Outcome: runs.Succeeded, Calls: make([]runs.Call, 4)}
			var errors int32
			if i%4 == 1 {
				run.Calls[0].Failed = true
				errors = 1
			}
			if detail == runs.Counts {
				run = &runs.Run{Name: run.Name, Detail: detail, Outcome: runs.Succeeded, Steps: 4, CallCount: 4, Errors: errors}
			}
			if i%4 == 0 {
				run.Outcome = failure
			}
			set.Add(run)
		}
		return fitted(t, set, study.Size("task_spread=1", "")).Settings.Get(engine.Recall)
	}
	for _, detail := range []runs.Detail{runs.ToolCalls, runs.Counts} {
		if silent, stopped := recall(detail, runs.Failed), recall(detail, runs.GivenUp); stopped < silent+0.1 {
			t.Errorf("detail %d: recall is %v where failed runs were stopped, and %v where they were not", detail, stopped, silent)
		}
	}
}
