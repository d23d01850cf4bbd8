package table

import (
	"bytes"
	"errors"
	"io"

	"github.com/agentodds/agentodds/internal/jsonstream"
)

const mostCells = 1_000_000

// lineReader limits the length of a row, and reads the line ends of old Macs.
type lineReader struct {
	in io.Reader
	// These count the bytes and the delimiters since the last row.
	sinceRow, cells int
	delimiter       byte
	last            byte
	loneReturns     bool
	// broken is whether a compressed stream ended too soon.
	broken bool
}

func (l *lineReader) Read(p []byte) (int, error) {
	if l.sinceRow > jsonstream.MaxRecord+headBytes {
		return 0, jsonstream.ErrTooLarge
	}
	if l.cells > mostCells {
		return 0, errors.New("a row has more cells than the limit of 1,000,000")
	}
	n, err := l.in.Read(p)
	if n > 0 {
		l.sinceRow += n
		l.cells += bytes.Count(p[:n], []byte{l.delimiter})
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
