package ingest

import (
	"fmt"
	"strings"
	"testing"
)

func TestTheWayAnErrorIsWrittenChangesNothing(t *testing.T) {
	const want = " ok get0! +get0\n wrong get0\n"
	rows := func(key, failed, passed string) string {
		const row = `{"run": %d, "tool": "get", %q: %s, "outcome": %q}` + "\n"
		return fmt.Sprintf(row, 1, key, failed, "pass") + fmt.Sprintf(row, 1, key, passed, "pass") + fmt.Sprintf(row, 2, key, passed, "fail")
	}
	for failed, passed := range map[string]string{
		`"late"`: `null`, `["late"]`: `[]`, `{"type": "late"}`: `{}`, `[{"code": 504}]`: `[{"code": null}]`,
		`{"type": "late", "cause": null}`: `{"type": null, "cause": {"a": {"b": {"c": null}}}}`, `"{'type': 'late'}"`: `"<nil>"`,
	} {
		for _, key := range []string{"error", "Exception", "toolError", "errors"} {
			checkReads(t, rows(key, failed, passed), Options{}, want)
		}
		checkReads(t, rows("problems", failed, passed), withColumns(t, "error=problems"), want)
		cell := func(value string) string { return `"` + strings.ReplaceAll(value, `"`, `""`) + `"` }
		checkReads(t, fmt.Sprintf("run,tool,error,outcome\n1,get,%s,pass\n1,get,%[2]s,\n2,get,%[2]s,fail\n",
			cell(failed), cell(strings.Trim(passed, `"`))), Options{}, want)
	}
	checkReads(t, rows("error", `{"id": 1, "text": "late"}`, `{"id": 2, "text": ""}`), withColumns(t, "error=error.text"), want)
}

func TestARunMayListItsErrors(t *testing.T) {
	checkReads(t, `{"success": 1, "calls": 5, "errors": ["late", {"code": 504}]} {"success": 0, "calls": 2, "errors": []}`,
		Options{}, " ok 2/5\n failed 0/2\n")
	checkReads(t, `{"success": 1, "calls": 5, "errors": null} {"success": 0, "calls": 2, "errors": ["late"]}`, Options{}, " ok 0/5\n failed 1/2\n")
	checkWarns(t, checkReads(t, "success,calls,errors\n1,5,\n0,2,1\n", Options{}, " ok\n failed 1/2\n"), "but not their errors")
}

func TestAnUnusedColumnOfErrorsIsAWarning(t *testing.T) {
	set := checkReads(t, `{"run": 1, "tool": "get", "success": true, "errors": ["late"]}`, Options{}, " ? get0\n")
	checkWarns(t, set, `"errors" is not used`)
}

func TestARunThatWasStoppedGaveUp(t *testing.T) {
	checkReads(t, "run,tool,error,outcome\n1,get,,timeout\n2,get,,Max steps\n3,get,,crashed\n4,get,,fail\n", Options{},
		" gave-up get0\n gave-up get0\n gave-up get0\n wrong get0\n")
}

func TestCapturedTerminalOutputIsNotBinary(t *testing.T) {
	checkReads(t, "run,tool,error\n1,get,10%\b\b\b20%\b\b\bfailed\a\n1,put,\x01\x02\x03\x04\n", Options{}, " ? get0! put1!\n")
	checkReads(t, "Log\a\a\a\nrun,tool,error\n1,get,\n", Options{}, " ? get0\n")
}

func TestAnyTaskNameCanBeRepeated(t *testing.T) {
	checkWarns(t, checkReads(t, "task,trial,ok\nairline 1,1,1\nairline 1,1,0\n", Options{}, "airline 1 ok\nairline 1 failed\n"),
		"1 run has the name of an earlier one")
	const alone = "task,ok\na,1\n"
	folder := folderOf(t, "a.csv", alone, "b.csv", alone)
	checkNoWarnings(t, checkFolder(t, "a ok\na ok\n", folder))
}

func TestSuspiciousCallsAreAWarning(t *testing.T) {
	checkWarns(t, checkReads(t, "run,tool,error\n1,get,fine\n2,put,fine\n", Options{}, " ? get0!\n ? put0!\n"),
		"Every call in the table runs failed (2 calls)")
	checkNoWarnings(t, checkReads(t, "task,ok\na,1\n", Options{}, "a ok\n"))
	checkNoWarnings(t, checkReads(t, fixture(t, "tau.json"), Options{}, sketches["tau.json"]))
	folder := folderOf(t, "a.csv", "run,tool,error\n1,get,\n", "b.json", `{"task_id": 1, "reward": 1, "traj": []}`)
	checkWarns(t, checkFolder(t, " ? get0\n1 ok\n", folder), "No τ-bench run has a tool call")
}
