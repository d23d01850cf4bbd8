package project

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentodds/agentodds/internal/jsonstream"
	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/mask"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
)

// A Field is a member of an object, with a value for each item if it is a list. Any other text is one field with no name.
type Field struct {
	Name   string
	Values []string
}

// longestText is the most bytes that are kept of a value, and the most of an object that is laid out as fields.
const longestText = 60 << 10

func fieldsOf(written string) (fields []Field) {
	value := lazyjson.Value(strings.TrimSpace(written))
	switch {
	case len(value) == 0:
		return nil
	case !value.IsObject() && !value.IsList() || len(value) > 4*longestText || !jsontext.Value(value).IsValid(jsonstream.Lenient):
		return []Field{{Values: []string{shown(written)}}}
	case value.IsList():
		return []Field{fieldOf(lazyjson.Member{Value: value})}
	}
	for _, m := range withSecretsMasked(value.Object()) {
		fields = append(fields, fieldOf(m))
	}
	return fields
}

func fieldOf(m lazyjson.Member) Field {
	f := Field{Name: text.OneLine(mask.Name(m.Name))}
	for item := range m.Value.Items() {
		if item.IsSet() { // as in its outline
			f.Values = append(f.Values, plainly(item))
		}
	}
	if f.Values == nil {
		f.Values = []string{plainly(m.Value)}
	}
	return f
}

// withSecretsMasked masks the members that are named as secrets, and the value in a pair such as {"name": "DB_PASSWORD", "value": …}.
func withSecretsMasked(o lazyjson.Object) lazyjson.Object {
	for i, m := range o {
		name := m.Name
		if strings.EqualFold(name, "value") {
			name = o.Text("name", "key", "Name", "Key")
		}
		if masked, isSecret := mask.IfSecret(name, m.Value.Written()); isSecret {
			o[i].Value = lazyjson.Value(strconv.Quote(masked))
		}
	}
	return o
}

// plainly writes a value with no quotes or escapes.
func plainly(v lazyjson.Value) string {
	var parts []string
	for _, m := range withSecretsMasked(v.Object()) {
		parts = append(parts, text.OneLine(mask.Name(m.Name))+": "+plainly(m.Value))
	}
	for item := range v.Items() {
		parts = append(parts, plainly(item))
	}
	switch {
	case v.IsObject():
		return "{" + strings.Join(parts, ", ") + "}"
	case v.IsList():
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return shown(cmp.Or(v.Text(), string(v)))
}

// shown masks a text, and keeps its line ends. Of a long one it keeps both ends, cut between words so that no secret is cut in two.
func shown(written string) string {
	written = ansi.Strip(written)
	if len(written) > longestText {
		start, end := written[:longestText/2], written[len(written)-longestText/2:]
		start = start[:strings.LastIndexAny(start, " \n")+1]
		_, end, _ = strings.Cut(end, "\n")
		written = start + "\n… " + numfmt.Count(len(written)-len(start)-len(end)) + " bytes are left out …\n" + end
	}
	lines := strings.Split(mask.Text(strings.TrimRight(written, "\r\n")), "\n")
	for i, line := range lines {
		lines[i] = text.Clean(strings.ReplaceAll(strings.TrimSuffix(line, "\r"), "\t", "  "))
	}
	return strings.Join(lines, "\n")
}
