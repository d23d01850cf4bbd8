package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

type explained struct {
	Differences []struct {
		Kind, Tool, Argument, Against string
		FailedRuns                    int `json:"failed_runs"`
		Tasks                         int
		PassingRuns                   int `json:"passing_runs"`
	}
	FailedChecks []struct {
		Check      string
		FailedRuns int `json:"failed_runs"`
	} `json:"failed_checks"`
	FailuresExplained int `json:"failures_explained"`
}

func explainedIn(t *testing.T, input, flags string) explained {
	t.Helper()
	return decoded[struct{ Observed explained }](t, outputWith(t, input, "fit - --format json "+flags)).Observed
}

// messagesOf takes calls as "TOOL ARGUMENTS". One that starts with "!" fails.
func messagesOf(calls ...string) string {
	messages := []string{`{"role": "user", "content": "Help."}`}
	for _, call := range calls {
		call, fails := strings.CutPrefix(call, "!")
		tool, arguments, _ := strings.Cut(call, " ")
		result := map[bool]string{true: "Error: no", false: "ok"}[fails]
		messages = append(messages, fmt.Sprintf(`{"role": "assistant", "tool_calls": [{"function": {"name": %q, "arguments": %q}}]}, {"role": "tool", "content": %q}`, tool, arguments, result))
	}
	return "[" + strings.Join(messages, ", ") + "]"
}

func gradedRun(task, reward int, expected []string, calls ...string) string {
	var actions []string
	for _, call := range expected {
		tool, arguments, _ := strings.Cut(call, " ")
		actions = append(actions, fmt.Sprintf(`{"name": %q, "kwargs": %s}`, tool, arguments))
	}
	return fmt.Sprintf(`{"task_id": %d, "reward": %d, "info": {"task": {"actions": [%s]}}, "traj": %s}`+"\n", task, reward, strings.Join(actions, ", "), messagesOf(calls...))
}

func trial(task, reward int, calls ...string) string {
	return fmt.Sprintf(`{"task_id": %d, "reward": %d, "messages": %s}`+"\n", task, reward, messagesOf(calls...))
}

func TestAFailedRunIsHeldAgainstItsReference(t *testing.T) {
	const (
		ship = `shipParcel {"parcelId": "p1", "kg": 2, "stops": [{"town": "A"}, {"town": "B"}]}`
		pay  = `pay_invoice {"invoice_id": "i1", "account_id": "a1"}`
	)
	for _, c := range []struct {
		name, want string
		calls      []string
	}{
		{"the same in another order, with more keys", "", []string{pay, `shipParcel {"stops": [{"town": "B", "km": 3}, {"town": "A"}], "kg": 2.0, "parcelId": "p1", "note": "x"}`}},
		{"reads and failed calls", "", []string{`mcp__erp__listParcels {}`, `transfer_to_human_agents {}`, `account_balance {}`, `!pay_invoice {"invoice_id": "i2"}`, ship, pay}},
		{"another thing", "unwanted pay_invoice ", []string{ship, `pay_invoice {"invoice_id": "i2", "account_id": "a1"}`}},
		{"the same thing", "wrong_argument pay_invoice account_id", []string{ship, `pay_invoice {"invoice_id": "i1", "account_id": "a2"}`}},
		{"an item of a list", "wrong_argument shipParcel stops", []string{strings.Replace(ship, `"B"`, `"A"`, 1), pay}},
		{"one more item", "wrong_argument shipParcel stops", []string{strings.Replace(ship, `[`, `[{"town": "C"}, `, 1), pay}},
		{"twice", "unwanted pay_invoice ", []string{ship, pay, pay}},
		{"the first bad write, before a missing one", "unwanted mark_as_read ", []string{`mark_as_read {"id": 1}`, `check_in {"id": 1}`}},
		{"two verbs", "unwanted get_or_create_user ", []string{`search_and_read {}`, `get_or_create_user {}`}},
		{"only a try that failed", "missing pay_invoice ", []string{ship, "!" + pay}},
	} {
		for against, input := range map[string]string{
			"expected_actions": gradedRun(1, 0, []string{ship, pay}, c.calls...),
			"passing_trial":    trial(1, 1, ship, pay) + trial(1, 0, c.calls...),
		} {
			got, e := "", explainedIn(t, input, "")
			for _, d := range e.Differences {
				got += d.Kind + " " + d.Tool + " " + d.Argument
				if d.Against != against || d.FailedRuns != 1 || e.FailuresExplained != 1 {
					t.Errorf("%s: %+v", c.name, e)
				}
			}
			if got != c.want {
				t.Errorf("%s, against %s: got %q, want %q", c.name, against, got, c.want)
			}
		}
	}
}

