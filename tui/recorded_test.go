package tui

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/golden"
	"github.com/agentodds/agentodds/internal/ingest"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/tui/internal/canvas"
)

const recordedRuns = goldenScenarios + "recorded.csv"

func withProject(t testing.TB, path string, options project.Options) func(*Options) {
	t.Helper()
	p, err := project.Open(t.Context(), []string{path}, options)
	if err != nil {
		t.Fatal(err)
	}
	return func(o *Options) { o.Project = &p }
}

// withRuns opens the runs at a path: those of one version or, for "", a set for each.
func withRuns(t testing.TB, path, version string) func(*Options) {
	t.Helper()
	options := ingest.Options{By: "version"}
	if version != "" {
		options.Where = []runs.Condition{{Column: "version", Values: []string{version}}}
	}
	return withProject(t, path, project.Options{Options: options})
}

func startOnRuns(t *testing.T, version string, adjust ...func(*Options)) *driver {
	t.Helper()
	return start(t, "bookstore", 120, 40, append(adjust, withRuns(t, recordedRuns, version))...)
}

func TestFromAFindingToItsCalls(t *testing.T) {
	d := startOnRuns(t, "old").shows("3 of 8 runs succeed", "refund ●●", "upgrade ○○", "rebook ■○", "cancel ■■")
	d.keys("down down").shows("refund ✗✗").keys("enter").shows("Failed runs with no tool error", "1 of 3", "task upgrade, trial 1").hides("refund")
	d.keys("esc up up enter").shows("Runs with this error of pay", "1 of 2", "Call 2 · pay", "card 4242 was declined", "recorded.csv:3")
	d.keys("enter").shows("▸ ✗ call 2", `with the arguments that failed before, fails: "card <n> was declined"`)
	d.keys("right").shows("Task refund, trial 2 got past its errors, and failed all the same.", "card 1881", "recorded.csv:7")
	d.keys("esc").shows("2 of 2").keys("esc right right").shows("task rebook: 1 of 2 succeed")
	d.keys("enter").shows("Trials of task rebook").keys("enter").shows("succeeded, in spite of 1 error.")
	d.keys("esc esc 1").shows("Outcome").keys("esc").shows("Findings, counted")
}

func TestASecondClickOpensATask(t *testing.T) {
	d := startOnRuns(t, "old")
	at := d.target(canvas.OnView, 3)
	d.mouseAt(tea.MouseActionPress, tea.MouseButtonLeft, at.X, at.Y).shows("task cancel: 2 of 2 succeed").hides("Trials of")
	d.mouseAt(tea.MouseActionPress, tea.MouseButtonLeft, at.X, at.Y).shows("Trials of task cancel")
}

func TestSlidersMoveTheModelAndNoFinding(t *testing.T) {
	d := startOnRuns(t, "old").keys("1 j enter 100 enter 7").has(engine.StepSuccess, 1).shows("3 of 8 runs succeed")
	d.keys("1").shows("100% succeed").keys("r 5").shows("Counted in the runs")
	start(t, "bookstore", 80, 24).keys("7 enter down right").shows("No recorded runs are open")
}

func TestComparingSetsAndOpeningOne(t *testing.T) {
	d := startOnRuns(t, "").shows("8 of 8 runs succeed", "one of 2 sets")
	d.keys("enter 4").shows("Undecided: these runs cannot tell new from old", "on 3 shared tasks is 50.0% → 100%", "Only in old")
	d.keys("up enter").shows("3 of 8 runs succeed", "Findings, counted")
	d.keys("u").shows("8 of 8 runs succeed")
	d.keys("1 p l 4").shows("only steps changed").keys("r").shows("Measured in the runs")
}

// folderOf offers a folder with those files, by name.
func folderOf(t *testing.T, files map[string]string) func(*Options) {
	dir := t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return func(o *Options) { o.Files = func() []File { return FilesIn(dir, "", project.Options{}) } }
}

func TestOpeningRunsBesidePinnedOnes(t *testing.T) {
	d := startOnRuns(t, "old", folderOf(t, map[string]string{
		"later.csv": "task,success\nrefund,1\nrebook,1\ncancel,0\nupgrade,1\n", "broken.csv": "task,success\na,perhaps\n",
	}))
	d.keys("o / broken enter").shows("perhaps", "3 of 8 runs succeed")

	d.keys("p o / later enter").shows("3 of 4 runs succeed").keys("4").shows("cannot tell later from old", "37.5% → 75.0%")
}

func TestRunsAreFittedByTheFirstKeyThatAsksAboutTheModel(t *testing.T) {
	d := startOnRuns(t, "").keys("down enter esc 4 7").shows("8 of 8 runs succeed").hides("Too few runs").hides("Step success")
	fitted := func() (names []string) {
		for _, set := range d.next.Project.Sets() {
			if set.Model() != nil {
				names = append(names, set.Name)
			}
		}
		return names
	}
	if fitted() != nil {
		t.Fatalf("reading the runs fitted %q", fitted())
	}
	for _, key := range []string{"1", "enter", "9", "enter"} { // typed while the fit is under way
		d.send(keyMsg(key))
	}
	d.settle().has(engine.Steps, 9).shows("Outcome")
	if !slices.Equal(fitted(), []string{"new"}) {
		t.Errorf("the fitted sets are %q", fitted())
	}
}

