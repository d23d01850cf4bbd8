package lazyjson

import (
	"bytes"
)

// A record is checked once. Finding the parts of a value then takes only its quotes and brackets,
// which is several times as fast as decoding it again at each level.

// parts yields what stands between the brackets: items, or names and values in turn. It stops where JSON is cut off,
// and at anything that starts no value.
func (v Value) parts(yield func(Value) bool) {
	for start := 1; start < len(v); {
		if c := v[start]; c <= ' ' || c == ',' || c == ':' {
			start++
			continue
		}
		end := v.endOfValue(start)
		if end == noEnd || !yield(v[start:end]) {
			return
		}
		start = end
	}
}

const noEnd = -1

func (v Value) endOfValue(start int) int {
	switch c := v[start]; {
	case c == '"':
		return v.endOfString(start)
	case c == '{' || c == '[':
		return v.endOfBrackets(start)
	case c == 't' || c == 'f' || c == 'n' || c == '-' || '0' <= c && c <= '9':
		return v.endOfWord(start)
	}
	return noEnd
}

func (v Value) endOfString(start int) int {
	for end := start + 1; ; {
		length := bytes.IndexByte(v[end:], '"')
		if length < 0 {
			return noEnd
		}
		end += length + 1
		backslashes := 0
		for v[end-2-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return end
		}
	}
}

func (v Value) endOfBrackets(start int) int {
	depth := 0
	for i := start; i != noEnd && i < len(v); {
		switch v[i] {
		case '"':
			i = v.endOfString(i)
			continue
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
		i++
		if depth == 0 {
			return i
		}
	}
	return noEnd
}

func (v Value) endOfWord(start int) int {
	for i := start; i < len(v); i++ {
		if c := v[i]; c <= ' ' || c == ',' || c == '}' || c == ']' {
			return i
		}
	}
	return noEnd
}
