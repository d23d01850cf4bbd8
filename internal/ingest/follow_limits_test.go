package ingest

import (
	"fmt"
	"strings"
	"testing"
)

// bareSpans has that many spans with a parent, each in a trace and with an id that the format makes of its number.
func bareSpans(format string, count int) string {
	spans := make([]string, count)
	for i := range spans {
		spans[i] = fmt.Sprintf(format, i+16)
	}
	return traceOf(spans...)
}

func TestTheOldestUnfinishedTraceMakesWay(t *testing.T) {
	const name, limit = "spans.jsonl", 100_000
	f := follow(t, Options{})
	f.add(name, judged("a0", "pass")).has(" ok pay0\n")
	oldest, others := traceOf(at{2, 1, 2, 3}.call("find")), bareSpans(`{"traceId":"f%x","spanId":"2","parentSpanId":"1"}`, limit)
	for _, more := range []string{oldest + others, traceOf(at{1, 0, 1, 9}.agent())} {
		p, err := f.add(name, more).read()
		if err != nil {
			t.Fatal(err)
		}
		if runs := len(p.Sets[0].Runs); runs != 1 { // its root alone would pass for a run with no calls
			t.Errorf("%d runs", runs)
		}
		checkWarns(t, p.Sets[0], "1 unfinished trace was dropped")
	}
}

func TestASpanThatComesFarTooLateIsReported(t *testing.T) {
	const name, limit = "spans.jsonl", 250_000
	f := follow(t, Options{OutcomeAttribute: "solved"})
	f.has("")
	large := bareSpans(`{"traceId":"b2","spanId":"%x","parentSpanId":"1"}`, limit-2) + strings.ReplaceAll(traceOf(at{1, 0, 1, 9}.agent()), "a1", "b2")
	f.add(name, traceOf(at{1, 0, 1, 9}.agent(), at{2, 1, 2, 3}.call("pay"))+large).has(" ? pay0\n ?\n")
	f.add(name, traceOf(at{3, 1, 4, 5}.call("find"))+evaluation("a1", "pass", 1))
	checkWarns(t, f.has(" ok pay0\n ?\n"), "1 span came more than 250,000 spans after")
}

func TestEvaluationsThatWaitForTheirTracesAreLimited(t *testing.T) {
	const extra, most = 50, 100_000
	var logs strings.Builder
	for i := range most + extra {
		fmt.Fprintf(&logs, `{"resourceLogs":[{"scopeLogs":[{"logRecords":[{"traceId":"e%x",`+
			`"attributes":[{"key":"agentodds.task.outcome","value":{"stringValue":"pass"}}]}]}]}]}`+"\n", i)
	}
	f := follow(t, Options{}).add("spans.jsonl", judged("a1", "fail")+logs.String())
	f.has(" wrong pay0\n")
	found, err := f.add("spans.jsonl", judged(fmt.Sprintf("e%x", extra-1), "")+judged(fmt.Sprintf("e%x", extra), "")).read()
	if err != nil || sketch(found.Sets[0]) != " wrong pay0\n ? pay0\n ok pay0\n" {
		t.Fatalf("%v, %s", err, sketch(found.Sets[0]))
	}
	checkWarns(t, found.Sets[0], "50 evaluations were dropped")
}
