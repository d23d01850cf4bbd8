package terminal

import (
	"bytes"
	"regexp"
	"strconv"
	"unicode/utf8"
)

const (
	esc = 0x1b
	// longestKey is the most bytes of a key or a mouse report, and
	// longestSequence of any answer.
	longestKey      = 64
	longestSequence = 1024

	oldMouse       = "\x1b[M" // and three bytes of any value
	oldMouseLength = 6
)

var (
	whole = regexp.MustCompile(`^\x1b(` +
		`\[\[[A-E]|` + // F1 to F5 on the Linux console
		`\[\d+\$|` + // Shift and a key on rxvt
		`\[[A-Za-e]|\[[0-?]+[ -/]*[@-~]|` +
		`O[\d;]*[A-Za-y]|` +
		`\]\d+;[ -~]*(\a|\x1b\\))`)
	unfinished = regexp.MustCompile(`^\x1b(\[\[?|\[[0-?]+[ -/]*|O[\d;]*|\]\d*|\]\d+;[ -~]*\x1b?)?$`)
	// broken is a sequence that something interrupted, or Alt with [, ] or O.
	broken = regexp.MustCompile(`^\x1b(\[M.+|\[[0-?]+[ -/]*|\]\d+;[ -~]*|[][O])`)
	// readable are the sequences that Bubble Tea takes whole. Others it would
	// spell out as keys.
	readable = regexp.MustCompile(`^\x1b(\[\[[A-E]|\[[78]\$|\[[0-?]*[ -/]*[@-Z\\-~]|O[A-DP-S])$`)
)

// applicationKeys are what a terminal sends if a program left its keypad in
// application mode, each with its usual form.
var applicationKeys = map[string]string{"\x1bOH": "\x1b[H", "\x1bOF": "\x1b[F", "\x1bOM": "\r"}

// sequenceLength returns the length of the first key or report, or 0 if more
// of it may come.
func sequenceLength(b []byte) int {
	switch {
	case !utf8.FullRune(b):
		return 0
	case b[0] != esc:
		_, n := utf8.DecodeRune(b)
		return n
	case bytes.HasPrefix(b, []byte(oldMouse)):
		if len(b) < oldMouseLength {
			return 0
		}
		return oldMouseLength
	}
	if found := whole.Find(b); found != nil {
		return len(found)
	}
	if len(b) < longestSequence && unfinished.Match(b) {
		return 0
	}
	return brokenLength(b)
}

// brokenLength is the length of a sequence that will not be finished. An ESC
// that begins none is the Esc key.
func brokenLength(b []byte) int { return max(len(broken.Find(b)), 1) }

// asKey gives a sequence as Bubble Tea reads it, or nil if it is of no use.
func asKey(sequence []byte) []byte {
	if usual, ok := applicationKeys[string(sequence)]; ok {
		return []byte(usual)
	}
	switch {
	case sequence[0] != esc, len(sequence) == 1:
		return sequence
	case len(sequence) == oldMouseLength && bytes.HasPrefix(sequence, []byte(oldMouse)):
		return sequence
	case len(sequence) <= longestKey && readable.Match(sequence):
		return sequence
	}
	return nil
}

var backgroundAnswer = regexp.MustCompile(`^\x1b\]11;rgba?:([[:xdigit:]]{2})\w*/([[:xdigit:]]{2})\w*/([[:xdigit:]]{2})`)

func parseBackground(sequence []byte) (Background, bool) {
	parts := backgroundAnswer.FindSubmatch(sequence)
	if parts == nil {
		return Background{}, false
	}
	brightness := 0.0
	for i, weight := range []float64{0.299, 0.587, 0.114} {
		level, _ := strconv.ParseUint(string(parts[i+1]), 16, 8)
		brightness += weight * float64(level)
	}
	return Background{Light: brightness > 128}, true
}
