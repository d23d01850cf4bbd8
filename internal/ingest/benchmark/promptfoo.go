package benchmark

import (
	"cmp"

	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/mask"
	"github.com/agentodds/agentodds/internal/text"
)

// IsPromptfoo reports whether a record is one of promptfoo's results.
func IsPromptfoo(o lazyjson.Object) bool {
	return o.Has("success") && o.Has("provider") &&
		(o.Has("namedScores", "gradingResult", "promptIdx") || o.Get("vars").IsObject())
}

// Promptfoo reads such a record. Its task is its variables, which are named by a digest, since they are the user's text.
func Promptfoo(o lazyjson.Object) []Result {
	r := Result{
		id: o.Text("id"), outcome: succeededIf(o.Get("success").IsTrue()),
		model: o.Text("provider.label", "provider.id", "provider"), prompt: promptName(o),
		tokens: o.First("response.tokenUsage.total", "tokenUsage.total").Amount(), cost: o.First("cost", "response.cost").Amount(),
		seconds: o.Get("latencyMs").Amount() / 1000,
	}
	r.task = promptfooTask(o)
	// A failed assertion gives its reason as an error too.
	const byError = "2"
	if o.Text("failureReason") == byError || !o.Get("gradingResult").IsSet() {
		r.failure = o.Text("error")
		r.stopped = r.failure != ""
	}
	for check := range o.Get("gradingResult.componentResults").Objects() {
		if check.Get("pass").IsFalse() {
			r.failedCheck = cmp.Or(r.failedCheck, check.Text("assertion.metric", "assertion.type"))
		}
	}
	return []Result{r}
}

// promptfooTask does not go by testIdx if it can help it, since each repeat of a test has its own.
func promptfooTask(o lazyjson.Object) string {
	vars, test := o.First("vars", "testCase.vars"), o.Get("testCase").Object()
	if vars.Object().Has("__repeatIndex", "__evalStepId", "_conversation", "sessionId") && test.Has("vars") { // which the harness adds to the user's
		vars = test.Get("vars")
	}
	switch {
	case len(vars.Object()) > 0:
		return "vars " + vars.Digest()
	case test.Has("description", "assert"):
		return "test " + lazyjson.Digest(test.Text("description")+test.Get("assert").Digest())
	}
	return "test " + o.Text("testIdx")
}

// promptName is its label, which may be all of its text.
func promptName(o lazyjson.Object) string {
	const longest = 40
	label := cmp.Or(o.Text("prompt.label", "prompt.display", "promptIdx"), "0")
	if short := text.Shorten(text.OneLine(mask.Name(label)), longest); short != label {
		return short + " " + lazyjson.Digest(label)
	}
	return label
}
