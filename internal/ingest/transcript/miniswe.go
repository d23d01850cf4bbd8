package transcript

import (
	"regexp"
	"strings"

	"github.com/agentodds/agentodds/internal/lazyjson"
)

// IsMiniSWE reports whether a record is a trajectory of mini-swe-agent's.
func IsMiniSWE(record lazyjson.Object) bool {
	return record.Get("messages").IsList() &&
		(strings.HasPrefix(record.Text("trajectory_format"), "mini-swe-agent") || record.Has("info.model_stats") && record.Has("info.exit_status"))
}

// MiniSWE reads such a record. That the agent submitted is no outcome; that it did not is a stop.
func MiniSWE(record lazyjson.Object, options Options) *Part {
	p := &Part{options: options}
	info := record.Get("info").Object()
	p.model = info.Text("config.model.model_name")
	p.total.cost = info.Get("model_stats.instance_cost").Amount()
	if ending := info.Text("exit_status"); ending != "" && !strings.EqualFold(ending, "submitted") {
		p.stop(ending)
	}
	var asked input
	inText := false
	for m := range record.Get("messages").Objects() {
		asked.read(m)
		switch role := m.Text("role"); {
		case role == "assistant", m.Text("object") == "response":
			asked.ended = true
			inText = p.miniReply(m)
		case role == "tool", role == "user" && inText, m.Has("call_id"):
			p.answer(m.Text("tool_call_id", "call_id"), "", p.miniResult(m))
			inText = false
		case m.Has("extra.response"): // a reply that could not be parsed is kept with the complaint about it
			p.reply(0, "", usageOf(m.Get("extra.response.usage"), m.Get("extra.cost")))
		}
	}
	p.Input = asked.digest()
	return p
}

// commandBlock is how a model that has no tool calls writes its one command.
var commandBlock = regexp.MustCompile("(?s)```(?:bash|mswea_bash_command)\\s*\n(.*?)\n```")

// miniReply reports whether the call was written as text, so that its result comes as the user's words.
func (p *Part) miniReply(m lazyjson.Object) (inText bool) {
	extra := m.Get("extra").Object()
	p.reply(0, "", usageOf(extra.Get("response.usage"), extra.Get("cost")).plus(usageOf(m.Get("usage"), nil)))
	if p.chatCalls(m.Get("tool_calls")) > 0 {
		return false
	}
	for action := range extra.Get("actions").Objects() {
		p.ask(request{id: action.Text("tool_call_id"), tool: "bash", arguments: action.Get("command")})
		inText = true
	}
	if extra.Has("actions") {
		return inText
	}
	blocks := commandBlock.FindAllStringSubmatch(TextOf(m.Get("content")), 2)
	if len(blocks) == 1 {
		p.ask(request{tool: "bash", arguments: m.Get("content"), written: blocks[0][1]})
	}
	return len(blocks) == 1
}

func (p *Part) miniResult(m lazyjson.Object) callResult {
	content := m.First("content", "output")
	if code := m.Text("extra.returncode"); code != "" {
		return p.byFlag(isFailingCode(code), content)
	}
	text := TextOf(content)
	if strings.HasPrefix(text, "The last command <command>") {
		return callResult{failed: true, message: "the command timed out", text: text}
	}
	return p.byText(text)
}
