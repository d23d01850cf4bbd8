package engine

import (
	"regexp"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/engine/internal/sim"
)

func story(request Request) string {
	r := firstLook(request.Settings)
	var b strings.Builder
	for _, line := range newTrace(r.simulator, r.Simulated, request.Task, request.Follow).Lines {
		b.WriteString(line.Text + "\n")
	}
	return b.String()
}

func TestTraceTellsEachKindOfEvent(t *testing.T) {
	const dead = "steps=3 step_success=0 recall=1 restarts=0 "
	const down = oneSureStep + downForGood + "tasks=20 "
	for settings, want := range map[string]string{
		"":                                      `(?s)^Each step fails 5.0% of first attempts: 0.0 points from a shared cause, 5.0 independently.*Steps 1–3 are right.*1,625 succeeded, 374 were silently wrong and 1 gave up.\n$`,
		"shared_cause=30%":                      `1.5 points from a shared cause, 3.5 independently`,
		"step_success=1":                        `No simulated task needed recovery`,
		dead + "retries=2 backoff=1.5":          `Retry 2 of 2, after a wait of 3 s, fails`,
		dead + "fallbacks=1 fallback_success=1": `Fallback 1 of 1, on a backup tool, is right`,
		dead + "replans=1 replan_success=1":     `Replan 1 of 1 plans steps 2–3 anew`,
		dead + "retry_pool=0":                   `retry pool is empty`,
		dead + "retry_pool=1 lost_updates=1":    `fails to count this retry`,
		dead:                                    `no restart is left. The task gives up`,
		dead + "breaker=off":                    `Step 3 runs in vain`,
		dead + "restarts=1":                     `Restart 1 of 1 goes back to step 1`,
		dead + "write=blind lost_ack=1":         `(?s)only the acknowledgement was lost.*a duplicate.*left orphaned`,
		dead + "shared_cause=1 policy=triage misclassify=1":    `The agent misdiagnoses it as transient`,
		dead + "retry_success=1 outage=1e9":                    `the outage is not over`,
		"step_success=1 false_alarm=1":                         `a false alarm`,
		"step_success=1 budget=4 economy_cost=0.5":             `(?s)Steps 1–8 are right first time, in economy mode.*would pass the budget of 4 calls`,
		"step_success=1 deadline=3.5 write=keyed compensate=1": `(?s)deadline of 3.5 s at step 4.*Undo 1 .* step 4.*Undo 2 .* step 3.*Undo 4 .* step 1`,
		"steps=1000 step_success=30% recall=1 retries=10":      `The trace is cut at 500 lines`,
		down:               `(?s)arrives [\d.]+ s into the run\..*Step 1 is refused 3 times by the incident in 1.5 s, and has no call retry left.*refused 3 of its 3 calls.*in the first run`,
		down + "circuit=1": `refused once by the incident in 0.5 s, and then finds the circuit open`,
		down + "circuit=1 call_retries=0 retries=1":                      `Retry 1 of 1 sends nothing, since the circuit is open`,
		down + "call_retries=10 retries=1 retry_budget=0 arrivals=0.001": `Retry 1 of 1 is refused once by the incident, and the retry budget has no credit`,
		down + "deadline=1":  `refused twice by the incident, and is still calling when the task ends`,
		lockstep + "tasks=1": `branch 5, is refused twice by the rate limit, waits 3 s, and is right`,
		oneCall + "tasks=9 concurrency=1 arrivals=1e7 deadline=1.5": `(?s)and waits 1 s in the queue.*deadline of 1.5 s at step 1`,
	} {
		if got := story(Request{Settings: given(t, settings)}); !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("%s: no %q in\n%.2000s", settings, want, got)
		}
	}
}

func TestTraceFollowsTheTaskAskedFor(t *testing.T) {
	for interest, want := range map[Interest]string{Recovered: "succeeded after", EndedWrong: "finished silently wrong", EndedGivenUp: "gave up after"} {
		run := simulated(t, Defaults(), sim.ReferenceTasks)
		second := run.Next(interest, run.Next(interest, 0))
		if got := story(Request{Settings: Defaults(), Task: second}); !strings.Contains(got, want) {
			t.Errorf("task %d: no %q in\n%s", second, want, got)
		}
	}
}

func TestTraceFindsARareTaskBeyondTheReferenceStream(t *testing.T) {
	trace := evaluated(t, Request{Settings: given(t, "steps=1 step_success=99.999% recall=1 tasks=500000")}).Trace
	if trace.Task <= sim.ReferenceTasks || !strings.Contains(trace.Lines[2].Text, "fails") {
		t.Errorf("got %+v", trace)
	}
}