func TestEscapeStopsAFit(t *testing.T) {
	d := startOnRuns(t, "old")
	d.send(keyMsg("1"))
	d.shows("Fitting the model").send(keyMsg("esc"))
	d.settle().shows("Stopped fitting the model.", "3 of 8 runs succeed").keys("1").shows("Outcome")
}

func TestEscapeStopsASlowOpening(t *testing.T) {
	slow := File{Name: "slow.csv", Open: func(ctx context.Context, tell func(engine.Progress)) (project.Project, error) {
		tell(engine.Progress{Stage: "Reading"})
		<-ctx.Done()
		return project.Project{}, ctx.Err()
	}}
	d := startOnRuns(t, "old", func(o *Options) { o.Files = func() []File { return []File{slow} } })
	d.keys("o / slow").send(keyMsg("enter"))
	d.until(func() bool { return strings.Contains(d.text(), "slow.csv: Reading") }).send(keyMsg("1"))
	d.shows("Wait for slow.csv").keys("esc")
	d.shows("Stopped opening slow.csv", "3 of 8 runs succeed")
}

func TestAMoveFromRunsNamesTheirLabelAndNeverTheirFile(t *testing.T) {
	startOnRuns(t, "").keys("1 4 up enter 1 4 down enter 1").shows("against old")
	d := start(t, "bookstore", 120, 40, withProject(t, recordedRuns, project.Options{}))
	d.keys("1 o / bookstore enter").shows("against the runs before").hides("recorded")
}

func TestBesideRunsTheUsersFilesComeFirst(t *testing.T) {
	folder := folderOf(t, map[string]string{"later.csv": "task,success,error\nrefund,1,\nrebook,0,out of memory\n"})
	d := startOnRuns(t, "old", folder).keys("o enter").shows("1 of 2 runs succeed", `The error "out of memory" is recorded for 1 run`)
	d.keys("enter").shows("Runs with this error", "1 of 1").hides("refund").keys("enter").shows(`It has the error "out of memory".`)
	start(t, "bookstore", 80, 24, folder).keys("o later enter").shows("1 of 2 runs succeed")
}

func TestTheChosenSetIsOnThePageThatIsShown(t *testing.T) {
	table := "version,task,success\n"
	for version := 'a'; version <= 'p'; version++ {
		table += "set-" + string(version) + ",refund,0\n"
	}
	path := filepath.Join(t.TempDir(), "many.csv")
	if err := os.WriteFile(path, []byte(table), 0o600); err != nil {
		t.Fatal(err)
	}
	d := start(t, "bookstore", 80, 24, withRuns(t, path, "")).shows("These runs record no calls or errors")
	d.keys("4").shows("▸ set-a").keys("end").shows("▸ set-p").keys("enter 4").shows("▸ set-p")
}

// snapshotOf saves one, as its user would.
func snapshotOf(d *driver) (snapshot []byte) {
	d.options.Save = func(_ string, data []byte) (string, error) {
		snapshot = data
		return "", nil
	}
	d.keys("s")
	return snapshot
}

func TestASnapshotShowsTheSameRuns(t *testing.T) {
	d := startOnRuns(t, "")
	p, err := project.Parse("saved.json", snapshotOf(d))
	if err != nil {
		t.Fatal(err)
	}
	again := start(t, "bookstore", 120, 40, func(o *Options) { o.Project = &p })
	for _, keys := range []string{"", "4", "up enter"} {
		if got, want := again.keys(keys).text(), d.keys(keys).text(); got != want {
			t.Errorf("after %q the snapshot shows\n%s\nand the runs\n%s", keys, got, want)
		}
	}
	for _, both := range []*driver{d, again} {
		both.keys("enter").shows("task refund, trial 2", "1 of 2", "Call 2 · pay").keys("enter").shows("▸ ✗ call 2", "with the arguments that failed before")
	}
}

func TestTheRunsViewFitsAnyWindow(t *testing.T) {
	d := startOnRuns(t, "")
	for _, size := range append([]tea.WindowSizeMsg{{Width: leastWidth, Height: leastHeight}}, sizes...) {
		d.send(size)
		for _, keys := range []string{"4", "home enter", "z", "z", "z", "esc enter", "enter", "esc esc"} {
			d.keys(keys).inEachLook(func() { d.whole() })
		}
	}
}

func TestGoldenRuns(t *testing.T) {
	d := startOnRuns(t, "")
	var text strings.Builder
	for _, keys := range []string{"4", "up enter", "enter", "enter"} {
		text.WriteString(d.keys(keys).atTwoSizes())
	}
	golden.Check(t, "runs.txt", text.String())
}

func TestRunsWithNoOutcomeLeadToTheirErrors(t *testing.T) {
	d := start(t, "bookstore", 120, 40, withProject(t, "../internal/ingest/testdata/claude-code.jsonl", project.Options{}))
	d.shows("1 of 3 tool calls failed", "Of 140 tokens, 57% were cache reads", "Where the time went", "calls failed", "50%")
	d.keys("enter").shows("Runs with this error of")
	d.keys("esc 1").shows("succeed, a guess", "With no outcomes, success and advice are guesses")
}

func TestGoldenRunsOverTime(t *testing.T) {
	d := start(t, "bookstore", 120, 40, withRuns(t, goldenScenarios+"timed.csv", "v1"))
	golden.Check(t, "runs-over-time.txt", d.atTwoSizes())
	d.keys("down enter").shows("Runs since the shift", "1 of 20")
}
