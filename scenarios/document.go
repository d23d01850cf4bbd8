package scenarios

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sort"

	"github.com/agentodds/agentodds/internal/text"
)

// The largest files that are read.
const (
	MaxFileSize     = 1 << 20
	MaxSnapshotSize = 16 << 20
)

func parseDocument(data []byte) (root node, err error) {
	size := len(data)
	if size > MaxSnapshotSize {
		return root, errors.New("the file is too large: the limit is 1 MiB for a scenario or a tour, and 16 MiB for a snapshot")
	}
	data, err = plainText(data)
	if err != nil {
		return root, err
	}
	switch content := bytes.TrimSpace(data); {
	case len(content) == 0:
		return root, errors.New("the file is empty")
	case content[0] == '{':
		root, err = parseJSON(data)
	case size > MaxFileSize:
		return root, errors.New("the file is too large: the limit is 1 MiB for a scenario or a tour")
	case bytes.HasPrefix(bytes.TrimSpace(content[1:]), []byte("{")):
		return root, errors.New("this is a JSON list, not a snapshot")
	default:
		root, err = parseTOML(data)
		if brace := bytes.Index(data, []byte("\n{")); err != nil && brace >= 0 && bytes.Contains(data[brace:], []byte(`"inputs"`)) {
			err = &lineError{newLineStarts(data).line(brace + 1), errors.New("a snapshot starts here: remove the text before it, since JSON has no comments")}
		}
	}
	if err != nil {
		return root, err
	}
	return root, checkFormat(root)
}

// plainText gives UTF-8 with LF line ends, however an editor saved the file.
func plainText(data []byte) ([]byte, error) {
	data, err := io.ReadAll(text.Decode(bytes.NewReader(data)))
	if err != nil {
		return nil, fmt.Errorf("the text cannot be decoded: %w", err)
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, errors.New("this is not a text file")
	}
	data = bytes.ReplaceAll([]byte(text.AsUTF8(string(data))), []byte("\r\n"), []byte("\n"))
	return bytes.ReplaceAll(data, []byte("\r"), []byte("\n")), nil
}

// lineStarts finds the line of an offset.
type lineStarts []int

func newLineStarts(data []byte) lineStarts {
	starts := make(lineStarts, 1, bytes.Count(data, []byte("\n"))+1)
	for i, b := range data {
		if b == '\n' {
			starts = append(starts, i+1)
		}
	}
	return starts
}

func (l lineStarts) line(offset int) int { return sort.SearchInts(l, offset+1) }
