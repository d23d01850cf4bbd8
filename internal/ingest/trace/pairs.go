package trace

import (
	"bytes"

	"github.com/agentodds/agentodds/internal/jsonstream"
	"github.com/agentodds/agentodds/internal/lazyjson"
)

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

// splitPlainPair is splitPair for sound JSON of the form {"key": "a", "value": {"type": b}}, with
// no escapes. That is most of a file of spans, and needs no second pass of the decoder.
func splitPlainPair(pair []byte) (key, value []byte, isPlain bool) {
	c := cursor{rest: pair, ok: bytes.IndexByte(pair, '\\') < 0}
	c.pass("{", `"key"`, ":")
	key = c.scalar()
	c.pass(",", `"value"`, ":", "{")
	c.scalar()
	c.pass(":")
	value = c.scalar()
	c.pass("}", "}")
	return key, value, c.ok
}

// A cursor stays ok for as long as it finds what it is told to.
type cursor struct {
	rest []byte
	ok   bool
}

func (c *cursor) skipSpace() {
	for len(c.rest) > 0 && c.rest[0] <= ' ' {
		c.rest = c.rest[1:]
	}
}

func (c *cursor) pass(tokens ...string) {
	for _, token := range tokens {
		c.skipSpace()
		c.ok = c.ok && len(c.rest) >= len(token) && string(c.rest[:len(token)]) == token
		if c.ok {
			c.rest = c.rest[len(token):]
		}
	}
}

func (c *cursor) scalar() []byte {
	c.skipSpace()
	c.ok = c.ok && len(c.rest) > 0 && c.rest[0] != '{' && c.rest[0] != '['
	if !c.ok {
		return nil
	}
	end := 0
	if c.rest[0] == '"' {
		end = bytes.IndexByte(c.rest[1:], '"') + 2
	}
	for end < len(c.rest) && c.rest[end] > ' ' && c.rest[end] != ',' && c.rest[end] != '}' && c.rest[end] != ':' {
		end++
	}
	found := c.rest[:end]
	c.rest = c.rest[end:]
	return found
}
