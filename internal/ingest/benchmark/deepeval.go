package benchmark

import (
	"cmp"
	"regexp"

	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/runs"
)

// IsDeepEval reports whether a record is a test run of DeepEval's.
func IsDeepEval(o lazyjson.Object) bool {
	run := deepEvalRun(o)
	return run.Get("testCases").IsList() && (run.Has("conversationalTestCases", "metricsScores") || run.Get("testCases").FirstObject().Has("metricsData"))
}

func deepEvalRun(o lazyjson.Object) lazyjson.Object {
	if inner := o.Get("testRunData"); inner.IsObject() {
		return inner.Object()
	}
	return o
}

// DeepEval reads such a record. Its own durations and costs are those of the judging, and are not the agent's.
func DeepEval(o lazyjson.Object) (results []Result) {
	run := deepEvalRun(o)
	var inputs []string
	firstInput, isShared := map[string]string{}, map[string]bool{} // by name
	for _, list := range []string{"testCases", "conversationalTestCases"} {
		for testCase := range run.Get(list).Objects() {
			r, input := deepEvalCase(testCase), testCase.First("input", "scenario").Digest()
			results = append(results, r)
			inputs = append(inputs, input)
			firstInput[r.task] = cmp.Or(firstInput[r.task], input)
			isShared[r.task] = isShared[r.task] || input != firstInput[r.task]
		}
	}
	for i, r := range results {
		if isShared[r.task] { // the cases of one test function all have its name
			results[i].task += " " + inputs[i]
		}
	}
	return results
}

// numberedCase is the name that a case gets by its place, which tells nothing of its task.
var numberedCase = regexp.MustCompile(`^((conversational_)?test_case_\d+)?$`)

func deepEvalCase(o lazyjson.Object) Result {
	r := Result{task: o.Text("name"), cost: o.Get("tokenCost").Amount(), seconds: o.Get("completionTime").Amount()}
	if input := o.First("input", "scenario"); numberedCase.MatchString(r.task) && input.Exists() {
		r.task = runs.InputTask + input.Digest()
	}
	if verdict := o.Get("success"); verdict.IsSet() {
		r.outcome = succeededIf(verdict.IsTrue())
	}
	for metric := range o.Get("metricsData").Objects() {
		if metric.Get("success").IsFalse() {
			r.failedCheck = cmp.Or(r.failedCheck, metric.Text("name"))
		}
	}
	return r
}
