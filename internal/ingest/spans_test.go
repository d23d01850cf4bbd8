package ingest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/runs"
)

func attributeList(pairs ...string) string {
	var list []string
	for pair := range slices.Chunk(pairs, 2) {
		list = append(list, fmt.Sprintf(`{"key": %q, "value": {"stringValue": %q}}`, pair[0], pair[1]))
	}
	return `"attributes": [` + strings.Join(list, ",") + `]`
}

// at places a span in its trace and in time.
type at struct{ id, parent, start, end int }

func (a at) span(attributes ...string) string {
	return fmt.Sprintf(`{"traceId": "a1", "spanId": "%x", "parentSpanId": "%x", "startTimeUnixNano": %d, "endTimeUnixNano": %d, %s}`,
		a.id, a.parent, a.start, a.end, attributeList(attributes...))
}

func (a at) model() string { return a.span("gen_ai.operation.name", "chat") }

func (a at) agent() string { return a.span("gen_ai.operation.name", "invoke_agent") }

func (a at) call(tool string, more ...string) string {
	return a.span(append(more, "gen_ai.operation.name", "execute_tool", "gen_ai.tool.name", tool)...)
}

func (a at) mcp(tool string) string {
	return a.span("mcp.method.name", "tools/call", "gen_ai.tool.name", tool)
}

func failing(span string) string { return `{"status": {"code": 2}, ` + span[1:] }

func traceOf(spans ...string) string {
	return `{"resourceSpans": [{"scopeSpans": [{"spans": [` + strings.Join(spans, ",") + `]}]}]}` + "\n"
}

func TestSpansAsCalls(t *testing.T) {
	const ms, callID = 1_000_000, "gen_ai.tool.call.id"
	for name, c := range map[string]struct {
		spans []string
		want  string
	}{
		"calls that overlap are one turn": {
			[]string{failing(at{1, 9, 10, 30}.call("get")), at{2, 9, 11, 20}.call("get"), at{3, 9, 31, 40}.call("get")},
			"get0! get1 +get0",
		},
		"a start that was rounded down is no overlap": {
			[]string{failing(at{1, 9, ms, 2*ms + 500}.call("get")), at{2, 9, 2 * ms, 3 * ms}.call("get")}, "get0! +get0",
		},
		"calls with no model between them are one turn": {
			[]string{
				at{1, 9, 1, 2}.model(), failing(at{2, 9, 3, 4}.call("get")), at{3, 9, 5, 6}.call("get"),
				at{4, 9, 7, 8}.model(), at{5, 9, 9, 10}.call("get"),
			},
			"get0! get1 +get0",
		},
		"a framework's retry keeps the id of its call": {
			[]string{
				at{1, 9, 1, 2}.model(), failing(at{2, 9, 3, 4}.call("get", callID, "x")), at{3, 9, 5, 6}.call("get", callID, "x"),
				failing(at{4, 9, 7, 8}.call("get", callID, "y")), at{5, 9, 9, 10}.model(),
			},
			"get0! get1! +get0",
		},
		"a retry in code has the same arguments": {
			[]string{
				at{1, 9, 1, 2}.model(), failing(at{2, 9, 3, 4}.call("get", "input.value", "x")), at{3, 9, 5, 6}.call("get", "input.value", "y"),
				at{4, 9, 7, 8}.call("get", "input.value", "x"), at{5, 9, 9, 10}.model(),
			},
			"get0! get1 +get0",
		},
		"agents side by side have their own turns and retries": {
			[]string{
				at{1, 9, 1, 20}.agent(), at{2, 9, 1, 20}.agent(), at{3, 2, 2, 19}.call("put"),
				failing(at{4, 1, 3, 4}.call("get")), at{5, 2, 5, 6}.call("get"), at{6, 1, 7, 8}.call("get"),
			},
			"put0 get1 get2! +get2",
		},
		"an agent that is invoked again may retry": {
			[]string{at{1, 9, 1, 4}.agent(), failing(at{2, 1, 2, 3}.call("get")), at{3, 9, 5, 8}.agent(), at{4, 3, 6, 7}.call("get")},
			"get0! +get0",
		},
		"a node that only asks the model is no agent of its own": {
			[]string{
				at{1, 9, 1, 3}.agent(), at{2, 1, 2, 3}.model(), failing(at{3, 9, 4, 5}.call("get")), at{4, 9, 6, 7}.call("get"),
				at{5, 9, 8, 10}.agent(), at{6, 5, 9, 10}.model(),
			},
			"get0! get1",
		},
		"a tool, its MCP client and the server are one call": {
			[]string{at{1, 9, 2, 9}.call("shop_get_it"), at{2, 1, 3, 8}.mcp("get-it"), failing(at{3, 2, 1, 7}.mcp("get-it"))}, "shop_get_it0!",
		},
		"the last try within a call counts": {
			[]string{at{1, 9, 1, 9}.mcp("get"), failing(at{2, 1, 2, 3}.mcp("get")), at{3, 1, 4, 5}.mcp("get")}, "get0",
		},
		"an MCP span within a marked attempt is that attempt": {
			[]string{at{1, 9, 1, 4}.call("a", "agentodds.step.index", "1"), failing(at{2, 1, 2, 3}.mcp("put")),
				at{3, 9, 5, 6}.call("b", "agentodds.step.index", "1")},
			"a0! +b0",
		},
		"a sub-agent may call a tool of its own name": {
			[]string{at{1, 9, 1, 9}.call("ask"), at{2, 1, 2, 3}.model(), failing(at{3, 1, 4, 5}.call("ask")), at{4, 9, 10, 11}.call("ask")},
			"ask0 ask1! ask2",
		},
		"parents in a circle":           {[]string{at{1, 2, 1, 2}.call("get"), at{2, 1, 3, 4}.call("get")}, "get0 get1"},
		"an error type that means none": {[]string{at{1, 9, 1, 2}.call("get", "error.type", "<nil>")}, "get0"},
		"the Vercel AI SDK": {
			[]string{
				at{1, 9, 1, 2}.span("ai.operationId", "ai.streamText.doStream", "ai.usage.promptTokens", "7", "ai.usage.outputTokens", "2"),
				failing(at{2, 9, 3, 4}.span("ai.operationId", "ai.toolCall", "ai.toolCall.name", "get")),
			},
			"get0! 9t $0",
		},
	} {
		t.Run(name, func(t *testing.T) { checkReads(t, traceOf(c.spans...), Options{}, " ? "+c.want+"\n") })
	}
}

