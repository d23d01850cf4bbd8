package engine

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/engine/internal/clock"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/study"
)

const (
	badHalfMinute = "steps=5 step_success=99% recall=90% retries=2 restarts=1 backoff=1 attempt_seconds=2 time_spread=1.5 " +
		"arrivals=200 rate_limit=1,500 refusals_count=on downtime=30 "
	theStorm = badHalfMinute + "call_retries=6 "
	lockstep = "steps=1 step_success=100% branches=10 retries=0 restarts=0 arrivals=0.2 rate_limit=300 rate_window=0.4 call_retries=3 call_backoff=1 "
	// One sure step of a second, and one task a second.
	oneSureStep = "steps=1 step_success=100% retries=0 restarts=0 arrivals=60 "
	oneCall     = oneSureStep + "call_retries=0 "
	// From the 500th second on, which is for three tasks in four.
	downForGood = "downtime=1e9 "
)

func overRuns(t testing.TB, s Settings, runs int) *Figures {
	return newSimulator(s).repeat(sampler{ctx: t.Context()}, runs, clock.Repeat{Timed: true}).figures
}

func TestWorkedExamplesOfLoad(t *testing.T) {
	known := map[string]*Figures{}
	for _, c := range []struct {
		settings          string
		figure            Figure
		want, allowedMiss float64
	}{
		{lockstep, Success, 0, 0},
		{lockstep + "jitter=on", Success, 0.995, 0.005},
		{badHalfMinute, Success, 0.957, 0.003},
		{theStorm + "retry_budget=10%", Success, 0.942, 0.003},
		{theStorm + "retry_budget=10%", Calls, 5.2, 0.07},
		{theStorm + "concurrency=45", Success, 0.995, 0.002},
		{theStorm + "concurrency=45", Seconds, 14, 0.6},
		{badHalfMinute + "circuit=10 circuit_seconds=10 fallbacks=1", Success, 0.991, 0.002},
	} {
		if known[c.settings] == nil {
			known[c.settings] = overRuns(t, given(t, c.settings), 30)
		}
		if got := known[c.settings].Of(c.figure); math.Abs(got.Value-c.want) > c.allowedMiss {
			t.Errorf("%s: %s is %v, want %v", c.settings, c.figure, got, c.want)
		}
	}
}

func TestTheStormComesInMostRuns(t *testing.T) {
	runs := study.Size(40, 200)
	load := overRuns(t, given(t, theStorm), runs).Load()
	if escapes := runs - load.Storms(); escapes < study.Size(1, 3) || escapes > runs/10 {
		t.Errorf("%d of %d runs escape, want about one in 20", escapes, runs)
	}
	var success, calls float64
	for _, run := range load.Runs {
		if run.Storm != math.IsInf(run.Recovery, 1) || run.Storm != (run.Success < 0.5) {
			t.Errorf("storm %v, recovery %v and success %v do not go together", run.Storm, run.Recovery, run.Success)
		}
		if run.Storm {
			success += run.Success / float64(load.Storms())
			calls += run.Calls / float64(load.Storms())
		}
	}
	if math.Abs(success-0.3) > 0.02 || math.Abs(calls-30) > 3 {
		t.Errorf("a storm has a success of %v at %v calls", success, calls)
	}
}

func TestNestedRetriesMultiply(t *testing.T) {
	s := given(t, "steps=1 retries=3 restarts=2 arrivals=60 tasks=200 "+downForGood)
	if r := firstLook(s); r.WorstCalls != 36 || r.Worst.Seconds != 12*(1+1.5) {
		t.Errorf("the worst case is %+v, with %v calls", r.Worst, r.WorstCalls)
	}
	met := 0
	for task := range Tasks(s) {
		refusals := 0
		for _, e := range task.Events {
			refusals += e.Refusals
		}
		if task.Arrival < 50 {
			continue
		}
		met++
		if refusals != 36 || task.Cost != 0 || task.Outcome != GaveUp || task.Hops != 11 || task.Seconds != 12*1.5 {
			t.Fatalf("%d refusals in %+v", refusals, task)
		}
	}
	if met < 100 {
		t.Errorf("only %d tasks met the incident", met)
	}
}

