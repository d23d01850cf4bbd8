package tui

import (
	"errors"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/scenarios"
)

func (d *driver) stepsAre(want string) *driver {
	d.t.Helper()
	var names []string
	for _, step := range d.state.scene.Settings.NamedSteps() {
		names = append(names, step.Name)
	}
	if got := strings.Join(names, " "); got != want {
		d.t.Fatalf("the steps are %q, want %q:\n%s", got, want, d.text())
	}
	return d
}

// quitsOnQ presses q, and reports whether that ends the program.
func (d *driver) quitsOnQ() bool {
	_, cmd := d.Update(keyMsg("q"))
	return cmd != nil && cmd() == tea.Msg(tea.QuitMsg{})
}

func TestDescribingAnAgentAndPinningAFix(t *testing.T) {
	saved := shelf{}
	d := start(t, "order-pipeline", 80, 24, saved.option).shows("N describes your own agent")
	d.keys("N plan,search,read,write,check enter").stepsAre("plan search read write check").shows("plan → check").has(engine.Outage, 0)
	d.keys("/ recall enter home tab").has(engine.Recall, 0)
	d.keys("j enter k k enter 60 enter esc").shows("The worst step is 2 (search)", "48.9% right") // 0.6 × 0.95⁴
	d.keys("u").shows(`Undone: step success of "search" 95% → 60%.`).keys("U")
	d.keys("enter LLL enter 90 enter esc")
	d.keys("p").shows("e captions it")
	d.keys("4").shows("The baseline is the same as now")
	d.keys("P").shows(`From "before" to pin 2, success falls from 77.4% to 73.3%.`, `step success of "search"`) // all the changes to that step's success
	d.keys("S mine enter").until(func() bool { return strings.Contains(d.text(), "Saved mine.toml") })
	d.settle().shows("· mine ", "A scenario has no pins")
	saved.reopen(t, ".toml").stepsAre("plan search read write check").shows("73.3% succeed")
}

func TestEachEditOfTheStepsCanBeUndone(t *testing.T) {
	d := start(t, "bookstore", 80, 24).keys("N a,b,c enter")
	d.keys("+ d enter").stepsAre("a d b c").shows("▸ 2 d")
	d.keys("J J").stepsAre("a b c d").shows("▸ 4 d").keys("J").shows("the step is last already")
	d.keys("K R e enter").stepsAre("a b e c").keys("k -").stepsAre("a e c").shows("Removed b")
	for _, want := range []string{"a b e c", "a b d c", "a b c d", "a b d c", "a d b c", "a b c", ""} {
		d.keys("u").stepsAre(want)
	}
	d.has(engine.Steps, 20).keys("U 1 -").stepsAre("a b c").shows("Where tasks are lost")
}

func TestALongAnswerScrolls(t *testing.T) {
	d := start(t, "bookstore", 80, 24).keys("N " + strings.Repeat("search,", 40) + "answer")
	d.shows("…", "search,answer").whole()
	d.keys("enter").has(engine.Steps, 41)
}

func TestQuittingAsksOnceAboutUnsavedSteps(t *testing.T) {
	for keys, asks := range map[string]bool{
		"l j h p": false, "5 j enter": false, "2 j enter esc": false,
		"2 -": true, "2 enter h": true, "N a enter": true, "N a enter r": true, "2 - T enter": true, "2 - s -": true,
		"2 - u": false, "2 - r": false, "2 - s": false, "2 - S a enter": false, "2 - s j 1 l": false, "2 J K": false,
	} {
		d := start(t, "order-pipeline", 80, 24, shelf{}.option).keys(keys)
		if d.quitsOnQ() == asks {
			t.Errorf("after %q, asking is %v", keys, !asks)
		}
		if asks && !d.shows("not saved", "q again quits").quitsOnQ() {
			t.Errorf("after %q it asks twice", keys)
		}
	}
	d := start(t, "bookstore", 80, 24, func(o *Options) {
		o.Save = func(string, []byte) (string, error) { return "", errors.New("disk full") }
	})
	if d.keys("2 - s").quitsOnQ() || d.keys("j").quitsOnQ() {
		t.Error("a save that failed counts, or an old warning still holds")
	}
}

func TestPinsJoinUndo(t *testing.T) {
	d := start(t, "bookstore", 120, 40)
	pinsAre := func(want ...string) {
		t.Helper()
		if !slices.EqualFunc(d.state.scene.Pins, want, func(p scenarios.Pin, name string) bool { return p.Name == name }) {
			t.Fatalf("the pins are %v, want %q", d.state.scene.Pins, want)
		}
	}
	d.keys("p l e base enter x")
	pinsAre()
	d.keys("u").shows("Undone: the change to the pins.")
	pinsAre("base")
	d.keys("u u").has(engine.Steps, 20)
	pinsAre("bookstore")
	d.keys("u")
	pinsAre()
	d.keys("U U r").has(engine.Steps, 20)
	pinsAre("bookstore")
}

func TestAScenarioWithNoNameIsNotSaved(t *testing.T) {
	saved := shelf{}
	d := start(t, "bookstore", 80, 24, saved.option).keys("S enter").shows("nothing was saved: the scenario needs a name", "Name of the scenario")
	d.keys("space .toml enter").shows("nothing was saved")
	if len(saved) > 0 {
		t.Errorf("it saved %q", saved)
	}
}

