package ingest

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/internal/runs"
)

// randomID is long enough to be no other run's by chance.
func randomID(id string) string { return "toolu_0123456789abcdef" + id }

// claudeTurn is a reply of 100 tokens that calls the tool named as its id, at that second, and the result a second later.
func claudeTurn(keys, id string, second int, failed bool) string {
	const line = `{"type": %q, %s, "timestamp": "2026-03-01T09:30:%02dZ", "message": {%s}}` + "\n"
	reply := fmt.Sprintf(`"id": "m%s", "usage": {"input_tokens": 100}, "content": [{"type": "tool_use", "id": %q, "name": %[1]q, "input": {"n": 1}}]`, id, randomID(id))
	result := fmt.Sprintf(`"content": [{"type": "tool_result", "tool_use_id": %q, "content": "late", "is_error": %v}]`, randomID(id), failed)
	return fmt.Sprintf(line, "assistant", keys, second, reply) + fmt.Sprintf(line, "user", keys, second+1, result)
}

// claudeLog has a turn for each letter. That of "a" fails.
func claudeLog(session, ids string) (log string) {
	for _, id := range ids {
		log += claudeTurn(`"sessionId": "`+session+`"`, string(id), 2*int(id-'a'), id == 'a')
	}
	return log
}

func claudeSubAgent(session, agent, ids string) string {
	return claudeLog(session+`", "isSidechain": true, "agentId": "`+agent, ids)
}

func codexLine(kind, payload string) string {
	return fmt.Sprintf(`{"type": %q, "payload": {%s}}`+"\n", kind, payload)
}

func codexCall(id, output string) string {
	return codexLine("response_item", fmt.Sprintf(`"type": "function_call", "call_id": %q, "name": %[1]q, "arguments": "{}"`, id)) +
		codexLine("response_item", fmt.Sprintf(`"type": "function_call_output", "call_id": %q, "output": %q`, id, output))
}

// codexCount reports a reply of 100 tokens.
func codexCount(soFar int) string {
	return codexLine("event_msg", fmt.Sprintf(`"type": "token_count", "info": {"total_token_usage": {"total_tokens": %d}, "last_token_usage": {"total_tokens": 100}}`, soFar))
}

func codexMeta(id, more string) string { return codexLine("session_meta", `"id": "`+id+`"`+more) }

func withOrdinals(log string) (numbered string) {
	for i, line := range strings.Split(strings.TrimSpace(log), "\n") {
		numbered += fmt.Sprintf(`{"ordinal": %d, %s`+"\n", i, line[1:])
	}
	return numbered
}

