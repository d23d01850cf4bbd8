package transcript

import (
	"cmp"
	"math"

	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/runs"
)

// A Part is what one record tells of a conversation: all of it, or a line of its log.
// Making one touches nothing that is shared, so records can be read side by side.
type Part struct {
	Facts
	// Thread tells apart the conversations of a log that holds several.
	Thread string

	rule   Rule
	events []func(*Conversation)
}

// Facts are about a run as a whole.
type Facts struct {
	// ID is what the record calls the run, and Input a digest of what it was asked.
	ID, Input string
	// UsedRule says that some result had only its text to tell whether it was an error.
	UsedRule bool

	model, agent string
	total        spending
	// stopped says that the run did not come to its own end, and failure why.
	stopped     bool
	failure     string
	strangeRole bool
}

type spending struct{ tokens, cost float64 }

const mostAmount = math.MaxFloat32

// merge keeps the first of each name, and the highest of the running totals.
func (f *Facts) merge(later Facts) {
	f.ID = cmp.Or(f.ID, later.ID)
	f.Input = cmp.Or(f.Input, later.Input)
	f.model = cmp.Or(f.model, later.model)
	f.agent = cmp.Or(f.agent, later.agent)
	f.failure = cmp.Or(f.failure, later.failure)
	f.total = spending{max(f.total.tokens, later.total.tokens), max(f.total.cost, later.total.cost)}
	f.UsedRule = f.UsedRule || later.UsedRule
	f.stopped = f.stopped || later.stopped
	f.strangeRole = f.strangeRole || later.strangeRole
}

// A request is a call as it was asked for.
type request struct {
	id, tool  string
	arguments runs.Arguments
	// once says that ids are unique, so that a call that comes again is a copy.
	once bool
}

func argumentsOf(v lazyjson.Value) runs.Arguments { return runs.ArgumentsOf(v.Written()) }

func (p *Part) then(event func(*Conversation)) { p.events = append(p.events, event) }

// reply starts a turn of the model's, or goes on with the one that has this id.
func (p *Part) reply(caller runs.Caller, id string, used spending) {
	p.then(func(c *Conversation) { c.reply(caller, id, used) })
}

func (p *Part) ask(r request) { p.then(func(c *Conversation) { c.ask(r) }) }

func (p *Part) answer(id, tool string, v verdict) {
	p.then(func(c *Conversation) { c.answer(id, tool, v) })
}

// at notes the time of a record, and whether the agent had been waiting for a person.
func (p *Part) at(timestamp lazyjson.Value, waited bool) {
	if instant := timestamp.Instant(); instant != 0 {
		p.then(func(c *Conversation) { c.pass(instant, waited) })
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
