package ingest

import (
	"archive/zip"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/internal/runs"
)

// quoted reads some files, and then the text of their first run's calls.
func quoted(t *testing.T, files ...string) string {
	t.Helper()
	folder := folderOf(t, files...)
	set, err := Read(t.Context(), []string{folder}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	found, err := Quote(t.Context(), []string{folder}, Options{}, set.Runs[:1])
	if err != nil {
		t.Fatal(err)
	}
	var told []string
	for _, e := range slices.Concat(found[set.Runs[0]].Calls, found[set.Runs[0]].Expected) {
		told = append(told, fmt.Sprintf("%s:%d %s → %s", filepath.Base(e.Source), e.Line, e.Arguments, e.Result))
	}
	return strings.Join(told, "; ")
}

func TestEachFormatQuotesItsCalls(t *testing.T) {
	const chat = `{"messages": [
		{"role": "assistant", "tool_calls": [{"id": "1", "function": {"name": "a", "arguments": "{\"x\": 1}"}},
			{"id": "2", "function": {"name": "a", "arguments": "{\"x\": 2}"}}]},
		{"role": "tool", "tool_call_id": "2", "content": "two"}, {"role": "tool", "tool_call_id": "1", "content": "one"}]}`
	const inChat = `chat.json:2 {"x": 1} → one; chat.json:3 {"x": 2} → two`
	claude := func(id string) string {
		return `{"type": "assistant", "message": {"content": [{"type": "tool_use", "id": "` + id + `", "name": "a", "input": {"x": "` + id + `"}}]}}
{"type": "user", "message": {"content": [{"type": "tool_result", "tool_use_id": "` + id + `", "content": "for ` + id + `"}]}}`
	}
	span := func(id, x string) string {
		return `{"trace_id": "t", "span_id": "` + id + `", "name": "a", "start_time": 178000000` + id + `, "attributes": {"openinference.span.kind": "TOOL", "input.value": "` + x + `", "output.value": "ok"}}`
	}
	const sample = `{"id": 1, "messages": [{"role": "assistant", "tool_calls": [{"id": "c", "arguments": {"x": 1}}]},
		{"role": "tool", "tool_call_id": "c", "function": "a", "content": [{"type": "text", "text": "one"}]}]}`
	for name, c := range map[string]struct {
		want  string
		files []string
	}{
		"messages":           {inChat, []string{"chat.json", chat}},
		"packed":             {inChat, []string{"all.zip", zipped(zip.Deflate, "chat.json", gzipped(utf16LE(chat)))}},
		"sub-agent":          {`log.jsonl:1 {"x": "a"} → for a; b.jsonl:2 {"x": "b"} → for b`, []string{"log.jsonl", claude("a"), "log/subagents/b.jsonl", "\n" + claude("b")}},
		"spans in two files": {"a.jsonl:1 x → ok; b.jsonl:2 y → ok", []string{"a.jsonl", span("1", "x"), "b.jsonl", "\n" + span("2", "y")}},
		"table":              {"t.csv:3 x=1 → no stock", []string{"t.csv", "run,tool,arguments,error\n\n1,a,x=1,no stock\n"}},
		"Inspect":            {`log.json:2 {"x": 1} → one`, []string{"log.json", `{"eval": {"dataset": {}}, "samples": [` + sample + `]}`}},
		"τ²-bench": {`r.json:2 {"x": 1} → one; r.json:4 {"x": 2} → `, []string{"r.json", `{"simulations": [{"task_id": "1", "reward_info": {"reward": 0}, "messages": [
			{"role": "assistant", "tool_calls": [{"name": "a", "arguments": {"x": 1}}]}, {"role": "tool", "content": "one"}]}],
			"tasks": [{"id": "1", "evaluation_criteria": {"actions": [
			{"name": "a", "arguments": {"x": 2}}]}}]}`}},
	} {
		if got := quoted(t, c.files...); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestEveryPublicRunCanBeQuoted(t *testing.T) {
	root := os.Getenv("AGENTODDS_TRACES")
	if root == "" {
		t.Skip("AGENTODDS_TRACES names no folder of public files")
	}
	paths, _ := filepath.Glob(filepath.Join(root, "*", "*")) // the pattern is sound
	calls := 0
	for _, path := range paths {
		set, err := Read(t.Context(), []string{path}, Options{})
		if err != nil {
			continue
		}
		withCalls := slices.DeleteFunc(set.Runs, func(run *runs.Run) bool { return len(run.Calls) == 0 })
		found, _ := Quote(t.Context(), []string{path}, Options{}, withCalls)
		for _, run := range withCalls {
			if len(found[run].Calls) != len(run.Calls) {
				t.Errorf("%s is not found again", run.Label())
			}
			for i, e := range found[run].Calls {
				calls++
				if e.Line == 0 || runs.ArgumentsOf(e.Arguments) != run.Calls[i].Arguments {
					t.Errorf("%s: call %d is %.200v", run.Label(), i+1, e)
				}
			}
		}
	}
	if calls < 1000 {
		t.Errorf("only %d calls were quoted", calls)
	}
}
