package transcript

import (
	"bytes"
	"cmp"
	"strings"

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
func MessageList(record lazyjson.Object, rule Rule) *Part {
	p := &Part{rule: rule}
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
		p.total.tokens = tokensIn(response.Get("usage"))
	}
	return p
}

// IsOneRequest reports whether a record is of one request to a model, whose usage and cost are not those of its messages.
func IsOneRequest(record lazyjson.Object) bool { return record.Has("response.choices") }

// input is what the user said before the first call. The first words alone may be an example that all tasks share.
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
		in.add(textOf(m.Get("content")))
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
func LoneMessage(record lazyjson.Object, rule Rule) *Part {
	p := &Part{rule: rule, Thread: record.Text("run_id", "conversation_id", "session_id", "thread_id", "trace_id", "task_id")}
	p.ID = p.Thread
	p.at(record.Get("timestamp"), record.Text("role") == "user" && record.Get("content").IsString())
	p.message(record)
	return p
}
