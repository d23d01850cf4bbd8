package scenarios

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/agentodds/agentodds/internal/text"
)

// tomlReader uses the library's syntax tree, since its decoder keeps neither
// line numbers nor the digits that were typed.
type tomlReader struct {
	unstable.Parser
	lines lineStarts
}

func parseTOML(data []byte) (node, error) {
	if !isTOML(data) {
		data = []byte(quoteBareValues(string(data)))
	}
	r := &tomlReader{lines: newLineStarts(data)}
	r.Reset(data)
	root := node{kind: table, line: 1}
	current := &root
	for r.NextExpression() {
		var err error
		if e := r.Expression(); e.Kind == unstable.KeyValue {
			err = r.assign(current, e, 0)
		} else {
			current, err = r.open(&root, e)
		}
		if err != nil {
			return root, err
		}
	}
	if bad, ok := errors.AsType[*unstable.ParserError](r.Error()); ok {
		line := len(r.lines)
		if len(bad.Highlight) > 0 {
			line = r.lines.line(int(r.Range(bad.Highlight).Offset))
		}
		content := strings.TrimSpace(strings.Split(string(data), "\n")[line-1])
		return root, &lineError{line, fmt.Errorf("not valid TOML (%s) at %q; a setting is written key = value", text.Clean(bad.Message), text.Shorten(content, 40))}
	}
	return root, r.Error()
}

// isTOML checks the syntax alone.
func isTOML(data []byte) bool {
	var p unstable.Parser
	p.Reset(data)
	for p.NextExpression() {
	}
	return p.Error() == nil
}

// descend follows a dotted key from a table, making tables on the way. It
// returns the last table, and a node for the last part of the key.
func (r *tomlReader) descend(from *node, key unstable.Iterator) (*node, node, error) {
	var part node
	for depth := 0; key.Next(); depth++ {
		if depth > deepest {
			return nil, part, part.atLine(errTooDeep)
		}
		if depth > 0 {
			from = childOf(from, part, table)
			if from.kind == list && len(from.children) > 0 {
				from = &from.children[len(from.children)-1]
			}
			if from.kind != table {
				return nil, part, part.atLine(fmt.Errorf("%q is not a table", part.key))
			}
		}
		part = node{key: string(key.Node().Data), line: r.lines.line(int(key.Node().Raw.Offset))}
	}
	return from, part, nil
}

// childOf finds a table's field, or adds it with the given kind. A table with
// more fields than any format has is not searched whole: it is refused later.
func childOf(parent *node, part node, kind nodeKind) *node {
	const mostFields = 200
	i := slices.IndexFunc(parent.children[:min(len(parent.children), mostFields)], func(c node) bool { return c.name() == part.name() })
	if i < 0 {
		part.kind = kind
		i = len(parent.children)
		parent.children = append(parent.children, part)
	}
	return &parent.children[i]
}

// open starts a [table] or a [[table]].
func (r *tomlReader) open(root *node, header *unstable.Node) (*node, error) {
	parent, part, err := r.descend(root, header.Key())
	if err != nil {
		return nil, err
	}
	if header.Kind == unstable.ArrayTable {
		parent = childOf(parent, part, list)
		if parent.kind != list {
			return nil, part.atLine(fmt.Errorf("%q was set before, on line %d, and not as a list", part.key, parent.line))
		}
	}
	part.kind = table
	parent.children = append(parent.children, part)
	return &parent.children[len(parent.children)-1], nil
}

func (r *tomlReader) assign(in *node, pair *unstable.Node, depth int) error {
	parent, field, err := r.descend(in, pair.Key())
	if err == nil {
		err = r.fill(&field, pair.Value(), depth)
		parent.children = append(parent.children, field)
	}
	return err
}

