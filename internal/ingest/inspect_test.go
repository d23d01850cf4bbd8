package ingest

import (
	"archive/zip"
	"fmt"
	"strings"
	"testing"
)

func inspectJSON(eval string, samples ...string) string {
	return `{"eval": {"task": "t", ` + eval + ` "dataset": {}}, "samples": [` + strings.Join(samples, ",") + `]}`
}

func inspectZip(eval string, samples ...string) string {
	files := []string{"header.json", `{"eval": {"task": "t", ` + eval + ` "dataset": {}}}`}
	for i, sample := range samples {
		files = append(files, fmt.Sprintf("samples/%d.json", i), sample)
	}
	return zipped(zip.Deflate, files...)
}

var inspectForms = []func(string, ...string) string{inspectJSON, inspectZip}

func scored(id int, mark, more string) string {
	return fmt.Sprintf(`{"id": %d, %s "scores": {"match": {"value": %q}}}`, id, more, mark)
}

func asks(span string, ids ...string) string {
	calls := `{"id": "` + strings.Join(ids, `"}, {"id": "`) + `"}`
	return fmt.Sprintf(`{"event": "model", "span_id": %q, "output": {"choices": [{"message": {"tool_calls": [%s]}}]}}`, span, calls)
}

func toolEvent(span, id, function, more string) string {
	return fmt.Sprintf(`{"event": "tool", "span_id": %q, "id": %q, %s "function": %q}`, span, id, more, function)
}

func spanEvent(id, parent, kind string) string {
	return fmt.Sprintf(`{"event": "span_begin", "id": %q, "parent_id": %q, "type": %q}`, id, parent, kind)
}

const toolError = `"error": {"type": "timeout"},`

func events(all ...string) string { return `"events": [` + strings.Join(all, ",") + `],` }

func TestInspectCalls(t *testing.T) {
	for name, c := range map[string]struct{ sample, want string }{
		"a sub-agent retries only its own calls, and a scorer's do not count": {
			`"messages": [{"role": "tool", "tool_call_id": "1", "function": "get", "error": {"type": "timeout"}}],` + events(
				asks("", "1"), toolEvent("", "1", "get", toolError),
				asks("", "2"), spanEvent("call", "", "tool"), toolEvent("", "2", "ask", ""), spanEvent("sub", "call", "agent"),
				asks("sub", "3"), toolEvent("sub", "3", "get", `"failed": true,`), `{"event": "sandbox", "output": "text"}`,
				asks("sub", "4"), toolEvent("sub", "4", "get", ""),
				spanEvent("s", "", "scorers"), spanEvent("judge", "s", "agent"), toolEvent("judge", "5", "check", toolError)),
			"get0! ask1 get2! +get2",
		},
		"older logs nest events and have steps": {
			events(toolEvent("", "1", "ask", events(toolEvent("", "2", "get", toolError))),
				`{"event": "step", "action": "begin", "type": "scorer"}`, toolEvent("", "3", "check", "")),
			"ask0 get1!",
		},
		"calls of one turn, and an id that is used again": {
			events(asks("", "1", "2"), toolEvent("", "1", "get", toolError), toolEvent("", "2", "get", ""),
				asks("", "1"), toolEvent("", "1", "get", "")),
			"get0! get1 +get0",
		},
		"one id for both calls of a turn": {
			events(asks("", "get", "get"), toolEvent("", "get", "get", toolError), toolEvent("", "get", "get", "")), "get0! get1",
		},
		"only messages, after an example": {
			`"messages": [{"role": "tool", "source": "input", "function": "example"},
			{"role": "assistant", "tool_calls": [{"id": "1", "function": "get"}, {"id": "2", "function": "get"}]},
			{"role": "tool", "tool_call_id": "1", "function": "get", "error": {"type": "timeout"}},
			{"role": "tool", "tool_call_id": "2", "function": "get"}],`,
			"get0! get1",
		},
	} {
		t.Run(name, func(t *testing.T) {
			for _, form := range inspectForms {
				checkReads(t, form("", scored(1, "C", c.sample)), Options{}, "t/1 ok "+c.want+"\n")
			}
		})
	}
}

func TestInspectSamplesThatWereStopped(t *testing.T) {
	const limit = `"limit": {"type": "message", "limit": 6},`
	checkReads(t, inspectJSON("",
		scored(1, "I", limit), scored(2, "C", limit), scored(3, "I", `"error": {"message": "crash"},`),
		scored(4, "I", `"output": {"choices": [{"stop_reason": "model_length"}]},`), scored(5, "I", `"limit": null,`),
		scored(6, "C", `"invalidation": {"reason": "a leak"},`),
	), Options{}, "t/1 gave-up\nt/2 ok\nt/3 gave-up\nt/4 gave-up\nt/5 wrong\nleft out sample 6, epoch 1\n")
}

func TestTheMainScorerIsTheHeadersFirst(t *testing.T) {
	const sample = `{"id": 1, "scores": {"style": {"value": "I"}, "facts": {"value": {"right": 1, "short": 0}}}}`
	for _, form := range inspectForms {
		set := checkReads(t, form(`"scorers": [{"name": "kit/facts"}, {"name": "style"}],`, sample), Options{}, "t/1 ok\n")
		checkWarns(t, set, `The outcome is that of "facts.right"`)
	}
	older := strings.Replace(inspectJSON("", sample), `"samples"`, `"results": {"scores": [{"scorer": "facts"}]}, "samples"`, 1)
	checkReads(t, older, Options{}, "t/1 ok\n")
}

func TestOtherArgumentsMakeOtherTasks(t *testing.T) {
	sample := scored(1, "C", "")
	set, err := Read(t.Context(), []string{folderOf(t,
		"a.json", inspectJSON(`"task_args": {"level": 1, "cut": "a"},`, sample),
		"b.eval", inspectZip(`"task_args": {"cut":"a","level":1},`, sample),
		"c.json", inspectJSON(`"task_args": {"level": 2, "cut": "a"},`, sample),
		"d.json", inspectJSON(`"task_args": {},`, sample), "e.eval", inspectZip("", sample))}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	if all := set.Runs; len(set.Tasks()) != 3 || all[0].Task != all[1].Task || all[3].Task != all[4].Task {
		t.Errorf("the tasks should be those of a and b, of c, and of d and e:\n%s", sketch(set))
	}
}

func TestARetriedEvaluationReplacesItsEarlierLog(t *testing.T) {
	folder := folderOf(t,
		"a.eval", inspectZip(`"task_id": "x", "created": "2026-01-01T09:30:00+00:00",`, scored(1, "C", "")),
		"b.json", inspectJSON(`"task_id": "x", "created": "2026-01-01T10:00:00+01:00",`, scored(1, "I", ""), scored(2, "I", "")),
		"c.json", inspectJSON(`"task_id": "y", "created": "2026-01-02T00:00:00+00:00",`, scored(2, "C", "")))
	checkFolder(t, "t/1 ok\nt/2 wrong\nt/2 ok\nleft out b.json: sample 1, epoch 1\n", folder)
}
