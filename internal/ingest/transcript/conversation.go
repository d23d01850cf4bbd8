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
	working    float64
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
}

// NewConversation starts a run whose names and messages go into set.
func NewConversation(set *runs.Set) *Conversation {
	return &Conversation{set: set, replies: map[replyKey]*turn{}, byID: map[string]*call{}}
}

// Add takes in the next Part.
func (c *Conversation) Add(p *Part) {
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
	t.tokens = max(t.tokens, used.tokens)
	t.cost = max(t.cost, used.cost)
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
	asked := &call{Call: runs.Call{Tool: c.set.Intern(r.tool), Arguments: r.arguments}, id: r.id}
	c.last.calls = append(c.last.calls, asked)
	c.last.waiting = append(c.last.waiting, asked)
	if r.id != "" {
		c.byID[r.id] = asked
	}
	c.FirstCallID = cmp.Or(c.FirstCallID, r.id)
}

// spend records a usage report, which may come before or after its reply's calls, and may be repeated.
func (c *Conversation) spend(id string, tokens float64) {
	switch {
	case id == c.lastSpend:
	case c.last != nil && c.last.tokens == 0:
		c.last.tokens = tokens
	default:
		c.unassigned.tokens += tokens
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
	if v.failed {
		asked.Message = cmp.Or(c.set.Message(v.message), c.set.Message(v.fallback))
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
	if !waited {
		c.working += c.clock.SecondsTo(to)
	}
	c.start = cmp.Or(c.start, to)
	c.clock = max(c.clock, to)
}

// Fill gives a run the calls, and whatever else it does not have yet. Set the run's outcome first.
func (c *Conversation) Fill(run *runs.Run) {
	all := c.unassigned
	for _, t := range c.turns {
		all.tokens += t.tokens
		all.cost += t.cost
		run.AddTurn(t.caller, t.callsWithUsage()...)
	}
	run.Detail = runs.ToolCalls
	run.Tokens = cmp.Or(run.Tokens, c.total.tokens, all.tokens)
	if run.Cost == 0 {
		run.Cost = cmp.Or(c.total.cost, all.cost)
		run.Currency = runs.Dollars
	}
	run.Seconds = cmp.Or(run.Seconds, c.working)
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

// A Part is what one record holds of a conversation: all of it, or one line of its log. Its events wait for
// Conversation.Add, so that records can be read in parallel.
type Part struct {
	summary
	// Thread tells apart the conversations of a log that holds several.
	Thread string

	rule   Rule
	events []func(*Conversation)
}

// summary is about a run as a whole.
type summary struct {
	// ID is what the record calls the run, and Input a digest of what it was asked.
	ID, Input string
	// UsedRule says that some result had only its text to tell whether it was an error.
	UsedRule bool

	model, agent string
	total        spending
	// stopped says that the run did not come to its own end, and failure why.
	stopped        bool
	failure        string
	hasUnknownRole bool
}

type spending struct{ tokens, cost float64 }

// merge keeps the first of each name, and the highest of the running totals.
func (f *summary) merge(later summary) {
	f.ID = cmp.Or(f.ID, later.ID)
	f.Input = cmp.Or(f.Input, later.Input)
	f.model = cmp.Or(f.model, later.model)
	f.agent = cmp.Or(f.agent, later.agent)
	f.failure = cmp.Or(f.failure, later.failure)
	f.total = spending{max(f.total.tokens, later.total.tokens), max(f.total.cost, later.total.cost)}
	f.UsedRule = f.UsedRule || later.UsedRule
	f.stopped = f.stopped || later.stopped
	f.hasUnknownRole = f.hasUnknownRole || later.hasUnknownRole
}

// A request is a call as it was asked for.
type request struct {
	id, tool  string
	arguments runs.Arguments
	// once says that ids are unique, so that a call that comes again is a copy.
	once bool
}

func argumentsOf(v lazyjson.Value) runs.Arguments { return runs.ArgumentsOf(v.Written()) }

func (p *Part) queue(event func(*Conversation)) { p.events = append(p.events, event) }

// reply starts a turn of the model's, or goes on with the one that has this id.
func (p *Part) reply(caller runs.Caller, id string, used spending) {
	p.queue(func(c *Conversation) { c.reply(caller, id, used) })
}

func (p *Part) ask(r request) { p.queue(func(c *Conversation) { c.ask(r) }) }

func (p *Part) answer(id, tool string, v callResult) {
	p.queue(func(c *Conversation) { c.answer(id, tool, v) })
}

// at notes the time of a record, and whether the agent had been waiting for a person.
func (p *Part) at(timestamp lazyjson.Value, waited bool) {
	if instant := timestamp.Instant(); instant != 0 {
		p.queue(func(c *Conversation) { c.advanceClock(instant, waited) })
	}
}

// tokensIn reads any provider's usage. Anthropic's alone leaves cached tokens out of its input.
func tokensIn(usage lazyjson.Value) float64 {
	u := usage.Object()
	if u.Has("prompt_tokens") {
		return u.Get("prompt_tokens").Amount() + u.Get("completion_tokens").Amount()
	}
	parts := 0.0
	for _, name := range []string{"input_tokens", "output_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"} {
		parts += u.Get(name).Amount()
	}
	return cmp.Or(u.Get("total_tokens").Amount(), parts)
}