// A loadRule is a figure that can be worked out by hand, and that the key decides.
type loadRule struct {
	key      Key
	settings string
	figure   Figure
	want     float64
}

var loadRules = []loadRule{
	// A bucket of one call accepts 1 / (1 + load) of them.
	{RateLimit, oneCall + "rate_window=0 rate_limit=60", Success, 1.0 / 2},
	{RateWindow, oneCall + "rate_window=0 rate_limit=120", Success, 1 / 1.5},
	{Arrivals, oneCall + "rate_window=0 rate_limit=60 arrivals=180", Success, 1.0 / 4},
	// M/D/1 waits for load / (2 (1 - load)) of a service.
	{Concurrency, oneCall + "concurrency=1 arrivals=30", Seconds, 1 + 0.5},
	{Concurrency, oneCall + "concurrency=1 arrivals=45", Seconds, 1 + 1.5},
	// Calls come 100 times as fast as tokens: only the ten of the full bucket are accepted, and not one in 100.
	{RefusalsCount, oneCall + "arrivals=6000 rate_limit=60 refusals_count=on", Success, 10.0 / 2000},
	{Downtime, oneCall + "downtime=200", Success, 0.9},
	{CallRetries, oneSureStep + downForGood + "call_retries=5", Calls, 0.25 + 0.75*6},
	{CallBackoff, oneSureStep + downForGood + "call_retries=3 call_backoff=2", Seconds, 0.25 + 0.75*(2+4+8)},
	{BackoffCap, oneSureStep + downForGood + "call_retries=3 call_backoff=2 backoff_cap=3", Seconds, 0.25 + 0.75*(2+3+3)},
	{RetryBudget, oneSureStep + downForGood + "retry_budget=50%", Calls, 1 + 10.0/2000},
	// The circuit opens after 20 refusals, and then lets one call through after each opening.
	{Circuit, oneCall + downForGood + "circuit=20 circuit_seconds=1e6", RefusedCalls, 20.0 / 2000},
	{CircuitSeconds, oneCall + downForGood + "circuit=1 circuit_seconds=9", RefusedCalls, 0.75 / 10},
}

func TestTheRulesOfLoad(t *testing.T) {
	for _, c := range loadRules {
		s := given(t, c.settings)
		if got := overRuns(t, s, 60).Of(c.figure); !agrees(got, c.want) || got.Margin() > 0.05*max(c.want, 0.1) {
			t.Errorf("%s: %s is %v, want %v", c.settings, c.figure, got, c.want)
		}
		without := sampler{ctx: t.Context(), effort: fair}.simulated(s.with(c.key, c.key.Info().Default))
		if got := without.Of(c.figure); agrees(got, c.want) {
			t.Errorf("%s: %s plays no part", c.settings, c.key)
		}
	}
}

func TestAnAttemptThatIsTurnedAway(t *testing.T) {
	// The provider accepts one call in all, so each task after the first is refused at once.
	const refused = "steps=1 restarts=0 arrivals=1 rate_limit=0 call_retries=0 tasks=50 "
	kindsOf := func(settings string) (kinds []EventKind, last Task) {
		for task := range Tasks(given(t, refused+settings)) {
			last = task
		}
		for _, e := range last.Events {
			kinds = append(kinds, e.Kind)
		}
		return kinds, last
	}
	stuck := "step_success=0% shared_cause=100% dependency_share=100% policy=triage replans=1 "
	if kinds, _ := kindsOf(stuck); !slices.Equal(kinds, []EventKind{FirstAttempt, Retry}) {
		t.Errorf("it is not transient to triage: %v", kinds)
	}
	kinds, task := kindsOf("recall=0% write=blind lost_ack=100% check_cost=5 fallbacks=1 fallback_success=100%")
	if !slices.Equal(kinds, []EventKind{FirstAttempt, Retry, Fallback}) || task.Outcome != Succeeded || task.Cost != 6 || task.Seconds != 1 {
		t.Errorf("it is not flagged, free and without a write: %+v", task)
	}
	// Every step is sure, so a task can fail only by what follows a failure.
	brief := "steps=3 step_success=100% retries=10 backoff=1 restarts=0 arrivals=60 downtime=20 snowball=100% retry_success=0% outage=1e6"
	if f := overRuns(t, given(t, brief), 3); f.Of(Success).Value != 1 || f.Of(RefusedCalls).Value == 0 {
		t.Errorf("success is %v, with %v refused", f.Of(Success), f.Of(RefusedCalls))
	}
}

