package export

import (
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/ingest"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/scenarios"
)

type changes = map[engine.Key]float64

func researchAgent(t *testing.T) engine.Settings {
	t.Helper()
	sc, err := scenarios.Load("research-agent")
	if err != nil {
		t.Fatal(err)
	}
	settings, err := sc.Settings.With(engine.TaskCount, 150)
	if err != nil {
		t.Fatal(err)
	}
	return settings
}

func readBack(t *testing.T, settings engine.Settings) *runs.Set {
	t.Helper()
	set, err := ingest.Read(t.Context(), []string{"-"}, ingest.Options{Stdin: strings.NewReader(strings.Join(written(t, settings, 1), ""))})
	if err != nil {
		t.Fatal(err)
	}
	if len(set.Runs) != int(settings.Get(engine.TaskCount)) {
		t.Fatalf("%d runs were read, and %v left out", len(set.Runs), set.LeftOut)
	}
	return set
}

// counts are what a task and the run that is read from its spans must agree on.
type counts struct {
	outcome                                   runs.Outcome
	attempts, hops, retries, reviews, flagged int
}

func countsOfTask(task engine.Task) counts {
	c := counts{outcome: [...]runs.Outcome{runs.Succeeded, runs.SilentlyWrong, runs.GivenUp}[task.Outcome], hops: task.Hops}
	for _, e := range task.Events {
		switch {
		case e.Kind == engine.Restart:
		case e.Kind == engine.Review && e.Flagged:
			c.reviews++
			c.flagged++
		case e.Kind == engine.Review:
			c.reviews++
		case e.Kind == engine.Retry:
			c.attempts++
			c.retries += e.Number
		default:
			c.attempts++
		}
	}
	return c
}

func countsOfRun(run *runs.Run) counts {
	c := counts{outcome: run.Outcome, attempts: run.Attempts(), hops: int(run.Hops), reviews: int(run.Reviews.Made), flagged: int(run.Reviews.Flagged)}
	for call, number := range run.NumberedCalls() {
		if call.Kind == runs.Retry {
			c.retries += number
		}
	}
	return c
}

func TestRunsReadFromSpansAreTheSimulatedTasks(t *testing.T) {
	for name, c := range map[string]struct {
		settings engine.Settings
		steps    int32
		overlaps bool
	}{
		"research agent": {researchAgent(t), 10, true},
		"a vote":         {eventful(t, changes{engine.Branches: 3, engine.Vote: 1, engine.Retries: 2, engine.TimeSpread: 2}), 9, true},
		"a quorum":       {eventful(t, changes{engine.Branches: 4, engine.Quorum: 2, engine.Breaker: 0}), 12, true},
		"reviews": {eventful(t, changes{
			engine.ReviewRecall: 0.9, engine.ReviewFalseAlarm: 0.2, engine.ReviewCost: 3, engine.ReviewSeconds: 5,
			engine.Checkpoint: 2, engine.CheckpointCost: 0.5, engine.TimeSpread: 3, engine.Snowball: 0.05,
		}), 3, false},
	} {
		set := readBack(t, c.settings)
		for task := range engine.Tasks(c.settings) {
			run := set.Runs[task.Number-1]
			if got, want := countsOfRun(run), countsOfTask(task); got != want || run.Cost != task.Cost || math.Abs(run.Seconds-task.Seconds) > 1e-4 {
				t.Fatalf("%s, task %d: read %+v, cost %v, %v s; simulated %+v, cost %v, %v s", name, task.Number, got, run.Cost, run.Seconds, want, task.Cost, task.Seconds)
			}
			if task.Outcome != engine.GaveUp && (run.Steps != c.steps || run.Overlaps != c.overlaps) {
				t.Fatalf("%s, task %d: %d steps, overlaps %v", name, task.Number, run.Steps, run.Overlaps)
			}
		}
	}
}

func TestSpansHaveTheTimesAndBranchesOfTheirEvents(t *testing.T) {
	settings := researchAgent(t)
	lines, reasons := written(t, settings, 1), map[string]bool{}
	for task := range engine.Tasks(settings) {
		root, attempts := attemptsIn(t, lines[task.Number-1])
		events := slices.DeleteFunc(task.Events, func(e engine.Event) bool { return e.Kind == engine.Restart || e.Kind == engine.Review })
		for i, span := range attempts {
			start, end := float64(span.StartTimestamp()-root.StartTimestamp())/1e9, float64(span.EndTimestamp()-root.StartTimestamp())/1e9
			e, branch := events[i], ""
			if span.Name() == "execute_tool search" {
				branch = fmt.Sprint(e.Branch + 1)
			}
			if math.Abs(start-e.Start) > 1e-5 || math.Abs(end-e.Start-e.Seconds) > 1e-5 || attributeOf(span, runs.AttrBranchIndex) != branch {
				t.Fatalf("%+v has a span from %v to %v with %v", e, start, end, span.Attributes().AsRaw())
			}
			reasons[attributeOf(span, "agentodds.recovery.reason")] = true
		}
	}
	if !reasons["review_flagged"] || !reasons["step_exhausted"] {
		t.Errorf("the reasons are %v", reasons)
	}
}

func TestAStepShortOfItsQuorumIsAnError(t *testing.T) {
	settings := eventful(t, changes{engine.Steps: 1, engine.Branches: 4, engine.Quorum: 3, engine.Restarts: 0, engine.Fallbacks: 0, engine.Replans: 0})
	lines := written(t, settings, 1)
	for task := range engine.Tasks(settings) {
		if strings.Contains(lines[task.Number-1], "step_exhausted") != (task.Outcome == engine.GaveUp) {
			t.Fatalf("task %d is %v: %s", task.Number, task.Outcome, lines[task.Number-1])
		}
	}
}

func TestNewKeysChangeIDsOnlyWhereTheyAreSet(t *testing.T) {
	released := eventful(t, nil)
	if got := fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(written(t, released, 1), "")))); got[:16] != "a2917b540bc7bba6" {
		t.Errorf("the spans of released settings have the digest %s", got)
	}
	if newWriter(released, options(1)).batch == newWriter(eventful(t, changes{engine.TimeSpread: 2}), options(1)).batch {
		t.Error("two simulations share ids")
	}
}
