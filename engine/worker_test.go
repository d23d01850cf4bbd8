package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/engine/internal/sim"
	"github.com/agentodds/agentodds/internal/study"
)

func TestTheNewestRequestWins(t *testing.T) {
	w := NewWorker(t.Context())
	defer w.Close()
	asked := map[int]Settings{}
	last := 0
	for _, settings := range []string{"tasks=1e8 steps=1000", "tasks=1e8 steps=999", "recall=50%"} {
		s := given(t, settings)
		last = w.Submit(Request{Settings: s, Pins: []Pin{{"base", Defaults()}}})
		asked[last] = s
	}
	for {
		r, serial, err := w.Next()
		if err != nil || !r.Settings.Equal(asked[serial]) {
			t.Fatalf("result %d has other settings, or %v", serial, err)
		}
		if r.Done {
			if serial != last || r.Simulated.Succeeded != 1192 || r.Baselines[0].Simulated.Succeeded != 1625 {
				t.Errorf("result %d of %d has %d successes", serial, last, r.Simulated.Succeeded)
			}
			break
		}
	}
	w.Close()
	for range 2 { // one result may be waiting
		if _, _, err := w.Next(); errors.Is(err, ErrClosed) {
			return
		}
	}
	t.Error("Next does not report that the worker is closed")
}

func TestLimitedSettingsRefine(t *testing.T) {
	var sizes []int
	r, err := Evaluate(t.Context(), Request{Settings: given(t, "steps=3 retry_pool=1")}, func(r *Result) {
		sizes = append(sizes, r.Figures.Tasks)
		if r.Done {
			t.Error("a partial result is marked as done")
		}
	})
	if err != nil || !r.Done || r.Figures.Exact() || len(sizes) == 0 || sizes[0] >= r.Figures.Tasks || r.Simulated.Tasks != 2000 {
		t.Errorf("estimates of %v and then %d tasks, %v", sizes, r.Figures.Tasks, err)
	}
}

func TestALongRunCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := Evaluate(ctx, Request{Settings: given(t, "tasks=1e8 steps=100")}, func(r *Result) {
		if r.Simulated.Tasks > sim.ReferenceTasks {
			cancel()
		}
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestSweep(t *testing.T) {
	var got []string
	axes := []Axis{{Recall, []float64{0.5, 1}}, {Retries, []float64{0, 3}}}
	err := Sweep(t.Context(), Defaults(), axes, true, func(p SweepPoint) {
		got = append(got, fmt.Sprint(p.Settings.Get(Recall), p.Settings.Get(Retries), " ", Success.Format(p.Figures.Of(Success).Value), " ", p.Simulated.Tasks))
	})
	if err != nil || len(got) != 4 || got[1] != "0.5 3 59.5% 2000" || got[2] != "1 0 73.6% 2000" {
		t.Errorf("got %q, %v", got, err)
	}
	for want, axes := range map[string][]Axis{
		"the limit is 100,000": {{Recall, make([]float64, 1000)}, {Retries, make([]float64, 101)}},
		"varied twice":         {axes[0], axes[0]},
		"0 to 10":              {{Retries, []float64{11}}},
	} {
		if err := Sweep(t.Context(), Defaults(), axes, false, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestDifferences(t *testing.T) {
	edited, err := given(t, "seed=1").WithStepAt(2, Step{Own: map[Key]float64{Recall: 0.5}})
	if got := fmt.Sprint(Differences(Defaults(), edited)); err != nil || got != "[{seed  [20261102 1] true} {recall step 3 [- 50%] false}]" {
		t.Errorf("got %s, %v", got, err)
	}
	if got := Differences(given(t, "recall=0.80000001"), Defaults()); len(got) != 1 {
		t.Errorf("a small change gives %v", got)
	}
	at := func(success float64) Settings {
		return withSteps(t, Defaults(), Step{Name: "a", Own: map[Key]float64{StepSuccess: success}})
	}
	if got := Differences(at(0.80000001), at(0.8)); len(got) != 1 || fmt.Sprint(got[0].Values) != "[0.80000001 0.8]" {
		t.Errorf("a small change at a step gives %v", got)
	}
}

func TestAWorkerWorksAhead(t *testing.T) {
	next := Request{Settings: given(t, "budget=22"), Pins: []Pin{{"before", Defaults()}}, Advise: true, Target: 0.9}
	first := job{ctx: study.Context(t), request: Request{Settings: Defaults(), Ahead: []Request{next}}}
	var results []*Result
	job{ctx: first.ctx, request: next}.run(first.run(nil, func(*Result) {}), func(r *Result) { results = append(results, r) })
	if len(results) != 1 || !results[0].Done || results[0].Advice.Search == nil {
		t.Errorf("a request that was foreseen gave %d results", len(results))
	}
}
