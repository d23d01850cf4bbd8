package jsonstream

import (
	"bufio"
	"bytes"
)

// guard stands between the input and the decoder. It counts lines and depth,
// and turns the NaN and Infinity that Python writes into null.
type guard struct {
	in      *bufio.Reader
	pending []byte // scanned, and not yet handed on
	chunk   []byte
	err     error

	offset, lastText int64 // bytes handed on, and where the last that is not white space ends
	recordStart      int64
	lines, depth     int
	inString         bool
	escaped          bool
}

const chunkSize = 64 << 10

func (g *guard) Read(p []byte) (int, error) {
	if g.offset-g.recordStart > MaxRecord+chunkSize {
		return 0, ErrTooLarge
	}
	for len(g.pending) == 0 {
		if g.err != nil {
			return 0, g.err
		}
		g.fill()
	}
	n := copy(p, g.pending)
	g.pending = g.pending[n:]
	if text := bytes.TrimRight(p[:n], " \t\r\n"); len(text) > 0 {
		g.lastText = g.offset + int64(len(text))
	}
	g.offset += int64(n)
	g.lines += bytes.Count(p[:n], []byte{'\n'})
	return n, nil
}

// fill scans the next stretch of input, up to any word that must be replaced.
func (g *guard) fill() {
	window, err := g.in.Peek(chunkSize)
	if len(window) == 0 {
		g.err = err
		return
	}
	g.chunk = g.chunk[:0]
	rest := window
	for len(rest) > 0 && g.err == nil {
		n := g.scan(rest)
		g.chunk = append(g.chunk, rest[:n]...)
		rest = rest[n:]
		// A word at the edge of a full window may go on in the next one.
		if len(rest) == 0 || err == nil && len(rest) < len("-Infinity") {
			break
		}
		replacement, length := replace(rest)
		g.chunk = append(g.chunk, replacement...)
		rest = rest[length:]
	}
	_, _ = g.in.Discard(len(window) - len(rest)) // cannot fail: the bytes are buffered
	g.pending = g.chunk
	if g.err == nil && len(rest) == 0 {
		g.err = err
	}
}

// replace returns what stands for the first bytes of data, and for how many.
func replace(data []byte) ([]byte, int) {
	for _, word := range []string{"NaN", "Infinity", "-Infinity"} {
		if bytes.HasPrefix(data, []byte(word)) {
			return []byte("null"), len(word)
		}
	}
	return data[:1], 1
}

// scan follows strings and brackets through data. It stops before a byte that
// may start NaN or Infinity, and returns how far it came.
func (g *guard) scan(data []byte) int {
	for i := g.passString(data, 0); i < len(data); i++ {
		switch c := data[i]; {
		case !notable[c]:
		case c == '"':
			g.inString = true
			i = g.passString(data, i+1) - 1
		case c == '{' || c == '[':
			g.depth++
			if g.depth > MaxDepth {
				g.err = errTooDeep
				return i
			}
		case c == '}' || c == ']':
			g.depth--
		default:
			return i
		}
	}
	return len(data)
}

var notable = [256]bool{'"': true, '{': true, '}': true, '[': true, ']': true, 'N': true, 'I': true, '-': true}

// passString returns where the open string ends, if one is open at from, or else the end of data.
func (g *guard) passString(data []byte, from int) int {
	if g.escaped && from < len(data) {
		g.escaped = false
		from++
	}
	for g.inString {
		length := bytes.IndexByte(data[from:], '"')
		if length < 0 {
			g.escaped = g.escaped || endsInEscape(data[from:])
			return len(data)
		}
		g.inString = endsInEscape(data[from : from+length])
		from += length + 1
	}
	return from
}

// endsInEscape reports whether text ends in an odd number of backslashes.
func endsInEscape(text []byte) bool {
	odd := false
	for i := len(text) - 1; i >= 0 && text[i] == '\\'; i-- {
		odd = !odd
	}
	return odd
}
