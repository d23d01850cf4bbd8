package engine

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/internal/budget"
)

// named gives a step those settings of its own. It needs the steps that are listed, or with nil the one before.
func named(t testing.TB, name, own string, needs []string) Step {
	step := Step{Name: name, Needs: needs, Own: map[Key]float64{}}
	values := given(t, own)
	for pair := range strings.FieldsSeq(own) {
		key, _, _ := strings.Cut(pair, "=")
		k, _ := ParseKey(key)
		step.Own[k] = values.Get(k)
	}
	return step
}

var nothing = []string{}

// sketch writes the first task as "a 0–2, b/2 1–3 flagged, restart 3, review 3–4 → given_up at 4 for 6".
func sketch(s Settings) string {
	var events []string
	names := s.stepNames()
	for task := range Tasks(s) {
		for _, e := range task.Events {
			words := fmt.Sprintf("%s%s %v–%v%s", names[e.Step], when(e.Branch > 0, fmt.Sprint("/", e.Branch+1)), e.Start, e.Start+e.Seconds, when(e.Flagged, " flagged"))
			switch e.Kind {
			case Restart:
				words = fmt.Sprint("restart ", e.Start)
			case Review:
				words = "review of " + words
			}
			events = append(events, words)
		}
		return fmt.Sprintf("%s → %s at %v for %v", strings.Join(events, ", "), task.Outcome, task.Seconds, task.Cost)
	}
	return ""
}