func TestWritesReplacesTheRuleForNames(t *testing.T) {
	input := gradedRun(1, 0, nil, `ping {}`, `get_and_lock {}`)
	for flags, want := range map[string]string{"": "ping", "--writes lock$": "get_and_lock"} {
		if got := explainedIn(t, input, flags).Differences[0].Tool; got != want {
			t.Errorf("with %q the bad write is %s", flags, got)
		}
	}
	checkRefusedWith(t, input, "fit - --writes (", "--writes: error parsing regexp")
}

func TestWhatPassingRunsDoTooExplainsNothing(t *testing.T) {
	const note, drop = `add_note {"id": 1}`, `drop_table {"id": 1}`
	input := gradedRun(1, 1, nil, note) + gradedRun(1, 0, nil, note, drop) + gradedRun(2, 0, nil, note) + gradedRun(3, 1, nil) + gradedRun(4, 1, nil)
	if got := fmt.Sprint(explainedIn(t, input, "").Differences); got != "[{unwanted add_note  expected_actions 1 1 1} {unwanted drop_table  expected_actions 1 1 0}]" {
		t.Errorf("got %s", got)
	}
	checkHas(t, outputWith(t, input, "fit -"), "1 failed run called add_note when it should not have. The same goes for 1 passing run")
	if got := explainedIn(t, gradedRun(1, 1, nil, note)+gradedRun(2, 0, nil, note), ""); got.FailuresExplained != 0 {
		t.Errorf("every passing run does it, and yet %+v", got)
	}
	input = gradedRun(1, 1, nil, `fx_rate {}`) + gradedRun(2, 1, nil) + gradedRun(3, 1, nil) + gradedRun(4, 0, nil, `fx_rate {}`, drop)
	if got := explainedIn(t, input, "").Differences[0].Tool; got != "drop_table" {
		t.Errorf("no task expects fx_rate, and it did no harm, but the bad write is %s", got)
	}
}

func TestAnArgumentThatVariesInPassingRunsIsFree(t *testing.T) {
	book := func(code, hour string) string {
		return `book {"a_code": "` + code + `", "slot": {"day": 1, "hour": ` + hour + `}}`
	}
	expected := []string{book("x", `"9.00"`)}
	for _, input := range []string{
		gradedRun(1, 1, expected, book("y", "9")) + gradedRun(1, 0, expected, book("z", "8")),
		trial(1, 1, book("x", "9")) + trial(1, 1, book("y", "9")) + trial(1, 0, book("z", "8")),
	} {
		if got := explainedIn(t, input, "").Differences; len(got) != 1 || got[0].Argument != "slot.hour" {
			t.Errorf("got %+v", got)
		}
	}
}

