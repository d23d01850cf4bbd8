package lazyjson

import (
	"encoding/binary"
	"math/bits"

	"github.com/agentodds/agentodds/internal/jsonstream"
)

// Record reads a line that is one sound object within the limits of a stream, and is nil for any other: a stream can say
// what is wrong with that. Most of a log is text that nothing looks at, so this is most of the time that reading takes.
// It passes over text eight bytes at a time, where the libraries go byte by byte.
func Record(line []byte) Object {
	c := checker{text: line}
	c.skipSpace()
	var room [usualMembers]Member
	members := room[:0]
	isSound := c.take('{') && c.members(1, func(name, value Value) { members = append(members, Member{name.asName(), value}) })
	c.skipSpace()
	if !isSound || c.at < len(line) || len(members) > jsonstream.MaxKeys {
		return nil
	}
	return append(Object{}, members...)
}

// A checker moves through JSON. Each method reports whether what it passed was sound.
type checker struct {
	text Value
	at   int
}

// next is 0 at the end.
func (c *checker) next() byte {
	if c.at < len(c.text) {
		return c.text[c.at]
	}
	return 0
}

func (c *checker) take(b byte) bool {
	if c.next() != b {
		return false
	}
	c.at++
	return true
}

func (c *checker) skipSpace() {
	for b := c.next(); b <= ' ' && (b == ' ' || b == '\t' || b == '\r' || b == '\n'); b = c.next() {
		c.at++
	}
}

func (c *checker) value(depth int) bool {
	switch {
	case c.take('"'):
		return c.restOfString()
	case c.take('{'):
		return depth < jsonstream.MaxDepth && c.members(depth+1, nil)
	case c.take('['):
		return depth < jsonstream.MaxDepth && c.items(depth+1)
	}
	return c.word("null") || c.word("false") || c.word("true") || c.number()
}

// members passes the rest of an object. found may be nil.
func (c *checker) members(depth int, found func(name, value Value)) bool {
	c.skipSpace()
	for isFirst := true; !c.take('}'); isFirst = false {
		if !isFirst && !c.separator(',') {
			return false
		}
		start := c.at
		if !c.take('"') || !c.restOfString() {
			return false
		}
		name := c.text[start:c.at]
		if !c.separator(':') {
			return false
		}
		start = c.at
		if !c.value(depth) {
			return false
		}
		if found != nil {
			found(name, c.text[start:c.at])
		}
		c.skipSpace()
	}
	return true
}

func (c *checker) items(depth int) bool {
	c.skipSpace()
	for isFirst := true; !c.take(']'); isFirst = false {
		if !isFirst && !c.separator(',') || !c.value(depth) {
			return false
		}
		c.skipSpace()
	}
	return true
}

func (c *checker) separator(b byte) bool {
	c.skipSpace()
	isThere := c.take(b)
	c.skipSpace()
	return isThere
}

func (c *checker) word(word string) bool {
	end := c.at + len(word)
	if end > len(c.text) || string(c.text[c.at:end]) != word {
		return false
	}
	c.at = end
	return true
}

func (c *checker) number() bool {
	c.take('-')
	if !c.take('0') && !c.digits() || c.take('.') && !c.digits() {
		return false
	}
	if !c.take('e') && !c.take('E') {
		return true
	}
	if !c.take('+') {
		c.take('-')
	}
	return c.digits()
}

func (c *checker) digits() bool {
	start := c.at
	for '0' <= c.next() && c.next() <= '9' {
		c.at++
	}
	return c.at > start
}

func (c *checker) restOfString() bool {
	text, at := c.text, c.at
	for {
		at += plainLength(text[at:])
		if at < len(text) && text[at] == '"' {
			c.at = at + 1
			return true
		}
		length := escapeLength(text[at:])
		if length == 0 {
			return false
		}
		at += length
	}
}

// escapeLength is 0 unless the text starts with a sound escape.
func escapeLength(text []byte) int {
	switch {
	case len(text) < 2 || text[0] != '\\':
	case isShortEscape[text[1]]:
		return 2
	case len(text) >= 6 && text[1] == 'u' && isHex[text[2]] && isHex[text[3]] && isHex[text[4]] && isHex[text[5]]:
		return 6
	}
	return 0
}

var isShortEscape, isHex = setOf(`"\/bfnrt`), setOf("0123456789abcdefABCDEF")

func setOf(characters string) (set [256]bool) {
	for _, c := range characters {
		set[c] = true
	}
	return set
}

// plainLength counts the bytes before a quote, a backslash or a control character.
func plainLength(text []byte) int {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	n := 0
	for ; n+8 <= len(text); n += 8 {
		eight := binary.LittleEndian.Uint64(text[n:])
		// A subtraction sets the high bit of the first byte that is too small for it. XOR has made 0 of a byte that is looked for.
		borrows := ((eight ^ ones*'"') - ones) | ((eight ^ ones*'\\') - ones) | (eight - ones*' ')
		if found := borrows &^ eight & highBits; found != 0 {
			return n + bits.TrailingZeros64(found)/8
		}
	}
	for n < len(text) && text[n] >= ' ' && text[n] != '"' && text[n] != '\\' {
		n++
	}
	return n
}
