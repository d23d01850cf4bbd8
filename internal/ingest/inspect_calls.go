package ingest

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentodds/agentodds/internal/ingest/transcript"
	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/jsonstream"
	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/runs"
)

type inspectMessage struct {
	Role     scalar        `json:"role"`
	Source   scalar        `json:"source"`
	Function scalar        `json:"function"`
	CallID   scalar        `json:"tool_call_id"`
	Calls    []inspectCall `json:"tool_calls"`
	Error    errorValue    `json:"error"`
	// OldError is where the first logs had it.
	OldError errorValue `json:"tool_error"`
}

type inspectCall struct {
	ID        scalar    `json:"id"`
	Arguments arguments `json:"arguments"`
}

// inspectEvent has the fields of model, tool, span and step events.
type inspectEvent struct {
	Event     scalar      `json:"event"`
	ID        scalar      `json:"id"`
	Span      scalar      `json:"span_id"`
	Parent    scalar      `json:"parent_id"`
	Type      scalar      `json:"type"`
	Action    scalar      `json:"action"`
	Function  scalar      `json:"function"`
	Error     errorValue  `json:"error"`
	Arguments arguments   `json:"arguments"`
	Failed    scalar      `json:"failed"`
	Seconds   scalar      `json:"working_time"`
	Output    modelOutput `json:"output"`
	// Events are a sub-agent's, in logs from before there were spans.
	Events []inspectEvent `json:"events"`
}

type modelOutput struct {
	Choices []struct {
		Message    inspectMessage `json:"message"`
		StopReason scalar         `json:"stop_reason"`
	} `json:"choices"`
}

// UnmarshalJSONFrom passes over the output of other events, which is text.
func (o *modelOutput) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() != '{' {
		return dec.SkipValue()
	}
	type fields modelOutput
	return json.UnmarshalDecode(dec, (*fields)(o))
}

func (o *modelOutput) ranOutOfContext() bool {
	return len(o.Choices) > 0 && o.Choices[0].StopReason == "model_length"
}

// sampleEvents gathers the calls of a sample. Events have the calls of every agent. Messages have only the main
// agent's, but are the only record of tools that ran outside Inspect.
type sampleEvents struct {
	set   *runs.Set
	turns []*inspectTurn
	// askedIn holds the turn that last asked for each call.
	askedIn  map[scalar]*inspectTurn
	inEvents map[scalar]bool
	spans    map[scalar]eventScope
	callers  runs.Caller
	source   string
	results  map[scalar][]inspectResult
}

type inspectTurn struct {
	caller runs.Caller
	calls  []runs.Call
	// waiting holds the calls with no result yet. Some providers give one id to several.
	waiting []inspectCall
}

// eventScope is the agent or scorer that an event belongs to.
type eventScope struct {
	caller  runs.Caller
	scoring bool
}

func addInspectCalls(set *runs.Set, run *runs.Run, sample *inspectSample) {
	t := &sampleEvents{set: set, askedIn: map[scalar]*inspectTurn{}, inEvents: map[scalar]bool{}, spans: map[scalar]eventScope{}}
	t.source, t.results = cmp.Or(sample.entry, run.Source), sample.results
	for _, m := range sample.Messages {
		t.ask(m.Calls, 0) // for logs whose model events have no output
	}
	t.readEvents(sample.Events, eventScope{})
	t.readMessages(sample.Messages)
	for _, turn := range t.turns {
		run.AddTurn(turn.caller, turn.calls...)
	}
}

func (t *sampleEvents) readEvents(events []inspectEvent, outer eventScope) {
	for i := range events {
		e := &events[i]
		scope, inSpan := t.spans[e.Span]
		if !inSpan {
			scope = outer
		}
		switch {
		case e.Event == "span_begin":
			t.beginSpan(e)
		case e.Event == "step" && e.Type == "scorer":
			outer.scoring = e.Action == "begin"
		case e.Event == "model" && len(e.Output.Choices) > 0:
			t.ask(e.Output.Choices[0].Message.Calls, scope.caller)
		case e.Event == "tool" && !scope.scoring:
			t.inEvents[e.ID] = true
			t.answer(e, scope.caller)
		}
		if len(e.Events) > 0 {
			t.readEvents(e.Events, t.subAgent(scope))
		}
	}
}

func (t *sampleEvents) beginSpan(e *inspectEvent) {
	scope := t.spans[e.Parent]
	switch e.Type {
	case "tool":
		scope = t.subAgent(scope)
	case "scorers", "scorer":
		scope.scoring = true
	}
	t.spans[e.ID] = scope
}

