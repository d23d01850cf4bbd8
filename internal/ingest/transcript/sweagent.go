package transcript

import (
	"regexp"
	"strings"

	"github.com/agentodds/agentodds/internal/lazyjson"
)

// IsSWEAgent reports whether a record is a trajectory of SWE-agent's.
func IsSWEAgent(record lazyjson.Object) bool {
	first := record.Get("trajectory").FirstObject()
	return first.Has("action") && first.Has("observation") && record.Has("environment", "info.model_stats", "info.exit_status")
}

// SWEAgent reads such a record. Its steps have the actions as text, and its history has them as calls if the model made any.
func SWEAgent(record lazyjson.Object, options Options) *Part {
	p := &Part{options: options}
	info := record.Get("info").Object()
	p.total = spending{tokens: sumOf(info, "model_stats.tokens_sent", "model_stats.tokens_received"), cost: sumOf(info, "model_stats.instance_cost")}
	if ending := info.Text("exit_status"); ending != "" && ending != "submitted" {
		p.stop(ending)
	}
	var asked input
	calls := 0
	for m := range record.Get("history").Objects() {
		if m.Get("is_demo").IsTrue() {
			continue
		}
		asked.read(m)
		switch m.Text("role") {
		case "assistant":
			asked.ended = true
			calls += p.chatCalls(m.Get("tool_calls"))
		case "tool":
			p.answer("", "", p.sweAgentResult(TextOf(m.Get("content"))))
		}
	}
	p.Input = asked.digest()
	if calls == 0 {
		p.textActions(record.Get("trajectory"))
	}
	return p
}

// textActions names each call by its command's first word.
func (p *Part) textActions(steps lazyjson.Value) {
	for step := range steps.Objects() {
		words := strings.Fields(step.Text("action"))
		if len(words) == 0 || strings.HasPrefix(words[0], "exit_") { // which is the harness's, at a limit
			continue
		}
		p.ask(request{tool: words[0], arguments: step.Get("action")})
		p.answer("", "", p.sweAgentResult(step.Text("observation")))
	}
}

// sweAgentError matches how its own commands, the shell and Python say that they failed. It records no exit codes.
var sweAgentError = regexp.MustCompile(`^(?:OBSERVATION:)?\s*(?:Your proposed edit has introduced|No replacement was performed|No file open|Usage: |File already exists|Invalid .view_range|` +
	`(?:File|Directory) \S+ not found|The path \S+ does not exist|Traceback \(most recent call last\)|(?:/bin/)?bash: |` +
	`EXECUTION TIMED OUT|The command '.*' was cancelled because|Your bash command contained syntax errors)`)

func (p *Part) sweAgentResult(text string) callResult {
	v := p.byText(text)
	if !v.byPattern && sweAgentError.MatchString(head(text)) {
		v.failed = true
		v.message = errorMessageIn(text, false)
	}
	return v
}
