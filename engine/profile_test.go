package engine

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/study"
)

func profiled(t *testing.T, s Settings, keys ...Key) *Result {
	t.Helper()
	return evaluated(t, Request{Settings: s, Profiled: keys})
}

func TestAProfileHasTheSuccessOfEachValueAlone(t *testing.T) {
	forRandomExactSettings(t, study.Size(4, 40), func(t *testing.T, s Settings) {
		keys := []Key{Steps, StepSuccess, Retries, Recall, Checkpoint}
		r := profiled(t, s, keys...)
		for _, k := range keys {
			p, known := r.Profile(k)
			if known != (s.Inert(k) == "") || known && !slices.Contains(p.Values, s.Get(k)) {
				t.Fatalf("%s has %+v", k, p)
			}
			for i, value := range p.Values {
				if p.Success[i].Basis != stats.Exact {
					continue
				}
				if want := Exact(s.with(k, value)).Of(Success).Value; !near(p.Success[i].Value, want, 1e-12) {
					t.Errorf("%s at %v gives %v, want %v", k, value, p.Success[i].Value, want)
				}
			}
		}
	})
}

func TestTheGainIsThatOfTheBestStop(t *testing.T) {
	s := Defaults().with(Retries, 0)
	r := profiled(t, s, Retries, Recall, Checkpoint, Restarts, SharedCause)
	now := r.Figures.Of(Success)
	for _, k := range r.Profiled {
		best := now.Value
		for _, stop := range k.Info().Stops {
			best = max(best, Exact(s.with(k, stop)).Of(Success).Value)
		}
		if p, _ := r.Profile(k); !near(p.Gain(now).Value, best-now.Value, 1e-9) {
			t.Errorf("%s gains %v, want %v", k, p.Gain(now), best-now.Value)
		}
	}
}

func TestASimulatedGainIsNeverNoise(t *testing.T) {
	for seed := range 10 {
		r := profiled(t, Defaults().with(Deadline, 1000).with(Seed, float64(seed)), Checkpoint, Recall)
		checkpoint, _ := r.Profile(Checkpoint)
		recall, _ := r.Profile(Recall)
		now := r.Figures.Of(Success)
		if none, some := checkpoint.Gain(now), recall.Gain(now); none.Value != 0 || !(some.Value > 0.1) || some.Basis != stats.Simulated {
			t.Errorf("with seed %d, a checkpoint gains %v and the detector %v", seed, none, some)
		}
	}
}

func TestRecoveriesAreTheMeanHopsOfTheTasks(t *testing.T) {
	forRandomExactSettings(t, study.Size(10, 80), func(t *testing.T, s Settings) {
		const tasks = 4000
		var hops stats.Moments
		for task := range Tasks(s.with(TaskCount, tasks)) {
			hops.Add(float64(task.Hops), 1)
		}
		counted := hops.Mean()
		if got := simulated(t, s, tasks).Of(Recoveries).Value; !near(got, counted.Value, 1e-9) {
			t.Errorf("the simulation has %v, and its tasks %v", got, counted.Value)
		}
		if got := Exact(s).Of(Recoveries); got.Basis == stats.Exact && math.Abs(got.Value-counted.Value) > 2*counted.Margin()+0.005 {
			t.Errorf("the closed form has %v, and the tasks %+v", got.Value, counted)
		}
	})
}

func TestEveryLineOfATaskHasAShortForm(t *testing.T) {
	forRandomSettings(t, study.Size(20, 120), func(t *testing.T, s Settings) {
		tasks := newSimulator(s)
		run, _ := tasks.run(t.Context(), 200, nil, nil)
		for _, line := range newTrace(tasks, run, 0, EndedGivenUp).Lines {
			isMissed := strings.Contains(line.Text, "carries on, wrong")
			if line.Brief == "" && line.Kind != "note" || len(line.Brief) > 70 || isMissed && line.Mark != Unnoticed || line.Kind == "clean" && line.Mark != Right {
				t.Errorf("%+v", line)
			}
		}
	})
}
