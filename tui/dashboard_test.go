package tui

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/terminal"
	"github.com/agentodds/agentodds/scenarios"
	"github.com/agentodds/agentodds/tui/internal/canvas"
)

func TestFirstScreen(t *testing.T) {
	start(t, "bookstore", 80, 24).shows("▸Steps", "81.1% succeed", " exact ", "simulated 81.3% ±1.7", "no recovery 35.8%", "1,625 right", "374 silently wrong",
		"1 gave up", "The detector is the limit", "checkpoint 81.1        53.3   43.3  35.1", "How many steps must all be", "u undo").hides("Drift").hides("Seed")
	start(t, "bookstore", 120, 40).shows("2,000 simulated tasks · 21.2 attempts a task").hides("a dot is")
}

func TestSliders(t *testing.T) {
	d := start(t, "bookstore", 80, 24)
	d.keys("lllll").has(engine.Steps, 25).keys("H").has(engine.Steps, 15)
	d.keys("u").has(engine.Steps, 25).keys("U").has(engine.Steps, 15).keys("r").has(engine.Steps, 20)
	d.keys("down llllll").has(engine.StepSuccess, 0.992).keys("end").has(engine.StepSuccess, 1).keys("d").has(engine.StepSuccess, 0.95)
	d.keys("jj enter 50 enter").shows("59.5% succeed", "808 silently wrong", "▼ 21.6", "recall 80% → 50%")
	d.keys("enter 0.5 enter").has(engine.Recall, 0.005) // in the unit shown
	d.keys("enter 150 enter").shows("recall must be a share from 0% to 100%").keys("backspace enter").has(engine.Recall, 0.15)
}

func TestFiguresNeverStandBesideOtherSettings(t *testing.T) {
	d := start(t, "bookstore", 80, 24).keys("jjj")
	d.send(keyMsg("H"))
	d.send(tea.WindowSizeMsg{Width: 81, Height: 24}) // forces a frame before the answer
	d.shows(" 80% ", "81.1% succeed").hides(" 70% ").settle().shows(" 70% ").hides("81.1% succeed")
}

func (d *driver) target(kind canvas.TargetKind, index int) canvas.Target {
	targets := d.drawn().targets
	return targets[slices.IndexFunc(targets, func(t canvas.Target) bool { return t.Kind == kind && t.Index == index })]
}

func (d *driver) mouseAt(action tea.MouseAction, button tea.MouseButton, x, y int) *driver {
	d.send(tea.MouseMsg{Action: action, Button: button, X: x, Y: y})
	return d.settle()
}

func TestMouse(t *testing.T) {
	d := start(t, "bookstore", 120, 40)
	track := d.target(canvas.OnTrack, int(engine.Retries))
	d.mouseAt(tea.MouseActionPress, tea.MouseButtonLeft, track.X+track.W-1, track.Y).has(engine.Retries, 10).shows("▸Retries")
	d.mouseAt(tea.MouseActionMotion, tea.MouseButtonLeft, 0, 30).has(engine.Retries, 0)
	d.mouseAt(tea.MouseActionRelease, tea.MouseButtonLeft, 0, 30).keys("u").has(engine.Retries, 1)
	d.mouseAt(tea.MouseActionPress, tea.MouseButtonWheelUp, track.X, track.Y).has(engine.Retries, 2)
	tab := d.target(canvas.OnTab, d.state.views.Named("recovery"))
	d.mouseAt(tea.MouseActionPress, tea.MouseButtonLeft, tab.X, tab.Y).shows("to recover, per success")
}

func TestFoldedGroups(t *testing.T) {
	d := start(t, "bookstore", 80, 24).keys("jjjjjjjj enter jjj").shows("▸Jitter", "No effect: there is no backoff.", "Restarts", "Steps")
	d.keys("kk l esc").shows("+Recovery", "1 setting is off the default").hides("Jitter")
	start(t, "order-pipeline", 80, 24).shows("▸Step success*", "6 steps have their own value", "* some steps differ")
}

