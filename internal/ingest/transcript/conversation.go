// Package transcript turns conversations into runs. Each format's reader returns a Part for a record, and a
// Conversation joins the Parts and pairs the calls with their results.
package transcript

import (
	"cmp"
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/runs"
)

// A Conversation gathers the Parts of one run.
type Conversation struct {
	summary
	// FirstCallID is the id of the first call that has one.
	FirstCallID string
	set         *runs.Set

	turns []*turn
	// replies are the turns that have an id.
	replies map[replyKey]*turn
	last    *turn
	byID    map[string]*call
	// unassigned is what was spent on a reply whose calls are still to come.
	unassigned spending
	lastSpend  string
	start      lazyjson.Instant
	clock      lazyjson.Instant
	// gap is the time before the clock's latest move, and endedNow the calls whose results came with that.
	gap      float64
	endedNow []*call
	log      runs.Log
	// source is the file of the Part that is being added.
	source string
}

// A turn is one reply of the model, with the calls that it asked for.
type turn struct {
	replyKey
	calls []*call
	// waiting are its calls that have no result yet.
	waiting []*call
	spending
}

type replyKey struct {
	caller runs.Caller
	id     string
}

type call struct {
	runs.Call
	id       string
	answered bool
	askedAt  lazyjson.Instant
}

// NewConversation starts a run whose names and messages go into set.
func NewConversation(set *runs.Set) *Conversation {
	return &Conversation{set: set, replies: map[replyKey]*turn{}, byID: map[string]*call{}}
}

// Add takes in the next Part, from that file.
func (c *Conversation) Add(p *Part, source string) {
	c.source = source
	c.merge(p.summary)
	for _, e := range p.events {
		e(c)
	}
}

func (c *Conversation) startTurn(caller runs.Caller, id string) *turn {
	t := &turn{replyKey: replyKey{caller, id}, spending: c.unassigned}
	c.unassigned = spending{}
	c.turns = append(c.turns, t)
	if id != "" {
		c.replies[t.replyKey] = t
	}
	c.last = t
	return t
}

// reply starts a turn, or continues the one with this id. A reply may come in pieces, with others between them,
// and each piece reports its usage so far.
func (c *Conversation) reply(caller runs.Caller, id string, used spending) {
	t := c.replies[replyKey{caller, id}]
	if t == nil {
		t = c.startTurn(caller, id)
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
		c.startTurn(0, "")
	}
	asked := &call{Call: c.set.NewCall(r.tool, r.written, r.outlining), id: r.id, askedAt: c.clock}
	c.set.Excerpts.Locate(asked.Call, c.source, r.line)
	c.last.calls = append(c.last.calls, asked)
	c.last.waiting = append(c.last.waiting, asked)
	if r.id != "" {
		c.byID[r.id] = asked
	}
	c.FirstCallID = cmp.Or(c.FirstCallID, r.id)
}

// spend records a usage report, which may come before or after its reply's calls, and may be repeated.
func (c *Conversation) spend(id string, used spending) {
	switch {
	case id == c.lastSpend:
	case c.last != nil && c.last.tokens == 0:
		c.last.spending = c.last.plus(used)
	default:
		c.unassigned = c.unassigned.plus(used)
	}
	c.lastSpend = id
}

// answer gives a result to its call. A result with no call counts as one, if it names its tool.
func (c *Conversation) answer(id, tool string, v callResult) {
	asked := c.waitingFor(id)
	if asked == nil && tool != "" {
		c.startTurn(0, "")
		c.ask(request{tool: tool})
		asked = c.waitingFor("")
	}
	if asked == nil {
		return
	}
	asked.answered = true
	asked.Failed = v.failed
	c.set.Excerpts.Answer(asked.Call, v.text)
	if asked.askedAt < c.clock {
		c.shareGap(asked)
	}
	if v.failed {
		asked.Message = cmp.Or(c.set.Message(v.message), c.set.Message(v.fallback))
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
	c.log.Seconds += c.gap
	if c.gap > runs.LongWait {
		c.log.Waits++
		c.log.Waited += c.gap
	}
	c.start = cmp.Or(c.start, to)
	c.clock = max(c.clock, to)
}

// Fill gives a run the calls, and whatever else it does not have yet. Set the run's outcome first.
func (c *Conversation) Fill(run *runs.Run) {
	all := c.unassigned
	for _, t := range c.turns {
		all = all.plus(t.spending)
		run.AddTurn(t.caller, t.callsWithUsage()...)
	}
	run.Calls = slices.Clone(run.Calls) // without the spare room
	run.Detail = runs.ToolCalls
	run.Tokens = cmp.Or(run.Tokens, c.total.tokens, all.tokens)
	if run.Cost == 0 {
		run.Cost = cmp.Or(c.total.cost, all.cost)
		run.Currency = runs.Dollars
	}
	log := c.log
	log.CachedTokens = min(cmp.Or(c.total.cached, all.cached), run.Tokens)
	if log != (runs.Log{}) {
		run.Log = &log
	}
	run.Seconds = cmp.Or(run.Seconds, log.Seconds)
	run.Start = cmp.Or(c.start.DateNanos(), run.Start)
	run.Message = c.set.Message(c.failure)
	c.set.Label(run, runs.ModelColumn, c.model)
	c.set.Label(run, "agent", c.agent)
	if c.stopped {
		run.Abort()
	}
	if c.hasUnknownRole {
		WarnOfRoles(c.set)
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

// WarnOfRoles warns that messages were skipped which may be calls or results.
func WarnOfRoles(set *runs.Set) {
	set.Warn("Some messages have a role other than system, user, assistant or tool, and are passed over.")
}