func TestACallThatMayBeARetryIsAWarning(t *testing.T) {
	trace := func(secondStart int) string {
		return traceOf(at{1, 9, 1, 2}.model(), failing(at{2, 9, 3, 6}.call("get")), at{3, 9, secondStart, 8}.call("get"),
			at{4, 9, 9, 10}.span("gen_ai.operation.name", "chat", "solved", "1"))
	}
	options := Options{OutcomeAttribute: "solved"}
	checkWarns(t, checkReads(t, trace(7), options, " ok get0! get1\n"), "to tell whether that is a retry")
	checkNoWarnings(t, checkReads(t, trace(4), options, " ok get0! get1\n"))
}

func TestARootSpanThatFailedIsACrash(t *testing.T) {
	root, call := at{1, 0, 1, 9}.span("solved", "false"), at{2, 1, 2, 3}.call("get")
	checkReads(t, traceOf(root, call), Options{OutcomeAttribute: "solved"}, " wrong get0\n")
	checkReads(t, traceOf(failing(root), call), Options{OutcomeAttribute: "solved"}, " gave-up get0\n")
}

func TestALogRecordMayGiveTheOutcome(t *testing.T) {
	record := func(trace string, time int, score string) string {
		return fmt.Sprintf(`{"resourceLogs": [{"scopeLogs": [{"logRecords": [{%s, "traceId": %q, "timeUnixNano": %d}]}]}]}`,
			attributeList("gen_ai.evaluation.name", "right", "gen_ai.evaluation.score.value", score), trace, time)
	}
	input := record("a1", 8, "1") + traceOf(at{1, 9, 1, 2}.call("get")) + record("a1", 7, "0") + record("b2", 1, "0")
	checkWarns(t, checkReads(t, input, Options{OutcomeAttribute: "right"}, " ok get0\n"), "the outcome of 1 trace with no spans")
	checkWarns(t, checkReads(t, input, Options{}, " ? get0\n"), `--outcome-attr "right"`)
}

func TestTheOutcomeMayBeAnAttributeAScoreOrFeedback(t *testing.T) {
	for _, name := range []string{"spans.jsonl", "console.json", "jaeger.json", "langfuse.json", "langsmith.jsonl", "mlflow.json"} {
		t.Run(name, func(t *testing.T) {
			set := checkReads(t, fixture(t, name), Options{OutcomeAttribute: "solved"}, strings.Replace(sketches[name], "?", "ok", 1))
			if got := set.Pattern(set.Runs[0].Calls[0].Message); got != "the catalogue is busy" {
				t.Errorf("the message is %q", got)
			}
		})
	}
}

func TestTheReviewMayBeAnAttributeAScoreOrFeedback(t *testing.T) {
	for _, name := range []string{"spans.jsonl", "console.json", "jaeger.json", "langfuse.json", "langsmith.jsonl", "mlflow.json"} {
		set := checkReads(t, fixture(t, name), Options{Judge: vocab.Judge{ReviewName: "solved"}}, sketches[name])
		if got := set.Runs[0].Review; got != (runs.Review{Score: 1, Given: true}) {
			t.Errorf("%s: the review is %+v", name, got)
		}
	}
}

func TestTheReviewMayBeAScorerOrAReward(t *testing.T) {
	failed, passed := runs.Review{Given: true}, runs.Review{Score: 1, Given: true}
	set := checkReads(t, fixture(t, "inspect.json"), Options{Judge: vocab.Judge{ReviewName: "judge.polite"}}, sketches["inspect.json"])
	if got := [...]runs.Review{set.Runs[0].Review, set.Runs[1].Review, set.Runs[2].Review}; got != [...]runs.Review{failed, passed, {}} {
		t.Errorf("Inspect's reviews are %+v", got)
	}
	set = checkReads(t, fixture(t, "harbor.json"), Options{Judge: vocab.Judge{ReviewName: "style"}}, sketches["harbor.json"])
	if got := set.Runs[0].Review; got != failed {
		t.Errorf("Harbor's review is %+v", got)
	}
}

func TestAnUnknownOutcomeIsNone(t *testing.T) {
	input := judged("a1", "pass") + judged("a2", "needs_review") + judged("a3", "7")
	checkWarns(t, checkReads(t, input, Options{}, " ok pay0\n ? pay0\n ? pay0\n"), `2 runs have no outcome, since it is not known whether "needs_review" or "7" is a success`)
	checkRefuses(t, judged("a1", "1")+judged("a2", "7"), Options{}, "--pass-mark")
}
