package measure

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/agentodds/agentodds/internal/runs"
)

func planOf(agents, tasks int) Plan {
	p := Plan{Agents: agents, Seed: 1}
	for i := range tasks {
		p.Tasks = append(p.Tasks, strconv.Itoa(i))
	}
	p.MaxRuns = p.UsualRuns()
	return p
}

// carryOut makes one run at a time.
func carryOut(p Plan, run func(agent int, pair *Pair) Run) *Measurement {
	m := &Measurement{Plan: p}
	for slot, ok := m.Start(time.Time{}); ok; slot, ok = m.Start(time.Time{}) {
		m.End(slot, run(slot.Agent, m.Pair(slot.Pair)))
	}
	return m
}

func passesIf(passes bool) Run {
	if passes {
		return Run{Outcome: runs.Succeeded}
	}
	return Run{Outcome: runs.Failed}
}

func always(outcomes ...runs.Outcome) func(int, *Pair) Run {
	return func(agent int, _ *Pair) Run { return Run{Outcome: outcomes[agent]} }
}

// The counts are the least n for which the mean over λ of (1 + λk)ⁿ reaches 40: k is 1 for a sure win, 1/9 for a tie
// against a margin of 10% or a success against 90%, and 9 for a failure against 90%.
func TestItStopsWhereTheClosedFormDoes(t *testing.T) {
	withMargin, withObjective := planOf(2, 7), planOf(1, 7)
	withMargin.Margin = new(0.1)
	withObjective.Objective = new(0.9)
	for _, c := range []struct {
		plan     Plan
		outcomes []runs.Outcome
		verdict  Verdict
		ending   Ending
		runs     int
	}{
		{planOf(2, 7), []runs.Outcome{runs.Failed, runs.Succeeded}, Better, Decided, 2 * FewestPairs},
		{planOf(2, 7), []runs.Outcome{runs.Succeeded, runs.GivenUp}, Worse, Decided, 18},
		{planOf(2, 7), []runs.Outcome{runs.Succeeded, runs.Succeeded}, Undecided, AtMaxRuns, 200},
		{planOf(2, 30), []runs.Outcome{runs.Failed, runs.GivenUp}, Undecided, AtMaxRuns, 240},
		{planOf(2, 7), []runs.Outcome{runs.Succeeded, runs.NoOutcome}, Undecided, AtMaxRuns, 200},
		{withMargin, []runs.Outcome{runs.Succeeded, runs.Succeeded}, WithinMargin, Decided, 2 * 59},
		{withObjective, []runs.Outcome{runs.Succeeded}, Met, Decided, 59},
		{withObjective, []runs.Outcome{runs.Failed}, Missed, Decided, 3},
		{planOf(1, 1), []runs.Outcome{runs.Succeeded}, Undecided, AtMaxRuns, 100},
	} {
		if m := carryOut(c.plan, always(c.outcomes...)); m.Verdict() != c.verdict || m.Ending() != c.ending || m.Runs() != c.runs {
			t.Errorf("%v: %s at %q after %d runs, want %s at %q after %d", c.outcomes, m.Verdict(), m.Ending(), m.Runs(), c.verdict, c.ending, c.runs)
		}
	}
}

func TestEachRoundHasEveryTaskInAnOrderOfItsOwn(t *testing.T) {
	var rounds [4][]int
	started, newFirst := map[*Pair]bool{}, 0
	p := planOf(2, 50)
	m := &Measurement{Plan: p}
	m.Pair(199)
	for slot, ok := m.Start(time.Time{}); ok; slot, ok = m.Start(time.Time{}) {
		if pair := &m.Pairs[slot.Pair]; !started[pair] {
			started[pair] = true
			rounds[pair.Trial-1] = append(rounds[pair.Trial-1], pair.Task)
			newFirst += slot.Agent
		}
		m.End(slot, passesIf(true))
	}
	for i, round := range rounds {
		if slices.IsSorted(round) || i > 0 && slices.Equal(round, rounds[0]) || len(slices.Compact(slices.Sorted(slices.Values(round)))) != 50 {
			t.Errorf("round %d is %v", i+1, round)
		}
	}
	if newFirst < 75 || newFirst > 125 {
		t.Errorf("the new agent starts %d of 200 pairs", newFirst)
	}
}

func TestQuickRunsWaitForThoseThatStartedBefore(t *testing.T) {
	m := &Measurement{Plan: planOf(2, 50)}
	slow, _ := m.Start(time.Time{})
	for slot, ok := m.Start(time.Time{}); ok; slot, ok = m.Start(time.Time{}) {
		m.End(slot, passesIf(slot.Agent == 1))
	}
	if m.Verdict() != Undecided || m.Runs() != 41 {
		t.Fatalf("with the first run under way, it is %s after %d runs", m.Verdict(), m.Runs())
	}
	m.End(slow, passesIf(slow.Agent == 1))
	if m.Verdict() != Better || m.Recorded.Pairs != 21 {
		t.Errorf("then it is %s on %d pairs", m.Verdict(), m.Recorded.Pairs)
	}
}

func TestNoPairIsLeftHalfRunAtAVerdict(t *testing.T) {
	m := &Measurement{Plan: planOf(2, 50)}
	var running []Slot
	for {
		for slot, ok := m.Start(time.Time{}); ok; slot, ok = m.Start(time.Time{}) {
			running = append(running, slot)
			if len(running) == 2 {
				break
			}
		}
		if len(running) == 0 {
			break
		}
		m.End(running[0], passesIf(running[0].Agent == 1))
		running = running[1:]
	}
	if m.Tallies[0].Ended != 10 || m.Tallies[1].Ended != 10 {
		t.Errorf("%d runs against %d", m.Tallies[0].Ended, m.Tallies[1].Ended)
	}
}

// The new agent passes all that it finishes, and that is a quarter. The old one passes every other task.
func TestACheckDoesNotPassOnWhatWasLeft(t *testing.T) {
	run := func(agent int, pair *Pair) Run {
		if agent == 1 && pair.Task%4 != 1 {
			return Run{}
		}
		return passesIf(agent == 1 || pair.Task%2 == 0)
	}
	p := planOf(2, 100)
	if m := carryOut(p, run); m.Verdict() != Better {
		t.Errorf("on the pairs with outcomes it is %s", m.Verdict())
	}
	p.IsCheck = true
	if m := carryOut(p, run); m.Verdict() != Undecided || m.Ending() != Missing {
		t.Errorf("in a check it is %s at %q", m.Verdict(), m.Ending())
	}
}

func TestTheCostStaysWithinItsLimit(t *testing.T) {
	for limit, want := range map[float64]int{4: 20, 3.9: 18, 0.05: 1} {
		p := planOf(2, 5)
		p.MaxCost = limit
		m := carryOut(p, func(agent int, _ *Pair) Run {
			return Run{Outcome: runs.Succeeded, Report: Report{Cost: new(0.1 + 0.2*float64(agent))}}
		})
		if m.Runs() != want || m.Ending() != AtMaxCost {
			t.Errorf("a limit of %v ends at %q after %d runs, want %d", limit, m.Ending(), m.Runs(), want)
		}
	}
	m := &Measurement{Plan: planOf(2, 5)}
	m.MaxCost = 1
	for range 10 {
		m.Start(time.Time{})
	}
	if m.Running() != 2 {
		t.Errorf("%d runs start before any cost is known", m.Running())
	}
}
