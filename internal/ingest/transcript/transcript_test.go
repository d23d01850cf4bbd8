package transcript

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/runs"
)

// readRun joins the records of one conversation.
func readRun(read func(lazyjson.Object, Options) *Part, records ...string) (*runs.Set, *runs.Run) {
	set, run := &runs.Set{}, &runs.Run{}
	c := NewConversation(set)
	for _, record := range records {
		c.Add(read(lazyjson.Value(record).Object(), Options{}), "")
	}
	c.Fill(set, run)
	return set, run
}

// callWith reads a conversation of one call, which gets that result.
func callWith(result string) (failed bool, message string) {
	content, _ := json.Marshal(result)
	set, run := readRun(LoneMessage, `{"role": "assistant", "tool_calls": [{"id": "a", "function": {"name": "run"}}]}`,
		fmt.Sprintf(`{"role": "tool", "tool_call_id": "a", "content": %s}`, content))
	return run.Calls[0].Failed, set.Pattern(run.Calls[0].Message)
}

func TestResultsFindTheirCallsInAnyOrder(t *testing.T) {
	_, run := readRun(MessageList, `{"messages": [
{"role": "assistant", "usage": {"total_tokens": 30}, "tool_calls": [{"id": "a", "name": "find"}, {"id": "b", "name": "pay"}]},
{"role": "tool", "tool_call_id": "b", "content": "Error: no card"}, {"role": "tool", "tool_call_id": "a", "content": "found"}]}`)
	if c := run.Calls; len(c) != 2 || c[0].Failed || !c[1].Failed || !c[1].Joined || run.Tokens != 30 {
		t.Errorf("%v tokens in the calls %+v", run.Tokens, c)
	}
}

func TestErrorsInTextAndTheirMessages(t *testing.T) {
	for result, want := range map[string]string{
		"Error: the order was cancelled by the user":                                    "the order was cancelled by the user",
		"Error: user denied access to the shelf":                                        "user denied access to the shelf",
		"Exit code 1\nFAILED: expected cancelled by user":                               "FAILED: expected cancelled by user",
		"ValueError: bad date":                                                          "ValueError: bad date",
		`{"content": [{"type": "text", "text": "nope"}], "isError": true}`:              "nope",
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
		if failed, got := callWith(result); !failed || got != want {
			t.Errorf("%q gives failed %v with the message %q, want %q", result, failed, got, want)
		}
	}
}

func TestTextThatIsNoError(t *testing.T) {
	for _, result := range []string{
		"", "Errors and Omissions, 2nd edition", "line 4: raise Error('late')", `{"error": null, "books": 3}`,
		"Exit code 0\nError: is only what the file says", "The log has \"exit code 1\" in it, and goes on.",
		"Error: The user doesn't want to proceed with this tool use.", "Error: exec command rejected by user",
		"error.log\nmain.py", "Exit code 137\n[Request interrupted by user for tool use]", "Error: Permission for this tool use was denied.",
	} {
		if failed, _ := callWith(result); failed {
			t.Errorf("%q is taken for an error", result)
		}
	}
}
