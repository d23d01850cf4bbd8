package analysis

import (
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

// A call, or a cycle of up to longestCycle calls, is a loop once it has come LoopAfter times running.
const (
	LoopAfter    = 5
	longestCycle = 4
)

// A Cycle is calls that come again and again with the same arguments, whether or not they fail.
type Cycle struct {
	// Tools has one for each call of the cycle.
	Tools []string `json:"tools"`
	Times int      `json:"times"`
}

// Cycles counts the runs that have one.
type Cycles struct {
	Runs       int   `json:"runs"`
	FailedRuns int   `json:"failed_runs"`
	Longest    Cycle `json:"longest,omitzero"`
}

func (c *Cycles) count(set *runs.Set, run *runs.Run) {
	start, length, times := LongestCycle(run)
	if times == 0 {
		return
	}
	c.Runs++
	c.FailedRuns += int(one(run.HasFailed()))
	if times > c.Longest.Times {
		c.Longest = Cycle{Times: times}
		for _, call := range run.Calls[start : start+length] {
			c.Longest.Tools = append(c.Longest.Tools, text.Clean(set.Text(call.Tool)))
		}
	}
}

// LongestCycle is the one that came most times running. times is 0 if the run has none.
// Calls that were made at once, in one reply or on branches, are no loop.
func LongestCycle(run *runs.Run) (start, length, times int) {
	for period := 1; period <= longestCycle; period++ {
		repeats, turns := 0, 0 // the calls in a row that are the same as the one a period before, and their turns
		for i := period; i < len(run.Calls); i++ {
			call, before := run.Calls[i], run.Calls[i-period]
			if call.Arguments == 0 || call.Arguments != before.Arguments || call.Tool != before.Tool || call.Branch != before.Branch {
				repeats, turns = 0, 0
				continue
			}
			repeats++
			turns += int(one(!call.Joined))
			if rounds := repeats/period + 1; turns >= LoopAfter-1 && rounds >= LoopAfter && rounds > times {
				start, length, times = i+1-repeats-period, period, rounds
			}
		}
	}
	return start, length, times
}
