package ingest

import (
	"fmt"
	"strings"
	"testing"
)

func logOf(trace string, time int, attributes ...string) string {
	return fmt.Sprintf(`{"resourceLogs": [{"scopeLogs": [{"logRecords": [{"traceId": %q, "timeUnixNano": %d, %s}]}]}]}`+"\n", trace, time, attributeList(attributes...))
}

func TestACallsErrorMayBeElsewhere(t *testing.T) {
	const callID = "gen_ai.tool.call.id"
	root := at{1, 0, 1, 99}.agent()
	twice := traceOf(root, at{2, 1, 10, 20}.call("a", callID, "x"), at{3, 1, 30, 40}.call("a", callID, "y"))
	ended := func(time int, success string, more ...string) string {
		return logOf("a1", time, append(more, "function_name", "a", "success", success)...)
	}
	returning := func(result string) string { return traceOf(root, at{2, 1, 10, 20}.call("a", "output.value", result)) }
	for name, c := range map[string][2]string{
		"on a part of it":       {traceOf(root, at{2, 1, 10, 20}.call("a", callID, "x"), failing(at{3, 2, 11, 19}.span(callID, "x"))), " ? a0!\n"},
		"not on any child":      {traceOf(root, at{2, 1, 10, 20}.call("a", callID, "x"), failing(at{3, 2, 11, 19}.span())), " ? a0\n"},
		"not on another's part": {traceOf(root, at{2, 1, 10, 20}.call("a", callID, "x"), failing(at{3, 2, 11, 19}.span(callID, "y"))), " ? a0\n"},
		"in a log, by order":    {ended(41, "false") + ended(21, "true") + twice, " ? a0 a1!\n"},
		"in a log, by id":       {twice + ended(50, "false", "tool_use_id", "y"), " ? a0 a1!\n"},
		"in a log, by time":     {twice + ended(41, "false"), " ? a0 a1!\n"},
		"sent again":            {twice + strings.Repeat(ended(21, "false")+ended(41, "true"), 2), " ? a0! +a0\n"},
		"in its session's log": {
			strings.Replace(twice, root, at{1, 0, 1, 99}.span("session.id", "s"), 1) + logOf("", 41, "session.id", "s", "tool_name", "a", "success", "false"), " ? a0 a1!\n",
		},
		"ending together":     {twice + ended(41, "false") + ended(41, "false"), " ? a0! +a0!\n"},
		"with no call's span": {traceOf(root) + ended(21, "false") + ended(41, "true"), " ? a0! +a0\n"},
		"only in a log":       {twice + ended(5, "false"), " ? a0! +a0 a1\n"},
		"refused, in a log":   {twice + ended(21, "false", "decision", "reject"), " ? a0 a1\n"},
		"in a tool's message": {returning(`{"type": "tool", "data": {"content": "late", "status": "error"}}`), " ? a0!\n"},
		"in MCP's result":     {returning(`{"content": [], "isError": true}`), " ? a0!\n"},
		"not in its data":     {returning(`{"job": 4, "status": "error"}`), " ? a0\n"},
		"in LangSmith's outputs": {
			`{"id": "a", "trace_id": "a", "run_type": "tool", "name": "a", "outputs": {"output": {"kwargs": {"content": "late", "status": "error"}}}}`, " ? a0!\n",
		},
	} {
		t.Run(name, func(t *testing.T) { checkReads(t, c[0], Options{}, c[1]) })
	}
}

func TestARootWithARemoteParentStopsItsRun(t *testing.T) {
	solved := Options{OutcomeAttribute: "solved"}
	remote := func(span string) string { return `{"flags": 768, ` + span[1:] }
	call := at{2, 1, 2, 3}.call("a")
	checkReads(t, traceOf(remote(failing(at{1, 9, 1, 9}.span("solved", "no"))), call), solved, " gave-up a0\n")
	checkReads(t, traceOf(failing(at{1, 9, 1, 9}.span("solved", "no", "gen_ai.operation.name", "invoke_agent")), call), solved, " gave-up a0\n")
	checkReads(t, traceOf(failing(at{1, 9, 1, 9}.span("solved", "no")), call), solved, " gave-up a0\n")
	checkReads(t, traceOf(at{1, 0, 1, 9}.span("solved", "no"), call, remote(failing(at{3, 1, 4, 5}.span()))), solved, " wrong a0\n")
}

func TestTracesOfOneStepEachAreTheirConversationsRun(t *testing.T) {
	in := func(trace string, spans ...string) string {
		return strings.ReplaceAll(traceOf(spans...), `"a1"`, `"`+trace+`"`)
	}
	root := func(place at, operation, conversation string) string {
		return place.span("gen_ai.operation.name", operation, "gen_ai.conversation.id", conversation)
	}
	const second = 1_000_000_000
	steps := in("b1", root(at{1, 0, second, 2 * second}, "llm_call", "c")) +
		in("b2", at{3, 2, 2 * second, 3 * second}.call("a"), root(at{2, 0, 2 * second, 3 * second}, "schedule_tool_calls", "c")) +
		in("b3", root(at{4, 0, 3 * second, 4 * second}, "schedule_tool_calls", "c"), at{5, 4, 3 * second, 4 * second}.call("b")) +
		logOf("b2", 0, "function_name", "a", "success", "false") + logOf("", 0, "session.id", "c", "function_name", "b", "success", "false")
	if run := checkReads(t, steps, Options{}, " ? a0! b1!\n").Runs[0]; run.ID != "c" || run.Seconds != 3 {
		t.Errorf("run %s took %v seconds", run.ID, run.Seconds)
	}
	test := func(id int, task string) string {
		return in(task, at{id, 0, 1, 2}.span("gen_ai.operation.name", "chat", "gen_ai.conversation.id", "c", "task", task))
	}
	checkReads(t, test(1, "a")+test(2, "b"), Options{TaskAttribute: "task"}, "a ?\nb ?\n")
	turns := in("b1", root(at{1, 0, 1, 2}, "invoke_agent", "c")) + in("b2", root(at{2, 0, 3, 4}, "invoke_agent", "c"))
	checkReads(t, turns, Options{}, " ?\n ?\n")
}

func TestParentsGiveLangSmithsTrace(t *testing.T) {
	checkReads(t, `[{"id": "c", "run_type": "tool", "name": "renew", "parent_run_id": "b", "error": "closed"},
		{"id": "b", "run_type": "chain", "parent_run_id": "a"},
		{"id": "a", "run_type": "chain", "parent_run_id": null, "end_time": "2026-03-01T09:30:00Z"}]`, Options{}, " ? renew0!\n")
}

func TestAnUnknownOperationThatNamesAToolIsToldOf(t *testing.T) {
	set := checkReads(t, traceOf(at{1, 0, 1, 9}.span("gen_ai.operation.name", "use_tool", "gen_ai.tool.name", "a")), Options{}, " ?\n")
	checkWarns(t, set, `"use_tool" name a tool`)
}
