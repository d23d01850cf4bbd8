package transcript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/lazyjson"
)

// SuspectKind gives the type of a record that no reader knows, if its name or its keys are those of a call or an error.
func SuspectKind(record lazyjson.Object) string {
	kind := record.Text("type", "role")
	lower := strings.ToLower(kind)
	isInName := func(word string) bool { return strings.Contains(lower, word) }
	if slices.ContainsFunc([]string{"tool", "call", "exec", "command", "error", "fail"}, isInName) ||
		record.Has("exit_code", "is_error", "isError", "tool_use_id", "tool_call_id", "toolCallId", "callID", "toolCalls", "arguments") {
		return cmp.Or(kind, "untyped")
	}
	return ""
}

// passOver notes a record that is not read, unless it is of one of the kinds that are known to add nothing.
func (p *Part) passOver(record lazyjson.Object, harmless ...string) {
	if !slices.Contains(harmless, record.Text("type")) {
		p.UnknownKind = cmp.Or(p.UnknownKind, SuspectKind(record))
	}
}
