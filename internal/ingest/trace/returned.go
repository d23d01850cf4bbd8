package trace

import (
	"cmp"
	"strings"

	"github.com/agentodds/agentodds/internal/ingest/transcript"
	"github.com/agentodds/agentodds/internal/lazyjson"
)

// returnedError is the message of a result that is flagged as an error, or "". A framework that hands an error to the
// model raises none, so its span is clean: the flag is on LangChain's tool message, or on MCP's result.
func returnedError(result string) string {
	if !strings.Contains(result, `"error"`) && !strings.Contains(result, `"isError"`) {
		return ""
	}
	o := lazyjson.Value(result).Object()
	for _, wrapping := range []string{"output", "update", "kwargs", "data"} {
		if inner := o.Get(wrapping); inner.IsObject() && !o.Has("content") {
			o = inner.Object()
		}
		if wrapping == "update" && o.Has("messages") { // of a command to the graph
			o = o.Get("messages").FirstObject()
		}
	}
	if !o.Has("content") || o.Text("status") != "error" && !o.Get("isError").IsTrue() {
		return ""
	}
	return cmp.Or(transcript.TextOf(o.Get("content")), "error")
}
