package receive

import (
	"bytes"
	"errors"
	"fmt"

	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/runs/words"
)

// A batch is what is kept of one request. Its line is empty if that is nothing.
type batch struct {
	line           []byte
	spans, records int
	// rejected counts the spans that would make the file unreadable. reason is that of the last, or why nothing was found.
	rejected int
	reason   error
	// dropped are the root spans' attributes of no known convention, among which a task or an outcome may be.
	dropped droppedKeys
}

func decode[T any](body []byte, e encoding, fromProtobuf, fromJSON func([]byte) (T, error)) (decoded T, err error) {
	if e.isProtobuf() || len(body) == 0 {
		return fromProtobuf(body)
	}
	if err := checkJSON(body); err != nil {
		return decoded, err
	}
	return fromJSON(body)
}

func (k Keep) traces(body []byte, e encoding) (b batch, err error) {
	all, err := decode(body, e, new(ptrace.ProtoUnmarshaler).UnmarshalTraces, new(ptrace.JSONUnmarshaler).UnmarshalTraces)
	if err != nil {
		return b, err
	}
	if all.ResourceSpans().Len() == 0 {
		return batch{reason: checkField("resourceSpans", body, e)}, nil
	}
	s := k.newSieve()
	for _, resource := range all.ResourceSpans().All() {
		s.sift(resource.Resource().Attributes())
		resource.Resource().Attributes().PutBool(runs.AttrReceived, true)
		for _, scope := range resource.ScopeSpans().All() {
			s.siftScope(scope.Scope())
			scope.Spans().RemoveIf(b.rejects)
			for _, span := range scope.Spans().All() {
				s.addUnknown(&b.dropped, span)
				s.siftSpan(span)
			}
		}
	}
	b.spans = all.SpanCount()
	if b.spans > 0 {
		b.line, err = new(ptrace.JSONMarshaler).MarshalTraces(all)
	}
	return b, err
}

// checkField warns of JSON that has other fields in place of that one. OTLP has a receiver ignore them, so it is no refusal.
func checkField(field string, body []byte, e encoding) error {
	if !e.isProtobuf() && bytes.ContainsRune(body, ':') && !bytes.Contains(body, []byte(field)) {
		return fmt.Errorf("the body has no %s, so nothing was stored", field)
	}
	return nil
}

func (b *batch) rejects(span ptrace.Span) bool {
	var err error
	if kind, has := span.Attributes().Get(runs.AttrRecoveryKind); has {
		_, err = words.Kind(kind.AsString())
	}
	if span.TraceID().IsEmpty() {
		err = errors.New("it has no trace id")
	}
	if err != nil {
		b.rejected++
		b.reason = fmt.Errorf("a span was rejected: %w", err)
	}
	return err != nil
}

func (k Keep) logs(body []byte, e encoding) (b batch, err error) {
	all, err := decode(body, e, new(plog.ProtoUnmarshaler).UnmarshalLogs, new(plog.JSONUnmarshaler).UnmarshalLogs)
	if err != nil {
		return b, err
	}
	if all.ResourceLogs().Len() == 0 {
		return batch{reason: checkField("resourceLogs", body, e)}, nil
	}
	s := k.newSieve()
	for _, resource := range all.ResourceLogs().All() {
		s.sift(resource.Resource().Attributes())
		for _, scope := range resource.ScopeLogs().All() {
			s.siftScope(scope.Scope())
			scope.LogRecords().RemoveIf(func(record plog.LogRecord) bool { return !s.siftRecord(record) })
		}
	}
	b.records = all.LogRecordCount()
	if b.records > 0 {
		b.line, err = new(plog.JSONMarshaler).MarshalLogs(all)
	}
	return b, err
}
