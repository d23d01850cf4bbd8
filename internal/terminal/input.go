package terminal

import (
	"bytes"
	"context"
	"io"
	"regexp"
	"strconv"
	"time"
	"unicode/utf8"
)

const (
	esc = 0x1b
	// escapeWait is how long an ESC waits for the rest of a sequence before it
	// counts as the Esc key.
	escapeWait      = 50 * time.Millisecond
	longestSequence = 64
)

// forwardInput writes each whole key or mouse report to out by itself, until
// the input or ctx ends. It passes on the terminal's answer about its colour.
func forwardInput(ctx context.Context, in io.Reader, out io.Writer, answer func(Background)) {
	chunks := readChunks(ctx, in)
	var pending []byte
	afterEsc := false
	for {
		var giveUp <-chan time.Time
		if len(pending) == 1 && pending[0] == esc {
			giveUp = time.After(escapeWait)
		}
		select {
		case <-ctx.Done():
			return
		case <-giveUp:
			_, _ = out.Write(pending)
			pending, afterEsc = nil, true
		case chunk, open := <-chunks:
			if !open {
				return
			}
			if afterEsc && (bytes.HasPrefix(chunk, []byte("[<")) || bytes.HasPrefix(chunk, []byte("]11;"))) {
				pending = []byte{esc} // that was no Esc key: the rest came late
			}
			pending = append(pending, chunk...)
			afterEsc = false
		}
		for n := sequenceLength(pending); n > 0; n = sequenceLength(pending) {
			if background, ok := parseBackground(pending[:n]); ok {
				answer(background)
			} else if n <= longestSequence && !bytes.HasPrefix(pending[:n], []byte("\x1b]")) && !bytes.HasPrefix(pending[:n], []byte("\x1b[200~")) {
				_, _ = out.Write(pending[:n])
			}
			pending = pending[n:]
		}
	}
}

// readChunks leaves a goroutine in Read until the input is closed.
func readChunks(ctx context.Context, in io.Reader) <-chan []byte {
	chunks := make(chan []byte)
	go func() {
		defer close(chunks)
		buffer := make([]byte, 1024)
		for {
			n, err := in.Read(buffer)
			select {
			case chunks <- bytes.Clone(buffer[:n]):
			case <-ctx.Done():
				return
			}
			if err != nil {
				return
			}
		}
	}()
	return chunks
}

// sequenceLength returns the length of the first key or report, or 0 if it has
// not all arrived.
func sequenceLength(b []byte) int {
	switch {
	case len(b) == 0:
		return 0
	case b[0] != esc:
		if !utf8.FullRune(b) {
			return 0
		}
		_, n := utf8.DecodeRune(b)
		return n
	case len(b) == 1:
		return 0
	case b[1] == 'O':
		return whenArrived(b, 3)
	case bytes.HasPrefix(b, []byte("\x1b[M")): // an old-style mouse report
		return whenArrived(b, 6)
	case b[1] == '[':
		return lengthUntil(b, func(c byte) bool { return c >= '@' })
	case b[1] == ']':
		return lengthUntil(b, func(c byte) bool { return c == '\a' || c == '\\' })
	}
	return 1 // the Esc key, and then another
}

func whenArrived(b []byte, length int) int {
	if len(b) < length {
		return 0
	}
	return length
}

// lengthUntil also ends a sequence that is too long, or that a control key or
// another sequence interrupts, so that input never stays stuck behind one.
func lengthUntil(b []byte, final func(byte) bool) int {
	for i := 2; i < len(b); i++ {
		switch {
		case final(b[i]), i > longestSequence:
			return i + 1
		case b[i] == esc && b[1] == ']': // the first half of a string's terminator
		case b[i] < ' ':
			return i
		}
	}
	return 0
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
