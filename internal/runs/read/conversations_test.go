package read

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

func TestErrorsInTextAndTheirMessages(t *testing.T) {
	for result, want := range map[string]string{
		"Error: no such card":                                                           "no such card",
		"Failed to open the shelf":                                                      "Failed to open the shelf",
		`{"error": "shelf locked"}`:                                                     "shelf locked",
		`{"exit_code": 2, "output": "ok\nfatal: no shelf"}`:                             "fatal: no shelf",
		"Exit code 1\nlooking\nshelf not found":                                         "shelf not found",
		"3 books\n[Command finished with exit code 1]":                                  "exit code other than zero",
		"Exit code 1\n  7 │ catch (error)\n× Too late.":                                 "Too late.",
		"Exit code 1\nTraceback (most recent call last):\n  File \"a.py\"\nKeyError: 4": "KeyError: <n>",
		"<tool_use_error>Two matches.\nString: throw error</tool_use_error>":            "Two matches.",
	} {
		set := checkReads(t, answered(result), Options{}, " ? run0!\n")
		checkWarns(t, set, "errors were read from the text")
		if got := set.Pattern(set.Runs[0].Calls[0].Message); got != want {
			t.Errorf("%q gives the message %q, want %q", result, got, want)
		}
	}
}

func TestTextThatIsNoError(t *testing.T) {
	for _, result := range []string{
		"", "Errors and Omissions, 2nd edition", "line 4: raise Error('late')", `{"error": null, "books": 3}`,
		"Exit code 0\nError: is only what the file says", "The log has \"exit code 1\" in it, and goes on.",
		"Error: The user doesn't want to proceed with this tool use.", "Error: exec command rejected by user",
	} {
		checkReads(t, answered(result), Options{}, " ? run0\n")
	}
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

func TestAResumedLogGetsAWarning(t *testing.T) {
	log := strings.ReplaceAll(answered("fine"), `"a"`, `"call_0123456789abcdefghij"`)
	checkWarns(t, checkReads(t, log+log, Options{}, " ? run0\n ? run0\n"), "with the same call as an earlier one")
}