func TestTrialsThatCannotAgreeAreNoReference(t *testing.T) {
	const save, other = `save_note {"id": "a"}`, `save_note {"id": "b"}`
	for name, input := range map[string]string{
		"a shell":                    trial(1, 1, `bash {"line": "pytest"}`, save) + trial(1, 1, `bash {"line": "pytest"}`, save) + trial(1, 0, other),
		"files":                      trial(1, 1, `replace {"file_path": "a.py"}`) + trial(1, 0, `replace {"file_path": "b.py"}`),
		"a command":                  trial(1, 1, `run {"cmd": "make"}`) + trial(1, 0, `run {"cmd": "ls"}`),
		"sentences":                  trial(1, 1, `reply {"text": "It is on its way now."}`) + trial(1, 0, `reply {"text": "Soon."}`),
		"passing trials differ":      trial(1, 1, save) + trial(1, 1, other) + trial(1, 0),
		"they differ in other tasks": trial(1, 1, save) + trial(1, 1, other) + trial(2, 1, save) + trial(2, 0, other),
	} {
		for _, key := range []string{`"messages"`, `"traj"`} { // τ-bench's reader keeps more of each call
			if got := explainedIn(t, strings.ReplaceAll(input, `"messages"`, key), ""); got.FailuresExplained != 0 {
				t.Errorf("%s, under %s: %+v", name, key, got)
			}
		}
	}
}

func TestTheGradersWordExplainsARun(t *testing.T) {
	simulation := func(reward string) string {
		return `{"simulations": [{"task_id": "1", "termination_reason": "user_stop", "reward_info": ` + reward + `, "messages": ` + messagesOf(`probe {}`) + `}],
			"tasks": [{"id": "1", "evaluation_criteria": {"actions": [{"name": "probe", "arguments": {}}, {"name": "reboot", "requestor": "user"}]}}]}`
	}
	for want, input := range map[string]string{
		"required output": `{"task_id": 1, "reward": 0, "traj": [], "info": {"reward_info": {"info": {"outputs": {"1250": false}}}}}`,
		"assert_online": simulation(`{"reward": 0, "reward_basis": ["ENV_ASSERTION"], "nl_assertions": [{"met": false}],
			"env_assertions": [{"env_assertion": {"func_name": "assert_fast"}, "met": true}, {"env_assertion": {"func_name": "assert_online"}, "met": false}]}`),
		"contains":     `{"success": false, "provider": "p", "vars": {"a": 1}, "gradingResult": {"componentResults": [{"pass": false, "assertion": {"type": "contains"}}]}}`,
		"test_port":    `{"task_id": "a", "is_resolved": false, "parser_results": {"test_up": "passed", "test_port - AssertionError: 8080": "failed"}}`,
		"PASS_TO_PASS": `{"a-1": {"resolved": false, "tests_status": {"FAIL_TO_PASS": {"failure": []}, "PASS_TO_PASS": {"failure": ["t"]}}}}`,
	} {
		if got := explainedIn(t, input, ""); got.FailuresExplained != 1 || fmt.Sprint(got.FailedChecks) != "[{"+want+" 1}]" {
			t.Errorf("%s: %+v", want, got)
		}
	}
	reads := `{"reward": 0, "action_checks": [{"action": {"name": "probe"}, "tool_type": "read"}]}`
	if got := explainedIn(t, strings.Replace(simulation(reads), `"probe", "arguments": {}`, `"probe", "arguments": {"a": 1}`, 1), ""); got.FailuresExplained != 0 {
		t.Errorf("the record says that probe reads, and yet %+v", got)
	}
	alone := strings.Replace(simulation(`{"reward": 0}`), `"role": "user"`, `"role": "system"`, 1)
	if got := fmt.Sprint(explainedIn(t, alone, "").Differences); got != "[{missing reboot  expected_actions 1 1 0}]" {
		t.Errorf("with no simulated user: %s", got)
	}
}

func TestALoopNeedNotFail(t *testing.T) {
	const poll, look = `get_status {"id": 1}`, `get_status {"id": 2}`
	for want, calls := range map[string][]string{
		"A loop in 1 run: get_status was called 5 times running":                     slices.Repeat([]string{poll}, 5),
		"a cycle of 2 calls, to get_status and wait, came 20 times running with the": slices.Repeat([]string{poll, `wait {}`}, 20),
	} {
		checkHas(t, outputWith(t, trial(1, 1, calls...), "fit -"), want)
	}
	for _, calls := range [][]string{{poll, poll, poll, poll, look, poll}, append(slices.Repeat([]string{poll, look}, 4), poll)} {
		if output := outputWith(t, trial(1, 1, calls...), "fit -"); strings.Contains(output, "oop") {
			t.Errorf("%q is no loop:\n%s", calls, output)
		}
	}
}