func TestTheChainsSliderShowsNoValueThatNoStepUses(t *testing.T) {
	d := start(t, "bookstore", 80, 24).keys("N a,b enter enter enter 70 enter esc j enter enter 88 enter esc 1 jlk")
	d.shows("by step  70–88%").hides("95%")
	for _, key := range []string{"h", "enter", "d"} {
		d.keys(key).shows("every step has its own value; press 2").has(engine.StepSuccess, 0.95)
	}
	d.keys("/ step_success").shows("70–88%").hides("95%")
	d.keys("esc 6").shows("Success by retries").keys("k").shows("cannot be swept").hides("95%")
}

func TestFindingASetting(t *testing.T) {
	d := start(t, "bookstore", 80, 24)
	for _, k := range engine.Keys() {
		for _, query := range []string{k.String(), k.Info().Title, k.Info().Help} {
			d.keys("/").pastes(query)
			if query == k.String() || query == k.Info().Title {
				d.keys("enter").shows("▸" + k.Info().Title)
			} else {
				d.shows(k.Info().Title).keys("esc")
			}
		}
	}
	d.keys("/ timeout enter").shows("▸Failure time").keys("/ retry enter l").has(engine.Retries, 2)
	d.keys("/").pastes("failure rate").keys("enter").shows("▸Step success").keys("/ idempotent enter").shows("▸Write")
	d.keys("/ --lost-ack enter").shows("▸Failed but wrote").keys("/ chkpnt enter").shows("▸Checkpoint")
	d.keys("/ qqq enter").shows("Nothing has those words").keys("esc").hides("Find a setting")
	d.keys("2 enter / backoff enter l").shows("Editing read the order", "▸Backoff*").has(engine.Backoff, 0)
	d.keys("/ budget enter").hides("Editing").shows("▸Budget")
}

func TestNarrowingTheListOfFiles(t *testing.T) {
	start(t, "bookstore", 80, 24).keys("o / saga").hides("order-pipeline").keys("enter").shows("87.2% succeed")
}

func TestAFractionTypedForAPercentageGetsARemark(t *testing.T) {
	d := start(t, "bookstore", 80, 24).keys("j enter 0.9 enter").has(engine.StepSuccess, 0.009).shows("Read as 0.9%. For 90%, type 90.")
	d.keys("enter 0.9% enter").hides("Read as").keys("u").shows("Undone: step success 95% → 0.9%.")
}

func TestATourLeavesTheHistoryAsItWas(t *testing.T) {
	start(t, "bookstore", 80, 24).keys("l T enter space esc").hides("settings changed").keys("u").has(engine.Steps, 20)
}

func TestEqualStepsShareTheBlame(t *testing.T) {
	d := start(t, "bookstore", 120, 40).keys("N a,b,c enter / recall enter home tab j enter k k enter 80 enter esc").hides("as many")
	d.keys("j enter enter 80 enter esc").shows("loses as many.")
}

func TestAPinNamedAfterALongStepSurvivesASnapshot(t *testing.T) {
	saved, name := shelf{}, strings.Repeat("語", 200)
	d := start(t, "bookstore", 80, 24, saved.option).keys("N " + name + ",b enter enter h esc p s")
	pins := saved.reopen(t, ".json").stepsAre(name + " b").state.scene.Pins
	if len(pins) != 1 || pins[0].Name != d.state.scene.Pins[0].Name || !strings.HasSuffix(pins[0].Name, "step success 94%") {
		t.Errorf("the pins came back as %v", pins)
	}
}

func TestOpeningAStepNeverStartsOnAChoice(t *testing.T) {
	d := start(t, "bookstore", 120, 40).keys("N pay,reply enter enter / blind enter").shows("enter change")
	d.keys("enter esc j enter").shows("enter type").keys("enter 99 enter esc")
	d.shows("reply: step success 99%.").keys("k").shows("pay: write keyed.")
}

func TestPinsBeforeAndAfterAFixShowTheFix(t *testing.T) {
	d := start(t, "bookstore", 120, 40).keys("p l p 4")
	d.shows(`From "bookstore" to "steps 21", success falls from 81.1% to 80.3%.`, "A controlled comparison: only steps changed")
	d.keys("B").shows(`From "steps 21" to "bookstore", success rises from 80.3% to 81.1%.`)
}

func TestAChangeIsNamedForWhatItWas(t *testing.T) {
	d := start(t, "bookstore", 120, 40).keys("N a,b,c enter").shows("against bookstore")
	d.keys("j - u").shows("Undone: removing b.").keys("+ d enter u").shows("Undone: adding d.")
	d.keys("R "+strings.Repeat("long", 20)+" enter enter enter 80 enter esc").shows("longlong", "95% → 80%")
}

func TestTheStepsSliderChangesALengthAndNamesNoStep(t *testing.T) {
	d := start(t, "bookstore", 120, 40).keys("h").shows("steps 20 → 19")
	d.keys("u").shows("Undone: steps 20 → 19.")
	d.keys("l").shows("steps 20 → 21")
}

func TestStepsThatLoseNearlyAsManyAreNamed(t *testing.T) {
	d := start(t, "bookstore", 160, 40).keys("N a,b,c,d,e enter enter enter 98 enter esc")
	d.shows("3 other steps lose about as many.")
}

func TestPinsWithLongNamesCanBeToldApart(t *testing.T) {
	d := start(t, "bookstore", 120, 40).keys("N call-the-billing-service,reply enter")
	d.keys("enter enter 80 enter esc p enter enter 90 enter esc p 4").shows("ce step success 80%", "ce step success 90%")
}
