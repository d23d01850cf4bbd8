package terminal

import (
	"bytes"
	"context"
	"io"
	"slices"
	"time"
)

const (
	// escapeWait is how long ESC, alone or with one more byte, waits for the
	// rest of a sequence before it counts as a key.
	escapeWait = 50 * time.Millisecond
	// sequenceWait is the same for a longer beginning, which no key sends.
	sequenceWait = time.Second
)

// forwardInput writes each whole key, mouse report or paste to out by itself,
// until the input or ctx ends. It passes on the terminal's answer about its colour.
func forwardInput(ctx context.Context, in io.Reader, out io.Writer, answer func(Background)) {
	chunks := readChunks(ctx, in)
	k := keyboard{out: out, answer: answer}
	for {
		select {
		case <-ctx.Done():
			return
		case <-k.overdue():
			k.giveUp()
		case chunk, open := <-chunks:
			if !open {
				return
			}
			k.take(chunk)
		}
	}
}

// A keyboard holds input until it is whole, but never for long.
type keyboard struct {
	out    io.Writer
	answer func(Background)

	pending   []byte
	since     time.Time // when pending began
	paste     *paste    // under way
	abandoned []byte    // the beginning that was given up on, until the next input
}

// overdue fires when the rest of the pending input has taken too long.
func (k *keyboard) overdue() <-chan time.Time {
	switch {
	case k.paste != nil:
		return time.After(time.Until(k.paste.deadline))
	case len(k.pending) == 0 || k.pending[0] != esc:
		return nil
	case len(k.pending) <= 2:
		return time.After(escapeWait)
	}
	return time.After(time.Until(k.since.Add(sequenceWait)))
}

func (k *keyboard) giveUp() {
	if k.paste != nil {
		k.abandoned = slices.Concat([]byte(pasteStart), k.paste.held)
		k.endPaste()
		return
	}
	k.abandoned = k.pending
	k.send(brokenLength(k.pending))
	k.sendWhole()
}

func (k *keyboard) take(chunk []byte) {
	if len(k.pending) == 0 {
		k.since = time.Now()
		if continues(k.abandoned, chunk) {
			k.pending = k.abandoned
		}
	}
	k.abandoned = nil
	k.pending = slices.Concat(k.pending, chunk)
	k.sendWhole()
}

// continues reports whether a chunk is not typing, but the late rest of a
// paste, a mouse report or an answer.
func continues(beginning, chunk []byte) bool {
	joined := slices.Concat(beginning, chunk)
	if bytes.HasPrefix(beginning, []byte(pasteStart)) {
		another := bytes.HasPrefix(chunk, []byte(pasteStart))
		return !another && (len(chunk) >= pasteStride || bytes.Contains(joined, []byte(pasteEnd)))
	}
	return len(chunk) > 1 && slices.ContainsFunc([]string{pasteStart, "\x1b[<", "\x1b]11;"}, func(start string) bool {
		n := min(len(start), len(joined))
		return string(joined[:n]) == start[:n]
	})
}

// sendWhole sends on all that has arrived whole.
func (k *keyboard) sendWhole() {
	for len(k.pending) > 0 {
		if k.paste != nil {
			var ended bool
			k.pending, ended = k.paste.add(k.pending)
			if ended {
				k.endPaste()
			}
			continue
		}
		n := sequenceLength(k.pending)
		if n == 0 {
			return
		}
		k.send(n)
	}
}

// send acts on the sequence in the first n bytes.
func (k *keyboard) send(n int) {
	sequence := k.pending[:n]
	if background, ok := parseBackground(sequence); ok {
		k.answer(background)
	} else if string(sequence) == pasteStart {
		k.paste = &paste{deadline: time.Now().Add(pasteWait)}
	} else if key := asKey(sequence); key != nil {
		_, _ = k.out.Write(key)
	}
	k.pending = k.pending[n:]
	k.since = time.Now()
}

func (k *keyboard) endPaste() {
	_, _ = k.out.Write(k.paste.bracketed())
	k.paste = nil
	k.since = time.Now()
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

const (
	pasteStart = "\x1b[200~"
	pasteEnd   = "\x1b[201~"
	// longestPaste is how many bytes are kept, far more than a prompt takes.
	longestPaste = 4096
	// A paste whose end is lost is over once pasteWait passes without another
	// pasteStride bytes. Typing is slower, so it cannot keep one open.
	pasteWait   = time.Second
	pasteStride = 32
)

// A paste gathers the text between a terminal's two marks.
type paste struct {
	text     []byte
	held     []byte // may be the first part of the end mark
	fresh    int    // bytes since the deadline was set
	deadline time.Time
}

// add takes input up to the end mark, and returns what follows that.
func (p *paste) add(input []byte) (rest []byte, ended bool) {
	p.fresh += len(input)
	if p.fresh >= pasteStride {
		p.fresh = 0
		p.deadline = time.Now().Add(pasteWait)
	}
	text, rest, ended := bytes.Cut(slices.Concat(p.held, input), []byte(pasteEnd))
	p.held = nil
	if at := bytes.LastIndexByte(text, esc); !ended && at >= 0 && bytes.HasPrefix([]byte(pasteEnd), text[at:]) {
		text, p.held = text[:at], text[at:]
	}
	p.text = append(p.text, text[:min(len(text), longestPaste-len(p.text))]...)
	return rest, ended
}

// bracketed is the paste as Bubble Tea reads one.
func (p *paste) bracketed() []byte {
	return slices.Concat([]byte(pasteStart), p.text, []byte(pasteEnd))
}
