package transcript

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/lazyjson"
)

// listKeys are where a record may have its messages. The lists of one entry follow each other.
var listKeys = [][]string{
	{"messages"}, {"input", "response.output"}, {"input", "output"}, {"prompt", "completion"}, {"request.messages"},
	{"conversation"}, {"conversations"}, {"history"}, {"trajectory"}, {"transcript"}, {"chat_history"},
}

// rolloutRequest is where a rollout of the Responses API has what it was asked.
const rolloutRequest = "responses_create_params"

// listsIn finds a record's messages. A prompt alone is no conversation, so the last list of an entry must be there.
func listsIn(record lazyjson.Object) (lists []lazyjson.Value) {
	for _, keys := range listKeys {
		if !opensList(listAt(record, keys[len(keys)-1]).FirstObject()) {
			continue
		}
		for _, key := range keys {
			lists = append(lists, listAt(record, key))
		}
		break
	}
	return lists
}

// listAt also takes a list of objects that is JSON within a string, as data sets have it.
func listAt(record lazyjson.Object, key string) lazyjson.Value {
	list := record.Get(key)
	if bytes.HasPrefix(list, []byte(`"[{`)) {
		return list.Inner()
	}
	return list
}

// IsMessageList reports whether a record holds the messages of one run.
func IsMessageList(record lazyjson.Object) bool {
	return record.Has(rolloutRequest) && record.Has("response") || listsIn(record) != nil
}

// MessageList reads such a record.
func MessageList(record lazyjson.Object, options Options) *Part {
	p := &Part{options: options}
	var asked input
	asked.readAll(record.Get(rolloutRequest + ".input"))
	for _, list := range listsIn(record) {
		asked.add(list.Text())
		for m := range list.Objects() {
			asked.read(m)
			p.message(m)
		}
	}
	p.Input = asked.digest()
	response := record.Get("response").Object()
	if response == nil {
		response = record
	}
	p.model = cmp.Or(p.model, response.Text("model"))
	p.stopped = response.Text("status") == "incomplete" || record.Get("agent_timed_out").IsTrue()
	if !IsOneRequest(record) {
		p.total = usageOf(response.Get("usage"), nil)
	}
	return p
}

// IsOneRequest reports whether a record is of one request to a model, whose usage and cost are not those of its messages.
func IsOneRequest(record lazyjson.Object) bool { return record.Has("response.choices") }

// input is all that the user said before the first call. The first message alone may be an example that all tasks
// share.
type input struct {
	said  []string
	ended bool
}

func (in *input) add(text string) {
	if text != "" && !in.ended {
		in.said = append(in.said, text)
	}
}

func (in *input) readAll(list lazyjson.Value) {
	in.add(list.Text())
	for m := range list.Objects() {
		in.read(m)
	}
}

// read passes over the system's prompt, which belongs to the agent and not to the task.
func (in *input) read(m lazyjson.Object) {
	switch role := roleOf(m); {
	case in.ended, role == "system", role == "developer":
	case role == "user":
		in.add(TextOf(m.Get("content")))
	default:
		in.ended = role != "assistant" || !m.Get("content").IsString() || m.Get("tool_calls").FirstObject() != nil
	}
}

func (in *input) digest() string {
	if len(in.said) == 0 {
		return ""
	}
	return lazyjson.Digest(strings.Join(in.said, "\n"))
}

// IsLoneMessage reports whether a record is one message, in a file or a list of them.
func IsLoneMessage(record lazyjson.Object) bool {
	isJudgedRow := record.Text("role") == "user" && record.Get("content").IsString() && record.Has("passed", "success", "correct", "outcome")
	return isMessage(record) && record.Has("content", "tool_calls", "type") && !isJudgedRow
}

// LoneMessage reads such a record.
func LoneMessage(record lazyjson.Object, options Options) *Part {
	p := &Part{options: options, Thread: record.Text("run_id", "conversation_id", "session_id", "thread_id", "trace_id", "task_id")}
	p.ID = p.Thread
	p.at(record.Get("timestamp"), record.Text("role") == "user" && record.Get("content").IsString())
	p.message(record)
	return p
}

// message reads one item of a list: a chat message, one with Anthropic's blocks, or an item of the Responses API.
func (p *Part) message(m lazyjson.Object) {
	switch role := roleOf(m); role {
	case "assistant":
		p.assistant(m)
	case "tool", "function":
		p.toolResult(m)
	case "user":
		p.blockResults(m.Get("content"), p.judgeResult)
	case "":
		p.item(m)
	default:
		p.hasUnknownRole = p.hasUnknownRole || !IsRole(role)
	}
}

// roleOf also knows LangChain's messages, which have a type in place of a role.
func roleOf(m lazyjson.Object) string {
	if role := m.Text("role"); role != "" || !m.Has("content") {
		return role
	}
	switch kind := m.Text("type"); kind {
	case "human":
		return "user"
	case "ai":
		return "assistant"
	case "tool", "system":
		return kind
	}
	return ""
}

// IsRole reports whether a message may have this role.
func IsRole(role string) bool {
	switch role {
	case "assistant", "tool", "function", "user", "system", "developer":
		return true
	}
	return false
}

