package trace

import (
	"slices"
	"strconv"
	"strings"

	"github.com/agentodds/agentodds/internal/jsonstream"
)

// ResourceSpans reads OTLP's array of that name, which the stream is about to give.
func (p *Parser) ResourceSpans(s *jsonstream.Stream) error {
	readScope := func() error {
		return only(s, func() error { return s.Elements(func() error { return p.readSpan(s) }) }, "spans")
	}
	return s.Elements(func() error {
		var resource attributes
		err := s.Members(func(name string) error {
			switch name {
			case "resource":
				return only(s, func() error { return readAttributes(s, spanSink{p, &resource}) }, "attributes")
			case "scopeSpans", "scope_spans", "instrumentationLibrarySpans", "instrumentation_library_spans":
				return s.Elements(readScope)
			}
			return s.SkipValue()
		})
		p.then(func() { p.c.endResource(&resource) })
		return err
	})
}

func (p *Parser) readSpan(s *jsonstream.Stream) error {
	f := new(fields)
	if err := s.Members(func(name string) error { return p.readField(s, name, f) }); err != nil {
		return err
	}
	return p.add(f)
}

// only calls read for the member of an object that has one of these names, and skips the rest.
func only(s *jsonstream.Stream, read func() error, names ...string) error {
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
	*into = spanKey(string(jsonstream.Unquoted(raw)))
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
		readEvent := func() error { return p.readEvent(s, &f.attributes) }
		return s.Elements(func() error { return only(s, readEvent, "attributes") })
	case "status":
		return s.Members(func(name string) error { return f.readStatus(s, name) })
	}
	return s.SkipValue()
}

func (p *Parser) readEvent(s *jsonstream.Stream, a *attributes) error {
	event := &eventSink{Parser: p, a: a}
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

func hasRemoteParent(flags string) bool {
	const isRemote = 0x200
	bits, _ := strconv.ParseUint(flags, 10, 32) // what is no number has no flags
	return bits&isRemote != 0
}

func isErrorStatus(code string) bool {
	return code == "2" || strings.HasSuffix(strings.ToUpper(code), "ERROR")
}