func TestAnAcceptedCallClearsTheCountAndEarnsACredit(t *testing.T) {
	const halfRefused = oneCall + "rate_window=0 rate_limit=60 "
	if got := overRuns(t, given(t, halfRefused+"circuit=30"), 10).Of(Calls); got.Value != 1 {
		t.Errorf("the circuit has opened, and leaves %v calls", got)
	}
	// Refusals are so many that every credit is spent: the ten of the store, and a tenth for each success.
	f := overRuns(t, given(t, halfRefused+"call_retries=10 retry_budget=10%"), 10)
	if got, want := f.Of(Calls).Value, 1+10.0/2000+0.1*f.Of(Success).Value; math.Abs(got-want) > 0.001 {
		t.Errorf("%v calls, want %v", got, want)
	}
}

func TestTheBudgetIsCheckedBeforeEachCall(t *testing.T) {
	for task := range Tasks(given(t, lockstep+"budget=5 tasks=3")) {
		if task.Cost != 5 || task.Seconds != 3 { // two calls are accepted at once, two after 1 s, and one after 2 s more
			t.Errorf("task %d costs %v in %v s", task.Number, task.Cost, task.Seconds)
		}
	}
}

func TestATaskCanMeetItsDeadlineInTheQueue(t *testing.T) {
	s := given(t, oneCall+"attempt_seconds=1000 deadline=5 concurrency=1 arrivals=1e7 tasks=3")
	for task := range Tasks(s) {
		if task.Outcome != GaveUp || task.Seconds != 5 || task.Number > 1 && task.Queued < 4.99 {
			t.Errorf("%+v", task)
		}
	}
}

func TestWithNoLimitLoadAgreesWithTheClosedForm(t *testing.T) {
	forRandomExactSettings(t, study.Size(8, 40), func(t *testing.T, s Settings) {
		f := overRuns(t, s.with(Arrivals, 300).with(TaskCount, 500), 40)
		run := &Simulation{Figures: f, Succeeded: int(f.Of(Success).Value * float64(f.Tasks))}
		checkShares(t, run, Exact(s))
		checkMeans(t, run, Exact(s))
	})
}

func withRandomLoad(s Settings) Settings {
	r := rand.New(rand.NewPCG(uint64(s.count(Seed)), 2))
	s = s.with(Arrivals, 60).with(TaskCount, 150).with(CallRetries, float64(r.IntN(4))).with(RefusalsCount, float64(r.IntN(2)))
	for _, most := range []struct {
		key   Key
		value int
	}{{Concurrency, 20}, {RateLimit, 600}, {RateWindow, 5}, {Downtime, 40}, {RetryBudget, 1}, {Circuit, 8}, {CircuitSeconds, 10}} {
		if r.IntN(3) > 0 {
			s = s.with(most.key, float64(1+r.IntN(most.value)))
		}
	}
	return s
}

