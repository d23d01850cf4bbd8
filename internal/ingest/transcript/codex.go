package transcript

import (
	"cmp"
	"strings"

	"github.com/agentodds/agentodds/internal/lazyjson"
)

// IsCodex reports whether a record is a line of a log of the Codex CLI's.
func IsCodex(line lazyjson.Object) bool {
	switch line.Text("type") {
	case "session_meta", "response_item", "event_msg", "turn_context", "token_usage_record":
		return line.Get("payload").IsObject()
	}
	return false
}

// Codex reads any line of such a log. The model's items are the calls, and events say how they went.
func Codex(line lazyjson.Object, options Options) *Part {
	p := logPart(options)
	p.ordinal = line.Get("ordinal").Amount()
	payload := line.Get("payload").Object()
	switch line.Text("type") {
	case "session_meta":
		p.Identity = session(payload.Text("id"))
		p.Parent = payload.Text("parent_thread_id", "source.subagent.thread_spawn.parent_thread_id")
		p.IsSubAgent = p.Parent != ""
		p.forkOf = payload.Text("forked_from_id")
		p.firstOwn = payload.Get("subagent_history_start_ordinal").Amount()
	case "turn_context":
		p.model = payload.Text("model")
		p.queue(func(c *Conversation) { c.last = nil })
	case "response_item":
		role := payload.Text("role")
		p.at(line.Get("timestamp"), role != "" && role != "assistant")
		p.goesOn = role == "assistant" || strings.HasSuffix(payload.Text("type"), "_call")
		if role == "" {
			p.item(payload)
		}
	case "token_usage_record":
		p.spend(payload.Text("response_id"), payload.Get("usage"), true)
	case "event_msg":
		p.codexEvent(payload)
	default:
		p.passOver(line)
	}
	return p
}

func (p *Part) codexEvent(event lazyjson.Object) {
	switch kind := event.Text("type"); kind {
	case "token_count":
		info := event.Get("info").Object()
		p.spend(info.Text("total_token_usage.total_tokens"), info.Get("last_token_usage"), false)
	case "item_completed":
		item := event.Get("item").Object()
		if tool, _ := p.codexTool(item); tool != "" {
			p.report(item.Text("id"), tool, p.codexVerdict(item))
		}
	case "exec_command_end", "patch_apply_end", "mcp_tool_call_end":
		if tool := codexTools[kind]; event.Text("source") != "user_shell" {
			p.report(event.Text("call_id"), cmp.Or(tool, event.Text("invocation.tool")), p.codexVerdict(event))
		}
	case "task_complete", "turn_complete":
		if failure := event.Get("error"); failure.IsSet() {
			p.stop(cmp.Or(failure.Get("message").Text(), failure.Text()))
		}
	case "error", "turn_aborted":
		p.stop(event.Text("message", "reason"))
	default:
		p.passOver(event, "exec_command_begin", "exec_command_output_delta", "exec_approval_request", "mcp_tool_call_begin", "stream_error",
			"view_image_tool_call", "dynamic_tool_call_request", "dynamic_tool_call_response")
	}
}

// codexTools names the tools behind the kinds of item and event, which rollouts and `codex exec` spell differently.
var codexTools = map[string]string{
	"CommandExecution": "exec_command", "command_execution": "exec_command", "exec_command_end": "exec_command",
	"FileChange": "apply_patch", "file_change": "apply_patch", "patch_apply_end": "apply_patch",
	"web_search": "web_search",
}

// codexTool is "" for an item that is no call of the agent's.
func (p *Part) codexTool(item lazyjson.Object) (tool string, arguments lazyjson.Value) {
	if item.Text("source") == "user_shell" {
		return "", nil
	}
	tool = cmp.Or(codexTools[item.Text("type", "item_type")], item.Text("tool"))
	if tool == "" {
		p.passOver(item, "error") // which is a warning
	}
	return tool, item.First("command", "arguments", "changes", "query", "prompt")
}

// codexVerdict reads the flags of an item or an event.
func (p *Part) codexVerdict(o lazyjson.Object) callResult {
	result := o.First("result.Ok", "result").Object()
	output := cmp.Or(o.Text("aggregated_output", "error.message", "error", "result.Err", "stderr", "stdout"), TextOf(result.Get("content")))
	switch status := o.Text("status"); {
	case status == "declined":
		return callResult{refused: true, text: output}
	case isFailingCode(o.Text("exit_code")):
		return commandFailure(output)
	case status == "failed", o.Get("success").IsFalse(), o.First("error", "result.Err").Exists(), result.Get("isError").IsTrue():
		return failure(output) // an MCP call that the user cancels is only "failed"
	}
	return callResult{text: output}
}

// byOutput is byText for the output of an item. That of a script says under its heading whether the script itself threw.
func (p *Part) byOutput(text string) callResult {
	if !strings.HasPrefix(text, "Script ") {
		return p.byText(text)
	}
	_, printed, hasHeading := strings.Cut(text, "\nOutput:\n")
	switch {
	case !hasHeading:
		return p.byText(text)
	case strings.HasPrefix(text, "Script failed"):
		_, thrown, _ := strings.Cut(printed, "Script error:")
		printed = cmp.Or(strings.TrimSpace(thrown), printed)
		return failure(printed).withText(text)
	}
	return p.byText(printed).withText(text)
}

func (v callResult) withText(text string) callResult {
	v.text = text
	return v
}

// codexState is what a Conversation remembers of a rollout.
type codexState struct {
	lastUsage string
	// hasRecords says that the log has a record of each reply's usage, which its counts of tokens repeat.
	hasRecords bool
	// script is the latest call that an event was paired with by its place.
	script *call
}

// spend gives a report of usage to the reply before it. Older versions put it first in a turn, before its reply's calls.
// A report may be repeated.
func (p *Part) spend(id string, usage lazyjson.Value, isRecord bool) {
	if id == "" || !usage.IsObject() {
		return
	}
	used := usageOf(usage, nil)
	p.queue(func(c *Conversation) {
		if id == c.codex.lastUsage || c.codex.hasRecords && !isRecord {
			return
		}
		c.codex.lastUsage = id
		c.codex.hasRecords = isRecord
		t := c.last
		if t == nil || t.usageID != "" {
			t = c.newTurn(0, "")
		}
		c.last = cmp.Or(c.last, t)
		t.usageID = id
		t.spending = used
	})
}

// reportInScript takes an event of a tool that a script has called, whose id is not the script's. The script fails with
// any of its tools. Every script is called "exec", so it takes the name of the first that fails, or else of the first.
func (c *Conversation) reportInScript(tool string, v callResult) {
	if tool == "" || c.last == nil {
		return
	}
	isScript := func(asked *call) bool { return c.set.Text(asked.Tool) == "exec" || c.set.Text(asked.Tool) == "wait" }
	script := c.codex.script
	for _, asked := range c.last.calls { // the first that waits, or else the last, which has yielded and goes on
		if isScript(asked) && !asked.reported {
			script = asked
		}
		if script == asked && !asked.answered && !asked.reported {
			break
		}
	}
	if script == nil {
		return
	}
	if !script.reported || v.failed && !script.Failed {
		script.Tool = c.set.Intern(tool)
	}
	script.reported = true
	script.refused = script.refused || v.refused
	c.judge(script, v)
	c.codex.script = script
}
