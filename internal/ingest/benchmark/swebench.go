package benchmark

import (
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/runs"
)

// IsSWEBench reports whether a record is a report of SWE-bench's: of a whole evaluation, or of instances by their ids.
func IsSWEBench(o lazyjson.Object) bool { return isSummary(o) || len(o) > 0 && isInstanceReport(o[0]) }

// isSummary is false of Terminal-Bench's results, which list ids too.
func isSummary(o lazyjson.Object) bool {
	return o.Get("resolved_ids").IsList() && o.Has("submitted_ids", "unresolved_ids") && !o.Has("results")
}

func isInstanceReport(m lazyjson.Member) bool {
	report := m.Value.Object()
	isID := m.Name != "report" && strings.ContainsAny(m.Name, "-0123456789")
	return report.Has("resolved") && (isID || m.Name != "report" && report.Has("patch_exists"))
}

// SWEBench reads such a record.
func SWEBench(o lazyjson.Object) (results []Result) {
	if isSummary(o) {
		return summaryOf(o)
	}
	for _, m := range o {
		if report := m.Value.Object(); report.Has("resolved") {
			results = append(results, Result{task: m.Name, outcome: succeededIf(report.Get("resolved").IsTrue()), failedCheck: failedTests(report), scope: instanceReport})
		}
	}
	return results
}

// failedTests names the first group of tests with a failure: those that the patch should fix, or those that it should not break.
func failedTests(report lazyjson.Object) string {
	for _, group := range []string{"FAIL_TO_PASS", "PASS_TO_PASS"} {
		for range report.Get("tests_status." + group + ".failure").Items() {
			return group
		}
	}
	return ""
}

// summaryOf has a run for each instance that was submitted. As in its harness, an error is a failure: the patch
// did not apply, or its tests timed out. Only a fault of the infrastructure gives no outcome.
func summaryOf(o lazyjson.Object) (results []Result) {
	ids := func(key string) (list []string) {
		for id := range o.Get(key).Items() {
			list = append(list, id.Text())
		}
		return list
	}
	known := map[string]Result{}
	note := func(key string, r Result) {
		for _, id := range ids(key) {
			known[id] = r
		}
	}
	note("error_ids", Result{outcome: runs.Failed, failure: "the patch could not be tested"})
	note("infra_failure_ids", Result{outcome: runs.NoOutcome})
	note("empty_patch_ids", Result{outcome: runs.Failed, stopped: true, failure: "empty patch"})
	note("resolved_ids", Result{outcome: runs.Succeeded})

	submitted := ids("submitted_ids")
	if !o.Has("submitted_ids") {
		submitted = slices.Concat(ids("resolved_ids"), ids("unresolved_ids"), ids("empty_patch_ids"), ids("error_ids"), ids("infra_failure_ids"))
	}
	slices.Sort(submitted)
	for _, id := range slices.Compact(submitted) {
		r, found := known[id]
		if !found {
			r.outcome = runs.Failed
		}
		r.task = id
		r.scope = summary
		results = append(results, r)
	}
	return results
}