func TestTheTasksTheFiguresAndTheTimelineTellOneStory(t *testing.T) {
	forRandomSettings(t, study.Size(30, 80), func(t *testing.T, s Settings) {
		s = withRandomLoad(s)
		f, worst := overRuns(t, s, 1), s.resolve().WorstCase()
		var ofTasks, ofTimeline struct{ calls, refused, succeeded, running, waiting float64 }
		var cost float64
		for task := range Tasks(s) {
			calls, paid := 0, 0.0
			for _, e := range task.Events {
				calls += e.Refusals
				paid += e.Cost
				ofTasks.refused += float64(e.Refusals)
				if !e.TurnedAway && !slices.Contains([]EventKind{Fallback, Restart, Review}, e.Kind) {
					calls++
				}
			}
			if float64(calls) > worst.Calls || task.Seconds > worst.Seconds+1e-6 || task.Cost > worst.Cost+1e-6 || paid > task.Cost+1e-6 {
				t.Fatalf("task %d: %d calls, %v s and %v, against %+v", task.Number, calls, task.Seconds, task.Cost, worst)
			}
			cost += task.Cost
			ofTasks.calls += float64(calls)
			ofTasks.waiting += task.Queued
			ofTasks.running += task.Seconds - task.Queued
			if task.Outcome == Succeeded {
				ofTasks.succeeded++
			}
		}
		run := f.Load().Runs[0]
		for _, m := range run.Timeline {
			ofTimeline.calls += float64(m.Sent)
			ofTimeline.refused += float64(m.Sent - m.Accepted)
			ofTimeline.succeeded += float64(m.Succeeded)
			ofTimeline.running += m.Running * run.Step
			ofTimeline.waiting += m.Waiting * run.Step
			if s.isSet(Concurrency) && m.Running > s.Get(Concurrency)+1e-6 {
				t.Fatalf("%v tasks run at once", m.Running)
			}
		}
		tasks := s.Get(TaskCount)
		got := []float64{ofTimeline.calls, ofTimeline.refused, ofTimeline.succeeded, ofTimeline.running, ofTimeline.waiting, tasks * f.Of(Calls).Value, tasks * f.Of(Cost).Value}
		want := []float64{ofTasks.calls, ofTasks.refused, ofTasks.succeeded, ofTasks.running, ofTasks.waiting, ofTasks.calls, cost}
		if !slices.EqualFunc(got, want, func(a, b float64) bool { return near(a, b, 1e-6) }) {
			t.Errorf("got %v, but the tasks give %v", got, want)
		}
		parts := f.Recovery.Retry + f.Recovery.Fallback + f.Recovery.Replan + f.Recovery.Restart + f.Recovery.Economy
		if ofTasks.succeeded > 0 && !near(parts, f.Of(RecoveryCost).Value, 1e-6) {
			t.Errorf("the parts of recovery come to %v of %v", parts, f.Of(RecoveryCost))
		}
	})
}

func TestRepeatsGiveTheSameOnAnyNumberOfCores(t *testing.T) {
	s := given(t, theStorm+"tasks=300")
	all := func() string {
		f := overRuns(t, s, 8)
		return fmt.Sprint(f.values, *f.load)
	}
	many := all()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if all() != many {
		t.Error("one core gives other figures")
	}
}

func TestPoliciesShareTheirArrivalsAndTheirLuck(t *testing.T) {
	s := given(t, "steps=3 step_success=70% arrivals=200 downtime=10 tasks=500")
	arrivals := func(s Settings) (times []float64) {
		for task := range Tasks(s) {
			times = append(times, task.Arrival)
		}
		return times
	}
	other := s.with(CallRetries, 3).with(Concurrency, 50)
	if !slices.Equal(arrivals(s), arrivals(other)) {
		t.Error("the arrivals differ")
	}
	before, after := overRuns(t, s, 10), overRuns(t, s.with(CallBackoff, 0.6), 10)
	gain, paired, apart := after.Of(Success).Value-before.Of(Success).Value, after.Noise(before, Success), stats.NoiseBetween(after.Of(Success), before.Of(Success))
	if gain <= paired || gain >= apart {
		t.Errorf("a gain of %v should be clear of %v run by run, though not of %v", gain, paired, apart)
	}
	if reseeded := overRuns(t, s.with(Seed, 1), 10); reseeded.Noise(before, Success) != stats.NoiseBetween(reseeded.Of(Success), before.Of(Success)) {
		t.Error("runs of another seed are taken as paired")
	}
}

