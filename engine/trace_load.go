package engine

import (
	"cmp"
	"fmt"

	"github.com/agentodds/agentodds/engine/internal/sim"
	"github.com/agentodds/agentodds/engine/internal/task"
	"github.com/agentodds/agentodds/internal/numfmt"
)

func (n *narrator) tellArrival(record sim.Record) {
	if !n.Load.IsSet {
		return
	}
	arrives := "It arrives " + numfmt.Short(record.Arrival) + " s into the run"
	if record.Queued == 0 {
		n.say(TraceLine{Kind: "arrival"}, "%s.", arrives)
	} else {
		n.say(TraceLine{Kind: "queue", Bad: true}, "%s, and waits %s s in the queue.", arrives, numfmt.Short(record.Queued))
	}
}

// refusals says how many of an attempt's calls were refused, and why the last of them was.
func refusals(e task.Event) string {
	why := "by the rate limit"
	if e.LastRefusal == task.Down {
		why = "by the incident"
	}
	times := cmp.Or(map[int]string{1: "once", 2: "twice"}[e.Refusals], fmt.Sprint(e.Refusals, " times"))
	return "is refused " + times + " " + why
}

func turnedAway(e task.Event) string {
	if e.Refusals == 0 {
		return "sends nothing, since the circuit is open"
	}
	story := refusals(e) + when(e.CallWait > 0, " in "+numfmt.Short(e.Seconds)+" s")
	switch {
	case e.CutShort:
		return refusals(e) + ", and is still calling when the task ends"
	case e.Last == task.CircuitOpen:
		return story + ", and then finds the circuit open"
	case e.NoCredit:
		return story + ", and the retry budget has no credit for another"
	}
	return story + ", and has no call retry left"
}
