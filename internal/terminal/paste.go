package terminal

import (
	"bytes"
	"slices"
	"time"
)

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

func newPaste() *paste { return &paste{deadline: time.Now().Add(pasteWait)} }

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
