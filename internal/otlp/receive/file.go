package receive

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"

	"github.com/agentodds/agentodds/internal/jsonstream"
	"github.com/agentodds/agentodds/internal/safefile"
	"github.com/agentodds/agentodds/internal/text"
)

// A File takes whole lines. Each is handed to the system before Append returns, so it outlives the process.
type File struct {
	// Mended is how many bytes of half a line were cut from its end when it was opened.
	Mended int

	path string
	mu   sync.Mutex
	file *os.File // nil if it has to be opened again
}

// Open opens or creates a file, for this process alone. It refuses one that holds anything but OTLP/JSON Lines.
func Open(path string) (*File, error) {
	f := &File{path: path}
	if err := f.open(); err != nil {
		return nil, fmt.Errorf("%s: %w", text.Clean(path), err)
	}
	return f, nil
}

func (f *File) open() error {
	file, err := os.OpenFile(f.path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return withoutPath(err)
	}
	err = errors.New("another receiver is appending to it")
	if safefile.Lock(file) {
		err = f.repair(file)
	}
	if err != nil {
		_ = file.Close()
		return withoutPath(err)
	}
	f.file = file
	return nil
}

func withoutPath(err error) error {
	if ofPath, is := errors.AsType[*fs.PathError](err); is {
		return ofPath.Err
	}
	return err
}

var errOtherFile = errors.New("it holds something other than OTLP/JSON Lines, and is left as it is; name a new file")

// repair makes the file end with a whole line. A partial line is of a request that was never answered, so its
// sender will retry it.
func (f *File) repair(file *os.File) error {
	info, err := file.Stat()
	if err != nil || info.Size() == 0 {
		return err
	}
	head := make([]byte, min(info.Size(), 64))
	if _, err := file.ReadAt(head, 0); err != nil {
		return err
	}
	lineStart := jsonstream.LastLineStart(file, 0, info.Size())
	last, err := io.ReadAll(io.NewSectionReader(file, lineStart, min(info.Size()-lineStart, jsonstream.MaxRecord)))
	switch {
	case err != nil:
		return err
	case !opensExport(head) || !opensExport(last) || len(last) == jsonstream.MaxRecord:
		return errOtherFile
	case len(last) == 0:
		return nil
	case json.Valid(last):
		_, err = file.WriteString("\n")
		return err
	case !isCutShort(last):
		return errOtherFile
	}
	f.Mended = len(last)
	return os.Truncate(f.path, lineStart)
}

// isCutShort tells the start of one JSON value, which is all that a write cut off can leave, from any other text.
func isCutShort(line []byte) bool {
	err := json.NewDecoder(bytes.NewReader(line)).Decode(new(json.RawMessage))
	return errors.Is(err, io.ErrUnexpectedEOF)
}

// opensExport reports whether a line starts as an OTLP export does, or is too short to tell.
func opensExport(line []byte) bool {
	opening := []byte(`{"resource`)
	line = bytes.ReplaceAll(line[:min(len(line), 64)], []byte(" "), nil)
	return bytes.HasPrefix(line, opening) || bytes.HasPrefix(opening, line)
}

// Append adds a line, whole or not at all. If the file has been moved or removed, it starts a new one.
func (f *File) Append(line []byte) error {
	if len(line) == 0 {
		return nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.isInPlace() {
		_ = f.close() // its lines are with the system
		if err := f.open(); err != nil {
			return err
		}
	}
	written, err := f.file.Write(append(line, '\n'))
	if err != nil && written > 0 {
		_ = f.close()
		_ = f.open() // which cuts the half line off, now or at the next try
	}
	return withoutPath(err)
}

func (f *File) isInPlace() bool {
	if f.file == nil {
		return false
	}
	opened, err := f.file.Stat()
	named, missing := os.Stat(f.path)
	return err == nil && missing == nil && os.SameFile(opened, named)
}

// Close waits for the lines to reach the disk.
func (f *File) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.close()
}

func (f *File) close() (err error) {
	if f.file == nil {
		return nil
	}
	if info, unknown := f.file.Stat(); unknown == nil && info.Mode().IsRegular() {
		err = f.file.Sync()
	}
	err = errors.Join(err, f.file.Close())
	f.file = nil
	return err
}
