package transcript

import (
	"strings"

	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/runs"
)

// IsATIF reports whether a record is a trajectory in the Agent Trajectory Interchange Format.
func IsATIF(record lazyjson.Object) bool {
	return strings.HasPrefix(record.Text("schema_version"), "ATIF-") && record.Get("steps").IsList()
}

// ATIF reads such a record. Steps that were copied from another trajectory are that one's.
func ATIF(record lazyjson.Object, options Options) *Part {
	p := &Part{options: options}
	p.agent = record.Text("agent.name")
	p.model = record.Text("agent.model_name")
	totals := record.Get("final_metrics").Object()
	p.total.tokens = sumOf(totals, "total_prompt_tokens", "total_completion_tokens")
	p.total.cached = totals.Get("total_cached_tokens").Amount()
	p.total.cost = totals.Get("total_cost_usd").Amount()
	p.atifSteps(record, 0)
	return p
}

// atifSteps reads a trajectory, and then those of its sub-agents that lie within it.
func (p *Part) atifSteps(trajectory lazyjson.Object, caller runs.Caller) {
	for step := range trajectory.Get("steps").Objects() {
		if !step.Get("is_copied_context").IsTrue() {
			p.atifStep(step, caller)
		}
	}
	for inner := range trajectory.Get("subagent_trajectories").Objects() {
		p.atifSteps(inner, subAgent(inner.Text("trajectory_id", "session_id")))
	}
}

func (p *Part) atifStep(step lazyjson.Object, caller runs.Caller) {
	if caller == 0 { // the wait for a sub-agent has its time
		p.at(step.Get("timestamp"), step.Text("source") == "user")
	}
	metrics := step.Get("metrics")
	if metrics.IsSet() || step.Get("tool_calls").IsList() {
		p.reply(caller, "", usageOf(metrics, metrics.Get("cost_usd")))
	}
	asked := false
	for call := range step.Get("tool_calls").Objects() {
		p.ask(request{id: call.Text("tool_call_id"), tool: call.Text("function_name"), arguments: call.Get("arguments")})
		asked = true
	}
	for result := range step.Get("observation.results").Objects() {
		id := result.Text("source_call_id")
		switch {
		case id == "" && !asked:
		case result.First("extra.is_error", "extra.tool_result_is_error").IsTrue():
			p.answer(id, "", p.byFlag(true, result.Get("content")))
		default:
			p.answer(id, "", p.byText(TextOf(result.Get("content"))))
		}
	}
}
