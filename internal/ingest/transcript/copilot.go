package transcript

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/runs"
)

// IsCopilot reports whether a record is one of the Copilot CLI's events.
func IsCopilot(event lazyjson.Object) bool {
	switch event.Text("type") {
	case "session.start", "user.message", "assistant.message", "tool.execution_start", "tool.execution_complete":
		return event.Get("data").IsObject()
	}
	return false
}

// Copilot reads any such event. Only the end of a session has its tokens.
func Copilot(event lazyjson.Object, options Options) *Part {
	p := logPart(options)
	data := event.Get("data").Object()
	var caller runs.Caller
	if agent := cmp.Or(event.Text("agentId"), data.Text("parentToolCallId")); agent != "" {
		caller = subAgent(agent)
	}
	switch kind := event.Text("type"); kind {
	case "session.start":
		p.Identity = session(data.Text("sessionId"))
		p.Opens = true
	case "user.message":
		p.at(event.Get("timestamp"), true)
	case "assistant.message":
		p.at(event.Get("timestamp"), false)
		p.copilotReply(data, caller)
	case "tool.execution_start":
		id := data.Text("toolCallId")
		p.queue(func(c *Conversation) { c.last = cmp.Or(c.copilot.askedIn[id], c.last) })
		p.ask(request{id: id, tool: data.Text("toolName"), arguments: data.Get("arguments")})
	case "tool.execution_complete":
		p.at(event.Get("timestamp"), false)
		p.answer(data.Text("toolCallId"), "", copilotResult(data))
	case "session.error", "abort":
		if caller == 0 {
			p.stop(data.Text("message", "reason"))
		}
	case "session.shutdown":
		p.copilotTotals(data.Get("modelMetrics"))
		if data.Text("shutdownType") == "error" {
			p.stop(data.Text("errorReason"))
		}
	default:
		if family, _, _ := strings.Cut(kind, "."); !slices.Contains(copilotFamilies, family) {
			p.passOver(event, "tool.execution_partial_result", "tool.execution_progress", "tool.user_requested")
		}
	}
	return p
}

// copilotFamilies are those of the events that are about no call, or only repeat one.
var copilotFamilies = strings.Fields("assistant session subagent model command commands external_tool mcp mcp_app tool_search")

// copilotState is what a Conversation remembers of such events.
type copilotState struct {
	// askedIn holds the turn of each call, since the events of sub-agents come between a reply and its calls.
	askedIn map[string]*turn
	// output counts the tokens that the model has written.
	output float64
}

func (p *Part) copilotReply(data lazyjson.Object, caller runs.Caller) {
	p.model = data.Text("model")
	p.goesOn = caller == 0
	p.reply(caller, data.Text("messageId"), spending{})
	var ids []string
	for call := range data.Get("toolRequests").Objects() {
		ids = append(ids, call.Text("toolCallId"))
	}
	output := sumOf(data, "outputTokens")
	p.queue(func(c *Conversation) {
		if c.copilot.askedIn == nil {
			c.copilot.askedIn = map[string]*turn{}
		}
		for _, id := range ids {
			c.copilot.askedIn[id] = c.last
		}
		c.copilot.output += output
	})
}

// copilotExit ends a command's result, which is a success whatever the code.
var copilotExit = regexp.MustCompile(`<[^<>\n]*exit code (-?\d+)>\s*$`)

func copilotResult(data lazyjson.Object) callResult {
	text := data.Text("error.message", "result.content")
	code := data.Text("shellExecution.exitCode")
	if found := copilotExit.FindStringSubmatch(tail(text)); found != nil {
		code = cmp.Or(code, found[1])
	}
	switch why := data.Text("error.code"); {
	case why == "denied", why == "rejected", data.Get("isUserRequested").IsTrue():
	case data.Get("success").IsFalse():
		return failure(text)
	case isFailingCode(code):
		return commandFailure(text)
	}
	return callResult{text: text}
}

// copilotTotals reads one of a session's ends. After it is resumed, some versions count on and some start again: a total
// has counted on if it has all the output so far.
func (p *Part) copilotTotals(byModel lazyjson.Value) {
	var used spending
	var output float64
	for _, model := range byModel.Object() {
		u := model.Value.Get("usage").Object()
		used.tokens += sumOf(u, "inputTokens", "outputTokens")
		used.cached += sumOf(u, "cacheReadTokens")
		output += sumOf(u, "outputTokens")
	}
	p.queue(func(c *Conversation) {
		c.addTotal(used, output < c.copilot.output)
		c.copilot.output = max(c.copilot.output, output)
	})
}