func TestWhatLogsRepeatCountsOnce(t *testing.T) {
	history := codexCall("a", "Exit code: 1") + codexCount(100) + codexCount(200)
	parent := codexMeta("p", "") + history
	fork := func(id, more string) string {
		return codexMeta(id, `, "forked_from_id": "p"`+more) + parent + codexCall(id, "fine") + codexCount(300)
	}
	const longID = "0f0e0d0c-0b0a-0908-0706-050403020100"
	gemini := regexp.MustCompile(`"id": "(\w)"`).ReplaceAllString(strings.Replace(fixture(t, "gemini.jsonl"), "s1", longID, 1), `"id": "glob__k3x9q7z$1"`)
	const ofParent = `, "parent_thread_id": "p"`
	progress := func(log string) (lines string) {
		for line := range strings.Lines(log) {
			lines += `{"type": "progress", "parentToolUseID": "t", "data": {"agentId": "x", "message": ` + strings.TrimSpace(line) + "}}\n"
		}
		return lines
	}
	request := func(ids ...string) string {
		var messages []string
		for _, id := range ids {
			messages = append(messages, fmt.Sprintf(`{"role": "assistant", "tool_calls": [{"id": %q, "name": "run"}]}, {"role": "tool", "content": "fine"}`, id))
		}
		return `{"messages": [` + strings.Join(messages, ",") + "]}\n"
	}
	for name, c := range map[string]struct {
		want  string
		files []string
	}{
		"resumed":              {" ? a0! b1 c2 300t $0\n", []string{"1.jsonl", claudeLog("t", "abc"), "2.jsonl", claudeLog("s", "ab")}},
		"resumed from its end": {" ? a0! b1 c2 300t $0\n", []string{"1.jsonl", claudeLog("s", "ab"), "2.jsonl", claudeLog("t", "bc")}},
		"graded by its old id": {"s ok a0! b1 200t $0\n", []string{"1.jsonl", claudeLog("s", "a"), "2.jsonl", claudeLog("t", "ab"), "g.csv", "id,passed\ns,yes\n"}},
		"copied":               {" ? a0! b1 200t $0\n", []string{"1.jsonl", claudeLog("s", "ab"), "2.jsonl", claudeLog("s", "ab")}},
		"forked":               {" ? a0! b1 200t $0\n ? c0 d1 200t $0\n", []string{"1.jsonl", claudeLog("s", "ab"), "2.jsonl", claudeLog("t", "acd")}},
		"forked sub-agent":     {" ? a0! b1 c2 300t $0\n", []string{"s.jsonl", claudeLog("s", "ab"), "s/subagents/agent-x.jsonl", claudeSubAgent("s", "x", "ac")}},
		"sub-agent elsewhere":  {" ? a0! b1 200t $0\n", []string{"a/agent-x.jsonl", claudeSubAgent("s", "x", "b"), "b/s.jsonl", claudeLog("s", "a")}},
		"in progress lines":    {" ? b0 a1! 200t $0\n", []string{"s.jsonl", claudeLog("s", "b") + progress(claudeLog("s", "a"))}},
		"there and in a file": {" ? a0! b1 c2 300t $0\n", []string{
			"s.jsonl", claudeLog("s", "a") + progress(claudeLog("s", "b")), "s/subagents/agent-x.jsonl", claudeSubAgent("s", "x", "bc")}},
		"side files": {" ? a0! b1 200t $0\n", []string{
			"s.jsonl", claudeLog("s", "a"), "s/subagents/workflows/wf_1/agent-x.jsonl", claudeSubAgent("s", "x", "b"),
			"s/workflows/wf_1.json", `{"runId": "wf_1", "taskId": "k", "status": "failed"}`, "s/subagents/workflows/wf_1/journal.jsonl", `{"type": "started"}`}},
		"Codex sub-agents":               {" ? a0! k1 l2 400t $0\n", []string{"k.jsonl", fork("k", ofParent), "l.jsonl", fork("l", ofParent), "p.jsonl", parent}},
		"Codex forks":                    {" ? k0 100t $0\n ? a0! z1 300t $0\n", []string{"k.jsonl", fork("k", ""), "p.jsonl", parent + codexCall("z", "fine") + codexCount(300)}},
		"by its ordinal":                 {" ? k0 100t $0\n", []string{"k.jsonl", withOrdinals(fork("k", ofParent+`, "subagent_history_start_ordinal": 6`))}},
		"a sub-agent that starts afresh": {" ? a0! k1 400t $0\n", []string{"k.jsonl", codexMeta("k", ofParent) + codexCount(100) + codexCall("k", "fine") + codexCount(200), "p.jsonl", parent}},
		"a fork from the end":            {" ? a0! 100t $0\n ? b0 100t $0\n", []string{"1.jsonl", claudeLog("s", "a"), "2.jsonl", claudeTurn(`"sessionId": "t", "forkedFrom": {"sessionId": "s"}`, "a", 0, true) + claudeLog("t", "b")}},
		"an empty session":               {" ? a0! b1 200t $0\n", []string{"1.jsonl", claudeLog("s", "ab"), "2.jsonl", `{"type": "user", "sessionId": "t", "message": {"content": "/exit"}}`}},
		"printed and logged": {" ? a0! b1 200t $0\n", []string{
			"1.jsonl", codexMeta(longID, "") + history + codexCall("b", "fine"), "2.jsonl", strings.Replace(fixture(t, "codex-exec.jsonl"), "t1", longID, 1)}},
		"in two layouts":        {sketches["gemini.jsonl"], []string{"1.jsonl", gemini, "2.jsonl", strings.ReplaceAll(gemini, `": `, `":`)}},
		"a session's own files": {sketches["copilot.jsonl"], []string{"s/events.jsonl", fixture(t, "copilot.jsonl"), "s/workspace.yaml", "id: s", "s/files/a.csv", "task,passed\na,yes\n"}},
		"a reply that gains a call": {" ? a0! b1 100t $0\n", []string{
			"1.jsonl", claudeLog("s", "a"), "2.jsonl", strings.Replace(claudeLog("t", "ab"), `"mb"`, `"ma"`, 1)}},
		"each request":   {" ? run0 run1\n", []string{"a.jsonl", request(randomID("a")) + request(randomID("a"), randomID("b"))}},
		"ids that count": {" ? run0\n ? run0\n", []string{"a.jsonl", request("functions.renew_the_loan:0") + request("functions.renew_the_loan:0")}},
	} {
		t.Run(name, func(t *testing.T) {
			for _, warning := range checkFolder(t, c.want, folderOf(t, c.files...)).Warnings {
				if !strings.Contains(warning, "errors were read from the text") {
					t.Errorf("it warns: %s", warning)
				}
			}
		})
	}
}

