package scenarios

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/engine"
)

func TestSlidesBuildOnEachOther(t *testing.T) {
	tour, err := ParseTour("t.toml", []byte(`
[[slide]]
title = "One"
set = { retries = 0 }
[[slide]]
title = "Two"
pin = true
text = "{before.success} to {success} by {change.success} at {recall}; {simulated.silent_wrong} {{wrong}}, {cost_p95}."
[slide.set]
recall = 100%
`))
	if err != nil {
		t.Fatal(err)
	}
	r, _ := engine.Evaluate(t.Context(), tour.Slides[1].Request(), nil)
	if got := tour.Slides[1].Text(r); !regexp.MustCompile(`^67.0% to 73.6% by 6.6 points at 100%; 0 \{wrong\}, about \d+\.$`).MatchString(got) {
		t.Errorf("got %q", got)
	}
}

func TestBuiltinToursHaveNoTypedFigures(t *testing.T) {
	typedFigure := regexp.MustCompile(`\d%|\d\.\d`)
	for _, name := range TourNames() {
		source, _ := TourSource(name)
		if _, err := BuiltinTour(name); err != nil {
			t.Error(err)
		}
		for _, text := range regexp.MustCompile(`(?s)""".*?"""`).FindAll(source, -1) {
			if typedFigure.Match(text) {
				t.Errorf("%s: %s", name, text)
			}
		}
	}
}

func TestTourErrors(t *testing.T) {
	const slide = "[[slide]]\ntitle = 'a'\n"
	for document, want := range map[string]string{
		"steps = 3":                         "a tour needs 1 to 200 slides",
		"[[slide]]\ntext = 'a'":             "t.toml:1: a slide needs a title",
		slide + "text = '{succss}'":         "t.toml:3: unknown placeholder {succss}; the nearest is {success}",
		slide + "text = '{before.success}'": "needs pin = true",
		slide + "text = 'a { b'":            "never closed",
		slide + "pin = true":                "no slide before it",
		slide + "view = 'pie'":              "view must be overview, steps",
		slide + "panels = ['hops']":         "a panel of the overview view must be",
		slide + "recall = 1":                "write set.recall",
		slide + "set.recall = 200":          "t.toml:3: recall must be",
		slide + "scenario = 'tour.go'":      "no built-in scenario",
	} {
		if _, err := ParseTour("t.toml", []byte(document)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", document, err, want)
		}
	}
}

func TestATourFileCanNameAScenarioBesideIt(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{"mine.toml": "steps = 7", "tour.toml": "[[slide]]\ntitle = 'a'\nscenario = 'mine.toml'"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if tour, err := LoadTour(filepath.Join(dir, "tour.toml")); err != nil || tour.Slides[0].Settings.Get(engine.Steps) != 7 {
		t.Errorf("got %v", err)
	}
}

func TestATourOfAnyPinsReadsBack(t *testing.T) {
	var pins []Pin
	for _, name := range append(Names(), "../internal/cli/testdata/format1/fitted.toml", "../internal/cli/testdata/format1/scenario.toml") {
		sc, err := Load(name)
		if err != nil {
			t.Fatal(err)
		}
		slid, _ := sc.Settings.With(engine.Restarts, 7)
		pins = append(pins, Pin{Name: `"{` + name, Settings: sc.Settings}, Pin{Name: "[step]", Settings: slid})
	}
	data, err := TourOf("all", pins).TOML()
	if err != nil {
		t.Fatal(err)
	}
	tour, err := ParseTour("all.toml", data)
	if err != nil || len(tour.Slides) != len(pins) || strings.Count(string(data), "set.restarts = 7") != len(pins)/2 {
		t.Fatalf("%v in\n%s", err, data)
	}
	for i, slide := range tour.Slides {
		if slide.Title != pins[i].Name || !slide.Settings.Equal(pins[i].Settings) {
			t.Errorf("%s comes back as %s, with %v", pins[i].Name, slide.Title, engine.Differences(slide.Settings, pins[i].Settings))
		}
	}
}

func TestASlideCanSetItsOwnBaseline(t *testing.T) {
	tour, err := ParseTour("t.toml", []byte("[[slide]]\ntitle = 'a'\npin = { recall = '0%' }\nset.retries = 0\ntext = '{before.success} to {success}'"))
	if err != nil {
		t.Fatal(err)
	}
	r, _ := engine.Evaluate(t.Context(), tour.Slides[0].Request(), nil)
	if got := tour.Slides[0].Text(r); got != "35.8% to 67.0%" {
		t.Errorf("got %q", got)
	}
}
