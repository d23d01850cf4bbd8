// Package measure decides which run to make next, and when the runs so far give a verdict. It runs nothing:
// package harness does.
package measure

import (
	"cmp"
	"math/rand/v2"
	"time"

	"github.com/agentodds/agentodds/internal/runs"
)

// The limits of a plan.
const (
	MostTasks = 100_000
	MostRuns  = 1_000_000
)

// A Plan is what to measure, and when to stop.
type Plan struct {
	Agents int      // 1, or 2 for the old and the new
	Tasks  []string // a single task may have no name
	Seed   uint32   // of the order

	Margin    *float64 // of two agents: how much worse the new may be
	Objective *float64 // of one agent: the least success
	// IsCheck says that a verdict in favour must also hold with the runs that have no outcome as failures.
	IsCheck bool

	MaxRuns int     // of all agents together
	MaxCost float64 // 0 for no limit
}

// UsualRuns is four trials of each task, and at least 100 runs, for each agent.
func (p Plan) UsualRuns() int { return p.Agents * max(4*len(p.Tasks), 100) }

// MaxPairs is how many pairs MaxRuns allows. Half a pair would tell nothing.
func (p Plan) MaxPairs() int { return p.MaxRuns / p.Agents }

// HasGoal reports whether there is a verdict to reach.
func (p Plan) HasGoal() bool { return p.Agents == 2 || p.Objective != nil }

// AgentName is that of an agent in the table and in the answer.
func (p Plan) AgentName(agent int) string {
	if p.Agents == 1 {
		return "agent"
	}
	return [...]string{"old", "new"}[agent]
}

// TaskName is that of a task in the table and on screen.
func (p Plan) TaskName(task int) string { return cmp.Or(p.Tasks[task], "single") }

// round has a pair for each task, in shuffled order. Trials count from 1.
func (p Plan) round(trial int) []Pair {
	dice := rand.New(rand.NewPCG(uint64(p.Seed), uint64(trial)))
	pairs := make([]Pair, len(p.Tasks))
	for i, task := range dice.Perm(len(p.Tasks)) {
		pairs[i] = Pair{Task: task, Trial: trial, first: dice.IntN(p.Agents)}
	}
	return pairs
}

// A Pair is one trial of a task by each agent. With one agent it has a single run.
type Pair struct {
	Task, Trial int
	Runs        [2]Run // by agent
	first       int    // the agent that starts
}

// A Slot is the place of a run: its pair, in the order in which they start, and its agent.
type Slot struct{ Pair, Agent int }

// State is how far a run is.
type State uint8

// The states.
const (
	Waiting State = iota
	Running
	Ended
)

// A Run is one call of an agent.
type Run struct {
	State   State
	Outcome runs.Outcome // GivenUp if it was stopped
	Error   string       // what stopped it
	Start   time.Time
	Seconds float64
	Report
}

// A Report is what an agent says of its own run. A figure that it leaves out is nil.
type Report struct {
	Cost, Tokens, Score, Review *float64
}
