package transcript

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/agentodds/agentodds/internal/lazyjson"
)

// IsGemini reports whether a record is a session of the Gemini CLI's, a line of one, or the start of its stream-json.
func IsGemini(record lazyjson.Object) bool {
	switch record.Text("type") {
	case "gemini":
		return record.Has("id") && record.Has("content")
	case "init":
		return record.Has("session_id") && record.Has("model")
	}
	return record.Has("projectHash") && record.Has("sessionId")
}

// Gemini reads any record of such a log. A message is written again whenever it has changed.
func Gemini(record lazyjson.Object, options Options) *Part {
	p := logPart(options)
	if id := record.Text("sessionId", "session_id"); id != "" {
		p.Identity = session(id)
		p.IsSubAgent = record.Text("kind") == "subagent"
		p.Opens = true
	}
	p.geminiMessage(record)
	for message := range record.First("messages", "$set.messages").Objects() {
		p.geminiMessage(message)
	}
	return p
}

func (p *Part) geminiMessage(m lazyjson.Object) {
	kind := m.Text("type")
	p.model = cmp.Or(p.model, m.Text("model"))
	p.at(m.Get("timestamp"), kind == "user" && !m.Get("content").FirstObject().Has("functionResponse"))
	switch kind {
	case "gemini":
		p.geminiReply(m)
	case "error":
		if m.Text("severity") != "warning" {
			p.stop(TextOf(m.First("content", "message")))
		}
	case "tool_use":
		p.goesOn = true
		p.ask(request{id: m.Text("tool_id"), tool: m.Text("tool_name"), arguments: m.Get("parameters")})
	case "tool_result":
		p.answer(m.Text("tool_id"), "", geminiResult(m.Text("status"), m.Text("error.message", "output"), false))
	case "result":
		stats := m.Get("stats").Object()
		p.total = spending{tokens: sumOf(stats, "total_tokens"), cached: sumOf(stats, "cached")}
		p.isOwnTotal = true
		p.goesOn = true
		if m.Text("status") == "error" {
			p.stop(m.Text("error.message"))
		}
	default:
		p.passOver(m)
	}
}

func (p *Part) geminiReply(m lazyjson.Object) {
	p.goesOn, p.stopped, p.failure = true, false, ""
	tokens := m.Get("tokens").Object()
	p.reply(0, m.Text("id"), spending{tokens: sumOf(tokens, "total"), cached: sumOf(tokens, "cached")})
	for call := range m.Get("toolCalls").Objects() {
		p.ask(request{id: call.Text("id"), tool: call.Text("name"), arguments: call.Get("args"), once: true})
	}
	for call := range m.Get("toolCalls").Objects() {
		if status := call.Text("status"); status == "success" || status == "error" || status == "cancelled" {
			response := responseTo(call)
			p.at(call.Get("timestamp"), false)
			p.answer(call.Text("id"), "", geminiResult(status, response.Text("error", "output"), call.Text("name") == "run_shell_command"))
		}
	}
}

// responseTo looks for a call's own, since its result may have those of the whole turn.
func responseTo(call lazyjson.Object) lazyjson.Object {
	for part := range call.Get("result").Objects() {
		if response := part.Get("functionResponse").Object(); response.Text("id") == call.Text("id") || response.Has("response") && !response.Has("id") {
			return response.Get("response").Object()
		}
	}
	return nil
}

// geminiExit is among the last lines of a command's result, whose status is "success" whatever the code.
var geminiExit = regexp.MustCompile(`\n(?:Exit Code: -?[1-9]\d*|Signal: \w+)(?:\n(?:Signal|Background PIDs|Process Group PGID): .*)*\s*(?:</\w+>\s*)?$`)

func geminiResult(status, text string, isCommand bool) callResult {
	switch {
	case status == "error", isCommand && strings.Contains(head(text), "Command was automatically cancelled"):
		return failure(text)
	case status == "success" && isCommand && geminiExit.MatchString(text[max(len(text)-edge, 0):]):
		_, output, _ := strings.Cut(text, "Output: ")
		return commandFailure(strings.Replace(output, "\nError: (none)", "", 1)).withText(text)
	}
	return callResult{text: text}
}