func TestTheOrderOfThingsThatHappenAtOnce(t *testing.T) {
	const sure, dead = "step_success=1 recall=1 retries=0 restarts=0 parallel=on ", "step_success=0 "
	slow, after := named(t, "slow", "attempt_seconds=5", nothing), named(t, "after", "", []string{"slow"})
	for name, c := range map[string]struct {
		settings string
		steps    []Step
		want     string
	}{
		"a step waits only for what it needs": {sure, []Step{slow, named(t, "b", "", nothing), named(t, "c", "", nil), after},
			"slow 0–5, b 0–1, c 1–2, after 5–6 → succeeded at 6 for 4"},
		"without parallel they go in a row": {sure + "parallel=off", []Step{slow, named(t, "b", "", nothing)},
			"slow 0–5, b 5–6 → succeeded at 6 for 2"},
		"a review waits for the whole phase, and what follows for the review": {sure, []Step{slow, named(t, "b", "review_recall=1 review_seconds=2 review_cost=3", nothing), named(t, "c", "", nothing)},
			"slow 0–5, b 0–1, review of b 5–7, c 7–8 → succeeded at 8 for 6"},
		"copies go in a row": {sure, []Step{slow, {Name: "b", Repeat: 2, Needs: nothing}},
			"slow 0–5, b 1/2 0–1, b 2/2 1–2 → succeeded at 5 for 3"},
		"those under way end, none starts, and there is one restart": {sure + "restarts=1", []Step{slow, named(t, "x", dead, nothing), named(t, "y", dead, nothing), after},
			"slow 0–5, x 0–1 flagged, y 0–1 flagged, restart 5, slow 5–10, x 5–6 flagged, y 5–6 flagged → given_up at 10 for 6"},
		"endings come before starts": {sure, []Step{named(t, "a", "", nothing), named(t, "b", "", nil), named(t, "x", dead, nothing)},
			"a 0–1, x 0–1 flagged → given_up at 1 for 2"},
		"with no breaker the rest go in a row, one branch each": {sure + "breaker=off", []Step{slow, named(t, "after", "branches=3", nil), named(t, "x", dead, nothing), named(t, "z", "", []string{"x"})},
			"slow 0–5, x 0–1 flagged, after 5–6 flagged, z 6–7 flagged → given_up at 7 for 4"},
		"a flagged review does not set that off": {sure + "breaker=off", []Step{named(t, "a", "review_recall=1 review_false_alarm=1", nil), slow},
			"a 0–1, review of a 1–1 flagged → given_up at 1 for 1"},
		"a budget ends the whole task at once": {sure + "budget=2", []Step{slow, named(t, "b", "", nothing), named(t, "c", "", nil)},
			"slow 0–1, b 0–1 → given_up at 1 for 2"},
		"a budget stops a review": {sure + "budget=2", []Step{named(t, "a", "review_recall=1 review_cost=2", nil)},
			"a 0–1 → given_up at 1 for 1"},
		"the first branch takes the last retry of the pool": {sure + "retries=1 retry_pool=1 backoff=2", []Step{named(t, "x", dead+"branches=2", nil)},
			"x 0–1 flagged, x/2 0–1 flagged, x 3–4 flagged → given_up at 4 for 3"},
		"the cap holds the backoff": {sure + "retries=3 backoff=2 backoff_cap=3", []Step{named(t, "x", dead, nil)},
			"x 0–1 flagged, x 3–4 flagged, x 7–8 flagged, x 11–12 flagged → given_up at 12 for 4"},
	} {
		if got := sketch(withSteps(t, given(t, c.settings), c.steps...)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestTimeSpreadMovesOnlyThePercentiles(t *testing.T) {
	const z95 = 1.6449
	run, sigma := simulated(t, given(t, "steps=1 recall=0 attempt_seconds=10 time_spread=2"), 200_000), math.Ln2
	for figure, want := range map[Figure]float64{Seconds: 10, SecondsMedian: 10 * math.Exp(-sigma*sigma/2), SecondsP95: 10 * math.Exp(z95*sigma-sigma*sigma/2)} {
		if got := run.Of(figure).Value; !near(got, want, 0.015) {
			t.Errorf("%s = %v, want %v", figure, got, want)
		}
	}
	timeout := simulated(t, given(t, "steps=1 step_success=0 recall=0 failure_seconds=7 time_spread=3"), 1000)
	if got := timeout.Of(SecondsP99).Value; got != 7 {
		t.Errorf("a timeout of 7 s takes up to %v", got)
	}
}

func TestTheSlowestBranchSetsTheTime(t *testing.T) {
	// Each of two branches takes 1 s, or with chance a half 2 s.
	run := simulated(t, given(t, "steps=1 step_success=50% recall=1 restarts=0 branches=2"), 100_000)
	if !agrees(run.Of(Seconds), 1.75) || !agrees(run.Of(Attempts), 3) {
		t.Errorf("it takes %v s and %v attempts", run.Of(Seconds), run.Of(Attempts))
	}
}

func TestAStepThatWritesKeepsOneBranch(t *testing.T) {
	s := withSteps(t, given(t, "branches=3 step_success=1"), named(t, "read", "", nil), named(t, "send", "write=keyed", nil))
	if got := Exact(s).Of(Attempts).Value; got != 4 || !strings.Contains(fmt.Sprint(s.Cautions()), "keeps one branch") {
		t.Errorf("%v attempts, and the cautions are %q", got, s.Cautions())
	}
	_, ownError := s.WithOwn(1, Branches, 2)
	_, chainError := withSteps(t, s, named(t, "send", "branches=2", nil)).With(Write, writeBlind)
	for _, err := range []error{ownError, chainError} {
		if _, is := errors.AsType[*StepError](err); !is || !strings.Contains(err.Error(), "send writes, so it keeps one branch") {
			t.Errorf("got %v", err)
		}
	}
}

func TestEachFigureSaysWhereItComesFrom(t *testing.T) {
	twoAtOnce := func(settings string) Settings {
		return withSteps(t, given(t, "parallel=on "+settings), named(t, "a", "", nil), named(t, "b", "", nothing))
	}
	for name, c := range map[string]struct {
		settings Settings
		want     string // success, cost, time, hops
	}{
		"times that vary":    {given(t, "time_spread=2"), "exact exact exact exact"},
		"parallel, in a row": {given(t, "parallel=on"), "exact exact exact exact"},
		"a review":           {given(t, "review_recall=80%"), "exact exact exact simulated"},
		"branches":           {given(t, "branches=2"), "exact exact simulated simulated"},
		"parallel":           {twoAtOnce(""), "exact simulated simulated simulated"},
		"parallel, blind":    {twoAtOnce("write=blind"), "simulated simulated simulated simulated"},
		"a snowball":         {given(t, "snowball=1% steps=2"), "simulated simulated simulated simulated"},
	} {
		f := evaluatedWith(moderateContext(t), Request{Settings: c.settings}).Figures
		if got := fmt.Sprint(f.Basis(Success), f.Basis(Cost), f.Basis(Seconds), f.HopsBasis()); got != c.want || f.Hops == nil || math.IsNaN(f.Of(Seconds).Value) {
			t.Errorf("%s: got %s, with hops %v in %v s", name, got, f.Hops, f.Of(Seconds))
		}
		if estimate := f.Estimated(); strings.Contains(c.want, "simulated") && estimate.Tasks < budget.Scale(moderateContext(t), 20_000, 1) {
			t.Errorf("%s: the estimate has only %d tasks", name, estimate.Tasks)
		}
	}
	const large = "steps=1000 review_recall=80% restarts=10 "
	if given(t, large).lacksClosedForm() || !given(t, large+"task_spread=2").lacksClosedForm() || given(t, large+"task_spread=2 restarts=2").lacksClosedForm() {
		t.Error("the rule for what is too slow is not the stated one")
	}
}

func TestTheScheduleAndTheWorstCaseFollowTheCriticalPath(t *testing.T) {
	s := withSteps(t, given(t, "parallel=on retries=1 restarts=1"),
		named(t, "plan", "attempt_seconds=2", nil), named(t, "search", "attempt_seconds=8 branches=5 quorum=3", nil),
		named(t, "notes", "attempt_seconds=4", []string{"plan"}),
		named(t, "write", "review_recall=90% review_seconds=3 review_cost=10", []string{"search", "notes"}), named(t, "send", "", nothing))
	r := evaluated(t, Request{Settings: s})
	var got []string
	for _, slot := range r.Schedule {
		got = append(got, fmt.Sprint(slot.Start, "–", slot.End, when(slot.Critical, "*"), when(slot.Reviewed, fmt.Sprint(" and ", slot.ReviewEnd))))
	}
	if want := []string{"0–2*", "2–10*", "2–6", "10–11* and 14", "14–15*"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	// The first phase twice, with two attempts at each branch.
	if want := (WorstCase{Attempts: 2*16 + 2, Cost: 2*26 + 2, Seconds: 2*25 + 2}); r.Worst != want || r.Figures.IdealCost != 19 {
		t.Errorf("got %+v and an ideal of %v, want %+v", r.Worst, r.Figures.IdealCost, want)
	}
	if worst := s.with(TimeSpread, 2).resolve().WorstCase(); !math.IsInf(worst.Seconds, 1) {
		t.Errorf("times that vary have a bound of %v", worst.Seconds)
	}
}

func TestTheTraceTellsOfBranchesAndReviews(t *testing.T) {
	s := withSteps(t, given(t, "step_success=70% recall=50% retries=0 restarts=1"),
		named(t, "search", "branches=3 quorum=2 vote=on", nil), named(t, "write", "review_recall=80% review_false_alarm=20%", nil))
	run, unseen := evaluated(t, Request{Settings: s}), []string{
		"Step 1 (search), branch 2, fails, and the detector misses it.",
		"Step 1 (search) has 3 of its 3 branches accepted. Though 1 is wrong, the vote goes to the 2 that are right.",
		"Step 1 (search) has 2 of its 3 branches accepted, but 1 is wrong, so the right ones have no majority. The task carries on, wrong.",
		"Step 1 (search) has 1 of its 3 branches accepted, and needs 2.",
		"The review of steps 1–2 catches what the detector missed.",
		"The review of steps 1–2 flags work that is right: a false alarm.",
		"The review of steps 1–2 passes the work, though it is wrong.",
		"Restart 1 of 1 goes back to step 1, which wipes 1 missed failure.",
		"No restart is left, so the task gives up.",
	}
	for number := 1; number <= 200; number++ {
		lines := newTrace(run.simulator, run.Simulated, number, NeededRecovery).Lines
		for _, line := range lines {
			unseen = slices.DeleteFunc(unseen, func(text string) bool { return text == line.Text })
		}
		if end := lines[len(lines)-2]; (end.Kind == "silent_wrong") != strings.Contains(end.Text, "Nobody knows that step") {
			t.Errorf("task %d ends: %s", number, end.Text)
		}
	}
	if len(unseen) > 0 {
		t.Errorf("no trace says %q", unseen)
	}
}
