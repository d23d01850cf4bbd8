package scenarios

import (
	"slices"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/engine"
)

// withAndWithoutMending reads valid TOML alone, and between values that need quotes.
func withAndWithoutMending(t *testing.T, valid string) []Scenario {
	t.Helper()
	repaired := parsed(t, "backoff = 500ms\n"+valid+"\nrecall = 70%")
	if repaired.Settings.Get(engine.Recall) != 0.7 || repaired.Settings.Get(engine.Backoff) != 0.5 {
		t.Errorf("%q: the bare values around it are misread", valid)
	}
	return []Scenario{parsed(t, valid), repaired}
}

var descriptions = map[string]string{
	"description = \"\"\"a \\\"\"\"\nk = v w\n\"\"\"":           `a """ k = v w`,
	"description = \"\"\"\na \\\"\"\"\nk = v w\n\"\"\"":         `a """ k = v w`,
	"description = \"\"\"a \\\\\"\"\"":                          `a \`,
	"description = \"\"\"a \\\n  k=v w\"\"\"\"":                 `a k=v w"`,
	"'description' = '''\nk = v w\n\"\"\"\nk=1 # 2'''''":        `k = v w """ k=1 # 2''`,
	"\"descr\\u0069ption\" = \"\"\"\n'''\nk = v w\n\"\"\"":      `''' k = v w`,
	"# it's \"\"\" not open\ndescription = \"'''\" # nor '''":   `'''`,
	"labels = ['''\n''']\ndescription = '''\\\nk = v w\\''' #'": `\ k = v w\`,
}

func TestTheInsideOfAStringIsNeverMended(t *testing.T) {
	for valid, want := range descriptions {
		for _, sc := range withAndWithoutMending(t, valid) {
			if sc.Description != want {
				t.Errorf("%q: got %q, want %q", valid, sc.Description, want)
			}
		}
	}
	for _, sc := range withAndWithoutMending(t, "labels = [\n  \"\"\"a\nk = v w\"\"\", '''b\nk = v w''',\n]") {
		if got := sc.Settings.Labels(); !slices.Equal(got, []string{"a k = v w", "b k = v w"}) {
			t.Errorf("the labels are %q", got)
		}
	}
}

func TestEveryFormOfATOMLNumber(t *testing.T) {
	for _, ten := range []string{"1e0_1", "1_0.0_0", "+1E+0_1", "0xA", "0o1_2", "0b1010", "10#ten"} {
		for _, sc := range withAndWithoutMending(t, "steps = "+ten) {
			if got := sc.Settings.Get(engine.Steps); got != 10 {
				t.Errorf("%s is read as %v", ten, got)
			}
		}
	}
}

func TestBareValuesAreMendedWhereverTheyStand(t *testing.T) {
	for document, want := range map[string]string{
		"name = it's \"\"\" [1\n'recall' = 70%":                            `it's """ [1`,
		"\u00a0name\u00a0=\u00a0'a'\nrecall = 070":                         "a",
		"name = a, b } c\nrecall = 0,7\nobserved . success = 50%":          "a, b } c",
		"observed = {\n success = 0,5\n}\nrecall = 70%":                    "a",
		"observed = {\n runs = 3, success = 0.5 }\nrecall = 70%\nname=1 }": "1 }",
	} {
		if sc := parsed(t, document); sc.Name != want || sc.Settings.Get(engine.Recall) != 0.7 {
			t.Errorf("%q: got %q and %v", document, sc.Name, sc.Settings.Get(engine.Recall))
		}
	}
	_, err := Parse("a.toml", []byte("recall = 70%\ndescription = '''\n\n'''\nstepz = 3"))
	if err == nil || !strings.Contains(err.Error(), "a.toml:5:") {
		t.Errorf("got %v", err)
	}
}

func sameValues(a, b node) bool {
	return a.key == b.key && a.line == b.line && a.text == b.text && slices.EqualFunc(a.children, b.children, sameValues)
}

func FuzzMendingKeepsValidTOML(f *testing.F) {
	for valid := range descriptions {
		f.Add(valid)
	}
	f.Add("a = [{\nb = 1, 'c'.d = [\n2]}, {\ne = 1979-05-27 07:32:00 }]\n[f]\ng = inf")
	f.Fuzz(func(t *testing.T, document string) {
		want, err := parseTOML([]byte(document))
		if err != nil || !isTOML([]byte(document)) || strings.Contains(document, "\r") {
			t.Skip()
		}
		repaired := quoteBareValues(document)
		if got, err := parseTOML([]byte(repaired)); err != nil || !sameValues(got, want) {
			t.Errorf("%q became %q: %v", document, repaired, err)
		}
	})
}
