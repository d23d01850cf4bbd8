package fit

import (
	"fmt"
	"io"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/budget"
	"github.com/agentodds/agentodds/internal/ingest"
	"github.com/agentodds/agentodds/internal/otlp/export"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/study"
)

// settingsOf reads changes such as "recall=50% retries=2".
func settingsOf(t *testing.T, changes string) (engine.Settings, []engine.Key) {
	t.Helper()
	settings := engine.Defaults()
	var keys []engine.Key
	for change := range strings.FieldsSeq(changes) {
		name, value, _ := strings.Cut(change, "=")
		key, err := engine.ParseKey(name)
		if err == nil {
			settings, err = new(engine.Parser).Set(settings, key, value)
		}
		if err != nil {
			t.Fatal(err)
		}
		keys = append(keys, key)
	}
	return settings, keys
}

// throughSpans writes the tasks as spans and reads them back.
func throughSpans(t *testing.T, truth engine.Settings, keepClean float64) *runs.Set {
	t.Helper()
	in, out := io.Pipe()
	defer func() { _ = in.Close() }()
	go func() {
		_, err := export.Write(t.Context(), out, truth, export.Options{Service: "test", KeepClean: keepClean, Start: time.Unix(1, 0)})
		out.CloseWithError(err)
	}()
	set, err := ingest.Read(t.Context(), []string{"-"}, ingest.Options{Stdin: in})
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// simulated gives the runs that throughSpans does, without the JSON between.
// With trials above 1, runs of the same class are dealt out as trials of one task.
func simulated(truth engine.Settings, trials int) *runs.Set {
	set := &runs.Set{}
	kinds := []runs.Kind{engine.FirstAttempt: runs.First, engine.Retry: runs.Retry, engine.Fallback: runs.Fallback, engine.Replan: runs.Replan}
	outcomes := []runs.Outcome{engine.Succeeded: runs.Succeeded, engine.SilentlyWrong: runs.SilentlyWrong, engine.GaveUp: runs.GivenUp}
	dealt := map[bool]int{}
	for task := range engine.Tasks(truth) {
		run := &runs.Run{Task: fmt.Sprint(task.Hard, dealt[task.Hard]/trials), Outcome: outcomes[task.Outcome], Detail: runs.MarkedSteps}
		run.Cost, run.Seconds = task.Cost, task.Seconds
		dealt[task.Hard]++
		for i, event := range task.Events {
			if event.Kind == engine.Restart {
				continue
			}
			call := runs.Call{Step: uint32(event.Step), Kind: kinds[event.Kind], Failed: event.Flagged}
			if i > 0 && task.Events[i-1].Kind == engine.Restart {
				call.Kind = runs.Restart
			}
			run.Calls = append(run.Calls, call)
		}
		set.Add(run)
	}
	return set
}

func fitted(t *testing.T, set *runs.Set, pins string) *Result {
	t.Helper()
	base, pinned := settingsOf(t, pins)
	result, err := Runs(budget.With(t.Context(), study.Size(0.2, 1)), set, analysis.Count(set), base, pinned)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func (r *Result) estimate(key engine.Key) Setting {
	for _, e := range r.Estimates {
		if e.Key == key {
			return e
		}
	}
	return Setting{Key: key, Estimate: stats.Estimate{Value: math.NaN()}}
}

var coreKeys = []engine.Key{engine.StepSuccess, engine.Recall, engine.SharedCause}

func checkRecovers(t *testing.T, truth engine.Settings, result *Result, keys ...engine.Key) {
	t.Helper()
	for _, key := range keys {
		if e := result.estimate(key); !(math.Abs(e.Value-truth.Get(key)) <= 0.05) || e.Source == Assumed {
			t.Errorf("%s: estimated %+v, truth %v", key, e, truth.Get(key))
		}
	}
}

func TestSpansCarryAllThatTheFitUses(t *testing.T) {
	truth, _ := settingsOf(t, study.Size("tasks=80 restarts=1", "tasks=200")+" steps=4 step_success=70% retries=2 shared_cause=40% fallbacks=1 checkpoint=2 attempt_seconds=3")
	direct, viaSpans := fitted(t, simulated(truth, 1), ""), fitted(t, throughSpans(t, truth, 1), "")
	for _, key := range engine.Keys() {
		if a, b := direct.Settings.Get(key), viaSpans.Settings.Get(key); math.Abs(a-b) > 0.001 {
			t.Errorf("%s is %v from the tasks and %v from their spans", key, a, b)
		}
	}
}

func TestSampledSpansAreWeighted(t *testing.T) {
	truth, _ := settingsOf(t, "tasks=6000 steps=2 step_success=90% retries=2 shared_cause=30%")
	result := fitted(t, unpriced(throughSpans(t, truth, 0.1)), "")
	o := result.Observed
	if o.Runs > 2000 || math.Abs(o.RepresentedRuns-6000) > 600 {
		t.Errorf("%d runs stand for %v", o.Runs, o.RepresentedRuns)
	}
	// The sample's standard error is a point; read as whole, it would be ten points low.
	want := engine.Exact(truth).Of(engine.Success).Value
	if unweighted := float64(o.Successes) / float64(o.Runs); math.Abs(o.Success.Value-want) > 0.03 || unweighted > want-0.08 {
		t.Errorf("success is %+v, unweighted %v, truth %v", *o.Success, unweighted, want)
	}
	checkRecovers(t, truth, result, engine.StepSuccess)
	if e := result.estimate(engine.Recall); e.Low > 0.8 || e.High < 0.8 {
		t.Errorf("recall is %+v", e)
	}
	checkWarns(t, result, "The spans are sampled: 10.0%")
}

func TestMain(m *testing.M) {
	study.CollectSeldom()
	m.Run()
}

// unpriced drops the runs' cost and time, which are slow to fit, unless the studies were asked for.
func unpriced(set *runs.Set) *runs.Set {
	for _, run := range study.Size(set.Runs, nil) {
		run.Cost = 0
		run.Seconds = 0
	}
	return set
}
