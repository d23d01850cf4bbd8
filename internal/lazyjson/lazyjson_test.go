package lazyjson

import (
	"encoding/json"
	"maps"
	"testing"
	"unicode/utf8"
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
