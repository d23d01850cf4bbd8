package export

import (
	"errors"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/ingest"
	"github.com/agentodds/agentodds/internal/runs"
)

func eventful(t *testing.T, changes map[engine.Key]float64) engine.Settings {
	t.Helper()
	values := map[engine.Key]float64{
		engine.TaskCount: 60, engine.Steps: 3, engine.StepSuccess: 0.7, engine.SharedCause: 0.4, engine.Backoff: 2,
		engine.Fallbacks: 1, engine.FallbackSuccess: 0.3, engine.Replans: 1, engine.ReplanSuccess: 0.2, engine.Restarts: 1,
	}
	maps.Copy(values, changes)
	settings := engine.Defaults()
	for key, value := range values {
		var err error
		settings, err = settings.With(key, value)
		if err != nil {
			t.Fatal(err)
		}
	}
	return settings
}

func options(keepClean float64) Options {
	return Options{Service: "shop", KeepClean: keepClean, Start: time.Unix(1.8e9, 0), Every: time.Second}
}

func written(t *testing.T, settings engine.Settings, keepClean float64) []string {
	t.Helper()
	var out strings.Builder
	counts, err := Write(t.Context(), &out, settings, options(keepClean))
	lines := slices.Collect(strings.Lines(out.String()))
	if err != nil || counts.Written != len(lines) {
		t.Fatalf("%d lines, %+v, %v", len(lines), counts, err)
	}
	return lines
}

func attributeOf(span ptrace.Span, key string) string {
	if value, found := span.Attributes().Get(key); found {
		return value.AsString()
	}
	return ""
}

// attemptsIn decodes a line as the OpenTelemetry Collector does, and checks its tree.
func attemptsIn(t *testing.T, line string) (root ptrace.Span, attempts []ptrace.Span) {
	t.Helper()
	traces, err := new(ptrace.JSONUnmarshaler).UnmarshalTraces([]byte(line))
	if err != nil {
		t.Fatal(err)
	}
	all := traces.ResourceSpans().At(0).ScopeSpans().At(0).Spans()
	root = all.At(0)
	byID := map[pcommon.SpanID]ptrace.Span{root.SpanID(): root}
	for i := 1; i < all.Len(); i++ {
		span := all.At(i)
		parent, found := byID[span.ParentSpanID()]
		if _, taken := byID[span.SpanID()]; taken || !found || span.TraceID() != root.TraceID() ||
			span.StartTimestamp() < parent.StartTimestamp() || span.EndTimestamp() > parent.EndTimestamp() {
			t.Fatalf("span %d is out of place in %s", i, line)
		}
		byID[span.SpanID()] = span
		if tool := attributeOf(span, "gen_ai.tool.name"); tool != "" && parent.Name() == "step "+tool {
			attempts = append(attempts, span)
		}
	}
	return root, attempts
}

func TestSpansShowWhatTheDetectorSaw(t *testing.T) {
	settings := eventful(t, nil)
	lines, seen := written(t, settings, 1), map[string]bool{}
	for task := range engine.Tasks(settings) {
		root, attempts := attemptsIn(t, lines[task.Number-1])
		outcome, isError := attributeOf(root, runs.AttrOutcome), root.Status().Code() == ptrace.StatusCodeError
		if outcome != task.Outcome.String() || isError != (task.Outcome == engine.GaveUp) {
			t.Errorf("task %d is %v; its span says %q, error %v", task.Number, task.Outcome, outcome, isError)
		}
		events := slices.DeleteFunc(task.Events, func(e engine.Event) bool { return e.Kind == engine.Restart })
		if len(attempts) != len(events) {
			t.Fatalf("task %d has %d attempts and %d spans", task.Number, len(events), len(attempts))
		}
		hops := 0
		for i, span := range attempts {
			kind, reason := attributeOf(span, runs.AttrRecoveryKind), attributeOf(span, "agentodds.recovery.reason")
			if (span.Status().Code() == ptrace.StatusCodeError) != events[i].Flagged || (reason == "") != (kind == "none") {
				t.Errorf("task %d: %+v has the span %v", task.Number, events[i], span.Attributes().AsRaw())
			}
			seen[kind], seen[outcome] = true, true
			if kind != "none" {
				hops++
			}
		}
		if hops != task.Hops {
			t.Errorf("task %d has %d hops, and its spans %d", task.Number, task.Hops, hops)
		}
	}
	if len(seen) != 8 {
		t.Errorf("the tasks should have every kind of attempt and outcome: %v", seen)
	}
}

