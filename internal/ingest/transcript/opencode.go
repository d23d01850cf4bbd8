package transcript

import (
	"cmp"
	"strings"

	"github.com/agentodds/agentodds/internal/lazyjson"
)

// IsOpenCode reports whether a record is a session that OpenCode has exported, or an event that it prints as JSON.
func IsOpenCode(record lazyjson.Object) bool {
	if record.Has("sessionID") {
		return record.Has("type") && record.First("part", "error").IsObject()
	}
	return record.Get("info").IsObject() && record.Get("messages").FirstObject().Has("parts")
}

// OpenCode reads an export, or any such event.
func OpenCode(record lazyjson.Object, options Options) *Part {
	p := logPart(options)
	if !record.Has("messages") {
		p.openCodeEvent(record)
		return p
	}
	info := record.Get("info").Object()
	p.Identity = session(info.Text("id"))
	p.Parent = info.Text("parentID")
	p.IsSubAgent = p.Parent != ""
	p.Opens = true
	for message := range record.Get("messages").Objects() {
		p.openCodeMessage(message.Get("info").Object(), message.Get("parts"))
	}
	return p
}

func (p *Part) openCodeMessage(info lazyjson.Object, parts lazyjson.Value) {
	isReply := info.Text("role") == "assistant"
	p.at(info.Get("time.created"), !isReply)
	if !isReply {
		return
	}
	p.model = cmp.Or(p.model, info.Text("modelID"))
	p.stopped = info.Get("error").IsSet()
	p.failure = info.Text("error.data.message", "error.name")
	p.reply(0, info.Text("id"), openCodeUsage(info))
	for part := range parts.Objects() {
		p.openCodePart(part)
	}
	p.at(info.Get("time.completed"), false)
}

func (p *Part) openCodeEvent(event lazyjson.Object) {
	p.Thread = event.Text("sessionID")
	p.Identity = session(p.Thread)
	if event.Text("type") == "error" {
		p.stop(event.Text("error.data.message", "error.name"))
		return
	}
	part := event.Get("part").Object()
	if part == nil {
		p.passOver(event)
		return
	}
	p.goesOn = true
	p.reply(0, part.Text("messageID"), openCodeUsage(part))
	p.openCodePart(part)
	p.at(event.Get("timestamp"), false)
}

func openCodeUsage(o lazyjson.Object) spending {
	tokens := o.Get("tokens").Object()
	return spending{sumOf(tokens, "input", "output", "reasoning", "cache.read", "cache.write"), sumOf(tokens, "cache.read"), sumOf(o, "cost")}
}

func (p *Part) openCodePart(part lazyjson.Object) {
	if part.Text("type") != "tool" {
		p.passOver(part)
		return
	}
	id, state := part.Text("callID", "id"), part.Get("state").Object()
	p.at(state.Get("time.start"), false)
	p.ask(request{id: id, tool: part.Text("tool"), arguments: state.Get("input")})
	p.at(state.Get("time.end"), false)
	text := state.Text("error", "output")
	switch {
	case state.Get("metadata.interrupted").IsTrue(), isOpenCodeRefusal(text):
		p.answer(id, "", callResult{text: text})
	case state.Text("status") == "error", part.Text("tool") == "invalid": // which stands in for a call that it could not parse
		p.answer(id, "", failure(text))
	case isFailingCode(state.Text("metadata.exit")):
		p.answer(id, "", commandFailure(text))
	default:
		p.answer(id, "", callResult{text: text})
	}
}

func isOpenCodeRefusal(text string) bool {
	text = strings.TrimPrefix(text, "Error: ")
	return text == "Tool execution aborted" || strings.HasPrefix(text, "The user has specified a rule") || strings.HasPrefix(text, "The user dismissed")
}
