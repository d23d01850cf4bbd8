package jsonstream

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/bits"

	"github.com/go-json-experiment/json/jsontext"
)

// A cursor moves through JSON that is in memory, and each of its methods reports whether what it passed was sound. It
// cannot say what is wrong, as the decoder can, but is three times as fast. Most of a log is text that nothing looks at,
// and it passes over that eight bytes at a time.
type cursor struct {
	text      []byte
	at, depth int
	// lines counts the line ends before countedTo.
	lines, countedTo int
}

var errUnsound = errors.New("not plain JSON")

func (c *cursor) line() int {
	c.lines += bytes.Count(c.text[c.countedTo:c.at], []byte{'\n'})
	c.countedTo = c.at
	return c.lines + 1
}

func (c *cursor) checkAtEnd() error {
	if c.at < len(c.text) {
		return errUnsound
	}
	return nil
}

// peekKind gives the first byte of the next value, or 0 at the end.
func (c *cursor) peekKind() jsontext.Kind {
	c.skipSpace()
	return jsontext.Kind(c.next())
}

func (c *cursor) readValue() (jsontext.Value, error) {
	c.skipSpace()
	start := c.at
	if !c.value() {
		return nil, errUnsound
	}
	return c.text[start:c.at], nil
}

// within calls read for each part of the list or object that comes next.
func (c *cursor) within(end byte, read func() error) error {
	if !c.open() {
		return errUnsound
	}
	for isFirst := true; !c.close(end); isFirst = false {
		if !isFirst && !c.separator(',') {
			return errUnsound
		}
		if err := read(); err != nil {
			return err
		}
	}
	return nil
}

func (c *cursor) open() bool {
	c.at++
	c.depth++
	return c.depth <= MaxDepth
}

func (c *cursor) close(end byte) bool {
	c.skipSpace()
	if !c.take(end) {
		return false
	}
	c.depth--
	return true
}

// name passes that of a member, and its colon.
func (c *cursor) name() (name []byte, isSound bool) {
	start := c.at
	if !c.take('"') || !c.restOfString() {
		return nil, false
	}
	name = c.text[start:c.at]
	return name, c.separator(':')
}

// next is 0 at the end.
func (c *cursor) next() byte {
	if c.at < len(c.text) {
		return c.text[c.at]
	}
	return 0
}

func (c *cursor) take(b byte) bool {
	if c.next() != b {
		return false
	}
	c.at++
	return true
}

func (c *cursor) skipSpace() {
	for b := c.next(); b <= ' ' && (b == ' ' || b == '\t' || b == '\r' || b == '\n'); b = c.next() {
		c.at++
	}
}

func (c *cursor) value() bool {
	switch c.next() {
	case '"':
		c.at++
		return c.restOfString()
	case '{':
		return c.open() && c.members()
	case '[':
		return c.open() && c.items()
	case 'n':
		return c.word("null")
	case 't':
		return c.word("true")
	case 'f':
		return c.word("false")
	}
	return c.number()
}

func (c *cursor) members() bool {
	for isFirst := true; !c.close('}'); isFirst = false {
		if !isFirst && !c.separator(',') {
			return false
		}
		if _, isSound := c.name(); !isSound || !c.value() {
			return false
		}
	}
	return true
}

func (c *cursor) items() bool {
	for isFirst := true; !c.close(']'); isFirst = false {
		if !isFirst && !c.separator(',') || !c.value() {
			return false
		}
	}
	return true
}

func (c *cursor) separator(b byte) bool {
	c.skipSpace()
	isThere := c.take(b)
	c.skipSpace()
	return isThere
}

func (c *cursor) word(word string) bool {
	end := c.at + len(word)
	if end > len(c.text) || string(c.text[c.at:end]) != word {
		return false
	}
	c.at = end
	return true
}

func (c *cursor) number() bool {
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

func (c *cursor) digits() bool {
	start := c.at
	for '0' <= c.next() && c.next() <= '9' {
		c.at++
	}
	return c.at > start
}

func (c *cursor) restOfString() bool {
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
