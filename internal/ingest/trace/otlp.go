package trace

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/agentodds/agentodds/internal/jsonstream"
	"github.com/agentodds/agentodds/internal/lazyjson"
)

// spareFields are used again once the Collector has taken them, or they would be most of the garbage.
var spareFields = sync.Pool{New: func() any { return new(fields) }}

// ResourceSpans reads OTLP's array of that name, which the stream is about to give.
func (p *Parser) ResourceSpans(s *jsonstream.Stream) error {
	readSpan := func() error {
		f := spareFields.Get().(*fields)
		*f = fields{}
		if err := s.Members(func(name string) error { return p.readField(s, name, f) }); err != nil {
			return err
		}
		err := p.add(f)
		p.queue(func() { spareFields.Put(f) })
		return err
	}
	readScope := func() error { return readMember(s, func() error { return s.Elements(readSpan) }, "spans") }
	return s.Elements(func() error {
		var resource attributes
		err := s.Members(func(name string) error {
			switch name {
			case "resource":
				return readMember(s, func() error { return readAttributes(s, spanSink{p, &resource}) }, "attributes")
			case "scopeSpans", "scope_spans", "instrumentationLibrarySpans", "instrumentation_library_spans":
				return s.Elements(readScope)
			}
			return s.SkipValue()
		})
		p.queue(func() { p.c.endResource(&resource) })
		return err
	})
}

// readMember calls read for the members of an object that have one of these names, and skips the rest.
func readMember(s *jsonstream.Stream, read func() error, names ...string) error {
	return s.Members(func(name string) error {
		if slices.Contains(names, name) {
			return read()
		}
		return s.SkipValue()
	})
}

func readAs[T any](s *jsonstream.Stream, into *T, convert func(string) T) error {
	value, err := s.Scalar()
	*into = convert(string(value))
	return err
}

// readSpanKey and readTime are readAs without the allocation.
func readSpanKey(s *jsonstream.Stream, into *uint64) error {
	raw, err := s.ReadValue()
	id := jsonstream.Unquoted(raw)
	var eight [8]byte
	if len(id) == hex.EncodedLen(len(eight)) { // as the specification has it
		if _, notHex := hex.Decode(eight[:], id); notHex == nil {
			*into = binary.BigEndian.Uint64(eight[:])
			return err
		}
	}
	*into = spanKey(string(id))
	return err
}

func readTime(s *jsonstream.Stream, into *uint64) error {
	raw, err := s.ReadValue()
	*into = nanoseconds(string(jsonstream.Unquoted(raw)))
	return err
}

func readText(s *jsonstream.Stream, into *string) error {
	value, err := s.Scalar()
	*into = string(value)
	return err
}

func (p *Parser) readField(s *jsonstream.Stream, name string, f *fields) error {
	if p.lineOf != nil && f.line == 0 {
		f.line = s.Line()
	}
	switch name {
	case "traceId", "trace_id":
		return readAs(s, &f.trace, traceName)
	case "spanId", "span_id":
		return readSpanKey(s, &f.id)
	case "parentSpanId", "parent_span_id":
		return readSpanKey(s, &f.parent)
	case "startTimeUnixNano", "start_time_unix_nano":
		return readTime(s, &f.start)
	case "endTimeUnixNano", "end_time_unix_nano":
		return readTime(s, &f.end)
	case "flags":
		return readAs(s, &f.isEntry, hasRemoteParent)
	case "name":
		return readText(s, &f.name)
	case "attributes":
		return readAttributes(s, spanSink{p, &f.attributes})
	case "events":
		readEvent := func() error { return p.readEvent(s, &eventSink{Parser: p, a: &f.attributes}) }
		return s.Elements(func() error { return readMember(s, readEvent, "attributes") })
	case "status":
		return s.Members(func(name string) error { return f.readStatus(s, name) })
	}
	return s.SkipValue()
}

func (p *Parser) readEvent(s *jsonstream.Stream, event *eventSink) error {
	err := readAttributes(s, event)
	event.finish()
	return err
}

func (f *fields) readStatus(s *jsonstream.Stream, name string) error {
	switch name {
	case "message":
		return readText(s, &f.status)
	case "code":
		return readAs(s, &f.failed, isErrorStatus)
	}
	return s.SkipValue()
}

// RemoteParent is the flag of a span whose parent is in another service.
const RemoteParent = 0x200

func hasRemoteParent(flags string) bool {
	bits, _ := strconv.ParseUint(flags, 10, 32) // what is no number has no flags
	return bits&RemoteParent != 0
}

func isErrorStatus(code string) bool {
	return code == "2" || strings.HasSuffix(strings.ToUpper(code), "ERROR")
}

// readAttributes reads OTLP's list of keys and values.
func readAttributes[S attributeSink](s *jsonstream.Stream, sink S) error {
	return s.Elements(func() error {
		pair, err := s.ReadValue()
		if err != nil {
			return err
		}
		key, value, isPlain := splitPlainPair(pair)
		if !isPlain {
			key, value = splitPair(lazyjson.Value(pair).Object())
		}
		if name := s.Text(key); sink.wants(name) {
			sink.take(name, s.Text(value))
		}
		return nil
	})
}

// splitPair takes a value as it stands, as Jaeger has it, or from under the name of its type.
func splitPair(pair lazyjson.Object) (key, value lazyjson.Value) {
	value = pair.Get("value")
	for _, typed := range value.Object() {
		if typed.Value.IsSet() {
			value = typed.Value
		}
	}
	return pair.Get("key"), value
}

// splitPlainPair is splitPair for sound JSON of the form {"key": "a", "value": {"type": b}}, where b has no quote in it.
// That is most of a file of spans.
func splitPlainPair(pair []byte) (key, value []byte, isPlain bool) {
	rest, isPlain := after(pair, `{"key":`)
	if !isPlain || rest[0] != '"' {
		return nil, nil, false
	}
	key = rest[:bytes.IndexByte(rest[1:], '"')+2]
	rest, hasMore := after(rest[len(key):], ",")
	rest, hasValue := after(rest, `"value":`)
	rest, isTyped := bytes.CutPrefix(rest, []byte(`{"`))
	rest, isClosed := bytes.CutSuffix(rest, []byte("}}"))
	value, hasType := after(rest[bytes.IndexByte(rest, '"')+1:], ":")
	if !hasMore || !hasValue || !isTyped || !isClosed || !hasType || len(value) == 0 {
		return nil, nil, false
	}
	if value[0] == '"' {
		return key, value, bytes.IndexByte(value[1:], '"') == len(value)-2
	}
	return key, value, !slices.ContainsFunc(value, func(c byte) bool { return c <= ' ' || c == ',' || c == '{' || c == '[' })
}

// after is bytes.CutPrefix, and takes one space after the prefix too.
func after(text []byte, prefix string) (rest []byte, found bool) {
	if len(text) <= len(prefix) || string(text[:len(prefix)]) != prefix {
		return text, false
	}
	if text[len(prefix)] == ' ' {
		return text[len(prefix)+1:], true
	}
	return text[len(prefix):], true
}