func (t *sampleEvents) subAgent(scope eventScope) eventScope {
	t.callers++
	scope.caller = t.callers
	return scope
}

// readMessages adds the calls that no event told of. Those in the sample's input are examples.
func (t *sampleEvents) readMessages(messages []inspectMessage) {
	for _, m := range messages {
		if !transcript.IsRole(string(m.Role)) {
			transcript.WarnOfRoles(t.set)
		}
		t.ask(m.Calls, 0)
		mayBeKnown := t.inEvents[m.CallID] || m.CallID == "" && len(t.inEvents) > 0
		if m.Role == "tool" && m.Source != "input" && !mayBeKnown {
			t.answer(&inspectEvent{ID: m.CallID, Function: m.Function, Error: cmp.Or(m.Error, m.OldError)}, 0)
		}
	}
}

func (t *sampleEvents) ask(calls []inspectCall, caller runs.Caller) {
	turn := &inspectTurn{caller: caller}
	for _, call := range calls {
		t.askedIn[call.ID] = turn
		turn.waiting = append(turn.waiting, call)
	}
}

// answer puts a call in the turn that asked for it, or else in one of its own.
func (t *sampleEvents) answer(e *inspectEvent, caller runs.Caller) {
	id := e.ID
	turn := t.askedIn[id]
	isIt := func(asked inspectCall) bool { return asked.ID == id }
	if turn == nil || !slices.ContainsFunc(turn.waiting, isIt) {
		turn = &inspectTurn{caller: caller, waiting: []inspectCall{{ID: id}}}
	}
	at := slices.IndexFunc(turn.waiting, isIt)
	call := t.set.NewCall(string(e.Function), string(cmp.Or(e.Arguments, turn.waiting[at].Arguments)), runs.OfWrites)
	call.Failed = e.Error.failed || e.Failed == "true"
	call.Message = t.set.Message(e.Error.message)
	call.Seconds = float32(min(e.Seconds.Amount(), math.MaxFloat32))
	if results := t.results[id]; len(results) > 0 {
		t.set.Excerpts.Locate(call, t.source, results[0].line)
		t.set.Excerpts.Answer(call, results[0].text)
		t.results[id] = results[1:]
	}
	turn.waiting = slices.Delete(turn.waiting, at, at+1)
	if len(turn.calls) == 0 {
		t.turns = append(t.turns, turn)
	}
	turn.calls = append(turn.calls, call)
}

// An inspectResult is what a tool gave, and the line of its event or its message.
type inspectResult struct {
	text string
	line int
}

// resultsIn lists the results by the ids of their calls: those of events first, and then those of messages.
func resultsIn(sample placed) map[scalar][]inspectResult {
	results := map[scalar][]inspectResult{}
	add := func(id string, o lazyjson.Object, key string) {
		said := cmp.Or(o.Text("error.message"), transcript.TextOf(o.Get(key)))
		results[scalar(id)] = append(results[scalar(id)], inspectResult{said, places{sample}.lineOf(o[0].Value)})
	}
	var addEvents func(events lazyjson.Value)
	addEvents = func(events lazyjson.Value) {
		for e := range events.Objects() {
			if e.Text("event") == "tool" {
				add(e.Text("id"), e, "result")
			}
			addEvents(e.Get("events"))
		}
	}
	whole := sample.value.Object()
	addEvents(whole.Get("events"))
	for m := range whole.Get("messages").Objects() {
		if m.Text("role") == "tool" {
			add(m.Text("tool_call_id"), m, "content")
		}
	}
	attachments := whole.Get("attachments").Object() // which hold the long texts
	for _, all := range results {
		for i, r := range all {
			if key, isAttached := strings.CutPrefix(r.text, "attachment://"); isAttached {
				all[i].text = cmp.Or(attachments.Text(key), r.text)
			}
		}
	}
	return results
}

type scalar = jsonstream.Scalar

// errorValue is whether a value of any type tells of an error, and in what words.
type errorValue struct {
	failed  bool
	message string
}

func (e *errorValue) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() == 'n' {
		return dec.SkipValue()
	}
	value, err := dec.ReadValue()
	e.failed = vocab.IsError(strings.Trim(string(value), `"`))
	if e.failed && value.Kind() != 't' {
		e.message = lazyjson.Value(value).Written()
	}
	return err
}

// arguments are a call's, as an object or as JSON in a string.
type arguments string

func (a *arguments) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	value, err := dec.ReadValue()
	*a = arguments(lazyjson.Value(value).Written())
	return err
}
