package scenarios

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"sort"
	"strings"

	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/numparse"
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

// A node is a value of a TOML or JSON document, with the line that it is on.
// Scalars stay as they were typed, for the engine to read.
type node struct {
	key      string // its name in the table that holds it
	line     int
	kind     nodeKind
	text     string
	children []node
	json     bool // set on the root of a JSON document
}

type nodeKind int

const (
	scalar nodeKind = iota
	null
	list
	table
)

// deepest is how far values may nest; the formats need five levels.
const deepest = 32

var errTooDeep = fmt.Errorf("values nest more than %d deep", deepest)

type lineError struct {
	line int
	err  error
}

func (e *lineError) Error() string { return e.err.Error() }
func (e *lineError) Unwrap() error { return e.err }

// atLine attaches the node's line to err, unless it has one.
func (n node) atLine(err error) error {
	if _, placed := errors.AsType[*lineError](err); placed || err == nil {
		return err
	}
	return &lineError{n.line, err}
}

func locate(source string, err error) error {
	if err == nil {
		return nil
	}
	if placed, ok := errors.AsType[*lineError](err); ok {
		return fmt.Errorf("%s:%d: %w", text.Clean(source), placed.line, err)
	}
	return fmt.Errorf("%s: %w", text.Clean(source), err)
}

func (n node) name() string { return text.Fold(n.key) }

func (n node) field(name string) (node, bool) {
	for _, f := range n.children {
		if n.kind == table && f.name() == name {
			return f, true
		}
	}
	return node{}, false
}

// each reads a table's fields in order, and refuses a key given twice.
func (n node) each(read func(node) error) error {
	if n.kind != table {
		return n.atLine(fmt.Errorf("%s must be a table", n.name()))
	}
	seen := map[string]int{}
	for _, f := range n.children {
		if line, twice := seen[f.name()]; twice {
			return f.atLine(fmt.Errorf("%s is set twice, here and on line %d", text.Clean(f.name()), line))
		}
		seen[f.name()] = f.line
		if err := read(f); err != nil {
			return f.atLine(err)
		}
	}
	return nil
}

func (n node) tables() ([]node, error) {
	switch n.kind {
	case list, null:
		return n.children, nil
	case table:
		return nil, fmt.Errorf("write [[%s]], with two brackets, for each one", n.name())
	}
	return nil, fmt.Errorf("%s must be a list of tables, each written [[%[1]s]]", n.name())
}

func (n node) scalar() (string, error) {
	switch n.kind {
	case scalar:
		return n.text, nil
	case null:
		return "null", nil
	}
	return "", fmt.Errorf("%s takes one value, not a list or a table", n.name())
}

// prose reads text as one line.
func (n node) prose() (string, error) {
	_, err := n.scalar()
	return strings.Join(strings.Fields(text.Clean(n.text)), " "), err
}

// LongestTitle is the most characters in the name of a scenario, a slide or a pin.
const LongestTitle = 200

// title reads a name, or gives the fallback for an empty one.
func (n node) title(fallback string) (string, error) {

	title, err := n.prose()
	if len([]rune(title)) > LongestTitle {
		err = fmt.Errorf("%s is longer than %d characters", n.name(), LongestTitle)
	}
	return cmp.Or(title, fallback), err
}

// words reads a list of scalars; one alone counts as a list.
func (n node) words() ([]string, error) {
	switch n.kind {
	case scalar:
		return []string{n.text}, nil
	case null:
		return nil, nil
	}
	words := []string{}
	for _, item := range n.children {
		if n.kind != list || item.kind != scalar {
			return nil, fmt.Errorf("%s must be a list of plain values", n.name())
		}
		words = append(words, item.text)
	}
	return words, nil
}

func (n node) whole(least, most float64) (int, error) {
	value, err := numparse.Number(n.text, numparse.TypedCount)
	if err != nil || value != math.Trunc(value) || value < least || value > most {
		return 0, fmt.Errorf("%s must be a whole number from %s to %s, not %q", n.name(), numfmt.Short(least), numfmt.Count(int(most)), text.Shorten(n.text, 40))
	}
	return int(value), nil
}

func (n node) boolean() (bool, error) {
	on, err := numparse.Switch(n.text)
	if err != nil {
		return false, fmt.Errorf("%s must be true or false here, not %q", n.name(), text.Shorten(n.text, 40))
	}
	return on, nil
}
