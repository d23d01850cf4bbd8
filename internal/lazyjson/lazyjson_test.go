package lazyjson

import (
	"encoding/json"
	"maps"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/agentodds/agentodds/internal/jsonstream"
)

// FuzzObject holds the members that are found to those of the standard library.
func FuzzObject(f *testing.F) {
	f.Add(`{"a": "x\\", "b\"": [1, {"c": "]"}], "d" : {"e": null} , "f":-1e3}`)
	f.Add(`{"a": [1, "b"`)
	f.Fuzz(func(t *testing.T, input string) {
		got := map[string]string{}
		for _, m := range Value(input).Object() {
			got[m.Name] = string(m.Value)
		}
		var members map[string]json.RawMessage
		if json.Unmarshal([]byte(input), &members) != nil || input[0] != '{' || !utf8.ValidString(input) {
			return
		}
		if !maps.EqualFunc(got, members, func(a string, b json.RawMessage) bool { return a == string(b) }) {
			t.Errorf("%q gives %q", input, got)
		}
	})
}

func TestAPathGoesThroughObjectsAndKeysWithDots(t *testing.T) {
	o := Value(`{"a": {"b.c": {"d": 4}}, "e": null, "f": "g"}`).Object()
	if got := o.Text("missing", "e", "a.b.c.d", "f"); got != "4" {
		t.Errorf("got %q", got)
	}
}

// FuzzRecord holds what is taken for sound to the judgement of the standard library.
func FuzzRecord(f *testing.F) {
	for _, value := range []string{
		`"a\\"`, `"café, as 8 bytes and more \" \u00e9\n"`, `[1, -0.5e+3, {}, [], null, true, false]`, `{"b" : {"c": 1E9}}`,
		`"a\x"`, `"\u00g0"`, `"\u00`, "\"eight bytes\tof text\"", "\"\t\"", `01`, `1.`, `-`, `1e`, `1e+-1`, `nul`, `NaN`, `[1,]`, `[,1]`, `[1 2]`, `[1}`,
		`{"b"}`, `{b: 1}`, `{"b": 1,}`, `{"b": 1 "c": 2}`, `1} {"b": 2`, `"open`, ``,
	} {
		f.Add(` {"a": ` + value + "}\r\n")
	}
	f.Fuzz(func(t *testing.T, input string) {
		trimmed := strings.TrimLeft(input, " \t\r\n")
		isSound := json.Valid([]byte(input)) && trimmed[0] == '{'
		got := Record([]byte(input))
		if isSound != (got != nil) && len(input) < jsonstream.MaxDepth || got != nil && !reflect.DeepEqual(got, Value(trimmed).Object()) {
			t.Errorf("%q gives %q", input, got)
		}
	})
}

func TestARecordIsHeldToTheDepthOfAStream(t *testing.T) {
	nested := func(levels int) []byte {
		return []byte(`{"a": ` + strings.Repeat("[", levels-1) + strings.Repeat("]", levels-1) + "}")
	}
	if Record(nested(jsonstream.MaxDepth)) == nil || Record(nested(jsonstream.MaxDepth+1)) != nil {
		t.Error("the limit is not at MaxDepth")
	}
}