func TestSpansTellOfLoad(t *testing.T) {
	settings := eventful(t, map[engine.Key]float64{
		engine.Arrivals: 60, engine.Concurrency: 6, engine.RateLimit: 150, engine.RateWindow: 1, engine.CallRetries: 1, engine.Circuit: 3, engine.CircuitSeconds: 3,
	})
	lines, seen := written(t, settings, 1), map[string]bool{}
	number := func(span ptrace.Span, key string) float64 {
		value, _ := strconv.ParseFloat(attributeOf(span, key), 64) // 0 if it is not there
		return value
	}
	for task := range engine.Tasks(settings) {
		root, attempts := attemptsIn(t, lines[task.Number-1])
		arrival, waited := root.StartTimestamp().AsTime().Sub(options(1).Start), attempts[0].StartTimestamp()-root.StartTimestamp()
		if math.Abs(arrival.Seconds()-task.Arrival) > 1e-5 || math.Abs(float64(waited)/1e9-task.Queued) > 1e-5 || number(root, "agentodds.task.queued_seconds") != task.Queued {
			t.Errorf("task %d arrives at %v and queues for %v; its spans say %v and %v", task.Number, task.Arrival, task.Queued, arrival, waited)
		}
		seen["queue"] = seen["queue"] || task.Queued > 0
		for i, e := range slices.DeleteFunc(task.Events, func(e engine.Event) bool { return e.Kind == engine.Restart }) {
			errorType := attributeOf(attempts[i], "error.type")
			seen[errorType] = true
			if number(attempts[i], "agentodds.attempt.refused_calls") != float64(e.Refusals) || number(attempts[i], "agentodds.attempt.call_wait_seconds") != e.CallWait ||
				e.CircuitOpen != (errorType == "circuit_open") || e.TurnedAway != (errorType == "circuit_open" || errorType == "refused") {
				t.Errorf("task %d: %+v has the span %v", task.Number, e, attempts[i].Attributes().AsRaw())
			}
		}
	}
	if !seen["queue"] || !seen["refused"] || !seen["circuit_open"] {
		t.Errorf("the tasks should have met the queue, the limit and the circuit: %v", seen)
	}
}

func TestSamplingKeepsEveryTraceWithAHop(t *testing.T) {
	settings := eventful(t, map[engine.Key]float64{engine.TaskCount: 300})
	withHops := 0
	for task := range engine.Tasks(settings) {
		withHops += min(task.Hops, 1)
	}
	set, err := ingest.Read(t.Context(), []string{"-"}, ingest.Options{Stdin: strings.NewReader(strings.Join(written(t, settings, 0.25), ""))})
	if err != nil {
		t.Fatal(err)
	}
	weights := map[float64]int{}
	for _, run := range set.Runs {
		weights[run.Weight]++
	}
	if clean := 300 - withHops; set.KeepClean != 0.25 || weights[1] != withHops || weights[4] < clean/8 || weights[4] > clean/2 {
		t.Errorf("%d of 300 tasks have a hop; the weights are %v at a rate of %v", withHops, weights, set.KeepClean)
	}

	_, err = ingest.Read(t.Context(), []string{"-"}, ingest.Options{Stdin: strings.NewReader(written(t, settings, 0)[0])})
	if err == nil || !strings.Contains(err.Error(), "keep a share of them above 0") {
		t.Errorf("a sample with no clean traces gives %v", err)
	}
}

func TestIDsRepeatOnlyWithTheSimulation(t *testing.T) {
	first := written(t, eventful(t, nil), 1)
	if !slices.Equal(first, written(t, eventful(t, nil), 1)) {
		t.Error("the same settings gave other bytes")
	}
	a, _ := attemptsIn(t, first[0])
	b, _ := attemptsIn(t, written(t, eventful(t, map[engine.Key]float64{engine.Recall: 0.5}), 1)[0])
	if a.TraceID() == b.TraceID() || attributeOf(a, runs.AttrTask) == attributeOf(b, runs.AttrTask) {
		t.Error("two simulations share ids")
	}
}

func TestAClockPastTheRangeOfSpansIsAnError(t *testing.T) {
	settings := eventful(t, map[engine.Key]float64{engine.AttemptSeconds: 1e9, engine.Steps: 20, engine.StepSuccess: 1})
	if _, err := Write(t.Context(), io.Discard, settings, options(1)); !errors.Is(err, errTooLate) {
		t.Errorf("got %v", err)
	}
}
