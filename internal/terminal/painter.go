package terminal

import (
	"io"
	"sync"
)

const (
	// The alternate screen, with no cursor and no wrapping, with reports of
	// clicks, drags and the wheel, and with pastes in brackets.
	enterScreen   = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?1002h\x1b[?1006h\x1b[?2004h"
	leaveScreen   = "\x1b[m\x1b[?2004l\x1b[?1006l\x1b[?1002l\x1b[?7h\x1b[?25h\x1b[?1049l"
	askBackground = "\x1b]11;?\a"
	clearScreen   = "\x1b[m\x1b[2J"
)

// A painter writes on a goroutine of its own. While a write is under way only
// the newest view is kept, so a slow terminal skips frames and holds up nobody.
type painter struct {
	out  io.Writer
	wake chan struct{}
	done chan struct{}

	mu        sync.Mutex
	view      string
	stale     bool // what is on the screen is unknown
	clipboard string

	writing sync.Mutex
	shown   frame
}

func newPainter(out io.Writer) *painter {
	p := &painter{out: out, wake: make(chan struct{}, 1), done: make(chan struct{}), stale: true}
	go func() {
		defer close(p.done)
		p.write(enterScreen + askBackground)
		for range p.wake {
			p.paint()
		}
		p.write(leaveScreen)
	}()
	return p
}

func (p *painter) show(view string) {
	p.mu.Lock()
	needed := view != p.view || p.stale || p.clipboard != ""
	p.view = view
	p.mu.Unlock()
	if needed {
		select {
		case p.wake <- struct{}{}:
		default:
		}
	}
}

// invalidate and copy take effect with the next show.
func (p *painter) invalidate() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stale = true
}

func (p *painter) copy(request string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.clipboard = request
}

func (p *painter) paint() {
	p.writing.Lock()
	defer p.writing.Unlock()
	p.mu.Lock()
	view, stale, output := p.view, p.stale, p.clipboard
	p.stale = false
	p.clipboard = ""
	p.mu.Unlock()
	if stale {
		p.shown = nil
		output += clearScreen
	}
	p.write(output + p.shown.update(view))
}

// write ignores errors: a terminal that is gone also ends the input.
func (p *painter) write(s string) {
	if s != "" {
		_, _ = io.WriteString(p.out, s)
	}
}

// away hands the screen back while f runs.
func (p *painter) away(f func()) {
	p.writing.Lock()
	defer p.writing.Unlock()
	p.write(leaveScreen)
	f()
	p.write(enterScreen)
	p.invalidate()
}

func (p *painter) close() {
	close(p.wake)
	<-p.done
}
