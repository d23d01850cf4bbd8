package transcript

import (
	"cmp"
	"strings"

	"github.com/agentodds/agentodds/internal/lazyjson"
)

// IsPi reports whether a record is a line of one of pi's sessions, or of what it prints as JSON.
func IsPi(line lazyjson.Object) bool {
	switch line.Text("type") {
	case "session":
		return line.Has("id") && line.Has("cwd")
	case "message", "message_end":
		return line.Get("message").Object().Has("stopReason", "toolCallId")
	case "agent_end":
		return line.Get("messages").IsList()
	}
	return false
}

// Pi reads any such line. A session is a tree, and the calls of every branch were made.
func Pi(line lazyjson.Object, options Options) *Part {
	p := logPart(options)
	switch line.Text("type") {
	case "session":
		p.Identity = session(line.Text("id"))
		origin := strings.TrimSuffix(line.Text("parentSession"), ".jsonl") // a path that ends in _ID
		p.forkOf = origin[strings.LastIndex(origin, "_")+1:]
		p.Opens = true
	case "message", "message_end":
		p.piMessage(line, line.Get("message").Object())
	default:
		p.passOver(line, "tool_execution_start", "tool_execution_update", "tool_execution_end")
	}
	return p
}

func (p *Part) piMessage(line, m lazyjson.Object) {
	role := m.Text("role")
	p.at(line.First("timestamp", "message.timestamp"), role != "assistant" && role != "toolResult")
	switch role {
	case "assistant":
		p.piReply(cmp.Or(m.Text("responseId", "timestamp"), line.Text("id")), m)
	case "toolResult":
		p.answer(m.Text("toolCallId"), "", p.byFlag(m.Get("isError").IsTrue(), m.Get("content")))
	case "bashExecution": // the user's own
	default:
		p.passOver(m)
	}
}

func (p *Part) piReply(id string, m lazyjson.Object) {
	usage := m.Get("usage").Object()
	used := spending{sumOf(usage, "input", "output", "cacheRead", "cacheWrite"), sumOf(usage, "cacheRead"), sumOf(usage, "cost.total")}
	p.reply(0, id, used)
	if used.tokens > 0 {
		p.model = m.Text("model")
	}
	p.goesOn = true
	if reason := m.Text("stopReason"); reason == "error" || reason == "aborted" {
		p.stop(cmp.Or(m.Text("errorMessage"), reason))
	}
	for block := range m.Get("content").Objects() {
		if block.Text("type") == "toolCall" {
			p.ask(request{id: block.Text("id"), tool: block.Text("name"), arguments: block.Get("arguments")})
		} else {
			p.passOver(block)
		}
	}
}
