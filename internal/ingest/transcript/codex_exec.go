package transcript

import "github.com/agentodds/agentodds/internal/lazyjson"

// IsCodexExec reports whether a record is one of the events that `codex exec --json` prints.
func IsCodexExec(event lazyjson.Object) bool {
	switch event.Text("type") {
	case "thread.started":
		return event.Has("thread_id")
	case "item.completed":
		return event.Get("item").IsObject()
	}
	return false
}

// CodexExec reads any such event. A turn's usage is that of its whole thread so far.
func CodexExec(event lazyjson.Object, options Options) *Part {
	p := logPart(options)
	switch event.Text("type") {
	case "thread.started":
		p.Identity = session(event.Text("thread_id"))
		p.isEcho = true
		p.Opens = true
	case "item.completed":
		item := event.Get("item").Object()
		if tool, arguments := p.codexTool(item); tool != "" {
			p.ask(request{tool: tool, arguments: arguments})
			p.answer("", "", p.codexVerdict(item))
		}
	case "turn.completed":
		p.total = usageOf(event.Get("usage"), nil)
		p.goesOn = true
	case "turn.failed", "error":
		p.stop(event.Text("error.message", "message"))
	default:
		p.passOver(event)
	}
	return p
}
