package ingest

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentodds/agentodds/internal/jsonstream"
)

// A bookmark is how far a file of plain text has been read.
type bookmark struct {
	info   fs.FileInfo
	offset int64
	lines  int
	isJSON bool
	// isAtRecord says that what is added begins a new one, and isMidLine that the start of one has been held back.
	isAtRecord, isMidLine bool
	// ends are the first and the last bytes that were read. They tell a file that has grown from one that was written again.
	ends []byte
}

const endBytes = 4 << 10

// newBookmark returns nil for a file that is packed, or in UTF-16.
func newBookmark(file *os.File, info fs.FileInfo) *bookmark {
	head := bytesOf(file, 0, min(info.Size(), tarHeader))
	if _, isCompressed := compressionOf(head); isCompressed || bytes.IndexByte(head, 0) >= 0 {
		return nil
	}
	return &bookmark{isJSON: bytes.HasPrefix(bytes.TrimLeft(head, "\ufeff \t\r\n"), []byte("{"))}
}

// bytesOf gives as much as can be read. The reading of the records reports any error.
func bytesOf(file *os.File, from, to int64) []byte {
	data := make([]byte, to-from)
	n, _ := file.ReadAt(data, from)
	return data[:n]
}

func (b *bookmark) endsOf(file *os.File) []byte {
	return append(bytesOf(file, 0, min(b.offset, endBytes)), bytesOf(file, max(b.offset-endBytes, 0), b.offset)...)
}

// isIn reports whether the file is the one that was read, with more after it. A bookmark may be nil.
func (b *bookmark) isIn(in input) bool {
	if b == nil || !os.SameFile(b.info, in.info) || in.info.Size() <= b.offset {
		return false
	}
	file, err := os.Open(in.path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	return bytes.Equal(b.ends, b.endsOf(file))
}

// advance moves to the end of the file, or of its last whole line, and returns the text on the way.
// A table's last row needs no line end, unless the file is known to be growing.
func (b *bookmark) advance(file *os.File, info fs.FileInfo, isGrowing bool) io.Reader {
	from, to := b.offset, info.Size()
	lineStart := jsonstream.LastLineStart(file, from, to)
	b.isMidLine = lineStart < to && lineStart > 0 && (isGrowing && !b.isJSON || b.isJSON && isHalfAnObject(file, lineStart, to))
	if b.isMidLine {
		to = lineStart
	}
	b.isAtRecord = lineStart == to || b.isJSON
	b.info = info
	b.offset = to
	b.ends = b.endsOf(file)
	return lineCounter{io.NewSectionReader(file, from, to-from), &b.lines}
}

func isHalfAnObject(file *os.File, from, to int64) bool {
	line := jsontext.NewDecoder(io.NewSectionReader(file, from, to-from), jsonstream.Lenient)
	return line.PeekKind() == '{' && errors.Is(line.SkipValue(), io.ErrUnexpectedEOF)
}

type lineCounter struct {
	in    io.Reader
	lines *int
}

func (c lineCounter) Read(p []byte) (int, error) {
	n, err := c.in.Read(p)
	*c.lines += bytes.Count(p[:n], []byte{'\n'})
	return n, err
}
