package report

import (
	"bytes"
	"encoding/json"
	"math"
	"regexp"

	"github.com/agentodds/agentodds/engine"
)

// An object is an encoded JSON object; nil is null. Fixed fields are structs.
// This joins them, in order, to the fields that the tables of keys and figures name.
type object []byte

func (o object) MarshalJSON() ([]byte, error) {
	if o == nil {
		return []byte("null"), nil
	}
	return o, nil
}

// fields encodes a struct. It holds text, finite numbers and the types of this
// file, which always encode.
func fields[T any](value T) object {
	data, _ := json.Marshal(value)
	return data
}

// field is an object of one member, which a key or a figure names.
func field[T any](name string, value T) object { return fields(map[string]T{name: value}) }

// joined has the members of all the parts. A nil part has none.
func joined(parts ...object) object {
	var members [][]byte
	for _, part := range parts {
		if len(part) > len("{}") {
			members = append(members, part[1:len(part)-1])
		}
	}
	return object("{" + string(bytes.Join(members, []byte(","))) + "}")
}

// oneLiner matches a list of draws, a run or a moment of one, as it is indented. No text can, since text holds no line end.
var oneLiner = regexp.MustCompile(`"draws": \[\n[^\]]*\]|\{\n *"(?:run|from_seconds)": .*\n(?: *[^} ].*\n)* *\}`)

// indented keeps each of those on one line.
func (o object) indented() []byte {
	var b bytes.Buffer
	_ = json.Indent(&b, o, "", "  ")
	return append(oneLiner.ReplaceAllFunc(b.Bytes(), joinLines), '\n')
}

func joinLines(indented []byte) []byte {
	var lines [][]byte
	for line := range bytes.Lines(indented) {
		lines = append(lines, bytes.TrimSpace(line))
	}
	return bytes.Join(lines, []byte(" "))
}

// A number is null where it is undefined or unbounded.
type number float64

func (n number) MarshalJSON() ([]byte, error) {
	if math.IsNaN(float64(n)) || math.IsInf(float64(n), 0) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(n))
}

type interval [2]number

func intervalOf(e engine.Estimate) interval { return interval{number(e.Low), number(e.High)} }

// A setting is a key's value, written as its kind demands.
type setting struct {
	key   engine.Key
	value float64
}

func (s setting) MarshalJSON() ([]byte, error) {
	switch kind := s.key.Info().Kind; {
	case s.value == engine.Unset:
		return []byte("null"), nil
	case kind == engine.Switch:
		return json.Marshal(s.value == 1)
	case kind == engine.Choice:
		return json.Marshal(s.key.Format(s.value))
	}
	return json.Marshal(s.value)
}

func (s setting) field() object { return field(s.key.String(), s) }

func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