func TestALogTellsCachedTokensAndWhereTheTimeWent(t *testing.T) {
	var log strings.Builder
	line := func(second int, kind, message string) {
		fmt.Fprintf(&log, `{"type": %q, "timestamp": %d, "message": %s}`+"\n", kind, 1_780_000_000+second, message)
	}
	call := func(asked, answered int, tool string) {
		line(asked, "assistant", fmt.Sprintf(`{"id": "m%d", "usage": {"input_tokens": 30, "output_tokens": 20, "cache_read_input_tokens": 950},
			"content": [{"type": "tool_use", "id": "c%[1]d", "name": %q, "input": {}}]}`, asked, tool))
		line(answered, "user", fmt.Sprintf(`{"content": [{"type": "tool_result", "tool_use_id": "c%d"}]}`, asked))
	}
	line(0, "user", `{"content": "Go."}`)
	call(10, 70, "Bash")
	call(80, 3680, "Edit")
	line(9000, "user", `{"content": "Go on."}`)
	call(9010, 9020, "Read")
	output := outputWith(t, log.String(), "fit -")
	checkHas(t, output, "Of 3,000 tokens, 95% were cache reads, and 150 were fresh.",
		"Of 100 s, 60% was spent waiting for Bash, 10% waiting for Read and 30% outside the tools. Apart from that, 1 wait of over 5 min took 60 min, for Edit.")
	if strings.Contains(outputWith(t, log.String(), "fit - --all"), "USD") {
		t.Error("the log records no money")
	}
}

func TestFitIsBriefUntilAll(t *testing.T) {
	const file = "../../examples/synthetic-support.jsonl"
	stdout, stderr, _ := ranWith(t, "", "fit "+file+" --where trial=0,1,2,3")
	checkHas(t, stdout, "called cancel_order when they should not have. No passing run did.", "called refund_order with the wrong amount", "change_address fails with", "5. ",
		"agentodds fit "+file+" --where trial=0,1,2,3 --all")
	if strings.Count(stdout, "\n") > 40 || strings.Contains(stdout, "6. ") || strings.Contains(stdout, "had no tool error") || stderr != "" {
		t.Errorf("%s%s", stdout, stderr)
	}
	checkHas(t, outputWith(t, "", "fit --all "+file), "had no tool error", "missing cancel_order", "The model against the runs")
}

func TestTheAirlineFailuresAreExplained(t *testing.T) {
	airline := string(must(os.ReadFile(publicFile(t, "tau-bench/sierra-gpt-4o-airline.json"))))
	for input, want := range map[string]struct {
		explained int
		first     string
	}{
		airline: {108, "{unwanted cancel_reservation  expected_actions 23 10 0}"},
		strings.ReplaceAll(airline, `"actions":`, `"other":`): {55, "{unwanted cancel_reservation  passing_trial 15 7 0}"},
	} {
		e, byWrites, passing := explainedIn(t, input, ""), 0, 0
		for _, d := range e.Differences {
			byWrites += d.FailedRuns
			passing += d.PassingRuns
		}
		if byWrites < want.explained || passing > 0 || fmt.Sprint(e.Differences[0]) != want.first {
			t.Errorf("%d runs differ, and %d that passed: %+v", byWrites, passing, e)
		}
	}
}

func TestTheWorstToolErrorIsAmongTheFindings(t *testing.T) {
	const crashed = `{"instance_id": "t%d", "reward": 0, "error": "%s", "test_result": {}, "history": []}` + "\n"
	input := fmt.Sprintf(crashed, 1, "out of memory") + fmt.Sprintf(crashed, 2, "out of memory") + fmt.Sprintf(crashed, 3, "out of memory") + trial(4, 0, `!pay {}`)
	checkHas(t, outputWith(t, input, "fit -"), `1. The error "out of memory" is recorded for 3 runs`, "2. pay fails 1 time in 1 run")
}
