package transcript

import (
	"bytes"
	"strings"

	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/runs"
)

// Tau reads the messages of τ-bench or τ²-bench. Agents in the react style write their
// calls as text, after "Action:", and are given the results as the user's words.
func Tau(messages lazyjson.Value, options Options) *Part {
	p := &Part{options: options, outlining: runs.OfAll}
	var before lazyjson.Value
	for m := range messages.Objects() {
		p.message(m)
		content := m.Get("content")
		if m.Text("role") == "user" && bytes.HasPrefix(content, []byte(`"`+reactOutput)) {
			p.reactCall(before.Text(), content.Text())
		}
		before = content
	}
	return p
}

const reactAction, reactOutput = "Action:", "API output: "

func (p *Part) reactCall(asked, output string) {
	start := strings.LastIndex(asked, reactAction)
	if start < 0 {
		return
	}
	action := objectIn(asked[start+len(reactAction):]) // a call without a name still counts
	p.ask(request{tool: action.Text("name"), arguments: action.Get("arguments")})
	p.answer("", "", p.byText(strings.TrimPrefix(output, reactOutput)))
}

// Tau2 reads a simulation of τ²-bench. A voice run has ticks, and a result may come some ticks after its call.
func Tau2(simulation lazyjson.Object, options Options) *Part {
	messages, ticks := simulation.Get("messages"), simulation.Get("ticks")
	if !ticks.IsList() {
		return Tau(messages, options)
	}
	p := &Part{options: options, outlining: runs.OfAll}
	asked := 0
	for tick := range ticks.Objects() {
		said := tick.Get("agent_chunk").Object()
		p.reply(0, "", usageOf(said.Get("usage"), said.Get("cost")))
		asked += p.chatCalls(tick.Get("agent_tool_calls"))
		for result := range tick.Get("agent_tool_results").Objects() {
			p.toolResult(result)
		}
	}
	if asked == 0 && messages.FirstObject() != nil {
		return Tau(messages, options)
	}
	return p
}
