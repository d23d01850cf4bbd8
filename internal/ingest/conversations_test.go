package ingest

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// answered is a list of messages with one call, which gets that result.
func answered(result string) string {
	content, _ := json.Marshal(result)
	return fmt.Sprintf(`{"messages": [{"role": "assistant", "tool_calls": [{"id": "a", "function": {"name": "run"}}]}, `+
		`{"role": "tool", "tool_call_id": "a", "content": %s}]}`+"\n", content)
}

func TestAPatternReplacesTheRuleButNotAFlag(t *testing.T) {
	own := Options{ErrorPattern: regexp.MustCompile(`(?m)^Sorry`)}
	set := checkReads(t, answered("Error: late")+answered("Hello.\nSorry, we are closed"), own, " ? run0\n ? run0!\n")
	if reading := set.Sources[0].Reading; !strings.Contains(reading, "--error-pattern") {
		t.Errorf("the report should say which rule was used: %q", reading)
	}
	set = checkReads(t, fixture(t, "claude-code.jsonl"), own, sketches["claude-code.jsonl"])
	checkWarns(t, set, "--error-pattern is not used")
}

func TestTheWaitForTheUserIsNotTheAgentsTime(t *testing.T) {
	set := checkReads(t, fixture(t, "claude-code.jsonl"), Options{}, sketches["claude-code.jsonl"])
	checkNoWarnings(t, set)
	if seconds := set.Runs[0].Seconds; seconds != 11 {
		t.Errorf("the run took %v seconds, want 11", seconds)
	}
}

func TestAStatusBesideMessagesIsNoOutcomeUnlessNamed(t *testing.T) {
	input := `{"status": "success", ` + answered("fine")[1:]
	checkWarns(t, checkReads(t, input, Options{}, " ? run0\n"), "--column outcome=status")
	checkReads(t, input, withColumns(t, "outcome=status"), " ok run0\n")
}

func TestAFolderOfEventsIsOneRunInTheOrderOfTheirNumbers(t *testing.T) {
	var events []json.RawMessage
	if err := json.Unmarshal([]byte(fixture(t, "openhands.json")), &events); err != nil {
		t.Fatal(err)
	}
	var files []string
	for i, event := range events {
		files = append(files, fmt.Sprintf("one/events/%d.json", i+8), string(event))
	}
	checkFolder(t, sketches["openhands.json"], folderOf(t, files...))
}

func TestOtherShapesOfMessages(t *testing.T) {
	list := strings.TrimSuffix(strings.TrimPrefix(answered("Error: late"), `{"messages": `), "}\n")
	for _, input := range []string{
		fmt.Sprintf(`{"messages": %q}`, list),
		`{"result": "The answer is 4", "conversations": ` + list + "}",
		`{"messages": [{"type": "ai", "content": "", "tool_calls": [{"id": "a", "name": "run"}]}, {"type": "tool", "tool_call_id": "a", "content": "late", "status": "error"}]}`,
		`{"status": "completed", "output": [{"type": "mcp_list_tools"}, {"type": "mcp_call", "id": "a", "name": "run", "error": "late"}]}`,
	} {
		checkReads(t, input, Options{}, " ? run0!\n")
	}
}

func TestAnExampleThatAllShareDoesNotMakeOneTask(t *testing.T) {
	const asked = `{"messages": [{"role": "user", "content": "1+1"}, {"role": "assistant", "content": "2"}, {"role": "user", "content": %q}]}`
	set, err := fromText(t, fmt.Sprintf(asked+asked+asked, "2+2", "3+3", "2+2"), Options{})
	if err != nil {
		t.Fatal(err)
	}
	if set.Runs[0].Task == set.Runs[1].Task || set.Runs[0].Task != set.Runs[2].Task {
		t.Errorf("only the first and the last are one task:\n%s", sketch(set))
	}
}

func TestASubAgentIsPartOfItsSession(t *testing.T) {
	const sub = `{"type": "assistant", "isSidechain": true, "agentId": "x", "message": {"id": "m9", "content": [{"type": "tool_use", "id": "t9", "name": "Read"}]}}`
	checkFolder(t, "s ok Bash0! +Bash0 Edit1 Read2 140t $0\n", folderOf(t,
		"s.jsonl", fixture(t, "claude-code.jsonl"), "s/subagents/agent-x.jsonl", sub, "graded.csv", "id,passed\ns,yes\n"))
}

func TestOpenHandsRoundsAreNotReadBesideTheirOutput(t *testing.T) {
	output := fixture(t, "openhands.jsonl")
	checkFolder(t, sketches["openhands.jsonl"], folderOf(t, "output.jsonl", output, "output.critic_attempt_1.jsonl", output))
}

func TestAnExitCodeMayHaveAPoint(t *testing.T) {
	input := regexp.MustCompile(`("returncode": \d)`).ReplaceAllString(fixture(t, "mini-swe-agent.json"), "$1.0")
	checkReads(t, input, Options{}, sketches["mini-swe-agent.json"])
}

func TestAReplyCountsOnceThoughAnotherLiesBetweenItsPieces(t *testing.T) {
	const piece = `{"type": "assistant", "message": {"id": %q, "usage": {"input_tokens": %d}, "content": [%s]}}` + "\n"
	log := fmt.Sprintf(piece, "m1", 100, "") + fmt.Sprintf(piece, "m2", 7, "") +
		fmt.Sprintf(piece, "m1", 120, `{"type": "tool_use", "id": "t1", "name": "Read"}`)
	set, err := fromText(t, log, Options{})
	if err != nil {
		t.Fatal(err)
	}
	if run := set.Runs[0]; run.Tokens != 127 || run.Calls[0].Tokens != 120 {
		t.Errorf("the run used %v tokens and its call %v, want 127 and 120", run.Tokens, run.Calls[0].Tokens)
	}
}

func TestAFailedHookIsNotNamedByItsFirstLine(t *testing.T) {
	log := strings.Replace(answered("Checked 4 files.\nexit status 1\nsummary: done"), `"role": "tool",`, `"role": "tool", "is_error": true,`, 1)
	set := checkReads(t, log, Options{}, " ? run0!\n")
	if got := set.Pattern(set.Runs[0].Calls[0].Message); got != "exit code other than zero" {
		t.Errorf("the message is %q", got)
	}
}

func TestErrorsThatAreReadFromTextGetAWarning(t *testing.T) {
	checkWarns(t, checkReads(t, answered("Error: no such card"), Options{}, " ? run0!\n"), "errors were read from the text")
}