func TestRecoveryFromAnIncident(t *testing.T) {
	for _, c := range []struct {
		settings    string
		least, most float64
	}{
		{oneCall + "downtime=100", 0, 0},
		// The circuit opens 0, 40 and 80 s into it, and so stays open for 20 s after.
		{oneCall + "arrivals=600 downtime=100 tasks=4000 circuit=1 circuit_seconds=40", 19, 22},
		// Tasks wait out the incident in their places. The 90 in the queue then drain at 10 - 1 a second, once the last wait is over.
		{oneSureStep + "downtime=100 concurrency=10 call_retries=10 call_backoff=11 backoff_cap=11", 10, 25},
		{oneSureStep + "downtime=1000 concurrency=1 arrivals=50 call_retries=10 call_backoff=100", math.Inf(1), math.Inf(1)},
	} {
		for _, run := range overRuns(t, given(t, c.settings), 5).Load().Runs {
			if !(run.Recovery >= c.least && run.Recovery <= c.most) || run.Storm {
				t.Errorf("%s: recovery in %v s, storm %v", c.settings, run.Recovery, run.Storm)
			}
		}
	}
	for _, settings := range []string{oneCall, oneCall + downForGood, lockstep, oneSureStep + "rate_limit=20"} {
		if run := overRuns(t, given(t, settings), 1).Load().Runs[0]; !math.IsNaN(run.Recovery) || run.Storm {
			t.Errorf("%s: recovery in %v s, storm %v", settings, run.Recovery, run.Storm)
		}
	}
}

func TestASystemThatWasNeverWellDoesNotRecover(t *testing.T) {
	for settings, want := range map[string]string{
		theStorm + "rate_limit=800":                   "would need about 1,0",
		theStorm + "rate_limit=1100 step_success=80%": "would need about 1,2", // though the ideal fits
		theStorm + "concurrency=20 deadline=60":       "nearly every task had to queue",
		lockstep + "downtime=1000":                    "most calls were refused",
	} {
		if run := overRuns(t, given(t, settings), 1).Load().Runs[0]; !strings.Contains(run.Strain, want) || !math.IsNaN(run.Recovery) || run.Storm {
			t.Errorf("%s: recovery in %v s, storm %v, and %q", settings, run.Recovery, run.Storm, run.Strain)
		}
	}
}

func TestAQueueThatGrowsIsReportedAtFirstLook(t *testing.T) {
	const grows = "The queue grows without end: 200 tasks a minute arrive, and 3 at a time finish about 180."
	for _, tasks := range []string{"tasks=2000", "tasks=1e8"} {
		r := firstLook(given(t, oneCall+"arrivals=200 concurrency=3 slo_seconds_p95=1e6 "+tasks))
		if !strings.HasPrefix(r.Limit.String(), grows) || r.Figures.Tasks > 1e7 {
			t.Errorf("%s: after %d tasks, %s", tasks, r.Figures.Tasks, r.Limit)
		}
	}
	if verdict := overRuns(t, given(t, oneCall+"arrivals=200 concurrency=3"), 5).Judge(SLOSecondsP95, 1e6); verdict != Undecided {
		t.Errorf("an objective on time is %v", verdict)
	}
	for _, settings := range []string{"concurrency=4", "concurrency=3 deadline=10"} {
		if words := overRuns(t, given(t, oneCall+"arrivals=200 "+settings), 5).Load().Overload; words != "" {
			t.Errorf("%s: %s", settings, words)
		}
	}
	piled := overRuns(t, given(t, oneCall+"arrivals=1e7 attempt_seconds=1000 tasks=60000"), 1).Load()
	if !strings.HasPrefix(piled.Overload, "Tasks pile up: more than 50,000") {
		t.Errorf("with too many at once: %q", piled.Overload)
	}
}

// Tasks are correlated here: intervals that took them as independent would hold about half the time.
func TestIntervalsUnderLoadCoverAsOftenAsTheyClaim(t *testing.T) {
	s := given(t, "steps=2 step_success=90% retries=0 restarts=0 time_spread=1.5 tasks=200 arrivals=60 rate_limit=110 rate_window=5 refusals_count=on call_retries=1 concurrency=4")
	figures := []Figure{Success, Calls, Seconds, CostPerSuccess, SecondsP95}
	shares := coverage(t, s, study.Size(60, 300), 20, figures...)
	for _, figure := range figures {
		if shares[figure] < study.Size(0.86, 0.91) || shares[figure] > study.Size(1, 0.99) {
			t.Errorf("the interval of %s holds in %.1f%% of seeds", figure, 100*shares[figure])
		}
	}
}
