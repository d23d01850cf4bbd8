package transcript

import (
	"cmp"
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/runs"
)

// A Log is what a Conversation has gathered.
type Log struct {
	summary
	// Run has its source, and what its record says beside the messages.
	Run *runs.Run
	// StepOf is the folder of the trial that it is one step of, if any.
	StepOf string

	turns []*turn
	start lazyjson.Instant
	times runs.Log
	// statedSeconds stands in for the times of records that have none.
	statedSeconds float64
}

// HasCalls reports whether the agent made any.
func (l *Log) HasCalls() bool {
	return slices.ContainsFunc(l.turns, func(t *turn) bool { return len(t.calls) > 0 })
}

// Fill gives a run the calls, and whatever else it does not have yet. Set the run's outcome first.
func (l *Log) Fill(set *runs.Set, run *runs.Run) {
	var all spending
	for _, t := range l.turns {
		all = all.plus(t.spending)
		run.AddTurn(t.caller, t.callsWithUsage()...)
	}
	all = all.atLeast(l.total)          // a total may lack the last replies, and the replies what was spent beside them
	run.Calls = slices.Clone(run.Calls) // without the spare room
	run.Detail = runs.ToolCalls
	run.Tokens = cmp.Or(run.Tokens, all.tokens)
	if run.Cost == 0 {
		run.Cost = all.cost
		run.Currency = runs.Dollars
	}
	log := l.times
	log.CachedTokens = min(all.cached, run.Tokens)
	if log != (runs.Log{}) {
		run.Log = &log
	}
	run.Seconds = cmp.Or(run.Seconds, log.Seconds, l.statedSeconds)
	run.Start = cmp.Or(l.start.DateNanos(), run.Start)
	run.Message = set.Message(l.failure)
	set.Label(run, runs.ModelColumn, l.model)
	set.Label(run, "agent", l.agent)
	if l.stopped {
		run.Abort()
	}
	if l.hasUnknownRole {
		WarnOfRoles(set)
	}
}

// callsWithUsage lists the turn's calls, with its usage on the first.
func (t *turn) callsWithUsage() []runs.Call {
	calls := make([]runs.Call, len(t.calls))
	for i, asked := range t.calls {
		calls[i] = asked.Call
	}
	if len(calls) > 0 {
		calls[0].Tokens = float32(min(t.tokens, math.MaxFloat32))
		calls[0].Cost = float32(min(t.cost, math.MaxFloat32))
	}
	return calls
}
