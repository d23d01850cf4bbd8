package measure

import (
	"slices"
	"time"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/stats"
)

// A Measurement is a plan with its runs so far. It is for one goroutine.
type Measurement struct {
	Plan
	Pairs   []Pair // in whole rounds
	Tallies [2]Tally
	// Recorded leaves out the pairs that lack an outcome, and AsFailed takes such runs as failures.
	Recorded, AsFailed Test
	// History has the estimate after each pair that has been counted.
	History []stats.Estimate

	next int // the first run, in order of starting, that may be waiting
}

// A Tally sums up an agent's runs.
type Tally struct {
	Running, Ended               int
	Outcomes                     [runs.GivenUp + 1]int
	Cost, Tokens, Score, Seconds stats.Moments
}

// Copy returns a measurement that later runs do not change.
func (m *Measurement) Copy() *Measurement {
	c := *m
	c.Pairs = slices.Clone(m.Pairs)
	return &c
}

// Runs is how many have ended.
func (m *Measurement) Runs() int { return m.Tallies[0].Ended + m.Tallies[1].Ended }

// Running is how many are under way.
func (m *Measurement) Running() int { return m.Tallies[0].Running + m.Tallies[1].Running }

// Spent sums up the costs that runs have reported.
func (m *Measurement) Spent() stats.Moments {
	cost := m.Tallies[0].Cost
	cost.Merge(m.Tallies[1].Cost)
	return cost
}

// Pair returns the pair at a place in the order.
func (m *Measurement) Pair(place int) *Pair {
	for place >= len(m.Pairs) {
		m.Pairs = append(m.Pairs, m.round(len(m.Pairs)/len(m.Tasks)+1)...)
	}
	return &m.Pairs[place]
}

// Start marks the next run as running. It reports false if none may start, for good or until one has ended.
func (m *Measurement) Start(now time.Time) (Slot, bool) {
	slot, ending := m.upcoming(), m.Ending()
	evensUp := ending == Decided && m.Running() > 0 && m.hasBegun(slot)
	if ending != Unended && !evensUp || m.mustWait() {
		return Slot{}, false
	}
	m.Pair(slot.Pair).Runs[slot.Agent] = Run{State: Running, Start: now}
	m.Tallies[slot.Agent].Running++
	return slot, true
}

// upcoming is the first run that is waiting.
func (m *Measurement) upcoming() Slot {
	for ; ; m.next++ {
		pair := m.Pair(m.next / m.Agents)
		agent := (m.next + pair.first) % m.Agents
		if pair.Runs[agent].State == Waiting {
			return Slot{m.next / m.Agents, agent}
		}
	}
}

// hasBegun reports whether the other run of a slot's pair has started.
func (m *Measurement) hasBegun(slot Slot) bool {
	return m.Pair(slot.Pair).Runs[1-slot.Agent].State != Waiting
}

// mustWait keeps money from being spent blind: far beyond a run that holds up the verdict, or before the cost of a run is known.
func (m *Measurement) mustWait() bool {
	const pairsAhead = 20 // for each run that is under way
	if m.Running() == 0 {
		return false
	}
	ahead := m.upcoming().Pair - len(m.History)
	lacksCost := slices.ContainsFunc(m.Tallies[:m.Agents], func(t Tally) bool { return t.Cost.N == 0 })
	return ahead > pairsAhead*m.Running() || m.MaxCost > 0 && lacksCost && ahead > 0
}

// Abandon puts back a run that was cut short.
func (m *Measurement) Abandon(slot Slot) {
	m.Pair(slot.Pair).Runs[slot.Agent].State = Waiting
	m.Tallies[slot.Agent].Running--
	m.next = min(m.next, slot.Pair*m.Agents)
}

// End records a run. Pairs are counted in the order in which they started, or quick runs would bias the answer.
func (m *Measurement) End(slot Slot, run Run) {
	place, tally := &m.Pair(slot.Pair).Runs[slot.Agent], &m.Tallies[slot.Agent]
	if place.State == Running {
		tally.Running--
	}
	run.State = Ended
	*place = run
	tally.add(run)
	for len(m.History) < len(m.Pairs) {
		pair := m.Pairs[len(m.History)].Runs[:m.Agents]
		if slices.ContainsFunc(pair, func(r Run) bool { return r.State != Ended }) {
			return
		}
		m.count(pair)
	}
}

func (m *Measurement) count(pair []Run) {
	m.AsFailed.add(pair)
	if !slices.ContainsFunc(pair, func(r Run) bool { return r.Outcome == runs.NoOutcome }) {
		m.Recorded.add(pair)
	}
	m.History = append(m.History, m.Estimate(m.Recorded))
}

func (t *Tally) add(run Run) {
	note := func(sum *stats.Moments, value *float64) {
		if value != nil {
			sum.Add(*value, 1)
		}
	}
	t.Ended++
	t.Outcomes[run.Outcome]++
	note(&t.Cost, run.Cost)
	note(&t.Tokens, run.Tokens)
	note(&t.Score, run.Score)
	note(&t.Seconds, &run.Seconds)
}
