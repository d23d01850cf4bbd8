package scenarios

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/agentodds/agentodds/engine"
)

func parsed(t *testing.T, document string) Scenario {
	t.Helper()
	sc, err := Parse("a.toml", []byte(document))
	if err != nil {
		t.Fatal(err)
	}
	return sc
}

func TestBuiltinsSurviveBeingSaved(t *testing.T) {
	for _, name := range Names() {
		sc, err := Builtin(name)
		if err != nil || sc.Name != name || sc.Description == "" {
			t.Fatalf("%s: %q, %v", name, sc.Name, err)
		}
		sc.Observed = &Observed{Runs: 3, Figures: map[engine.Figure]float64{engine.Success: 1.0 / 3, engine.Attempts: 4.5}, PassAll: []float64{0.5, 0}}
		back := parsed(t, string(sc.TOML(map[engine.Key]string{engine.Drift: "a\ncomment"})))
		if !back.Settings.Equal(sc.Settings) || back.Description != sc.Description || back.Observed.Figures[engine.Success] != 1.0/3 || len(back.Observed.PassAll) != 2 {
			t.Errorf("%s came back as\n%s", name, back.TOML(nil))
		}
	}
}

func TestTheDefaultScenarioIsTheDefaults(t *testing.T) {
	if sc, err := Builtin(Default); err != nil || !sc.Settings.WithLabels(nil).Equal(engine.Defaults()) {
		t.Errorf("got %v, %v", engine.Differences(sc.Settings, engine.Defaults()), err)
	}
}

const clean = `name = "café"
description = """
x = 1 %"""
recall = 0.8
backoff = 0.5
policy = "triage"
jitter = true
tasks = 1000

[[step]]
name = "pay"
step_success = 0.9
`