func TestTheTimeAndCostThatLogsShareCountOnce(t *testing.T) {
	cost := func(soFar float64) string {
		return fmt.Sprintf(`{"type": "cost-state", "totalCostUSD": %v}`+"\n", soFar)
	}
	start := claudeLog("s", "a") + cost(1)
	set := checkFolder(t, " ? a0! b1 c2 300t $4\n ? e0 100t $0.5\n", folderOf(t,
		"1.jsonl", start+claudeLog("s", "b")+cost(2), "2.jsonl", start+claudeLog("s", "b")+cost(2)+claudeLog("s", "c")+cost(4),
		"3.jsonl", claudeLog("t", "a")+cost(1)+claudeLog("t", "e")+cost(1.5)))
	if resumed, fork := set.Runs[0].Seconds, set.Runs[1].Seconds; resumed != 5 || fork != 8 {
		t.Errorf("they took %v and %v seconds, want 5 and 8", resumed, fork)
	}
}

func TestARunningCostMayStartAgainOrFromItsParents(t *testing.T) {
	cost := func(soFar float64) string {
		return fmt.Sprintf(`{"type": "cost-state", "totalCostUSD": %v}`+"\n", soFar)
	}
	checkReads(t, claudeLog("s", "b")+cost(1)+cost(4)+cost(0)+cost(2)+cost(3), Options{}, " ? b0 100t $7\n")
	checkReads(t, claudeLog("s", "b")+cost(1)+`{"type": "conversation_reset"}`+cost(2), Options{}, " ? b0 100t $3\n")
	checkFolder(t, " ? a0! b1 200t $2\n ? c0 d1 200t $3\n", folderOf(t,
		"1.jsonl", claudeLog("s", "a")+cost(1)+claudeLog("s", "b")+cost(2), "2.jsonl", claudeLog("t", "acd")+cost(4)))
}

func TestAScriptThatHasYieldedMayStillFail(t *testing.T) {
	failed := codexLine("event_msg", `"type": "item_completed", "item": {"type": "CommandExecution", "id": "x", "exit_code": 1}`)
	checkReads(t, codexCall("exec", "Script running with cell ID 1\nOutput:\n")+failed+codexCall("wait", "Script completed\nOutput:\n"), Options{}, " ? exec_command0! wait1\n")
}

func TestClinesCallsInTextAreRefusedByName(t *testing.T) {
	folder := folderOf(t, "api_conversation_history.json", `[{"role": "assistant", "content": "<read_file><path>a</path></read_file>"}]`)
	if _, err := Read(t.Context(), []string{filepath.Join(folder, "api_conversation_history.json")}, Options{}); !strings.Contains(fmt.Sprint(err), "Cline") {
		t.Errorf("the error is %v", err)
	}
}

