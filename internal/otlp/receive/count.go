package receive

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/agentodds/agentodds/internal/jsonstream"
	"github.com/agentodds/agentodds/internal/numfmt"
)

// An empty span is two bytes as it comes and hundreds once decoded, so the parts of a body are counted first.
const (
	mostItems  = 50_000  // spans, events, links and log records, with their resources and scopes
	mostValues = 500_000 // attributes, and the entries of lists and maps in them
	mostDepth  = 200     // of messages, which the readers can walk as JSON
)

// A count is of the parts of one body.
type count struct{ items, values int }

func (c *count) add(isValue bool) error {
	if isValue {
		c.values++
	} else {
		c.items++
	}
	switch {
	case c.items > mostItems:
		return tooLarge("has over %s spans, events, links and log records", numfmt.Count(mostItems))
	case c.values > mostValues:
		return tooLarge("has over %s attributes", numfmt.Count(mostValues))
	}
	return nil
}

func tooLarge(format, limit string) error {
	return refuse(http.StatusRequestEntityTooLarge, "the body "+format+": send smaller batches", limit)
}

// A message is a kind in OTLP's protobuf, as far as counting needs it.
type message uint8

const (
	flat message = iota // it holds nothing to count
	tracesRequest
	logsRequest
	resourceSpans
	resourceLogs
	resource
	entity
	scopeSpans
	scopeLogs
	scope
	span
	event
	link
	logRecord
	keyValue
	anyValue
	valueList
	valueMap
)

// fieldsOf has the fields that repeat, or that hold ones which do. 1000 is where scopes used to be.
var fieldsOf = [...]map[protowire.Number]message{
	tracesRequest: {1: resourceSpans},
	logsRequest:   {1: resourceLogs},
	resourceSpans: {1: resource, 2: scopeSpans, 1000: scopeSpans},
	resourceLogs:  {1: resource, 2: scopeLogs, 1000: scopeLogs},
	resource:      {1: keyValue, 3: entity},
	entity:        {3: flat, 4: flat},
	scopeSpans:    {1: scope, 2: span},
	scopeLogs:     {1: scope, 2: logRecord},
	scope:         {3: keyValue},
	span:          {9: keyValue, 11: event, 13: link},
	event:         {3: keyValue},
	link:          {4: keyValue},
	logRecord:     {5: anyValue, 6: keyValue},
	keyValue:      {2: anyValue},
	anyValue:      {5: valueList, 6: valueMap},
	valueList:     {1: anyValue},
	valueMap:      {1: keyValue},
}

func (c *count) inProtobuf(data []byte, kind message, depth int) error {
	if depth > mostDepth {
		return fmt.Errorf("its values nest deeper than the limit of %d levels", mostDepth)
	}
	for len(data) > 0 && kind != flat {
		number, wireType, length := protowire.ConsumeField(data)
		if length < 0 {
			return protowire.ParseError(length)
		}
		field := data[:length]
		data = data[length:]
		inner, isKnown := fieldsOf[kind][number]
		if !isKnown || wireType != protowire.BytesType {
			continue
		}
		if err := c.addField(kind, inner); err != nil {
			return err
		}
		_, _, tagLength := protowire.ConsumeTag(field)
		content, _ := protowire.ConsumeBytes(field[tagLength:])
		if err := c.inProtobuf(content, inner, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// addField counts only the fields that repeat.
func (c *count) addField(outer, inner message) error {
	switch {
	case inner == keyValue, outer == valueList:
		return c.add(true)
	case inner == resource, inner == scope, inner >= anyValue:
		return nil
	}
	return c.add(false)
}

// inJSON also holds a body to one object that the readers can walk. The decoder would pass over a second, and so lose it.
func (c *count) inJSON(body []byte) error {
	s, objects := jsonstream.New(), 0
	s.Open(bytes.NewReader(body))
	err := s.Values(func() error {
		objects++
		if objects > 1 || s.PeekKind() != '{' {
			return errors.New("it must be one JSON object")
		}
		return c.inValue(s, "")
	})
	if err != nil && !errors.As(err, new(refusal)) {
		return s.Explain(err)
	}
	return err
}

// inValue counts the entries of the lists in the next value, which has that name.
func (c *count) inValue(s *jsonstream.Stream, name string) error {
	if s.PeekKind() != '[' {
		return s.Members(func(name string) error { return c.inValue(s, name) })
	}
	return s.Elements(func() error {
		if err := c.add(name == "attributes" || name == "values"); err != nil {
			return err
		}
		return c.inValue(s, "")
	})
}
