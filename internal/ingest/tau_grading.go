package ingest

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/runs"
)

// An expectedAction is a call that a task of τ-bench or τ²-bench asks for.
type expectedAction struct {
	tool, arguments, source string
	line                    int
	isUsers                 bool
}

// tauGrading is a runs.Grading that is yet to be taken into a set.
type tauGrading struct {
	expected    []expectedAction // nil if the record does not list them
	failedCheck string
	writes      map[string]bool // by tool
	// isSolo says that there is no simulated user, so the agent has the user's tools too.
	isSolo bool
}

// The graders' checks that have no name of their own. Their text is the task's, and so is not kept.
const (
	outputCheck    = "required output"
	assertionCheck = "natural-language assertion"
)

// gradingOf shares one Grading among the trials of a task, as far as they were graded alike.
func (r *reader) gradingOf(task string, g tauGrading) *runs.Grading {
	for tool, writes := range g.writes {
		r.set.StateWrites(tool, writes)
	}
	if g.expected == nil && g.failedCheck == "" {
		return nil
	}
	grading := &runs.Grading{Expected: g.expectedCalls(r.set), FailedCheck: r.set.Intern(g.failedCheck)}
	if before := r.gradings[task]; reflect.DeepEqual(before, grading) {
		return before
	}
	r.gradings[task] = grading
	return grading
}

func (g tauGrading) expectedCalls(set *runs.Set) []runs.Call {
	if g.expected == nil {
		return nil
	}
	calls := make([]runs.Call, 0, len(g.expected))
	for _, a := range g.expected {
		if g.isSolo || !a.isUsers {
			calls = append(calls, set.NewCall(a.tool, a.arguments, runs.OfAll))
			set.Excerpts.Locate(calls[len(calls)-1], a.source, a.line)
		}
	}
	return calls
}

// actionsIn is nil only if there is no list.
func (p *parser) actionsIn(list lazyjson.Value) []expectedAction {
	if !list.IsList() {
		return nil
	}
	actions := []expectedAction{}
	for action := range list.Objects() {
		if within := action.Get("action"); within.IsObject() { // a check of it
			action = within.Object()
		}
		if action.Text("name") == "respond" { // which is no tool, but words to the user
			continue
		}
		arguments := action.First("kwargs", "arguments")
		a := expectedAction{source: p.file.source, tool: action.Text("name"), arguments: cmp.Or(onlyCompared(arguments, action.Get("compare_args")), "{}")}
		a.isUsers = action.Text("requestor") == "user"
		if lineOf := p.lineFinder(); lineOf != nil {
			a.line = lineOf(arguments)
		}
		actions = append(actions, a)
	}
	return actions
}

// onlyCompared keeps the arguments that the task names, if it names any.
func onlyCompared(arguments, names lazyjson.Value) string {
	if !names.IsList() {
		return arguments.Written()
	}
	var members []string
	for name := range names.Items() {
		if value := arguments.Get(name.Text()); value.Exists() {
			members = append(members, string(name)+":"+string(value))
		}
	}
	return "{" + strings.Join(members, ",") + "}"
}

func (p *parser) tauGrading(info lazyjson.Object) tauGrading {
	g := tauGrading{expected: p.actionsIn(info.Get("task.actions"))}
	if slices.ContainsFunc(info.Get("reward_info.info.outputs").Object(), func(m lazyjson.Member) bool { return m.Value.IsFalse() }) {
		g.failedCheck = outputCheck
	}
	return g
}

// tau2Grading goes only by the checks that count towards the reward.
func (p *parser) tau2Grading(simulation lazyjson.Object) tauGrading {
	reward := simulation.Get("reward_info").Object()
	g := tauGrading{expected: p.actionsIn(reward.Get("action_checks")), writes: map[string]bool{}}
	g.isSolo = isSolo(simulation.Get("messages"))
	if len(g.expected) == 0 { // the list is empty too where the actions were not checked
		g.expected = nil
	}
	for check := range reward.Get("action_checks").Objects() {
		if kind := check.Text("tool_type"); kind != "" {
			g.writes[check.Text("action.name")] = kind == "write"
		}
	}
	basis := reward.Get("reward_basis").Written()
	for _, kind := range []struct{ basis, key, name string }{
		{"ENV_ASSERTION", "env_assertions", ""}, {"COMMUNICATE", "communicate_checks", outputCheck},
		{"NL_ASSERTION", "nl_assertions", assertionCheck}, {"ACTION", "action_checks", ""},
	} {
		for check := range reward.Get(kind.key).Objects() {
			if check.First("met", "action_match").IsFalse() && (basis == "" || strings.Contains(basis, kind.basis)) {
				g.failedCheck = cmp.Or(g.failedCheck, kind.name, check.Text("env_assertion.func_name", "action.name"))
			}
		}
	}
	return g
}

func isSolo(messages lazyjson.Value) bool {
	for m := range messages.Objects() {
		if m.Text("role") == "user" {
			return false
		}
	}
	return messages.FirstObject() != nil
}

// tau2Tasks has the actions of each task that lists them, by its id.
func (p *parser) tau2Tasks(tasks lazyjson.Value) map[string][]expectedAction {
	asked := map[string][]expectedAction{}
	for task := range tasks.Objects() {
		asked[task.Text("id")] = p.actionsIn(task.Get("evaluation_criteria.actions"))
	}
	return asked
}