func TestEachSessionOfAStreamIsARun(t *testing.T) {
	const session = "0f0e0d0c-0b0a-0908-0706-050403020100"
	stream, events := fixture(t, "claude-stream.jsonl"), fixture(t, "codex-exec.jsonl")
	checkReads(t, stream+strings.ReplaceAll(stream, `"s1"`, `"s2"`), Options{}, strings.Repeat(sketches["claude-stream.jsonl"], 2))

	stream = strings.ReplaceAll(stream, "s1", session)
	continued := strings.NewReplacer(`"m1"`, `"m4"`, `"m2"`, `"m5"`, `"m3"`, `"m6"`, `"t1"`, `"t4"`, `"t2"`, `"t5"`, `"t3"`, `"t6"`).Replace(stream)
	checkFolder(t, " ? Bash0! +Bash0 Edit1 Bash2! +Bash2 Edit3 280t $1.5\n", folderOf(t, "1.jsonl", stream, "2.jsonl", continued))

	checkReads(t, events+events, Options{}, strings.Repeat(sketches["codex-exec.jsonl"], 2))
	turn := func(soFar int) string {
		return fmt.Sprintf(`{"type": "thread.started", "thread_id": %q} {"type": "item.completed", "item": {"id": "item_0", "type": "command_execution", "command": "ls"}}
			{"type": "turn.completed", "usage": {"input_tokens": %d}}`, session, soFar)
	}
	checkFolder(t, " ? exec_command0 exec_command1 300t $0\n", folderOf(t, "1.jsonl", turn(100), "2.jsonl", turn(300)))
}

func TestNamingALogTakesInItsSubAgents(t *testing.T) {
	gemini := func(id, kind string) string {
		return fmt.Sprintf(`{"sessionId": %q, "projectHash": "p", "kind": %q}`+"\n"+`{"id": %[1]q, "type": "gemini", "content": "", "toolCalls": [{"id": %[1]q, "name": %[1]q}]}`, id, kind)
	}
	rollout := func(id, parent string) string {
		return codexMeta(id, `, "parent_thread_id": "`+parent+`"`) + codexCall(id, "fine")
	}
	folder := folderOf(t,
		"s.jsonl", claudeLog("s", "a"), "s/subagents/deep/agent-x.jsonl", claudeSubAgent("s", "x", "b"),
		"agent-y.jsonl", claudeSubAgent("s", "y", "c"), "agent-z.jsonl", claudeSubAgent("other", "z", "d"),
		"2026/03/01/rollout-1.jsonl", rollout("p", ""), "2026/03/01/rollout-2.jsonl", rollout("other", ""),
		"2026/03/02/rollout-3.jsonl", rollout("k", "p"), "2026/03/02/rollout-4.jsonl", rollout("l", "k"),
		"chats/session-1.jsonl", gemini("g", "main"), "chats/g/h.jsonl", gemini("h", "subagent"))
	checkFolder(t, " ? a0! c1 b2 300t $0\n", folder, "s.jsonl")
	checkNoWarnings(t, checkFolder(t, " ? a0! c1 b2 300t $0\n", folder, "s.jsonl", "agent-y.jsonl"))
	checkFolder(t, " ? p0 k1 l2\n", folder, "2026/03/01/rollout-1.jsonl")
	checkFolder(t, " ? g0 h1\n", folder, "chats/session-1.jsonl")
}