func TestTheRailwayGrowsWithTheTrace(t *testing.T) {
	d := start(t, "bookstore", 120, 40).keys("jj h").shows("Task 1 gave up", "●──●──●──✗ ↺", "pass 3")
	d.keys("n").shows("5.0% of first attempts fail", "67.0% succeed").hides("Task 1 gave up").hides("●──●").hides("pass 2")
	d.keys("n").shows("1–3 right first time", "pass 1  ●──●──●  ·").keys("n").shows("4 pick the edition fails; flagged", "●──●──●──✗  ·")
	d.keys("n").shows("restart 1 of 2, from step 1", "pass 2  ·").keys("n").shows("pass 2  ●──●──●──●──●  ·")
	d.keys("a").shows("gives up after 28 attempts").hides("first attempts").keys("[ [").shows("first attempts").keys("t").hides("pass 2")
	d.keys("l w").shows("ended silently wrong", "─?─", "fails; missed").keys("f").shows("─○─", "retry 1 is right")
	start(t, "order-pipeline", 120, 40).keys("g").shows("pass 2  ·      ·      ·      ·      ·      ●──────✗ ■") // from the checkpoint
	start(t, "compounding", 80, 24).keys("n a").shows("ended silently wrong", "fails; missed").keys("f").shows("No simulated task recovered.")
}

type shelf map[string][]byte

func (s shelf) option(o *Options) {
	o.Save = func(name string, data []byte) (string, error) {
		s[filepath.Ext(name)] = data
		return "Saved " + name, nil
	}
}

func (s shelf) reopen(t *testing.T, ext string) *driver {
	sc, err := scenarios.Parse("saved", s[ext])
	if err != nil {
		t.Fatal(err)
	}
	return start(t, "bookstore", 120, 40, func(o *Options) { o.Scenario = sc })
}

func TestSnapshotsBringBackPinsAndTheTrace(t *testing.T) {
	saved := shelf{}
	d := start(t, "bookstore", 120, 40, saved.option).keys("p e base enter jjj L w")
	d.shows(`90.0% succeed  ▲ 8.9 from "base"`, "base 81.1%").keys("s").shows("Saved bookstore-")
	reopened := saved.reopen(t, ".json").has(engine.Recall, 0.9).shows(`90.0% succeed  ▲ 8.9 from "base"`, "ended silently wrong")
	reopened.keys("4").shows("A controlled comparison: only detector recall changed").keys("l").shows("2 settings changed").keys("x").shows("Nothing is pinned")
	d.keys("S Mine enter").until(func() bool { return strings.Contains(d.text(), "Saved mine.toml") })
	saved.reopen(t, ".toml").has(engine.Recall, 0.9).shows("Mine")
}

func TestASnapshotIsOfTheSettingsAtTheKeyPress(t *testing.T) {
	saved := shelf{}
	d := start(t, "bookstore", 80, 24, saved.option).keys("lslq")
	d.until(func() bool { return slices.Contains(d.others, tea.Msg(tea.QuitMsg{})) })
	saved.reopen(t, ".json").has(engine.Steps, 21)
}

func TestSavingSaysWhyItFailed(t *testing.T) {
	start(t, "bookstore", 80, 24, func(o *Options) {
		o.Save = func(string, []byte) (string, error) { return "", errors.New("disk full") }
	}).keys("s").shows("not saved: disk full")
	d := start(t, "bookstore", 80, 24).keys("s").shows("saving is off").keys("y")
	d.until(func() bool {
		return slices.ContainsFunc(d.others, func(msg tea.Msg) bool {
			copied, _ := msg.(terminal.Copy)
			return strings.Contains(string(copied), `"succeeded": 1625`)
		})
	})
}

