package tui

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/tui/internal/view"
)

const smallLoad = goldenScenarios + "load.toml"

func TestTurningLoadOnAndOff(t *testing.T) {
	d := start(t, "saga", 80, 24).keys("8").shows("Load is off", "enter load on or off").keys("W").shows("There is no load")
	d.keys("enter").has(engine.Arrivals, 200).has(engine.Downtime, 30).shows("against an ideal of 5", "┊ incident", "▸Call retries")
	limit := d.state.scene.Settings.Get(engine.RateLimit)
	if need := 200 * d.state.scene.Result.Figures.Of(engine.Attempts).Value; limit < 1.2*need || limit > 1.8*need {
		t.Errorf("the limit is %v, for %v calls a minute", limit, need)
	}
	d.keys("/ turn_load enter").has(engine.Arrivals, engine.Unset).shows("Load is off").keys("u / arrivals enter l / turn_load enter enter").has(engine.Arrivals, 210)
}

// cellsAboveTheLimit counts those of refused calls.
func (d *driver) cellsAboveTheLimit() int {
	_, chart, _ := strings.Cut(d.text(), "limit 900")
	above, _, _ := strings.Cut(chart, " 900▁")
	return strings.Count(above, "▓")
}

func TestTheStormCanBeSeenAndTheSlidersMoveIt(t *testing.T) {
	d := start(t, smallLoad, 80, 24, inFull).keys("8").shows("was never itself", "the storm came in 88 of 100 runs")
	if cells := d.cellsAboveTheLimit(); cells < 50 {
		t.Errorf("the storm takes %d cells:\n%s", cells, d.text())
	}
	d.keys("p home").has(engine.CallRetries, 0).hides("never").shows("⠶ load", "⣤")
	if cells := d.cellsAboveTheLimit(); cells > 5 {
		t.Errorf("%d cells are left of the storm:\n%s", cells, d.text())
	}
}

func TestSteppingThroughTheRuns(t *testing.T) {
	d := start(t, smallLoad, 120, 40, inFull).keys("8").shows("run 1 of 100", "12 no storm", "88 storm")
	runs := d.state.scene.Result.Figures.Load().Runs
	d.keys(">").shows("run 2 of 100", fmt.Sprintf("%.3g calls a task", runs[1].Calls)).keys("< <").shows("run 100 of 100")
	d.keys("> / another_kind enter").shows("soon as the incident ended", "The storm came in 88 of 100 runs").keys("/ another_kind enter").shows("was never itself")
}

func TestAReplayDrawsTheRunAsItGoes(t *testing.T) {
	d := start(t, smallLoad, 80, 24).keys("8 W").shows("W pause", "at 1 s", "0 right, 0 given up")
	ticks := func(count int) {
		for range count {
			d.toView(view.Tick{})
		}
		d.frame = nil
	}
	d.until(func() bool { return !strings.Contains(d.text(), "at 1 s") }) // it moves by itself
	d.keys("W").shows("W go on")
	paused, early := d.text(), d.cellsAboveTheLimit()
	ticks(30)
	d.shows(paused).keys("W")
	ticks(60)
	d.shows("after the incident")
	if early > 0 || d.cellsAboveTheLimit() < 10 {
		t.Errorf("the storm had %d cells at first, and now:\n%s", early, d.text())
	}
	ticks(60)
	d.shows("was never itself", "W watch it").keys("W esc").shows("W watch it")
}

func TestNothingIsCutOffUnderLoad(t *testing.T) {
	d := start(t, smallLoad, 80, 24).keys("p / concurrency enter enter 9 enter / circuit enter l l")
	for _, keys := range []string{"8", "z", "z z z", "1", "g b", "2", "3", "4"} {
		d.keys(keys).inEachLook(func() { d.whole() })
	}
}
