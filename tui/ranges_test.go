package tui

import (
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/scenarios"
)

const fittedScenario = `
name = "fitted"
warnings = ["Too few runs for firm estimates: 3 runs of 3 tasks. The intervals are wide, and this warning is longer than a row.", "Steps are guessed."]
steps = 2
restarts = 0
recall = "50%"
shared_cause = "50%"
task_spread = 3
[evidence]
attempt_seconds = { at = 1, assumed = true }
fallback_success = { at = "90%", assumed = true }
recall = { at = "50%", draws = [0.4, 0.6, 0.4, 0.6, 0.4, 0.6] }
shared_cause = { at = "50%", draws = [0.01, 0.01, 0.5, 0.5, 0.99, 0.99] }
`

func startFitted(t *testing.T, width, height int) *driver {
	sc, err := scenarios.Parse("fitted.toml", []byte(fittedScenario))
	if err != nil {
		t.Fatal(err)
	}
	return start(t, scenarios.Default, width, height, func(o *Options) { o.Scenario = sc })
}

func TestARangeIsTypedMovedAndEndedOnItsSlider(t *testing.T) {
	d := start(t, scenarios.Default, 80, 24, inFull).keys("down down down enter 60..90 enter").has(engine.Recall, 0.75)
	d.shows("60%..90%", "95% range 66.4–89.3%", "═●═", "dotted: 95% range").hides("exact")
	d.keys("right").shows("61%..91%", "▲ 0.8 (+0.7 to +0.9)")
	d.keys("enter 76 enter").shows(" exact ").hides("range")
	d.keys("u").shows("61%..91%")
	d.keys("d").has(engine.Recall, 0.8).shows(" exact ")
}

func TestAStepTakesARange(t *testing.T) {
	d := start(t, scenarios.Default, 120, 40).keys("2 enter enter 50..90 enter right")
	if got := d.state.scene.Settings.StepAt(0).Format(engine.StepSuccess); got != "51%..91%" {
		t.Errorf("the step has %s", got)
	}
}

func TestAFittedScenarioShowsWhatItRestsOn(t *testing.T) {
	d := startFitted(t, 80, 24).shows("Too few runs", "2 warnings: press !", "task mean 91.9%", "cannot tell what limits", "Measure shared cause next")
	d.keys("!").shows("longer than a row", "Steps are guessed.", "Detector recall: 50% (40.0–60.0%)", "fallback success 90%", "no time")
	d.keys("esc / fallback_success enter").shows("task mean 84.9%")
}

func TestNoViewCallsAnUncertainFigureExact(t *testing.T) {
	d := startFitted(t, 80, 24).keys("p down right")
	for _, size := range []tea.WindowSizeMsg{{Width: 60, Height: 20}, sizes[0], sizes[1]} {
		d.send(size)
		for _, view := range []string{"1", "2", "3", "4", "6"} {
			if text := strings.ToLower(d.keys(view).whole()); strings.Contains(text, "exact") || strings.Contains(text, "seconds") || !strings.Contains(text, "2 warnings") {
				t.Errorf("view %s at %v:\n%s", view, size, text)
			}
		}
	}
	if text := startFitted(t, 80, 24).keys("5").shows("At the likeliest values", "+1.3 points of success (+0.2 to +3.5)").keys("D").whole(); !strings.Contains(text, "95% range  first") || !strings.Contains(text, "(assumed;") {
		t.Error(text)
	}
}
