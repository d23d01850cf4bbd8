package scenarios

import (
	"strings"
	"testing"

	"github.com/agentodds/agentodds/engine"
)

const fittedFile = `
warnings = ["Too few runs."]
recall = "30%"
shared_cause = "50%"
[observed]
runs = 3
[evidence]
attempt_seconds = { at = 1, assumed = true }
recall = { at = "30%", draws = [0.1, 0.3, 0.5] }
retry_success = { at = "unset", draws = ["unset", 0.2, 0.9] }
[[step]]
name = "a"
step_success = 80%..90%
[[step]]
name = "b"
`

func settingsIn(t *testing.T, file string) engine.Settings {
	t.Helper()
	sc, err := Parse("f.toml", []byte(file))
	if err != nil {
		t.Fatal(err)
	}
	return sc.Settings
}

func TestEvidenceHoldsOnlyForItsValue(t *testing.T) {
	for edit, want := range map[string][3]float64{
		`recall = "30%"`: {0.1, 0.3, 0.5}, `recall = 0.3`: {0.1, 0.3, 0.5}, `recall = "90%"`: {0.9, 0.9, 0.9},
		`recall = "20%..40%"`: {0.2, 0.3, 0.4}, ``: {0.8, 0.8, 0.8},
	} {
		s := settingsIn(t, strings.Replace(fittedFile, `recall = "30%"`, edit, 1))
		if d := s.Doubt(engine.Recall); [3]float64{d.Low, d.At, d.High} != want || s.Timed() {
			t.Errorf("%q gives %+v", edit, d)
		}
	}
	if !settingsIn(t, "attempt_seconds = 1"+fittedFile).Timed() {
		t.Error("a time that was written in is not used")
	}
}

func TestUncertainSettingsAreSavedWhole(t *testing.T) {
	s, _ := settingsIn(t, fittedFile).With(engine.Recall, 0.45)
	s, _ = s.WithOwn(1, engine.Recall, 0.6)
	file := string(Scenario{Name: "f", Settings: s}.TOML(nil))
	if back := settingsIn(t, file); !back.Equal(s) || back.NamedSteps()[1].Doubt(engine.Recall).Draws == nil || !strings.Contains(file, `"80%..90%"`) {
		t.Errorf("it does not come back from\n%s", file)
	}
}

func TestAnOlderFitIsToldToRunAgain(t *testing.T) {
	const observed = "[observed]\nruns = 3\n"
	if warnings := settingsIn(t, observed).Warnings(); len(warnings) != 1 || !strings.Contains(warnings[0], "fit again") {
		t.Errorf("an older file has %q", warnings)
	}
	if warnings := settingsIn(t, "warnings = []\n"+observed).Warnings(); warnings != nil {
		t.Errorf("a newer file has %q", warnings)
	}
}

func TestBadEvidenceNamesItsLine(t *testing.T) {
	for entries, want := range map[string]string{
		`recall = "90%"`: "f.toml:2: the evidence for recall must be a table",
		`recall = { at = 0.8, draws = [0.5, 700] }`:                                            "f.toml:2: recall must be a share",
		`recall = { at = 0.8, draws = [] }`:                                                    "f.toml:2: draws must be a list of 2",
		`seed = { at = 20261102, draws = [1, 2] }`:                                             "f.toml:2: seed takes one value",
		`recall = { at = 0.8, low = 0.85, high = 0.9 }`:                                        "f.toml:2: the range of recall",
		"recall = { at = 0.8, draws = [0.5, 0.9] }\ndrift = { at = 0, draws = [0, 0.1, 0.2] }": "f.toml:3: drift has 3 draws",
	} {
		if _, err := Parse("f.toml", []byte("[evidence]\n"+entries)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: %v", entries, err)
		}
	}
}

func TestASlideGivesItsRanges(t *testing.T) {
	tour, err := ParseTour("t.toml", []byte(`
[[slide]]
title = "a"
set = { steps = 1, recall = 0, step_success = "50%..90%" }
[[slide]]
title = "b"
pin = true
set = { step_success = "60%..100%" }
text = "{success} from {before.step_success}: {change.success}; {pass_all_2}"
`))
	if err != nil {
		t.Fatal(err)
	}
	r, _ := engine.Evaluate(t.Context(), tour.Slides[1].Request(), nil)
	if got, want := tour.Slides[1].Text(r), "80.0% (61.0–99.0%) from 50%..90%: 10.0 points; 64.0% (37.2–98.0%)"; got != want {
		t.Errorf("the text is %q", got)
	}
}
