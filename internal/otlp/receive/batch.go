package receive

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/agentodds/agentodds/internal/ingest/trace"
	"github.com/agentodds/agentodds/internal/runs"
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

func decode[T any](body []byte, e encoding, kind message, fromProtobuf, fromJSON func([]byte) (T, error)) (decoded T, err error) {
	if e == protobufType || len(body) == 0 {
		if err := new(count).inProtobuf(body, kind, 0); err != nil {
			return decoded, err
		}
		return fromProtobuf(body)
	}
	if err := new(count).inJSON(body); err != nil {
		return decoded, err
	}
	return fromJSON(body)
}

// encode refuses a line that is too long, since the readers have their limit. JSON writes a control
// character as six, so the protobuf is looked at first: the line alone could take too much memory.
func encode[T any](kept T, toProtobuf, toJSON func(T) ([]byte, error)) ([]byte, error) {
	compact, err := toProtobuf(kept)
	if err != nil {
		return nil, err
	}
	size := escapedSize(compact)
	var line []byte
	if size <= mostLineBytes {
		line, err = toJSON(kept)
	}
	if max(size, len(line)) > mostLineBytes {
		return nil, tooLarge("would take over %s MiB to store", fmt.Sprint(mostLineBytes>>20))
	}
	return line, err
}

func escapedSize(data []byte) int {
	size := len(data)
	for _, b := range data {
		switch {
		case b == '\n', b == '\r', b == '\t', b == '"', b == '\\':
			size++
		case b < ' ':
			size += len(`u0000`)
		}
	}
	return size
}

func (k Keep) traces(body []byte, e encoding) (b batch, err error) {
	all, err := decode(body, e, tracesRequest, new(ptrace.ProtoUnmarshaler).UnmarshalTraces, new(ptrace.JSONUnmarshaler).UnmarshalTraces)
	if err != nil {
		return b, err
	}
	if all.ResourceSpans().Len() == 0 {
		return batch{reason: checkField("resourceSpans", body, e)}, nil
	}
	s := k.newFilter()
	all.ResourceSpans().RemoveIf(func(ofResource ptrace.ResourceSpans) bool {
		shared := ofResource.Resource().Attributes()
		resourceErr := checkAttributes(shared)
		ofResource.ScopeSpans().RemoveIf(func(ofScope ptrace.ScopeSpans) bool {
			s.filterScope(ofScope.Scope())
			ofScope.Spans().RemoveIf(func(span ptrace.Span) bool { return b.rejects(span, resourceErr) })
			for _, span := range ofScope.Spans().All() {
				s.addUnknown(&b.dropped, span)
				s.filterSpan(span)
			}
			return ofScope.Spans().Len() == 0
		})
		s.filterAttributes(shared)
		shared.PutBool(runs.AttrReceived, true)
		return ofResource.ScopeSpans().Len() == 0
	})
	b.spans = all.SpanCount()
	if b.spans > 0 {
		b.line, err = encode(all, new(ptrace.ProtoMarshaler).MarshalTraces, new(ptrace.JSONMarshaler).MarshalTraces)
	}
	return b, err
}

// checkField warns of JSON that has other fields in place of that one. OTLP has a receiver ignore them, so it is no refusal.
func checkField(field string, body []byte, e encoding) error {
	if e != protobufType && bytes.ContainsRune(body, ':') && !bytes.Contains(body, []byte(field)) {
		return fmt.Errorf("the body has no %s, so nothing was stored", field)
	}
	return nil
}

// checkAttributes finds an attribute that would make the whole file unreadable.
func checkAttributes(attributes pcommon.Map) error {
	for key, value := range attributes.All() {
		if err := trace.CheckAttribute(key, value.AsString); err != nil {
			return err
		}
	}
	return nil
}

func (b *batch) rejects(span ptrace.Span, ofResource error) bool {
	err := cmp.Or(ofResource, checkAttributes(span.Attributes()))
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
	all, err := decode(body, e, logsRequest, new(plog.ProtoUnmarshaler).UnmarshalLogs, new(plog.JSONUnmarshaler).UnmarshalLogs)
	if err != nil {
		return b, err
	}
	if all.ResourceLogs().Len() == 0 {
		return batch{reason: checkField("resourceLogs", body, e)}, nil
	}
	s := k.newFilter()
	all.ResourceLogs().RemoveIf(func(ofResource plog.ResourceLogs) bool {
		s.filterAttributes(ofResource.Resource().Attributes())
		ofResource.ScopeLogs().RemoveIf(func(ofScope plog.ScopeLogs) bool {
			s.filterScope(ofScope.Scope())
			ofScope.LogRecords().RemoveIf(func(record plog.LogRecord) bool { return !s.filterRecord(record) })
			return ofScope.LogRecords().Len() == 0
		})
		return ofResource.ScopeLogs().Len() == 0
	})
	b.records = all.LogRecordCount()
	if b.records > 0 {
		b.line, err = encode(all, new(plog.ProtoMarshaler).MarshalLogs, new(plog.JSONMarshaler).MarshalLogs)
	}
	return b, err
}
