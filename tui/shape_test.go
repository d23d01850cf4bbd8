package tui

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/study"
	"github.com/agentodds/agentodds/scenarios"
)

func scenarioFile(t testing.TB, text string) string {
	path := filepath.Join(t.TempDir(), "agent.toml")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func (d *driver) ownsAt(position int, k engine.Key) bool {
	_, own := d.state.scene.Settings.StepAt(position).Own[k]
	return own
}

func TestThePictureShowsTheShape(t *testing.T) {
	d := start(t, "research-agent", 80, 24).keys("2")
	d.shows("───●─────┬───3 of 5───────────────┬────●────◆▼─────●────◆▼─────w──", "        ╰─────────────────●──────╯", "95.6% right", "100% █")
	d.shows("search, 3 of 5", "sim. cost", "given up: at the first listed to run out")
	d.keys("/ parallel enter enter").shows("───●─────────3 of 5────────●──", "steps could overlap: / parallel lets them").hides("given up: at")
	start(t, scenarioFile(t, "branches = 3\nvote = true"), 80, 24).keys("2").shows("≡───×3─≡", "≡ vote of 3")
	start(t, "bookstore", 120, 40).keys("2").shows("recovery").hides("Timeline").hides("give-up")
}

func TestTheTimelineMarksTheCriticalPath(t *testing.T) {
	d := start(t, "research-agent", 80, 24).keys("3 b").hides("Where tasks are lost")
	d.shows("with no failure, at mean times", "The critical path takes 73 s; only step 3 is off it.", "▒ can slip  ▇ critical") // 6 + 8 + 15 + 8 + 5 + 30 + 1
	d.shows("2 search              ▇▇▇▇ ", "3 read own notes      ▒▒ ", "15 s + 8 s", "┴20 s")
	d.keys("/ parallel enter enter").shows("The critical path takes 77 s, and every step is on it.").hides("can slip")
	d.keys("b").shows("Where tasks are lost").hides("critical path")
	start(t, "research-agent", 120, 40).keys("2").shows("Where tasks are lost", "critical path", "A give-up is put down").keys("b").hides("critical path")
}

func TestATimelineWithoutTimes(t *testing.T) {
	start(t, scenarioFile(t, "attempt_seconds = 0"), 80, 24).keys("2 b").shows("No step takes any time").hides("▇ critical")
	d := start(t, "bookstore", 80, 24, func(o *Options) {
		var err error
		o.Scenario.Settings, err = o.Scenario.Settings.WithDoubt(engine.AttemptSeconds, engine.Doubt{At: 1, Low: 1, High: 1, Assumed: true})
		if err != nil {
			t.Fatal(err)
		}
	})
	d.keys("b").shows("Task 1: succeeded ─").hides("0 s")
	d.keys("2 b").shows("No time was recorded").hides("critical").hides("1 s")
}

func TestAReviewThatTakesNoTimeStillShows(t *testing.T) {
	agent := scenarioFile(t, "steps = 4\ncheckpoint = 2\nrecall = 0\nreview_recall = 1")
	start(t, agent, 120, 40).keys("2").shows("▇◆▼").keys("f b").shows("?✗↺")
}

func TestATaskAsATimeline(t *testing.T) {
	d := start(t, "research-agent", 120, 40).keys("g b z").shows("Task 24: gave up, 97.83 s", "branch 5", "▇✗··▇", "▇?░░░░░░░✗↺")
	d.shows("· wait  ▇ attempt  ▇✗ flagged  ░✗ review flags  ▇? missed  ↺ restart")
	d.keys("w").shows("Task 284: ended silently wrong", "░? review misses").hides("restart")
	d.keys("esc").send(sizes[0])
	d.shows("2 search ×5", "6 send", "] all 10 rows").keys("]").shows("branch 5", "part 1/2").hides("6 send")
	d.keys("] ] ]").shows("branch 5", "6 send", "part 2/2").keys("g").shows("2 search ×5")
	d.keys("b").shows("right first time").keys("b t").shows("of first attempts")
}

const longTask = "steps = %d\nbranches = 50\nquorum = %d\nrestarts = 10\nstep_success = 0.9\ntasks = 1"

func TestALongTaskIsFoldedToFit(t *testing.T) {
	t.Parallel()
	steps := study.Size(90, 1000)
	together := (steps + 5) / 6
	d := start(t, scenarioFile(t, fmt.Sprintf(longTask, steps, study.Size(49, 48))), 120, 40).keys("g b")
	d.shows(fmt.Sprint("steps 1–", together), fmt.Sprintf("steps %d–%d", 5*together+1, steps), "↺", "] all "+numfmt.Count(50*steps)+" rows")
	if events := len(d.state.scene.Result.Trace.Events); events < 100*steps {
		t.Errorf("the task has only %d events", events)
	}
}

func TestShapesFitEveryScreen(t *testing.T) {
	const wide = "parallel = true\n[[step]]\nname = '語 a name that is much too long for any row'\nrepeat = 30\n[[step]]\nname = 'b'\nneeds = []\nbranches = 50\n"
	for _, scenario := range []string{"research-agent", scenarioFile(t, "steps = 1"), scenarioFile(t, "steps = 1000\ntasks = 20\nreview_recall = 0.5"), scenarioFile(t, wide)} {
		for _, size := range []tea.WindowSizeMsg{{Width: 60, Height: 20}, sizes[0], sizes[1]} {
			d := start(t, scenario, size.Width, size.Height)
			for keys := range strings.FieldsSeq("b ] 2 b end z z z A b 1 b ]") {
				d.keys(keys).whole()
				if d.display.ASCII && strings.ContainsFunc(d.text(), func(r rune) bool { return r > 127 && r != '語' }) {
					t.Errorf("not ASCII:\n%s", d.text())
				}
			}
		}
	}
}

func TestBuildingTheResearchAgentWithoutAFile(t *testing.T) {
	d := start(t, "bookstore", 80, 24).keys("N plan,search,notes,synthesise,draft,send enter")
	d.keys("j / give_branches enter llll j enter 3 enter esc").shows("3 of 5")
	d.keys("j / step_needs enter Plan enter").shows("It needs plan", "Steps could overlap: / parallel lets them.")
	d.keys("j / step_needs enter 2,notes enter / give_review enter enter 95 enter esc j / give_review enter enter 98 enter esc / parallel enter enter")
	d.shows("┬───3 of 5───────────────┬────●────◆▼─────●────◆▼").has(engine.Parallel, 1)

	want := start(t, "research-agent", 80, 24).state.scene.Result.Schedule
	for i, got := range d.state.scene.Result.Schedule {
		if w := want[i]; !reflect.DeepEqual(got.Awaits, w.Awaits) || got.Branches != w.Branches || got.Quorum != w.Quorum || got.Reviewed != w.Reviewed {
			t.Errorf("step %d is %+v, want the shape of %+v", i+1, got, w)
		}
	}
	d.keys("u").has(engine.Parallel, 0).keys("u u u u").shows(`Undone: needs of "notes"`)
	if needs := d.state.scene.Settings.StepAt(2).Needs; needs != nil {
		t.Errorf("after undoing, it needs %q", needs)
	}
}

func TestAStepsOwnReviewAndVote(t *testing.T) {
	d := start(t, "bookstore", 120, 40).keys("N a,b,c enter / give_review enter l").shows("◆▼")
	if d.keys("d").hides("◆").ownsAt(0, engine.ReviewRecall) {
		t.Error("d left the step its review")
	}
	d.keys("/ give_branches enter ll j j enter").shows("a, vote of 3")
}

func TestRefusedEditsLoseNothing(t *testing.T) {
	d := start(t, "research-agent", 80, 24).keys("2 end / give_branches enter")
	before := d.state.scene.Settings
	d.keys("l").shows("send writes, so it keeps one branch")
	d.keys("enter 4 enter").shows("send writes, so it keeps one branch", "(now 1): 4")
	d.keys("esc esc / step_needs enter plam enter").shows(`the nearest is "plan"`, "send needs: plam").keys("esc")
	if !d.state.scene.Settings.Equal(before) || len(d.undo) > 0 {
		t.Error("the settings changed")
	}
}

func TestASlideCanPickTheTimeline(t *testing.T) {
	tour, err := scenarios.LoadTour(scenarioFile(t, "[[slide]]\ntitle = 'Time'\ntext = 'Look.'\nscenario = 'research-agent'\nview = 'steps'\npanels = ['timeline']"))
	if err != nil {
		t.Fatal(err)
	}
	start(t, "bookstore", 80, 24, func(o *Options) { o.Tour = &tour }).shows("The critical path takes 73 s").hides("Where tasks are lost").whole()
}

func BenchmarkTimelineOfALongTask(b *testing.B) {
	d := start(b, scenarioFile(b, fmt.Sprintf(longTask, 1000, 48)), 120, 40).keys("g b")
	for b.Loop() {
		d.frame = nil
		d.View()
	}
}
