package harness

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"sync"

	"github.com/charmbracelet/x/ansi"

	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
)

// keptAtEachEnd is how many bytes of a run's output are kept from its start, and from its end.
const keptAtEachEnd = 512 << 10

// A tail keeps the end of what is written to it.
type tail struct {
	bytes   []byte
	written int
}

func (t *tail) Write(p []byte) (int, error) {
	t.written += len(p)
	t.bytes = append(t.bytes, p...)
	if len(t.bytes) > 2*keptAtEachEnd {
		t.bytes = append(t.bytes[:0], t.last()...)
	}
	return len(p), nil
}

func (t *tail) last() []byte { return t.bytes[max(len(t.bytes)-keptAtEachEnd, 0):] }

func (t *tail) lastLine() string {
	all := bytes.TrimSpace(t.last())
	return text.Shorten(ansi.Strip(string(all[bytes.LastIndexAny(all, "\r\n")+1:])), 300)
}

// A log is the file of a run's output. Its start is written as it comes, and its end on closing.
type log struct {
	lock sync.Mutex
	file *os.File
	room int
	end  tail
	err  error // kept for close, so that a full disk does not change how the run ends
}

// createLog makes a private file, since an agent may print secrets.
func createLog(path string) (*log, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	return &log{file: file, room: keptAtEachEnd}, err
}

func (l *log) Write(p []byte) (int, error) {
	l.lock.Lock()
	defer l.lock.Unlock()
	fits := min(len(p), l.room)
	l.room -= fits
	l.keep(p[:fits])
	_, _ = l.end.Write(p[fits:])
	return len(p), nil
}

func (l *log) keep(p []byte) {
	if len(p) > 0 && l.err == nil {
		_, l.err = l.file.Write(p)
	}
}

func (l *log) close() error {
	if lost := l.end.written - len(l.end.last()); lost > 0 {
		l.keep(fmt.Appendf(nil, "\n[%s left out]\n", numfmt.Plural(lost, "byte", "bytes")))
	}
	l.keep(l.end.last())
	return cmp.Or(l.err, l.file.Close())
}
