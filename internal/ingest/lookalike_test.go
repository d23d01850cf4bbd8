package ingest

import (
	"strings"
	"testing"
)

func TestRowsThatAreNoRunsAreRefusedWithoutAHint(t *testing.T) {
	for input, want := range map[string]string{
		"trace_id,span_id,status\na,1,ok\na,2,error\n":                                        `spans, by their "span_id"`,
		"role,text,success\nuser,hi,true\nassistant,hello,true\n":                             `messages, by their "role"`,
		"run_id,event,success\na,tool_start,true\na,tool_end,false\n":                         `events, by their "event"`,
		"run,tool,type,error\na,pay,tool_call,\na,pay,tool_result,\n":                         `events, by their "type"`,
		`{"level": "info", "status": null} {"level": "error", "status": "failed"}`:            `events, by their "level"`,
		"id,success,operation_Id,operation_ParentId\na,true,t,t\nb,false,t,a\n":               `spans, by their "operation_ParentId"`,
		"conversation_id,sender,status\nc,user,ok\nc,assistant,error\n":                       `messages, by their "sender"`,
		"session,event,tool,success\ns,tool_decision,pay,\ns,tool_result,pay,true\n":          `events, by their "event"`,
		`[{"ts": 1, "type": "say", "say": "text", "text": "hi"}]`:                             "Cline",
		"\n# aider chat started at 2026-03-01 09:30:00\n\n#### renew, please\n":               "Aider",
		`{"testcase": "a", "edit_format": "diff", "tests_outcomes": [true]}`:                  "Aider",
		`{"id": "s", "appName": "desk", "events": [{"author": "user", "invocationId": "e"}]}`: "ADK",
		`{"a-1": {"model_name_or_path": "m", "model_patch": ""}}`:                             "SWE-bench predictions",
		`{"instance_id": "a-1", "model_name_or_path": "m", "model_patch": "", "ok": true}`:    "SWE-bench predictions",
	} {
		_, err := fromText(t, input, Options{})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "--column") {
			t.Errorf("%q should be refused as %s, with no word of --column: %v", input, want, err)
		}
	}
}

func TestRowsThatMayBeRunsGetAHint(t *testing.T) {
	const events = "event,result\nrun_finished,pass\nrun_aborted,fail\n"
	checkRefuses(t, events, Options{}, "--column outcome=COLUMN")
	checkReads(t, events, withColumns(t, "outcome=result"), " ok\n failed\n")
	checkRefuses(t, "task,mood\na,yes\n", Options{}, "--column outcome=COLUMN")
}

func TestRunsWithSuchColumnsAreStillRuns(t *testing.T) {
	for _, input := range []string{
		"task,trace_id,span_id,passed\na,t1,1,yes\nb,t2,2,no\n",
		`{"task": "a", "role": "admin", "content": "x", "passed": true} {"task": "b", "role": "user", "content": "y", "passed": false}`,
		"task,author,success\na,human,yes\nb,ai,no\n",
		"task,type,success\na,tool_use,yes\nb,message,no\n",
		"task,role,level,success\na,clerk,error,yes\nb,user,info,no\n",
	} {
		checkReads(t, input, Options{}, "a ok\nb failed\n")
	}
}
