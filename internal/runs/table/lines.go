package table

import (
	"errors"
	"io"

	"github.com/agentodds/agentodds/internal/runs/jsonstream"
)

// lineReader limits the length of a row, and reads the line ends of old Macs.
type lineReader struct {
	in          io.Reader
	sinceRow    int
	last        byte
	loneReturns bool
	// broken is whether a compressed stream ended too soon.
	broken bool
}

func (l *lineReader) Read(p []byte) (int, error) {
	if l.sinceRow > jsonstream.MaxRecord+headBytes {
		return 0, jsonstream.ErrTooLarge
	}
	n, err := l.in.Read(p)
	if n > 0 {
		l.sinceRow += n
		l.last = p[n-1]
		l.mend(p[:n])
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		l.broken = true
		err = io.EOF
	}
	return n, err
}

func (l *lineReader) mend(data []byte) {
	for i := 0; l.loneReturns && i < len(data); i++ {
		if data[i] == '\r' {
			data[i] = '\n'
		}
	}
}

func (l *lineReader) endsInMidLine() bool { return l.last != '\n' && l.last != '\r' }
