package transcript

import (
	"bytes"
	"cmp"
	"hash/crc32"
	"strings"

	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/runs"
)

// IsClaudeCode reports whether a record is a line of a log of Claude Code's, or of what it prints as JSON.
func IsClaudeCode(line lazyjson.Object) bool {
	switch line.Text("type") {
	case "user", "assistant":
		return line.Get("message").IsObject()
	case "result":
		return line.Has("num_turns") && line.Has("subtype")
	case "progress":
		return line.Has("parentToolUseID")
	}
	return false
}

// ClaudeCode reads any line of such a log. One reply is split over lines that repeat its id and its usage.
func ClaudeCode(line lazyjson.Object, options Options) *Part {
	p := logPart(options)
	p.Identity = session(line.Text("sessionId"))
	if p.ID == "" { // a stream, which may hold several sessions; a log that was resumed has several ids for one
		p.Thread = line.Text("session_id")
		p.ID = p.Thread
	}
	p.forkOf = line.Text("forkedFrom.sessionId")
	var caller runs.Caller
	if line.Get("isSidechain").IsTrue() || line.Get("parent_tool_use_id").IsSet() {
		agent := line.Text("agentId")
		caller = subAgent(cmp.Or(agent, line.Text("parent_tool_use_id")))
		if agent != "" {
			p.Identity = Identity{ID: agent, IsSubAgent: true, Parent: p.ID}
		}
	}
	switch kind := line.Text("type"); kind {
	case "assistant", "user":
		isPersons := kind == "user" && !bytes.Contains(line.Get("message"), []byte(`"tool_result"`))
		p.at(line.Get("timestamp"), isPersons)
		p.claudeMessage(line, caller)
	case "progress":
		if data := line.Get("data").Object(); data.Get("message").IsObject() {
			p.claudeMessage(data.Get("message").Object(), subAgent(cmp.Or(data.Text("agentId"), line.Text("parentToolUseID"))))
		}
	case "result":
		p.claudeResult(line)
	case "cost-state":
		p.runningTotal(spending{cost: line.Get("totalCostUSD").Amount()})
	case "conversation_reset":
		p.queue(func(c *Conversation) { c.claude = claudeState{before: c.total} })
	case "attachment":
		if caller == 0 && line.Text("attachment.type") == "max_turns_reached" {
			p.stop("max_turns")
		}
	default:
		p.passOver(line, "system", "tool_progress", "tool_use_summary")
	}
	return p
}

func (p *Part) claudeMessage(line lazyjson.Object, caller runs.Caller) {
	message := line.Get("message").Object()
	content := message.Get("content")
	if line.Text("type") == "user" {
		p.claudeResults(line, content)
		return
	}
	if caller == 0 && line.Get("isApiErrorMessage").IsTrue() {
		p.stop(cmp.Or(TextOf(content), "api_error"))
		return
	}
	model := message.Text("model")
	if model == "<synthetic>" { // which no model wrote
		return
	}
	p.model = model
	p.goesOn = caller == 0
	p.reply(caller, message.Text("id"), usageOf(message.Get("usage"), line.Get("costUSD")))
	p.blockCalls(content, true)
}

func (p *Part) claudeResults(line lazyjson.Object, content lazyjson.Value) {
	for about := range line.Get("tool_result_meta").Objects() {
		if about.Text("non_execution_kind") != "" {
			p.report(about.Text("id", "tool_use_id"), "", callResult{refused: true})
		}
	}
	wasRun := line.Text("toolDenialKind") == ""
	p.blockResults(content, func(block lazyjson.Object) callResult {
		return p.byFlag(wasRun && block.Get("is_error").IsTrue(), block.Get("content"))
	})
}

// claudeResult reads the end of an invocation. It has the true totals, since a streamed reply has only its first tokens.
func (p *Part) claudeResult(line lazyjson.Object) {
	own := line.Get("model_usage_since_last_result")
	p.isOwnTotal = own.IsObject()
	if p.isOwnTotal {
		p.total = claudeUsage(own)
	} else {
		p.runningTotal(claudeUsage(line.Get("modelUsage")).atLeast(usageOf(line.Get("usage"), line.First("total_cost_usd", "cost_usd"))))
	}
	seconds := line.Get("duration_ms").Amount() / 1000
	p.queue(func(c *Conversation) { c.statedSeconds += seconds })
	for denial := range line.Get("permission_denials").Objects() {
		p.report(denial.Text("tool_use_id"), "", callResult{refused: true})
	}
	switch subtype := line.Text("subtype"); {
	case strings.HasPrefix(subtype, "error"):
		p.stop(subtype)
	case line.Get("is_error").IsTrue():
		p.stop(cmp.Or(line.Text("result", "terminal_reason"), "api_error"))
	}
}

// claudeState is what a Conversation remembers of the running total: its latest, and the sum before it last started again.
type claudeState struct{ latest, before spending }

// runningTotal takes one that has fallen to have started again, as it does after /clear. One of 0 is of a crash.
func (p *Part) runningTotal(soFar spending) {
	p.queue(func(c *Conversation) {
		if soFar == (spending{}) {
			return
		}
		if soFar.cost < c.claude.latest.cost {
			c.claude.before = c.total
		}
		c.claude.latest = soFar
		c.addTotal(c.claude.before.plus(soFar), false)
	})
}

func claudeUsage(byModel lazyjson.Value) (all spending) {
	for _, model := range byModel.Object() {
		u := model.Value.Object()
		all.tokens += sumOf(u, "inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens")
		all.cached += sumOf(u, "cacheReadInputTokens")
		all.cost += sumOf(u, "costUSD")
	}
	return all
}

// subAgent is never 0, which is the main agent.
func subAgent(id string) runs.Caller { return runs.Caller(crc32.ChecksumIEEE([]byte(id)) | 1) }
