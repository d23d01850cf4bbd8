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
	// Thread tells apart the conversations of a log that holds several. Opens says that any before this record has ended.
	Thread string
	Opens  bool
	// UnknownKind is that of a record which is not read, and looks like a call or an error.
	UnknownKind string

	// ordinal is the record's number, in a log that has them.
	ordinal float64
	// goesOn says that the model is at work, so no earlier stop was the end.
	goesOn bool

	options   Options
	outlining runs.Outlining
	events    []func(*Conversation)
}

// logPart starts the Part for a line of a coding agent's log. Its calls are never compared with another run's.
func logPart(options Options) *Part { return &Part{options: options, outlining: runs.OfNone} }

// Identity says whose log this is.
type Identity struct {
	// ID is what the record calls the run.
	ID string
	// IsSubAgent says that it works for another, and Parent is that one's ID, where the record has it.
	IsSubAgent bool
	Parent     string

	// isSession says that ID is that of an agent's session, so a log with the same is more of the same run.
	isSession bool
	// isEcho says that it is what the agent printed of the session, with none of its ids.
	isEcho bool
	// forkOf is the ID of the log that this one starts with a copy of, and firstOwn the ordinal after that copy.
	forkOf   string
	firstOwn float64
}

func session(id string) Identity { return Identity{ID: id, isSession: true} }

// summary is about a run as a whole.
type summary struct {
	Identity
	// Input is a digest of what it was asked.
	Input string

	model, agent string
	// total runs on from earlier logs of the session, unless isOwnTotal.
	total      spending
	isOwnTotal bool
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
	if f.ID == "" {
		f.Identity = later.Identity
	}
	f.Input = cmp.Or(f.Input, later.Input)
	f.model = cmp.Or(f.model, later.model)
	f.agent = cmp.Or(f.agent, later.agent)
	f.failure = cmp.Or(f.failure, later.failure)
	f.addTotal(later.total, later.isOwnTotal)
	f.stopped = f.stopped || later.stopped
	f.hasUnknownRole = f.hasUnknownRole || later.hasUnknownRole
}

func (f *summary) addTotal(later spending, isOwn bool) {
	if !isOwn {
		f.total = f.total.atLeast(later)
		return
	}
	f.isOwnTotal = f.isOwnTotal || f.total == spending{}
	f.total = f.total.plus(later)
}

// stop says that the run ends here, unless more work follows.
func (f *summary) stop(why string) {
	f.stopped = true
	f.failure = why
}

// A request is a call as it was asked for.
type request struct {
	id, tool string
	// written stands in for the text of arguments, where the two differ.
	arguments lazyjson.Value
	written   string
	// hash stands in for both, where nothing else is wanted of them.
	hash      runs.Arguments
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
	switch {
	case r.written != "":
	case p.outlining == runs.OfNone && p.options.LineOf == nil && r.arguments.IsObject():
		r.hash = runs.ArgumentsOfJSON(r.arguments) // which spares a copy of each file that the agent wrote
	default:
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

// report gives a call the verdict of an event beside its result. tool names what a script called.
func (p *Part) report(id, tool string, v callResult) {
	v.text = ""
	p.queue(func(c *Conversation) { c.report(id, tool, v) })
}

// at notes the time of a record, and whether the agent had been waiting for a person.
func (p *Part) at(timestamp lazyjson.Value, waited bool) {
	if instant := timestamp.Instant(); instant != 0 {
		p.queue(func(c *Conversation) { c.advanceClock(instant, waited) })
	}
}

// sumOf adds up the amounts at those paths.
func sumOf(o lazyjson.Object, paths ...string) (sum float64) {
	for _, path := range paths {
		sum += o.Get(path).Amount()
	}
	return sum
}

// usageOf reads any provider's usage. Anthropic's alone leaves cached tokens out of its input.
func usageOf(usage, cost lazyjson.Value) spending {
	u := usage.Object()
	s := spending{cost: cost.Amount()}
	s.cached = u.First("cache_read_input_tokens", "cached_input_tokens", "cached_tokens", "cache_read_tokens",
		"prompt_tokens_details.cached_tokens", "input_tokens_details.cached_tokens", "input_token_details.cache_read").Amount()
	if u.Has("prompt_tokens") {
		s.tokens = sumOf(u, "prompt_tokens", "completion_tokens")
		return s
	}
	s.tokens = cmp.Or(u.Get("total_tokens").Amount(), sumOf(u, "input_tokens", "output_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"))
	return s
}
