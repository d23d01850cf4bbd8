package transcript

import (
	"cmp"
	"regexp"

	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/runs"
)

// Options say how to read a record. The zero Options is the usual way.
type Options struct {
	// ErrorPattern, if set, replaces the rule that RuleInWords describes.
	ErrorPattern *regexp.Regexp
	// LineOf is set where excerpts are wanted. It gives the line of a value in the record.
	LineOf func(lazyjson.Value) int
}

// A Part is what one record holds of a conversation: all of it, or one line of its log. Its events wait for
// Conversation.Add, so that records can be read in parallel.
type Part struct {
	summary
	// Thread tells apart the conversations of a log that holds several.
	Thread string

	options   Options
	outlining runs.Outlining
	events    []func(*Conversation)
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

// spending counts the cached tokens among the tokens too.
type spending struct{ tokens, cached, cost float64 }

func (s spending) plus(other spending) spending {
	return spending{s.tokens + other.tokens, s.cached + other.cached, s.cost + other.cost}
}

func (s spending) atLeast(other spending) spending {
	return spending{max(s.tokens, other.tokens), max(s.cached, other.cached), max(s.cost, other.cost)}
}

// merge keeps the first of each name, and the highest of the running totals.
func (f *summary) merge(later summary) {
	f.ID = cmp.Or(f.ID, later.ID)
	f.Input = cmp.Or(f.Input, later.Input)
	f.model = cmp.Or(f.model, later.model)
	f.agent = cmp.Or(f.agent, later.agent)
	f.failure = cmp.Or(f.failure, later.failure)
	f.total = f.total.atLeast(later.total)
	f.UsedRule = f.UsedRule || later.UsedRule
	f.stopped = f.stopped || later.stopped
	f.hasUnknownRole = f.hasUnknownRole || later.hasUnknownRole
}

// A request is a call as it was asked for.
type request struct {
	id, tool string
	// written stands in for the text of arguments, where the two differ.
	arguments lazyjson.Value
	written   string
	line      int
	outlining runs.Outlining
	// once says that ids are unique, so that a call that comes again is a copy.
	once bool
}

func (p *Part) queue(event func(*Conversation)) { p.events = append(p.events, event) }

// reply starts a turn of the model's, or goes on with the one that has this id.
func (p *Part) reply(caller runs.Caller, id string, used spending) {
	p.queue(func(c *Conversation) { c.reply(caller, id, used) })
}

// ask keeps nothing of the record's bytes, which may be used again before the event is taken.
func (p *Part) ask(r request) {
	if r.written == "" {
		r.written = r.arguments.Written()
	}
	if p.options.LineOf != nil {
		r.line = p.options.LineOf(r.arguments)
	}
	r.arguments, r.outlining = nil, p.outlining
	p.queue(func(c *Conversation) { c.ask(r) })
}

func (p *Part) answer(id, tool string, v callResult) {
	if p.options.LineOf == nil {
		v.text = ""
	}
	p.queue(func(c *Conversation) { c.answer(id, tool, v) })
}

// at notes the time of a record, and whether the agent had been waiting for a person.
func (p *Part) at(timestamp lazyjson.Value, waited bool) {
	if instant := timestamp.Instant(); instant != 0 {
		p.queue(func(c *Conversation) { c.advanceClock(instant, waited) })
	}
}

// usageOf reads any provider's usage. Anthropic's alone leaves cached tokens out of its input.
func usageOf(usage, cost lazyjson.Value) spending {
	u := usage.Object()
	s := spending{cost: cost.Amount()}
	s.cached = u.First("cache_read_input_tokens", "cached_input_tokens", "cached_tokens", "cache_read_tokens",
		"prompt_tokens_details.cached_tokens", "input_tokens_details.cached_tokens", "input_token_details.cache_read").Amount()
	if u.Has("prompt_tokens") {
		s.tokens = u.Get("prompt_tokens").Amount() + u.Get("completion_tokens").Amount()
		return s
	}
	for _, name := range []string{"input_tokens", "output_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"} {
		s.tokens += u.Get(name).Amount()
	}
	s.tokens = cmp.Or(u.Get("total_tokens").Amount(), s.tokens)
	return s
}