func TestAFileReloadsAndABrokenEditKeepsTheSettings(t *testing.T) {
	dir := t.TempDir()
	write := func(content string) {
		if err := os.WriteFile(filepath.Join(dir, "mine.toml"), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	write("steps = 7")
	d := start(t, "bookstore", 120, 40, func(o *Options) { o.Files = func() []File { return FilesIn(dir, "", project.Options{}) } })
	d.keys("o").shows("order-pipeline", "mine.toml").keys("end enter").has(engine.Steps, 7)
	write("stepz = 70")
	d.until(func() bool { return d.private.problem.bad }).keys("j").shows("mine.toml:1:", "steps").has(engine.Steps, 7)
	write("steps = 700")
	d.until(func() bool { return d.state.scene.Settings.Get(engine.Steps) == 700 }).keys("j").hides("mine.toml:1:")
}

func TestTheNewestFileIsListedFirst(t *testing.T) {
	dir := t.TempDir()
	for day, name := range []string{"a.toml", "c.toml", "b.toml"} {
		path, modified := filepath.Join(dir, name), time.Date(2026, 3, day+1, 9, 30, 0, 0, time.Local)
		if err := errors.Join(os.WriteFile(path, nil, 0o644), os.Chtimes(path, modified, modified)); err != nil {
			t.Fatal(err)
		}
	}
	d := start(t, "bookstore", 120, 40, func(o *Options) { o.Files = func() []File { return FilesIn(dir, "", project.Options{}) } })
	d.keys("o end").shows("▸ a.toml").keys("k k").shows("▸ b.toml", "3 Mar 2026 09:30")
}

func TestEditingAStep(t *testing.T) {
	d := start(t, "bookstore", 80, 24).keys("2").shows("No step stands out")
	d.keys("jj enter enter 50 enter").shows("★    3 search the", "50.0%", "The worst step is 3")
	d.keys("jjjj enter esc").shows("▼").keys("u u").shows("No step stands out").keys("tab l").has(engine.Checkpoint, 1)
	start(t, "bookstore", 80, 24).keys("end 2 end").shows("▸      1000 step 1000").keys("pgup").hides("1000 step 1000")
}

func TestTryingALever(t *testing.T) {
	d := start(t, "saga", 80, 24).keys("5 down")
	promised := answer.Cards(d.state.scene.Result)[1].Move.Figures.Of(engine.Success)
	if got := d.keys("enter").state.scene.Result.Figures.Of(engine.Success); got != promised {
		t.Errorf("promised %v, got %v", promised, got)
	}
	d.keys("u 1").shows("87.2% succeed").keys("= 99 enter").shows("▸ 1. Change how it recovers").keys("D end").shows("▸ Cheapest found for 99%")
}

func TestAdviceKeepsWhatItIsToldTo(t *testing.T) {
	d := start(t, "saga", 120, 40).keys("5 D").shows("One more fallback")
	d.keys("/ keep enter fallbaks enter").shows("the nearest is fallbacks").keys("esc / keep enter fallbacks,replans enter").hides("One more fallback").hides("One more replan")
	d.keys("end").shows("Kept as set: fallbacks and replans.").keys("enter").has(engine.Fallbacks, 0).has(engine.Replans, 0)
	d.keys("u / keep enter none enter home").shows("One more fallback")
}

func TestSweep(t *testing.T) {
	d := start(t, "bookstore", 80, 24).keys("6 jj").shows("Success by retries", "Success is 81.1% with retries at 1. It ranges from 67.0% to 81.1%.")
	d.keys("m").shows("Silently wrong by retries").keys("v j").shows("by detector recall (→) and retries (↑)", "[◆]")
}

func TestLimitsAreNeverCalledExact(t *testing.T) {
	d := start(t, "dead-tool", 120, 40).keys("p")
	for _, view := range []string{"1", "2", "3", "4", "6"} {
		d.keys(view).shows("imulated").hides("exact")
	}
}

func TestObjectivesAreShown(t *testing.T) {
	start(t, "early-warning", 160, 50).shows("✓ met success ≥ 99%", "✗ missed used no recovery ≥ 70%")
	start(t, "early-warning", 80, 24).shows("✗ 1 of 2 missed")
}

func TestATourKeepsTheUsersOwnSettings(t *testing.T) {
	d := start(t, "bookstore", 80, 24).keys("l T enter").shows("1/8", "35.8%")
	d.keys("space pgdown").shows("That adds 14.1 points.").keys("l").shows("Off the slide: retries 1 → 2").hides("14.1 points")
	d.keys("r").shows("That adds 14.1 points.").keys("pgup").shows("2/8").keys("esc").has(engine.Steps, 21)
}

func TestASlideFocusesOnWhatItIsAbout(t *testing.T) {
	// The slide also sets a budget, but so does its baseline.
	start(t, "bookstore", 80, 24).keys("T down down enter"+strings.Repeat(" space", 6)).shows("Keep a reserve", "▸Budget reserve")
}

func TestTheTaskLimit(t *testing.T) {
	start(t, "bookstore", 80, 24, func(o *Options) { o.MaxTasks = 5000 }).keys("/ tasks enter end").has(engine.TaskCount, 5000).shows("at most 5,000 tasks")
}
