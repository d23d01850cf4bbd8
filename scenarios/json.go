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

type jsonReader struct {
	*json.Decoder
	lines lineStarts
}

func parseJSON(data []byte) (node, error) {
	r := jsonReader{json.NewDecoder(bytes.NewReader(data)), newLineStarts(data)}
	if bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(struct{}))); ok {
		return node{}, &lineError{r.lines.line(int(bad.Offset) - 1), fmt.Errorf("the JSON is broken: %s", text.Clean(bad.Error()))}
	}
	r.UseNumber()
	root, err := r.value("", 0)
	root.json = true
	return root, err
}

func (r jsonReader) value(key string, depth int) (node, error) {
	token, err := r.Token()
	n := node{key: key, line: r.lines.line(int(r.InputOffset()) - 1)}
	switch {
	case err != nil:
		return n, err
	case depth > deepest:
		return n, n.blame(errTooDeep)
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

func (r jsonReader) children(n *node, depth int) error {
	const mostValues = 10_000 // in one list or table; a chain has 1,000 steps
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
		child, err := r.value(key, depth+1)
		if err != nil {
			return err
		}
		n.children = append(n.children, child)
		if len(n.children) > mostValues {
			return n.blame(errors.New("a list or a table has more than 10,000 values"))
		}
	}
	_, err := r.Token()
	return err
}
