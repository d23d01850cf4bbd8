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
			t.answer(e.ID, scope.caller, runs.Call{
				Tool: t.set.Intern(string(e.Function)), Arguments: runs.Arguments(e.Arguments),
				Failed: e.Error.failed || e.Failed == "true", Message: t.set.Message(e.Error.message),
				Seconds: float32(min(e.Seconds.Amount(), math.MaxFloat32)),
			})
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
			failure := cmp.Or(m.Error, m.OldError)
			t.answer(m.CallID, 0, runs.Call{Tool: t.set.Intern(string(m.Function)), Failed: failure.failed, Message: t.set.Message(failure.message)})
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
func (t *sampleEvents) answer(id scalar, caller runs.Caller, call runs.Call) {
	turn := t.askedIn[id]
	isIt := func(asked inspectCall) bool { return asked.ID == id }
	if turn == nil || !slices.ContainsFunc(turn.waiting, isIt) {
		turn = &inspectTurn{caller: caller, waiting: []inspectCall{{ID: id}}}
	}
	at := slices.IndexFunc(turn.waiting, isIt)
	call.Arguments = cmp.Or(call.Arguments, runs.Arguments(turn.waiting[at].Arguments))
	turn.waiting = slices.Delete(turn.waiting, at, at+1)
	if len(turn.calls) == 0 {
		t.turns = append(t.turns, turn)
	}
	turn.calls = append(turn.calls, call)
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
type arguments runs.Arguments

func (a *arguments) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	value, err := dec.ReadValue()
	if value.Kind() != 'n' {
		*a = arguments(runs.ArgumentsOf(lazyjson.Value(value).Written()))
	}
	return err
}