func TestARunIsStoppedOnlyIfNoWorkFollows(t *testing.T) {
	apiError := `{"type": "assistant", "isApiErrorMessage": true, "message": {"model": "<synthetic>", "content": [{"type": "text", "text": "Overloaded"}]}}` + "\n"
	codex := codexMeta("s", "") + codexCall("b", "fine")
	for _, c := range []struct{ log, stop, more string }{
		{claudeLog("s", "b"), apiError, claudeLog("s", "c")},
		{claudeLog("s", "b"), `{"type": "attachment", "attachment": {"type": "max_turns_reached"}}`, claudeLog("s", "c")},
		{claudeLog("s", "b"), `{"type": "result", "subtype": "success", "is_error": true, "num_turns": 1}`, claudeLog("s", "c")},
		{codex, codexLine("event_msg", `"type": "task_complete", "error": {"message": "down"}`), codexCall("c", "fine")},
		{`{"type": "thread.started", "thread_id": "s"}`, `{"type": "turn.failed", "error": {"message": "down"}}`, `{"type": "turn.completed", "usage": {"input_tokens": 9}}`},
		{`{"sessionId": "s", "projectHash": "p"}`, `{"id": "e", "type": "error", "content": "down"}`, `{"id": "g", "type": "gemini", "content": ""}`},
		{`{"type": "session.start", "data": {}}`, `{"type": "session.error", "data": {"message": "down"}}`, `{"type": "assistant.message", "data": {}}`},
		{`{"type": "session", "id": "s", "cwd": "/"}`, `{"type": "message", "message": {"role": "assistant", "stopReason": "error"}}`,
			`{"type": "message", "message": {"role": "assistant", "stopReason": "stop"}}`},
		{`{"type": "text", "sessionID": "s", "part": {}}`, `{"type": "error", "sessionID": "s", "error": {"name": "APIError"}}`, `{"type": "text", "sessionID": "s", "part": {}}`},
	} {
		for log, want := range map[string]runs.Outcome{c.log + c.stop: runs.GivenUp, c.log + c.stop + c.more: runs.SilentlyWrong} {
			set, err := Read(t.Context(), []string{folderOf(t, "s.jsonl", log, "graded.csv", "id,passed\ns,no\n")}, Options{})
			if err != nil || len(set.Runs) != 1 || set.Runs[0].Outcome != want {
				t.Errorf("%s gives %s, %v", log, sketch(set), err)
			}
		}
	}
}

func TestAFlagCountsBeforeTheWords(t *testing.T) {
	flagged := func(event, output string) string {
		call, result, _ := strings.Cut(codexCall("a", output), "\n")
		return call + codexLine("event_msg", event) + result
	}
	const end = `"type": "exec_command_end", "call_id": "a", `
	for log, want := range map[string]string{
		flagged(end+`"exit_code": 0`, "Error: is what the file says"):                           " ? a0\n",
		flagged(end+`"exit_code": 2, "aggregated_output": "request denied by user"`, "done"):    " ? a0!\n",
		flagged(end+`"exit_code": -1, "status": "declined"`, "Error: not now"):                  " ? a0\n",
		flagged(`"type": "mcp_tool_call_end", "call_id": "a", "result": {"Err": "down"}`, "hm"): " ? a0!\n",
		codexCall("a", "Process running with session ID 4") + codexLine("event_msg", end+`"exit_code": 1`) +
			codexCall("b", "Process exited with code 1"): " ? a0 b1!\n",
		codexCall("a", "Command: sh -c '"+strings.Repeat("renew 7\n", 60)+"'\nChunk ID: 1\nProcess exited with code 1\nOutput:\nno"):                       " ? a0!\n",
		claudeTurn(`"toolDenialKind": "user-rejected"`, "a", 0, true):                                                                                      " ? a0 100t $0\n",
		claudeLog("s", "a") + `{"type": "result", "subtype": "success", "num_turns": 1, "permission_denials": [{"tool_use_id": "` + randomID("a") + `"}]}`: " ? a0 100t $0\n",
	} {
		checkReads(t, log, Options{}, want)
	}
	checkReads(t, flagged(end+`"exit_code": 0`, "Sorry"), Options{ErrorPattern: regexp.MustCompile("^Sorry")}, " ? a0!\n")
}

func TestTheNewerLogsGiveTheirMessagesAndTimes(t *testing.T) {
	for name, want := range map[string]struct {
		messages string
		seconds  float64
	}{
		"codex-scripts.jsonl": {"loan <n> not found; no such card; ReferenceError: tool is not defined", 7},
		"codex-exec.jsonl":    {"loan <n> not found; no such card", 0},
		"claude-stream.jsonl": {"loan <n> not found", 9},
		"gemini.jsonl":        {"loan <n> not found; File not found", 6},
		"copilot.jsonl":       {"loan <n> not found; Path does not exist", 7},
		"pi.jsonl":            {"closed", 4},
		"opencode.json":       {"loan <n> not found; File not found", 0},
	} {
		set := checkReads(t, fixture(t, name), Options{}, sketches[name])
		checkNoWarnings(t, set)
		if got := strings.Join(set.Patterns, "; "); got != want.messages || set.Runs[0].Seconds != want.seconds {
			t.Errorf("%s has the errors %q, and took %v seconds", name, got, set.Runs[0].Seconds)
		}
	}
}

