// Package transcript turns conversations into runs. Each format's reader returns a Part for a record, and a
// Conversation joins the Parts and pairs the calls with their results. Join then makes one Log of each run's.
package transcript

import (
	"cmp"
	"slices"

	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/runs"
)

// A Conversation gathers the Parts of one log.
type Conversation struct {
	Log
	set *runs.Set

	// replies are the turns that have an id.
	replies map[string]*turn
	last    *turn
	byID    map[string]*call
	// isInheriting says that the records are a copy of a parent's.
	isInheriting bool
	// usedRule says that a result of the latest Part had only its text to tell whether it was an error.
	usedRule bool
	clock    lazyjson.Instant
	// gap is the time before the clock's latest move, and endedNow the calls whose results came with that.
	gap      float64
	endedNow []*call
	// source is the file of the Part that is being added.
	source string

	claude  claudeState
	codex   codexState
	copilot copilotState
}

// A turn is one reply of the model, with the calls that it asked for.
type turn struct {
	caller runs.Caller
	// id is the reply's, and usageID that of a report of its usage.
	id, usageID string
	calls       []*call
	// waiting are its calls that have no result yet.
	waiting []*call
	spending
	// costBefore is the log's running total when it began, and timesAfter the log's when it ended.
	costBefore float64
	timesAfter runs.Log
}

type call struct {
	runs.Call
	id      string
	turn    *turn
	askedAt lazyjson.Instant
	// reported says that an event has told how it went, and refused that it was never run.
	answered, reported, refused bool
}

// NewConversation starts a run whose names and messages go into set.
func NewConversation(set *runs.Set) *Conversation {
	return &Conversation{set: set, replies: map[string]*turn{}, byID: map[string]*call{}}
}

// Add takes in the next Part, from that file. It reports whether some result had only its text to tell how it went.
func (c *Conversation) Add(p *Part, source string) (usedRule bool) {
	c.source = source
	c.usedRule = false
	wasInheriting := c.isInheriting
	c.isInheriting = p.ordinal > 0 && p.ordinal < c.firstOwn
	if wasInheriting && !c.isInheriting {
		c.last = nil
	}
	if p.goesOn {
		c.stopped = false
		c.failure = ""
	}
	if !c.isInheriting {
		c.merge(p.summary)
	}
	for _, e := range p.events {
		e(c)
	}
	return c.usedRule
}

func (c *Conversation) newTurn(caller runs.Caller, id string) *turn {
	t := &turn{caller: caller, id: id, costBefore: c.total.cost, timesAfter: c.times}
	if !c.isInheriting {
		c.turns = append(c.turns, t)
	}
	if id != "" {
		c.replies[id] = t
	}
	return t
}

// reply starts a turn, or continues the one with this id. A reply may come in pieces, with others between them,
// and each piece reports its usage so far.
func (c *Conversation) reply(caller runs.Caller, id string, used spending) {
	t := c.replies[id]
	if t == nil {
		t = c.newTurn(caller, id)
	}
	t.spending = t.atLeast(used)
	c.last = t
}

// isOpen reports whether the next call belongs to this turn: the turn has an id, or no result has come yet.
func (t *turn) isOpen() bool { return t != nil && (t.id != "" || len(t.waiting) == len(t.calls)) }

func (c *Conversation) ask(r request) {
	if r.once && c.byID[r.id] != nil {
		return
	}
	if !c.last.isOpen() {
		c.last = c.newTurn(0, "")
	}
	asked := &call{Call: c.set.NewCall(r.tool, r.written, r.outlining), id: r.id, turn: c.last, askedAt: c.clock}
	asked.Arguments = cmp.Or(asked.Arguments, r.hash)
	c.set.Excerpts.Locate(asked.Call, c.source, r.line)
	c.last.calls = append(c.last.calls, asked)
	c.last.waiting = append(c.last.waiting, asked)
	if r.id != "" {
		c.byID[r.id] = asked
	}
}

// answer gives a result to its call. A result with no call counts as one, if it names its tool.
func (c *Conversation) answer(id, tool string, v callResult) {
	asked := c.waitingFor(id)
	if asked == nil && tool != "" {
		c.last = c.newTurn(0, "")
		c.ask(request{tool: tool})
		asked = c.waitingFor("")
	}
	if asked == nil {
		return
	}
	asked.answered = true
	asked.turn.timesAfter = c.times
	c.set.Excerpts.Answer(asked.Call, v.text)
	if asked.askedAt < c.clock {
		c.shareGap(asked)
	}
	isGuess := v.byRule && !v.byPattern
	if asked.refused || asked.reported && isGuess {
		return
	}
	c.usedRule = c.usedRule || v.byRule
	c.judge(asked, v)
}

// judge keeps the message of a call's first failure.
func (c *Conversation) judge(asked *call, v callResult) {
	if v.failed && !asked.Failed {
		asked.Failed = true
		asked.Message = cmp.Or(c.set.Message(v.message), c.set.Message(v.fallback))
	}
}

// report takes the word of an event on a call. Once the call has its result, only a refusal changes it: a command that
// was still going then is ended by a later call, which has the error.
func (c *Conversation) report(id, tool string, v callResult) {
	switch asked := c.byID[id]; {
	case asked == nil:
		c.reportInScript(tool, v)
	case v.refused:
		asked.refused = true
		asked.Failed = false
		asked.Message = 0
	case !asked.answered:
		asked.reported = true
		c.judge(asked, v)
	}
}

// shareGap gives calls whose results came at once equal parts of the time before. A long wait stays whole, with the first.
func (c *Conversation) shareGap(answered *call) {
	const mostSharing = 100
	if c.endedNow == nil || c.gap <= runs.LongWait && len(c.endedNow) < mostSharing {
		c.endedNow = append(c.endedNow, answered)
	}
	for _, ended := range c.endedNow {
		ended.Seconds = float32(c.gap / float64(len(c.endedNow)))
	}
}

// waitingFor looks in the last turn first, since some logs use an id again, and some have none.
func (c *Conversation) waitingFor(id string) *call {
	if t := c.last; t != nil {
		i := slices.IndexFunc(t.waiting, func(w *call) bool { return w.id == id || w.id == "" || id == "" })
		if i >= 0 {
			asked := t.waiting[i]
			copy(t.waiting[1:], t.waiting[:i]) // which is quick for results that come in order
			t.waiting = t.waiting[1:]
			return asked
		}
	}
	if asked := c.byID[id]; asked != nil && !asked.answered {
		return asked
	}
	return nil
}

// advanceClock does not count time spent waiting for a person.
func (c *Conversation) advanceClock(to lazyjson.Instant, waited bool) {
	if to == c.clock {
		return
	}
	c.gap, c.endedNow = 0, nil
	if !waited {
		c.gap = c.clock.SecondsTo(to)
	}
	c.times.Seconds += c.gap
	if c.gap > runs.LongWait {
		c.times.Waits++
		c.times.Waited += c.gap
	}
	c.start = cmp.Or(c.start, to)
	c.clock = max(c.clock, to)
}

// WarnOfRoles warns that messages were skipped which may be calls or results.
func WarnOfRoles(set *runs.Set) {
	set.Warn("Some messages have a role other than system, user, assistant or tool, and are passed over.")
}
