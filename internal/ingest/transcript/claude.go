package transcript

import (
	"bytes"
	"hash/crc32"
	"strings"

	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/runs"
)

// IsClaudeCode reports whether a record is a line of a log of Claude Code's, or of what it prints as stream-json.
func IsClaudeCode(line lazyjson.Object) bool {
	switch line.Text("type") {
	case "user", "assistant":
		return line.Get("message").IsObject()
	case "result":
		return line.Has("num_turns") && line.Has("subtype")
	}
	return false
}

// ClaudeCode reads such a line. One reply is split over lines that repeat its id and its usage.
func ClaudeCode(line lazyjson.Object, options Options) *Part {
	p := &Part{options: options}
	p.outlining = runs.OfNone
	p.ID = line.Text("agentId", "sessionId", "session_id")
	message := line.Get("message").Object()
	switch line.Text("type") {
	case "assistant":
		var caller runs.Caller
		if line.Get("isSidechain").IsTrue() || line.Get("parent_tool_use_id").IsSet() {
			caller = subAgent(line.Text("agentId", "parent_tool_use_id"))
		}
		if model := message.Text("model"); model != "<synthetic>" {
			p.model = model
		}
		p.at(line.Get("timestamp"), false)
		p.reply(caller, message.Text("id"), usageOf(message.Get("usage"), line.Get("costUSD")))
		p.blockCalls(message.Get("content"), true)
	case "user":
		content := message.Get("content")
		p.at(line.Get("timestamp"), !bytes.Contains(content, []byte(`"tool_result"`)))
		p.blockResults(content, func(block lazyjson.Object) callResult {
			return p.byFlag(block.Get("is_error").IsTrue(), block.Get("content"))
		})
	default:
		p.total.cost = line.First("total_cost_usd", "cost_usd").Amount()
		p.stopped = strings.HasPrefix(line.Text("subtype"), "error")
	}
	return p
}

// subAgent is never 0, which is the main agent.
func subAgent(id string) runs.Caller { return runs.Caller(crc32.ChecksumIEEE([]byte(id)) | 1) }
