package receive

import (
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/agentodds/agentodds/internal/runs"
)

// within puts protobuf inside the fields with these numbers, the outermost first.
func within(content string, numbers ...protowire.Number) string {
	for i := len(numbers) - 1; i >= 0; i-- {
		content = string(appendField(nil, numbers[i], []byte(content)))
	}
	return content
}

// oneCall is a failed call in protobuf, as edit leaves it.
func oneCall(edit func(ptrace.Span)) string {
	all := ptrace.NewTraces()
	span := all.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans().AppendEmpty()
	span.SetTraceID([16]byte{1})
	span.Attributes().PutStr("gen_ai.operation.name", "execute_tool")
	span.Status().SetCode(ptrace.StatusCodeError)
	edit(span)
	return string(must(new(ptrace.ProtoMarshaler).MarshalTraces(all)))
}

func TestTheItemsOfABodyAreLimited(t *testing.T) {
	e := start(t, &Receiver{Keep: Keep{All: true}})
	many := func(count int, number protowire.Number) string { return strings.Repeat(within("", number), count) }
	for i, c := range []struct{ path, mediaType, body, words string }{
		{"/v1/traces", protobufType, within(many(mostItems, 2), 1, 2), "over 50,000 spans"},
		{"/v1/traces", protobufType, within(many(mostItems, 2), 1, 1000), "over 50,000 spans"},
		{"/v1/traces", protobufType, many(mostItems+1, 1), "over 50,000 spans"},
		{"/v1/traces", protobufType, within(many(mostItems, 11), 1, 2, 2), "over 50,000 spans"},
		{"/v1/traces", protobufType, within(many(mostItems, 3), 1, 1, 3), "over 50,000 spans"},
		{"/v1/logs", protobufType, within(many(mostItems, 2), 1, 2), "over 50,000 spans"},
		{"/v1/traces", protobufType, within(many(mostValues+1, 9), 1, 2, 2), "over 500,000 attributes"},
		{"/v1/logs", protobufType, within(many(mostValues+1, 1), 1, 2, 2, 5, 5), "over 500,000 attributes"},
		{"/v1/traces", jsonType, export(strings.Repeat("null,", mostItems) + "{}"), "over 50,000 spans"},
		{"/v1/traces", jsonType, export(`{"attributes":[` + strings.Repeat("{},", mostValues) + "{}]}"), "over 500,000 attributes"},
	} {
		response, answer := e.send(http.MethodPost, c.path, gzipped(c.body), "Content-Type", c.mediaType, "Content-Encoding", "gzip")
		if response.StatusCode != http.StatusRequestEntityTooLarge || !strings.Contains(answer, c.words) {
			t.Errorf("body %d: %s, %q", i, response.Status, answer)
		}
	}
	if stored := e.stored(); stored != "" {
		t.Errorf("%d bytes were stored", len(stored))
	}
	const ofACollector = 8192
	span := spanWith(runs.AttrOutcome, "pass")
	e.accept("/v1/traces", export(strings.Repeat(span+",", ofACollector-1)+span))
}

func TestAllThatIsAcceptedCanBeReadBack(t *testing.T) {
	huge := oneCall(func(span ptrace.Span) { span.Status().SetMessage("declined " + strings.Repeat("\x01", 12<<20)) })
	deep := oneCall(func(span ptrace.Span) {
		value := span.Attributes().PutEmpty(runs.AttrTask)
		for range 400 {
			value = value.SetEmptySlice().AppendEmpty()
		}
		pcommon.NewValueStr("a").CopyTo(value)
	})
	unweighable := oneCall(func(span ptrace.Span) { span.Attributes().PutInt(runs.AttrKeepClean, 0) })
	for _, c := range []struct {
		keep   Keep
		body   string
		status int
		runs   int
	}{
		{Keep{}, huge, 200, 2}, {Keep{All: true}, huge, 413, 1}, {Keep{}, deep, 400, 1}, {Keep{}, unweighable, 200, 1},
	} {
		e := start(t, &Receiver{Keep: c.keep})
		response, _ := e.send(http.MethodPost, "/v1/traces", c.body, "Content-Type", protobufType)
		e.accept("/v1/traces", sound)
		if got := e.figures().Runs; response.StatusCode != c.status || got != c.runs {
			t.Errorf("got %s and %d runs, want %d and %d", response.Status, got, c.status, c.runs)
		}
	}
}

func TestStalledUploadsLockNobodyOut(t *testing.T) {
	for _, stalled := range []struct{ uploads, sent int }{{8, 1}, {mostConnections + 20, 1}, {4, 16 << 20}} {
		e := start(t, &Receiver{})
		for range stalled.uploads {
			conn := must(net.Dial("tcp", strings.TrimPrefix(e.url, "http://")))
			t.Cleanup(func() { _ = conn.Close() })
			fmt.Fprintf(conn, "POST /v1/traces HTTP/1.1\r\nHost: a\r\nContent-Type: %s\r\nContent-Length: %d\r\n\r\n%s",
				jsonType, mostBodyBytes, strings.Repeat(" ", stalled.sent))
		}
		// A sender's own patience is shorter than the time after which they would be dropped anyway.
		client := &http.Client{Timeout: longestRequest / 2}
		response, err := client.Post(e.url+"/v1/traces", jsonType, strings.NewReader(strings.Repeat(" ", 1<<20)+sound))
		if err != nil || response.StatusCode != http.StatusOK {
			t.Fatalf("after %+v: %v, %v", stalled, response, err)
		}
		_ = response.Body.Close()
	}
}

func TestMetricsAreAcceptedAndDropped(t *testing.T) {
	e := start(t, &Receiver{Refused: func(err error) { t.Error(err) }})
	e.accept("/v1/metrics", `{"resourceMetrics":[{}]}`)
	e.accept("/v1/metrics", within("", 1), "Content-Type", protobufType)
	if stored := e.stored(); stored != "" {
		t.Errorf("stored %s", stored)
	}
}