func (r *tomlReader) fill(n *node, value *unstable.Node, depth int) error {
	if depth > deepest {
		return n.atLine(errTooDeep)
	}
	n.text = string(value.Data)
	switch value.Kind {
	case unstable.Integer:
		if whole, err := strconv.ParseInt(n.text, 0, 64); err == nil {
			n.text = strconv.FormatInt(whole, 10)
		}
	case unstable.Float:
		n.text = strings.ReplaceAll(n.text, "_", "")
	case unstable.Array:
		n.kind = list
		for items := value.Children(); items.Next(); {
			n.children = append(n.children, node{key: n.key, line: n.line})
			if err := r.fill(&n.children[len(n.children)-1], items.Node(), depth+1); err != nil {
				return err
			}
		}
	case unstable.InlineTable:
		n.kind = table
		for pairs := value.Children(); pairs.Next(); {
			if err := r.assign(n, pairs.Node(), depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

// quote writes a TOML string.
func quote(s string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text.Clean(s)) + `"`
}

const (
	blanks       = `[ \t\f\x{a0}]*`
	oneLineQuote = `"(?:\\.|[^"\\\n])*"|'[^'\n]*'`
	keyPart      = `(?:[\w-]+|` + oneLineQuote + `)`
	// opaque is a string or a comment. A multi-line string that is never closed
	// runs to the end.
	opaque = `(?s:"""(?:\\.|[^\\])*?(?:"{3,5}|\\?\z)|'''.*?(?:'{3,5}|\z))|` + oneLineQuote + `|#.*`
)

var (
	keyAndEquals = regexp.MustCompile(`^` + blanks + `(` + keyPart + `(?:[ \t]*\.[ \t]*` + keyPart + `)*)` + blanks + `=` + blanks)
	// wholeLine runs to the first line end that is outside any string.
	wholeLine       = regexp.MustCompile(`^(?:` + opaque + `|.)*\n?`)
	stringOrComment = regexp.MustCompile(opaque)
	comment         = regexp.MustCompile(`(^|\s)#.*`)
	// nextInTable ends a value in an inline table. The comma of 0,9 does not.
	nextInTable = regexp.MustCompile(`\}|,` + blanks + keyPart + blanks + `[.=]`)
)

// quoteBareValues lets people write recall = 80% or backoff = 500ms, which
// TOML itself would want in quotes. Valid values, and all that is inside a
// string, stay as they are, and each line keeps its number.
func quoteBareValues(rest string) string {
	var repaired strings.Builder
	depth := 0 // of the arrays and inline tables that are open
	for rest != "" {
		line, _, _ := strings.Cut(rest, "\n")
		if start := keyAndEquals.FindStringSubmatch(line); start != nil {
			repaired.WriteString(start[1] + " = ")
			value := line[len(start[0]):]
			rest = rest[len(start[0]):]
			if bare, ok := bareValue(value, depth > 0); ok {
				repaired.WriteString(quote(bare))
				rest = rest[len(value):]
			}
		}
		kept := wholeLine.FindString(rest)
		repaired.WriteString(kept)
		rest = rest[len(kept):]
		depth += opened(kept)
	}
	return repaired.String()
}

// bareValue returns the text that the rest of a line stands for, if it lacks
// only its quotes.
func bareValue(value string, inTable bool) (string, bool) {
	bare := strings.TrimSpace(comment.ReplaceAllString(value, ""))
	if bare == "" || strings.ContainsAny(bare[:1], `"'[{`) || strings.HasSuffix(bare, ",") {
		return "", false
	}
	first := value
	if next := nextInTable.FindStringIndex(value); inTable && next != nil {
		first = value[:next[0]]
	}
	return strings.Trim(bare, "“”„‘’"), !isTOML([]byte("key = " + first))
}

// opened counts the brackets that a line opens, less those that it closes.
func opened(line string) int {
	code := stringOrComment.ReplaceAllString(line, "")
	return strings.Count(code, "[") + strings.Count(code, "{") - strings.Count(code, "]") - strings.Count(code, "}")
}
