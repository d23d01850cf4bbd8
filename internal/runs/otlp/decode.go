package otlp

import (
	"encoding/base64"
	"encoding/hex"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"

	"github.com/agentodds/agentodds/internal/runs/jsonstream"
)

// fields is what is read of one span.
type fields struct {
	trace, id, parent, start, end, name string
	failed                              bool
	attributes
}

// attributes are the values that matter here, of a span or of its resource.
type attributes struct {
	operation, spanKind, tool, errorType          string
	vercelOperation, mcpMethod, callID, arguments string
	task, outcome, keepClean, attempts            string
	step, number, kind                            string
	// What a failure is called: by the span's status, and by an exception among its events.
	status, exception          string
	labels                     []label
	input, output, total, cost float64
	// agent is whether any attribute is from one of the agent conventions.
	agent bool
}

// ReadResourceSpans reads the array of that name, which the stream is about to give.
func (c *Collector) ReadResourceSpans(s *jsonstream.Stream, source string) error {
	return s.Elements(func() error {
		var resource attributes
		var touched []*trace
		err := s.Members(func(name string) error {
			switch name {
			case "resource":
				return only(s, func() error { return c.readAttributes(s, &resource) }, "attributes")
			case "scopeSpans", "scope_spans", "instrumentationLibrarySpans", "instrumentation_library_spans":
				return s.Elements(func() error { return c.readScope(s, source, &touched) })
			}
			return s.SkipValue()
		})
		for _, t := range touched {
			t.inherit(resource)
			t.addLabels(resource.labels, resourceRank)
		}
		return err
	})
}

func (c *Collector) readScope(s *jsonstream.Stream, source string, touched *[]*trace) error {
	readSpan := func() error {
		var f fields
		if err := s.Members(func(name string) error { return c.readField(s, name, &f) }); err != nil {
			return err
		}
		t, err := c.add(&f, source)
		if n := len(*touched); err == nil && (n == 0 || (*touched)[n-1] != t) {
			*touched = append(*touched, t)
		}
		return err
	}
	return only(s, func() error { return s.Elements(readSpan) }, "spans")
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

func readText(s *jsonstream.Stream, into *string) error {
	value, err := s.Scalar()
	*into = string(value)
	return err
}

func (c *Collector) readField(s *jsonstream.Stream, name string, f *fields) error {
	switch name {
	case "traceId", "trace_id":
		return readText(s, &f.trace)
	case "spanId", "span_id":
		return readText(s, &f.id)
	case "parentSpanId", "parent_span_id":
		return readText(s, &f.parent)
	case "startTimeUnixNano", "start_time_unix_nano":
		return readText(s, &f.start)
	case "endTimeUnixNano", "end_time_unix_nano":
		return readText(s, &f.end)
	case "name":
		return readText(s, &f.name)
	case "attributes":
		return c.readAttributes(s, &f.attributes)
	case "events":
		readEvent := func() error { return c.readEventAttributes(s, &f.attributes) }
		return s.Elements(func() error { return only(s, readEvent, "attributes") })
	case "status":
		return s.Members(func(name string) error { return f.readStatus(s, name) })
	}
	return s.SkipValue()
}

func (f *fields) readStatus(s *jsonstream.Stream, name string) error {
	switch name {
	case "message":
		return readText(s, &f.status)
	case "code":
		code, err := s.Scalar()
		f.failed = code == "2" || strings.HasSuffix(strings.ToUpper(string(code)), "ERROR")
		return err
	}
	return s.SkipValue()
}

// eachAttribute calls take with each key and value of an attribute list. The
// value is empty where wanted, given the key in time, turns it down.
func eachAttribute(s *jsonstream.Stream, wanted func(key string) bool, take func(key, value string)) error {
	var key, value string
	readValue := func(string) error { return readText(s, &value) }
	readMember := func(name string) error {
		switch {
		case name == "key":
			return readText(s, &key)
		case name == "value" && (key == "" || wanted(key)):
			return s.Members(readValue)
		}
		return s.SkipValue()
	}
	return s.Elements(func() error {
		key, value = "", ""
		err := s.Members(readMember)
		take(key, value)
		return err
	})
}

// traceName writes a trace id in hex, whether it came as hex or as base64.
func traceName(id string) string {
	if len(id) == base64.StdEncoding.EncodedLen(16) {
		if raw, err := base64.StdEncoding.DecodeString(id); err == nil {
			return hex.EncodeToString(raw)
		}
	}
	return strings.ToLower(id)
}

var idSeed = maphash.MakeSeed()

// spanKey packs a span id into a number; 0 is no span.
func spanKey(id string) uint64 {
	if len(id) == base64.StdEncoding.EncodedLen(8) {
		if raw, err := base64.StdEncoding.DecodeString(id); err == nil {
			id = hex.EncodeToString(raw)
		}
	}
	if id == "" {
		return 0
	}
	if key, err := strconv.ParseUint(id, 16, 64); err == nil {
		return key
	}
	return maphash.String(idSeed, id)
}

// callKey is the same for each try at one call: it packs the call's id or else
// its tool and arguments. It is 0 where the span has neither.
func (f *fields) callKey() uint32 {
	switch {
	case f.callID != "":
		return uint32(maphash.String(idSeed, f.callID)) | 1
	case f.arguments != "":
		return uint32(maphash.Comparable(idSeed, [2]string{f.toolName(), f.arguments})) | 1
	}
	return 0
}

// nanoseconds reads a time, which some writers round to a float.
func nanoseconds(value string) uint64 {
	if n, err := strconv.ParseUint(value, 10, 64); err == nil {
		return n
	}
	return uint64(min(jsonstream.Scalar(value).Amount(), 1<<63))
}
