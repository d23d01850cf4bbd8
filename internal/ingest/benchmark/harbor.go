package benchmark

import (
	"cmp"
	"path"
	"strings"

	"github.com/agentodds/agentodds/internal/lazyjson"
)

// IsHarbor reports whether a record is the result or the settings of a trial of Harbor's, or the result of a whole job.
func IsHarbor(o lazyjson.Object) bool {
	isResult := o.Has("trial_name") && o.Has("task_name") && o.Has("verifier_result", "exception_info", "agent_info")
	return isResult || isTrialConfig(o) || o.Has("n_total_trials")
}

func isTrialConfig(o lazyjson.Object) bool {
	return o.Has("trial_name") && o.Has("trials_dir") && o.Get("task").IsObject()
}

// Harbor reads such a record. A trial that crashed has no reward, and so no outcome.
func Harbor(o lazyjson.Object) (results []Result) {
	if isTrialConfig(o) {
		task := path.Base(o.Text("task.path", "task.name"))
		return []Result{{id: o.Text("trial_name"), task: task, model: o.Text("agent.model_name"), scope: trialConfig}}
	}
	if o.Has("trial_name") {
		return []Result{harborTrial(o)}
	}
	for trial := range o.Get("trial_results").Objects() {
		results = append(results, harborTrial(trial))
	}
	return results
}

func harborTrial(o lazyjson.Object) Result {
	r := trialOf(o)
	r.task = o.Text("task_name")
	r.agent = o.Text("agent_info.name")
	r.model = o.Text("config.agent.model_name", "agent_info.model_info.name")
	r.addHarborWork(o)
	if !o.Get("agent_result").IsSet() {
		for step := range o.Get("step_results").Objects() {
			r.addHarborWork(step)
		}
	}
	verified := o.Get("verifier_result").Object()
	for _, m := range verified.Get("rewards").Object() {
		r.rewards = append(r.rewards, reward{m.Name, m.Value.Text()})
	}
	if only := verified.Text("reward"); only != "" {
		r.rewards = append(r.rewards, reward{"reward", only})
	}
	return r
}

// addHarborWork adds what the agent used in a trial, or in one of its steps.
func (r *Result) addHarborWork(o lazyjson.Object) {
	used, times := o.Get("agent_result").Object(), o.Get("agent_execution").Object()
	start := times.Get("started_at").Instant()
	r.tokens += used.Get("n_input_tokens").Amount() + used.Get("n_output_tokens").Amount()
	r.cost += used.Get("cost_usd").Amount()
	r.start = cmp.Or(r.start, start)
	r.seconds += start.SecondsTo(times.Get("finished_at").Instant())
	r.failure = cmp.Or(r.failure, o.Text("exception_info.exception_type"))
	r.stopped = r.stopped || o.Get("exception_info").IsSet()
}

// trialOf names a trial. Its job's file and its own both have its result.
func trialOf(o lazyjson.Object) Result {
	name := o.Text("trial_name")
	r := Result{id: name, scope: trialResult}
	if id := o.Text("id"); id != "" {
		r.copyKey = id + " " + name
	}
	return r
}

// IsTerminalBench reports whether a record is the result of a trial of Terminal-Bench 1.
func IsTerminalBench(o lazyjson.Object) bool { return o.Has("is_resolved") && o.Has("task_id") }

// TerminalBench reads such a record. Its harness counts a trial with no verdict as failed.
func TerminalBench(o lazyjson.Object) []Result {
	r := trialOf(o)
	r.task = o.Text("task_id")
	r.outcome = succeededIf(o.Get("is_resolved").IsTrue())
	r.tokens = o.Get("total_input_tokens").Amount() + o.Get("total_output_tokens").Amount()
	r.start = o.Get("agent_started_at").Instant()
	r.seconds = r.start.SecondsTo(o.Get("agent_ended_at").Instant())
	for _, test := range o.Get("parser_results").Object() {
		if test.Value.Text() == "failed" {
			name, _, _ := strings.Cut(test.Name, " - ") // a message may follow
			r.failedCheck = cmp.Or(r.failedCheck, name)
		}
	}
	switch mode := o.Text("failure_mode"); mode {
	case "", "unset", "none":
	case "test_timeout", "parse_error": // of the tests, once the agent was done
		r.failure = mode
	default:
		r.failure = mode
		r.stopped = true
	}
	return []Result{r}
}

// IsTrial reports whether a record is of one trial, of a harness that gives each a folder.
func IsTrial(o lazyjson.Object) bool {
	return o.Has("trial_name") && (IsHarbor(o) || IsTerminalBench(o))
}
