package transcript

import (
	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/runs"
)

// IsCodex reports whether a record is a line of a log of the Codex CLI's.
func IsCodex(line lazyjson.Object) bool {
	switch line.Text("type") {
	case "session_meta", "response_item", "event_msg", "turn_context":
		return line.Get("payload").IsObject()
	}
	return false
}

// Codex reads such a line. Events repeat the calls, so only the tokens are taken from them.
func Codex(line lazyjson.Object, options Options) *Part {
	p := &Part{options: options}
	p.outlining = runs.OfNone
	payload := line.Get("payload").Object()
	switch line.Text("type") {
	case "session_meta":
		p.ID = payload.Text("id")
	case "turn_context":
		p.model = payload.Text("model")
	case "response_item":
		role := payload.Text("role")
		p.at(line.Get("timestamp"), role != "" && role != "assistant")
		if role == "" {
			p.item(payload)
		}
	case "event_msg":
		info := payload.Get("info").Object()
		if soFar := info.Text("total_token_usage.total_tokens"); soFar != "" {
			used := usageOf(info.Get("last_token_usage"), nil)
			p.queue(func(c *Conversation) { c.spend(soFar, used) })
		}
	}
	return p
}