func TestCopilotsTotalsMayStartAgainOnceItIsResumed(t *testing.T) {
	afresh := strings.Replace(fixture(t, "copilot.jsonl"), `"inputTokens": 110, "outputTokens": 30`, `"inputTokens": 70, "outputTokens": 20`, 1)
	checkReads(t, afresh, Options{}, sketches["copilot.jsonl"])
}

func TestUnknownRecordsThatLookLikeCallsAreToldOf(t *testing.T) {
	for name, line := range map[string]string{
		"claude-code.jsonl":     `{"type": "assistant", "message": {"content": [{"type": "new_tool_use"}]}}`,
		"claude-stream.jsonl":   `{"type": "new_step", "is_error": true}`,
		"codex.jsonl":           codexLine("response_item", `"type": "new_call"`),
		"codex-scripts.jsonl":   codexLine("event_msg", `"type": "item_completed", "item": {"type": "new_execution"}`),
		"codex-exec.jsonl":      `{"type": "item.completed", "item": {"type": "new_call"}}`,
		"gemini.jsonl":          `{"type": "new_failure"}`,
		"copilot.jsonl":         `{"type": "new_tool.start", "data": {}}`,
		"pi.jsonl":              `{"type": "new_tool_result"}`,
		"opencode-events.jsonl": `{"type": "x", "sessionID": "ses_1", "part": {"type": "new_tool"}}`,
	} {
		set := checkReads(t, fixture(t, name)+line+`{"type": "weather"}`, Options{}, sketches[name])
		checkWarns(t, set, `records of the kind "new_`)
		if strings.Contains(strings.Join(set.Warnings, ""), "weather") {
			t.Errorf("%s warns of a record that is no call", name)
		}
	}
}

func TestAHarborTrialInPieces(t *testing.T) {
	const step = `{"agent_result": {"n_input_tokens": 100, "n_output_tokens": 40, "cost_usd": 0.75}}`
	const result = `{"trial_name": "renew__1", "task_name": "renew", "verifier_result": {"rewards": {"reward": 1}}, "step_results": [` + step + "," + step + "]}"
	trajectory := fixture(t, "atif.json")
	checkReads(t, result, Options{}, "renew ok 280t $1.5\n")
	checkFolder(t, "renew ok search0! +search0 search1! +search1 280t $1.5\n", folderOf(t,
		"t/result.json", result, "t/steps/find/agent/trajectory.json", trajectory, "t/steps/renew/artifacts/trajectory.json", trajectory))
	const onlyTotals = `{"schema_version": "ATIF-v1.6", "steps": [], "final_metrics": {"total_prompt_tokens": 150, "total_cost_usd": 1}}`
	checkFolder(t, "renew ok 300t $2\n", folderOf(t, "t/result.json", result, "t/steps/a/agent/trajectory.json", onlyTotals, "t/steps/b/agent/trajectory.json", onlyTotals))
	checkFolder(t, "renew ok search0! +search0 280t $1.5\n", folderOf(t, "t/result.json", result, "t/artifacts/trajectory.json", trajectory))
	checkFolder(t, "renew ok search0! +search0 280t $1.5\n", folderOf(t,
		"t/result.json", result, "t/agent/trajectory.json", trajectory, "t/artifacts/trajectory.json", trajectory))
}

func TestASubAgentWithinATrajectoryCounts(t *testing.T) {
	const inner = `{"subagent_trajectories": [{"steps": [{"tool_calls": [{"function_name": "hold"}]}]}], `
	checkReads(t, inner+fixture(t, "atif.json")[1:], Options{}, " ? search0! +search0 hold1 140t $0.75\n")
}

func TestAReplyThatCouldNotBeParsedHasItsTokens(t *testing.T) {
	const complaint = `"messages": [{"role": "user", "content": "Try again", "extra": {"response": {"usage": {"prompt_tokens": 60}}}}, `
	log := strings.Replace(fixture(t, "mini-swe-agent.json"), `"messages": [`, complaint, 1)
	checkReads(t, log, Options{}, strings.Replace(sketches["mini-swe-agent.json"], "140t", "200t", 1))
}

