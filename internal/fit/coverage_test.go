package fit

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/budget"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/study"
)

// drawnAgent has 50 to 2,000 runs, and often tasks that differ.
func drawnAgent(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	return "tasks=" + pick("50", "100", "200", "500", "1000", "2000") + " steps=" + pick("3", "5", "10", "20") +
		" step_success=" + pick("80%", "90%", "95%", "97%") + " recall=" + pick("40%", "60%", "80%", "95%") +
		" shared_cause=" + pick("0%", "10%", "30%", "60%", "90%") + " retries=" + pick("1", "2", "3") +
		" restarts=" + pick("0", "0", "2") + pick("", "", "", " retry_success=60%") +
		pick("", "", " task_spread=2", " task_spread=5") + fmt.Sprint(" seed=", random.Uint32())
}

// unmarked hides the steps, as most records do. Each step becomes a tool of its own, but for the last, which is the final answer.
func unmarked(set *runs.Set) *runs.Set {
	plain := &runs.Set{}
	for _, run := range set.Runs {
		calls := slices.Clone(run.Calls)
		for i := range calls {
			calls[i] = runs.Call{Tool: plain.Intern(fmt.Sprint(calls[i].Step)), Failed: calls[i].Failed}
		}
		if last := run.Calls[len(calls)-1]; last.Kind == runs.First && !last.Failed {
			calls = calls[:len(calls)-1]
		}
		plain.Add(&runs.Run{Task: run.Task, Outcome: run.Outcome, Detail: runs.ToolCalls, Calls: calls})
	}
	return plain
}

// withLevers evaluates settings until their levers are ranked.
func withLevers(t *testing.T, s engine.Settings) (r *engine.Result) {
	ctx, stop := context.WithCancel(budget.With(t.Context(), study.Size(0.2, 1)))
	defer stop()
	last, _ := engine.Evaluate(ctx, engine.Request{Settings: s, Advise: true, Target: 0.5}, func(partial *engine.Result) {
		if r == nil && partial.Advice != nil {
			r = partial
			stop()
		}
	})
	if r == nil {
		return last
	}
	return r
}

// coverage counts, for success and for each lever, the ranges that were given and those that held the truth.
type coverage map[string]struct{ held, of int }

func (c coverage) add(name string, e engine.Estimate, truth float64) {
	const unseen = 5e-5 // a hundredth of a point, which no output shows
	count := c[name]
	count.of++
	if e.Low-unseen <= truth && truth <= e.High+unseen {
		count.held++
	}
	c[name] = count
}

func (c coverage) addAgent(t *testing.T, truth engine.Settings, set *runs.Set) {
	want, got := withLevers(t, truth), withLevers(t, fitted(t, set, "").Settings)
	c.add("success", got.Figures.Range(engine.Success), want.Figures.Of(engine.Success).Value)
	for _, lever := range got.Advice.Levers {
		if i := slices.IndexFunc(want.Advice.Levers, func(m engine.Move) bool { return m.Text == lever.Text }); i >= 0 {
			gain := want.Advice.Levers[i].Figures.ChangeFrom(want.Figures, engine.Success).Value
			c.add(lever.Text, lever.Figures.ChangeFrom(got.Figures, engine.Success), gain)
			c.add("all levers", lever.Figures.ChangeFrom(got.Figures, engine.Success), gain)
		}
	}
}

func coverageOf(t *testing.T, agents int, more string, record func(*runs.Set) *runs.Set) coverage {
	c, random := coverage{}, rand.New(rand.NewPCG(5, 6))
	for range agents {
		truth, _ := settingsOf(t, drawnAgent(random)+more)
		c.addAgent(t, truth, record(unpriced(simulated(truth, 1))))
	}
	return c
}

func asRecorded(set *runs.Set) *runs.Set { return set }

func TestRangesHoldTheTruth(t *testing.T) {
	agents := study.Size(2, 12)
	c := coverageOf(t, agents, "", asRecorded)
	if success, levers := c["success"], c["all levers"]; success.held < study.Size(2, 10) || levers.of < study.Size(12, 70) || levers.held < levers.of*85/100 {
		t.Errorf("held: %v", c)
	}
}

func TestCoverageStudy(t *testing.T) {
	study.SkipUnlessInFull(t)
	show := func(name string, c coverage) {
		for what, count := range c {
			t.Logf("| %s | %s | %d of %d | %.1f%% |", name, what, count.held, count.of, 100*float64(count.held)/float64(count.of))
		}
	}
	show("marked", coverageOf(t, 200, "", asRecorded))
	show("unmarked", coverageOf(t, 80, " restarts=0", unmarked))
}
