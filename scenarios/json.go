package scenarios

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/agentodds/agentodds/internal/text"
)

// computed are the parts of a snapshot that are worked out afresh on opening.
var computed = []string{"metrics", "by_length", "trace"}

// outerKeys are those whose values are read at the top of a document, or of a pin.
var outerKeys = slices.Concat(scenarioKeys, shownKeys, []string{"inputs", "trace_task", "pins", "baseline", "slide"})

// unread reports whether the value of a table's field is never looked at.
func unread(in *node, depth int, key string) bool {
	outer := depth == 0 || depth == 2 && in.name() == "pins"
	return outer && !slices.Contains(outerKeys, text.Fold(key))
}

type jsonReader struct {
	*json.Decoder
	lines  lineStarts
	values int // read so far
}

func parseJSON(data []byte) (node, error) {
	r := &jsonReader{Decoder: json.NewDecoder(bytes.NewReader(data)), lines: newLineStarts(data)}
	if bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(struct{}))); ok {
		return node{}, &lineError{r.lines.line(int(bad.Offset) - 1), fmt.Errorf("the JSON is broken: %s", text.Clean(bad.Error()))}
	}
	r.UseNumber()
	root, err := r.value("", 0)
	root.json = true
	return root, err
}

func (r *jsonReader) value(key string, depth int) (node, error) {
	token, err := r.Token()
	n := node{key: key, line: r.lines.line(int(r.InputOffset()) - 1)}
	switch {
	case err != nil:
		return n, err
	case depth > deepest:
		return n, n.atLine(errTooDeep)
	case token == nil:
		n.kind = null
	case token == json.Delim('['):
		n.kind = list
		err = r.children(&n, depth)
	case token == json.Delim('{'):
		n.kind = table
		err = r.children(&n, depth)
	default:
		n.text = fmt.Sprint(token)
	}
	return n, err
}

// skip keeps a value's key and line, and discards the rest.
func (r *jsonReader) skip(key string, _ int) (node, error) {
	n := node{key: key, line: r.lines.line(int(r.InputOffset()) - 1), kind: null}
	return n, r.Decode(new(json.RawMessage))
}

// recordedKey holds a snapshot's recorded runs, which another package reads.
const recordedKey = "recorded"

// whole keeps a value as its JSON.
func (r *jsonReader) whole(key string, _ int) (node, error) {
	n := node{key: key, line: r.lines.line(int(r.InputOffset()) - 1)}
	var written json.RawMessage
	err := r.Decode(&written)
	n.text = string(written)
	return n, err
}

func (r *jsonReader) children(n *node, depth int) error {
	const mostValues = 10_000   // in one list or table; a chain has 1,000 steps
	const mostInAll = 3_000_000 // five such chains, in which each step needs all before it
	for r.More() {
		key := n.key
		if n.kind == table {
			token, err := r.Token()
			if err != nil {
				return err
			}
			key = fmt.Sprint(token)
			if slices.Contains(computed, key) {
				if err := r.Decode(new(json.RawMessage)); err != nil {
					return err
				}
				continue
			}
		}
		read := r.value
		if n.kind == table && unread(n, depth, key) {
			read = r.skip
		}
		if n.kind == table && depth == 0 && key == recordedKey {
			read = r.whole
		}
		child, err := read(key, depth+1)
		if err != nil {
			return err
		}
		n.children = append(n.children, child)
		if len(n.children) > mostValues {
			return n.atLine(errors.New("a list or a table has more than 10,000 values"))
		}
		r.values++
		if r.values > mostInAll {
			return n.atLine(errors.New("the settings have more than 3,000,000 values"))
		}
	}
	_, err := r.Token()
	return err
}
