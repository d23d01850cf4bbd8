package terminal

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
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
	invalid   bool // what is on the screen is unknown, as of the next view
	stale     bool // likewise, as of this one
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
	p.stale = p.stale || p.invalid
	p.invalid = false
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
	p.invalid = true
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

// A frame is the lines that are on the screen.
type frame []string

// update takes on a new view, and returns what to write to show it.
func (f *frame) update(view string) string {
	var b strings.Builder
	var before, after []cell
	lines := strings.Split(view, "\n")
	for row := range max(len(lines), len(*f)) {
		was, now := lineAt(*f, row), lineAt(lines, row)
		if was == now {
			continue
		}
		var wasPlain, nowPlain bool
		before, wasPlain = cells(was, before[:0])
		after, nowPlain = cells(now, after[:0])
		if wasPlain && nowPlain && len(before) == len(after) {
			patch(&b, row, before, after)
		} else {
			fmt.Fprintf(&b, "\x1b[%dH\x1b[m\x1b[K%s", row+1, now)
		}
	}
	*f = lines
	return b.String()
}

func lineAt(lines []string, row int) string {
	if row < len(lines) {
		return lines[row]
	}
	return ""
}

type cell struct {
	char  rune
	style string // the escape sequences in force
}

// cells splits a line that has no escapes but colours and attributes. It is
// plain if each character takes one column; terminals disagree about the rest.
func cells(line string, into []cell) (_ []cell, plain bool) {
	style := ""
	for line != "" {
		if line[0] == esc {
			end := strings.IndexByte(line, 'm') + 1
			switch sequence := line[:end]; {
			case end == 0:
				return into, false
			case sequence == "\x1b[m":
				style = ""
			case strings.HasPrefix(sequence, "\x1b[0"):
				style = sequence
			default:
				style += sequence
			}
			line = line[end:]
			continue
		}
		char, size := utf8.DecodeRuneInString(line)
		drawing := char >= 0x2500 && char <= 0x25cf || char >= 0x2800 && char <= 0x28ff
		if char >= 0x300 && !drawing && ansi.StringWidth(line[:size]) != 1 {
			return into, false
		}
		into = append(into, cell{char, style})
		line = line[size:]
	}
	return into, true
}

// patch rewrites the words of a line that differ, and short gaps between them
// where that is cheaper than moving the cursor.
func patch(b *strings.Builder, row int, before, after []cell) {
	const longestGap = 4
	inWord := func(i int) bool {
		return i >= 0 && i < len(after) && after[i].char > ' ' && after[i].char < utf8.RuneSelf
	}
	style := "unknown"
	for from := 0; from < len(after); from++ {
		if before[from] == after[from] {
			continue
		}
		to := from
		for i := from + 1; i < len(after) && i <= to+longestGap; i++ {
			if before[i] != after[i] || i == to+1 && inWord(to) && inWord(i) {
				to = i
			}
		}
		for inWord(from) && inWord(from-1) {
			from--
		}
		fmt.Fprintf(b, "\x1b[%d;%dH", row+1, from+1)
		for _, c := range after[from : to+1] {
			if c.style != style {
				b.WriteString(restyle(style, c.style))
				style = c.style
			}
			b.WriteRune(c.char)
		}
		from = to
	}
}

// colours matches a style that is only a colour of the 256, perhaps on another.
var colours = regexp.MustCompile(`^\x1b\[0;(38;5;\d+)(?:;(48;5;\d+))?m$`)

// restyle returns what to write to go from one style to another. At the edge of an area, only one of two colours changes.
func restyle(from, to string) string {
	was, now := colours.FindStringSubmatch(from), colours.FindStringSubmatch(to)
	switch {
	case was != nil && now != nil && was[1] == now[1]:
		return "\x1b[" + cmp.Or(now[2], "49") + "m"
	case was != nil && now != nil && was[2] == now[2]:
		return "\x1b[" + now[1] + "m"
	case strings.HasPrefix(to, "\x1b[0"):
		return to
	}
	return "\x1b[m" + to
}