func (p *Part) assistant(m lazyjson.Object) {
	p.model = cmp.Or(p.model, m.Text("model"))
	// The Responses API may put words between the calls of one reply.
	if m.Text("type") != "message" || m.Has("usage") {
		p.reply(0, "", usageOf(m.First("usage", "usage_metadata"), m.Get("cost")))
	}
	asked := p.chatCalls(m.Get("tool_calls"))
	if old := m.Get("function_call").Object(); old != nil && asked == 0 {
		p.ask(request{tool: old.Text("name"), arguments: old.Get("arguments")})
	}
	if asked == 0 {
		p.blockCalls(m.Get("content"), false)
	}
}

// chatCalls reads and counts a list of tool calls, except those of τ²-bench's simulated user.
func (p *Part) chatCalls(list lazyjson.Value) (count int) {
	for call := range list.Objects() {
		if call.Text("requestor") == "user" {
			continue
		}
		id := call.Text("id")
		if function := call.First("function", "custom").Object(); function.Has("name") {
			call = function
		}
		p.ask(request{id: id, tool: call.Text("name", "function"), arguments: call.First("arguments", "args", "input")})
		count++
	}
	return count
}

func (p *Part) blockCalls(content lazyjson.Value, once bool) {
	for block := range content.Objects() {
		switch kind := block.Text("type"); {
		case kind == "tool_use", kind == "mcp_tool_use":
			p.ask(request{id: block.Text("id"), tool: block.Text("name"), arguments: block.Get("input"), once: once})
		case kind == "mcp_tool_result":
			p.answer(block.Text("tool_use_id"), "", p.judgeResult(block))
		case !strings.HasSuffix(kind, "_tool_result"): // of a tool that the provider runs
			p.passOver(block, "text", "thinking", "server_tool_use")
		}
	}
}

// blockResults reads the tool results in the content.
func (p *Part) blockResults(content lazyjson.Value, judge func(block lazyjson.Object) callResult) {
	for block := range content.Objects() {
		if block.Text("type") == "tool_result" {
			p.answer(block.Text("tool_use_id"), "", judge(block))
		} else {
			p.passOver(block, "text")
		}
	}
}

func (p *Part) toolResult(m lazyjson.Object) {
	for together := range m.Get("tool_messages").Objects() {
		p.message(together)
	}
	if m.Text("requestor") != "user" && !m.Get("tool_messages").IsList() {
		p.answer(m.Text("tool_call_id", "id"), m.Text("name"), p.judgeResult(m))
	}
}

// judgeResult uses a result's error flag if it has one, and otherwise its text.
func (p *Part) judgeResult(result lazyjson.Object) callResult {
	text := TextOf(result.Get("content"))
	mark := result.First("is_error", "error")
	if result.Text("status") == "error" {
		mark = lazyjson.Value("true")
	}
	if !mark.Exists() {
		return p.byText(text)
	}
	v := p.byFlagOrText(vocab.IsError(mark.Written()), text)
	if vocab.IsError(mark.Written()) && !mark.IsTrue() {
		v.fallback = v.message
		v.message = mark.Written()
	}
	return v
}

// hostedItems are of the tools that the provider runs within a reply.
var hostedItems = strings.Fields("web_search_call file_search_call code_interpreter_call image_generation_call tool_search_call tool_search_output mcp_list_tools")

// item reads one of the Responses API that is no message.
func (p *Part) item(item lazyjson.Object) {
	kind, id := item.Text("type"), item.Text("call_id", "id")
	switch {
	case kind == "function_call", kind == "custom_tool_call", kind == "mcp_call":
		p.ask(request{id: id, tool: item.Text("name"), arguments: item.First("arguments", "input")})
	case kind == "local_shell_call", kind == "shell_call", kind == "apply_patch_call", kind == "computer_call":
		p.ask(request{id: id, tool: strings.TrimSuffix(kind, "_call"), arguments: item.First("action", "operation")})
	case strings.HasSuffix(kind, "_call_output") && item.Text("status") == "failed":
		p.answer(id, "", p.byFlag(true, item.Get("output")))
	case strings.HasSuffix(kind, "_call_output"):
		p.answer(id, "", p.byOutput(TextOf(item.Get("output"))))
	case kind == "":
		p.hasUnknownRole = true
	default:
		p.passOver(item, hostedItems...)
	}
	if kind == "mcp_call" {
		p.answer(id, "", p.byFlag(item.Get("error").IsSet(), item.Get("error")))
	}
}

// isMessage reports whether an object is something that message reads.
func isMessage(o lazyjson.Object) bool {
	if IsRole(o.Text("role")) {
		return true
	}
	kind := o.Text("type")
	return kind == "reasoning" && o.Has("summary") || strings.Contains(kind, "_call") && o.Has("call_id") && isItemKind(kind)
}

// opensList is isMessage, and also accepts items that are recognisable only as the first of a list.
func opensList(o lazyjson.Object) bool {
	switch o.Text("type") {
	case "mcp_list_tools", "mcp_call", "web_search_call", "file_search_call", "code_interpreter_call":
		return true
	}
	return isMessage(o) || IsRole(roleOf(o))
}

func isItemKind(kind string) bool {
	switch strings.TrimSuffix(kind, "_output") {
	case "function_call", "custom_tool_call", "local_shell_call", "shell_call", "apply_patch_call", "computer_call":
		return true
	}
	return false
}
