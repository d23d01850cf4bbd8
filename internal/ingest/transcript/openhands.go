package transcript

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentodds/agentodds/internal/lazyjson"
)

// IsOpenHandsEvent reports whether a record is one of OpenHands' events. Those of its SDK have a kind.
func IsOpenHandsEvent(event lazyjson.Object) bool {
	switch event.Text("source") {
	case "agent", "user", "environment":
		return event.Has("id") && event.Has("timestamp") && event.Has("action", "observation", "kind")
	}
	return false
}

// OpenHandsEvent reads such a record.
func OpenHandsEvent(event lazyjson.Object, options Options) *Part {
	p := &Part{options: options}
	p.openHandsEvent(event)
	return p
}

// IsOpenHandsRun reports whether a record has a history of such events, as a line of output.jsonl does.
func IsOpenHandsRun(record lazyjson.Object) bool {
	history := record.Get("history")
	return history.IsList() && IsOpenHandsEvent(history.FirstObject()) ||
		history.Exists() && record.Has("instance_id") && record.Has("test_result")
}

// OpenHandsRun reads such a record.
func OpenHandsRun(record lazyjson.Object, options Options) *Part {
	p := &Part{options: options}
	p.model = record.Text("metadata.llm_config.model", "metadata.llm.model")
	metrics := record.Get("metrics").Object()
	p.total = usageOf(metrics.Get("accumulated_token_usage"), metrics.Get("accumulated_cost"))
	p.failure = record.Text("error")
	p.stopped = p.failure != ""
	for event := range record.Get("history").Objects() {
		p.openHandsEvent(event)
	}
	return p
}

func (p *Part) openHandsEvent(event lazyjson.Object) {
	p.at(event.Get("timestamp"), event.Text("source") == "user" && !event.Has("observation"))
	p.total.cost = max(p.total.cost, event.Get("llm_metrics.accumulated_cost").Amount())
	switch {
	case event.Has("kind"):
		p.sdkEvent(event)
	case event.Get("action").IsSet():
		p.openHandsAction(event)
	case event.Get("cause").IsSet():
		p.answer(event.Text("cause"), "", p.openHandsResult(event))
	}
}

func (p *Part) openHandsAction(event lazyjson.Object) {
	about := event.Get("tool_call_metadata").Object()
	if about == nil {
		return
	}
	response := about.Get("model_response").Object()
	p.model = cmp.Or(p.model, response.Text("model"))
	p.reply(0, response.Text("id"), usageOf(response.Get("usage"), nil))
	if action := event.Text("action"); action != "finish" {
		arguments := event.Get("args")
		p.ask(request{id: event.Text("id"), tool: cmp.Or(about.Text("function_name"), action), arguments: arguments, written: withoutThought(arguments)})
	}
}

// withoutThought leaves out what the model said beside a call, which differs even where the call is the same.
func withoutThought(arguments lazyjson.Value) string {
	var members []string
	for _, m := range arguments.Object() {
		if m.Name != "thought" {
			name, _ := jsontext.AppendQuote(nil, m.Name) // bad UTF-8 becomes U+FFFD
			members = append(members, string(name)+":"+string(m.Value))
		}
	}
	if members == nil {
		return ""
	}
	return "{" + strings.Join(members, ",") + "}"
}

func (p *Part) openHandsResult(observation lazyjson.Object) callResult {
	content := observation.Get("content")
	switch {
	case observation.Text("observation") == "user_rejected":
		return callResult{text: content.Text()}
	case observation.Get("success").IsFalse():
		return exitFailure(content)
	}
	return p.byFlagOrText(observation.Text("observation") == "error", content.Text())
}

func (p *Part) sdkEvent(event lazyjson.Object) {
	id, tool := event.Text("tool_call_id"), event.Text("tool_name")
	switch kind := event.Text("kind"); {
	case tool == "finish":
	case kind == "ActionEvent":
		p.reply(0, event.Text("llm_response_id"), spending{})
		p.ask(request{id: id, tool: tool, arguments: event.Get("action")})
	case kind == "AgentErrorEvent":
		p.answer(id, "", p.byFlag(true, event.Get("error")))
	case kind == "ObservationEvent":
		seen := event.Get("observation").Object()
		content := seen.First("content", "output")
		if isFailingCode(seen.Text("exit_code")) {
			p.answer(id, "", exitFailure(content))
		} else {
			p.answer(id, "", p.byFlag(seen.Get("is_error").IsTrue(), content))
		}
	}
}

// exitFailure is that of a command with a bad exit code, unless it says that the user stopped it.
func exitFailure(output lazyjson.Value) callResult {
	text := TextOf(output)
	if saysCancelled(text) {
		return callResult{text: text}
	}
	return commandFailure(text)
}