func TestHowPeopleAndEditorsWriteIt(t *testing.T) {
	want := parsed(t, clean)
	wide := func(order unicode.Endianness, mark unicode.BOMPolicy) string {
		encoded, _ := unicode.UTF16(order, mark).NewEncoder().String(clean)
		return encoded
	}
	replaced := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	for name, document := range map[string]string{
		"byte-order mark": "\ufeff" + clean,
		"CRLF":            replaced("\n", "\r\n"),
		"CR":              replaced("\n", "\r"),
		"UTF-16 LE":       wide(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16 BE":       wide(unicode.BigEndian, unicode.IgnoreBOM),
		"Windows-1252":    replaced("é", "\xe9"),
		"quoted":          replaced("0.8", `"80 %"`, "0.5", `'500ms'`, "0.9", `"9/10"`, "1000", `"1,000"`),
		"unquoted":        replaced("0.8", "80% # a share", "0.5", "500ms", `"triage"`, "Triage", "true", "Yes", "0.9", "0,9"),
		"bare percent":    replaced("0.8", "80", "0.9", "90"),
		"curly quotes":    replaced(`"pay"`, "“pay”"),
		"other case":      replaced("recall", "RECALL", "step_success", "Step-Success", "[[step]]", "[[Step]]"),
		"TOML numbers":    replaced("1000", "1_000", "0.5", "5e-1"),
		"inline steps":    replaced("[[step]]\nname = \"pay\"\nstep_success = 0.9", `step = [{name = "pay", step_success = 0.9}]`),
	} {
		if got, err := Parse("a.toml", []byte(document)); err != nil || !got.Settings.Equal(want.Settings) || got.Name != "café" || got.Description != "x = 1 %" {
			t.Errorf("%s: got %q, %v, %v", name, got.Name, engine.Differences(got.Settings, want.Settings), err)
		}
	}
}

func TestErrorsNameThePlaceAndTheCause(t *testing.T) {
	for document, want := range map[string]string{
		"\nretrys = 2":                      `a.toml:2: unknown key "retrys"; the nearest is retries`,
		"retries = 11":                      "a.toml:1: retries must be a whole number from 0 to 10",
		"recall = 80\nstep_success = 0.9":   "a.toml:2: recall = 80 reads as a percentage",
		"recall = 1\nRecall = 0.5":          "a.toml:2: recall is set twice, here and on line 1",
		"steps = 5\n\nrecall: 0.5":          "a.toml:3: not valid TOML",
		"[[step]]\nrestarts = 1":            "a.toml:2: restarts is set for the whole chain",
		"[[step]]\n[[step]]\nneeds = ['x']": `a.toml:2: step 2: needs "x"`,
		"[[step]]\nrepeat = 0":              "a.toml:2: repeat must be a whole number from 1 to 1,000",
		"[step]\nname = 'a'":                "write [[step]]",
		"[[steps]]\nname = 'a'":             "write each named step as [[step]]",
		"steps = 3\n[[step]]":               "a.toml:1: steps cannot be 3",
		"recall = [1]":                      "recall takes one value",
		"[observed]\nsuccess = 'high'":      "a.toml:2: observed success must be a share",
		"format = 2\nnew_key = 1":           "newer than this agentodds reads",
		"[[slide]]":                         "this is a tour",
		" \n":                               "the file is empty",
		"a\x01\x00\x00":                     "not a text file",
		"x = " + strings.Repeat("[", 50) + strings.Repeat("]", 50): "nest more than 32 deep",
		"#" + strings.Repeat("x", MaxFileSize):                     "the limit is 1 MiB",
		"{" + strings.Repeat(" ", MaxSnapshotSize):                 "16 MiB for a snapshot",
		`{"format": 2, "inputs": {"new": 1}}`:                      "newer than this agentodds reads",
		"{\"format\": 1,\n\"inputs\": {\n\"recal\": 1}}":           `a.toml:3: unknown key "recal"; the nearest is recall`,
		"{\"format\": 1,\n\"inputs\": {":                           "a.toml:2: the JSON is broken",
		`{"simulations": []}`:                                      "this JSON is no snapshot",
		"// saved\n{\"format\": 1, \"inputs\": {}}":                "a.toml:2: a snapshot starts here",
		`[{"task_id": 1}]`:                                         "a JSON list, not a snapshot",
	} {
		if _, err := Parse("a.toml", []byte(document)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", document, err, want)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	sc := parsed(t, `name = "a\u001b[2J"`+"\n"+`unit = "\u0007$"`+"\n[[step]]\n"+`name = "b\u009b\n\"c"`)
	if shown := sc.Name + sc.Settings.Format(engine.Unit) + sc.Settings.StepAt(0).Name; shown != "a\ufffd[2J\ufffd$b\ufffd \"c" {
		t.Errorf("got %q", shown)
	}
}

func TestLoadPrefersAFileAndExplainsAMiss(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("saga", []byte("steps = 7"), 0o644); err != nil {
		t.Fatal(err)
	}
	if sc, err := Load("saga"); err != nil || sc.Settings.Get(engine.Steps) != 7 {
		t.Errorf("got %v, %v", sc.Settings.Get(engine.Steps), err)
	}
	for name, want := range map[string]string{"ladr": "the nearest is ladder", "gone.toml": "gone.toml: ", ".": "a folder", filepath.Join("saga", "x"): "saga"} {
		if _, err := Load(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(clean)
	f.Add(`{"format":1,"inputs":{"step":[{"needs":[]}]},"pins":[{"inputs":{}}]}`)
	f.Add("[[slide]]\ntitle='a'\ntext='{success}'\nset.recall=1\n[[slide.set.step]]\n")
	f.Fuzz(func(t *testing.T, document string) {
		_, _ = ParseTour("a", []byte(document))
		if sc, err := Parse("a", []byte(document)); err == nil {
			if back := parsed(t, string(sc.TOML(nil))); !back.Settings.Equal(sc.Settings) {
				t.Errorf("saved and read again, it differs: %v", engine.Differences(sc.Settings, back.Settings))
			}
		}
	})
}
