package measure

import (
	"math"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/stats"
)

// A Verdict is what the runs have shown.
type Verdict string

// The verdicts: of the new agent against the old, and of one agent against its objective.
const (
	Undecided    Verdict = "undecided"
	Better       Verdict = "better"
	Worse        Verdict = "worse"
	WithinMargin Verdict = "within_margin"
	Met          Verdict = "met"
	Missed       Verdict = "missed"
)

// An Ending is why no more runs are made.
type Ending string

// The endings.
const (
	Unended   Ending = ""
	Decided   Ending = "verdict"
	Missing   Ending = "missing" // a check has failed on the runs with no outcome
	AtMaxRuns Ending = "max_runs"
	AtMaxCost Ending = "max_cost"
)

// FewestPairs is how many it takes to show that one agent is better than another.
const FewestPairs = 9

// A Test is the evidence of some pairs.
type Test struct {
	Pairs     int
	successes [2]int
	sequence  stats.Sequence // of the one agent's success, or of (new − old + 1) / 2
}

func (t *Test) add(pair []Run) {
	var won [2]int
	for agent, run := range pair {
		if run.Outcome == runs.Succeeded {
			won[agent] = 1
			t.successes[agent]++
		}
	}
	t.Pairs++
	if len(pair) == 1 {
		t.sequence.Add(2 * won[0])
	} else {
		t.sequence.Add(won[1] - won[0] + 1)
	}
}

// Success is an agent's share of successes in those pairs.
func (t Test) Success(agent int) float64 { return float64(t.successes[agent]) / float64(t.Pairs) }

// Estimate is the one agent's success, or the new agent's less the old one's. With no pair, its value is NaN.
func (p Plan) Estimate(t Test) stats.Estimate {
	e := t.sequence.Interval()
	if t.Pairs > 0 {
		e = e.Holding(e.Value, e.Value)
	}
	if p.Agents == 1 {
		return e
	}
	return stats.Estimate{Value: t.Success(1) - t.Success(0), Low: 2*e.Low - 1, High: 2*e.High - 1}
}

// par is the sequence's mean at the objective, or with no difference.
func (p Plan) par() float64 {
	if p.Objective != nil {
		return *p.Objective
	}
	return 0.5
}

func (m *Measurement) isAbove(mean float64) bool {
	return m.Recorded.sequence.Interval().Low > mean && (!m.IsCheck || m.AsFailed.sequence.Interval().Low > mean)
}

func (p Plan) isBelowPar(t Test) bool { return t.sequence.Interval().High < p.par() }

// Verdict is what the pairs so far have shown.
func (m *Measurement) Verdict() Verdict {
	good, bad := Better, Worse
	if m.Agents == 1 {
		good, bad = Met, Missed
	}
	switch {
	case !m.HasGoal():
	case m.isBelowPar(m.Recorded):
		return bad
	case m.isAbove(m.par()):
		return good
	case m.Margin != nil && m.isAbove(m.par()-*m.Margin/2):
		return WithinMargin
	}
	return Undecided
}

// FailsAsFailed reports whether the verdict would be against, with the runs that have no outcome as failures.
func (m *Measurement) FailsAsFailed() bool { return m.HasGoal() && m.isBelowPar(m.AsFailed) }

// Ending says why no further run may start. Those under way may still change it.
func (m *Measurement) Ending() Ending {
	switch {
	case m.Verdict() != Undecided:
		return Decided
	case m.IsCheck && m.FailsAsFailed():
		return Missing
	case m.upcoming().Pair >= m.MaxPairs():
		return AtMaxRuns
	case m.MaxCost > 0 && m.costWith(m.upcoming()) > m.MaxCost*(1+1e-9):
		return AtMaxCost
	}
	return Unended
}

// costWith is what will have been spent once a slot's pair has ended. A run whose cost is not known counts at its agent's mean.
// A pair that has begun is finished, unless the money is gone.
func (m *Measurement) costWith(slot Slot) (cost float64) {
	if m.Spent().Sum >= m.MaxCost {
		return math.Inf(1)
	}
	if m.hasBegun(slot) {
		return 0
	}
	for _, t := range m.Tallies {
		if t.Cost.N > 0 {
			cost += t.Cost.Sum / float64(t.Cost.N) * float64(t.Ended+t.Running+1)
		}
	}
	return cost
}