func TestPromptfoosRepeatsAreOneTask(t *testing.T) {
	const result = `{"testIdx": %d, "provider": "p", "vars": {}, "testCase": {"description": %q}, "success": true}`
	set, err := fromText(t, fmt.Sprintf(result+result+result, 0, "greets", 1, "greets", 2, "renews"), Options{})
	if err != nil || len(set.Tasks()) != 2 || set.Runs[0].Task != set.Runs[1].Task {
		t.Errorf("only the first two are one task: %s, %v", sketch(set), err)
	}
}

func TestASubAgentsTimeIsThatOfTheWaitForIt(t *testing.T) {
	run := checkFolder(t, " ? a0! b1 200t $0\n", folderOf(t, "s.jsonl", claudeLog("s", "a"), "agent-x.jsonl", claudeSubAgent("s", "x", "b"))).Runs[0]
	if run.Seconds != 1 || run.Calls[0].Seconds != 1 || run.Calls[1].Seconds != 0 {
		t.Errorf("%v seconds, in the calls %+v", run.Seconds, run.Calls)
	}
}

func TestASubAgentsCallIsNoRetryOfItsParents(t *testing.T) {
	checkReads(t, `{"type": "assistant.message", "data": {"messageId": "m1", "toolRequests": [{"toolCallId": "a"}]}}
		{"type": "assistant.message", "agentId": "x", "data": {"messageId": "m2", "toolRequests": [{"toolCallId": "b"}]}}
		{"type": "tool.execution_start", "data": {"toolCallId": "a", "toolName": "view"}}
		{"type": "tool.execution_complete", "data": {"toolCallId": "a", "success": false}}
		{"type": "assistant.message", "agentId": "x", "data": {"messageId": "m3", "toolRequests": [{"toolCallId": "c"}]}}
		{"type": "tool.execution_start", "agentId": "x", "data": {"toolCallId": "c", "toolName": "view"}}`, Options{}, " ? view0! view1\n")
}

func TestGeminisCallHasItsOwnResponse(t *testing.T) {
	const both = `"status": "success", "name": "run_shell_command", "result": [{"functionResponse": {"id": "a", "response": {"output": "Output: no\nSignal: 11"}}},
		{"functionResponse": {"id": "b", "response": {"output": "Output: yes"}}}]`
	checkReads(t, `{"id": "g", "type": "gemini", "content": "", "toolCalls": [{"id": "a", `+both+`}, {"id": "b", `+both+`}]}`, Options{}, " ? run_shell_command0! run_shell_command1\n")
}

func TestASubAgentJoinsTheNearestLogOfItsParentsName(t *testing.T) {
	checkFolder(t, " ? a0! c1 200t $0\n ? b0 100t $0\n", folderOf(t,
		"1/s.jsonl", claudeLog("s", "a"), "1/agent-x.jsonl", claudeSubAgent("s", "x", "c"), "2/s.jsonl", claudeLog("s", "b")))
}

func TestCodexsUsageMayComeBeforeOrAfterItsCalls(t *testing.T) {
	start, dear := codexLine("turn_context", ""), strings.Replace(codexCount(600), ": 100", ": 500", 1)
	for _, log := range []string{
		start + codexCount(100) + codexCall("a", "") + start + dear + codexCall("b", ""),
		start + codexCall("a", "") + codexCount(100) + codexCall("b", "") + dear,
	} {
		if calls := checkReads(t, log, Options{}, " ? a0 b1 600t $0\n").Runs[0].Calls; calls[0].Tokens != 100 || calls[1].Tokens != 500 {
			t.Errorf("the calls used %v and %v tokens", calls[0].Tokens, calls[1].Tokens)
		}
	}
}

func TestDeepEvalsCasesOfOneFunctionAreTasksByTheirInputs(t *testing.T) {
	const testCase = `{"name": "test_loans", "input": %q, "success": true, "metricsData": []}`
	set, err := fromText(t, fmt.Sprintf(`{"testCases": [`+testCase+","+testCase+","+testCase+"]}", "renew", "hold", "renew"), Options{})
	if err != nil || len(set.Tasks()) != 2 || set.Runs[0].Task != set.Runs[2].Task {
		t.Errorf("only the first and the last are one task: %s, %v", sketch(set), err)
	}
}
