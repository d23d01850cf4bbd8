package tui

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/agentodds/agentodds/internal/golden"
	"github.com/agentodds/agentodds/internal/ingest"
	"github.com/agentodds/agentodds/internal/policy"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/tui/internal/canvas"
)

// agentsFile has agents that cost more, and solve more tasks, one after the other. Every other one is right in only half its trials.
func agentsFile(t testing.TB, agents, tasks, trials int) string {
	var table strings.Builder
	table.WriteString("version,task,trial,success,tokens\n")
	for agent := range agents {
		for task := range tasks {
			for trial := range trials {
				isRight := task*(agents+2) < tasks*(agent+2) && trial%2 <= agent%2
				fmt.Fprintf(&table, "agent-%c,task-%d,%d,%t,%d\n", 'a'+agent, task, trial, isRight, 100*(agent+1)+task%2)
			}
		}
	}
	path := filepath.Join(t.TempDir(), "agents.csv")
	if err := os.WriteFile(path, []byte(table.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// startOnReplay has 20 tasks. Agent a is right in one of two trials of 10, and b in both trials of 15.
func startOnReplay(t *testing.T) *driver {
	return start(t, "bookstore", 120, 40, withRuns(t, agentsFile(t, 2, 20, 2), "")).keys("9")
}

// toFallback makes it a twice and then b, with a perfect review.
const toFallback = "left down right down right down down end"

func TestTheSlidersOfAReplay(t *testing.T) {
	d := startOnReplay(t).shows("7 Runs  9 Replay  4 Compare", "‹ agent-b ›", "75.0% end right", "as recorded").hides("Overview")
	d.keys("left").shows("25.0% end right", "75.0% silently wrong").keys("down right").shows("25.0% end right", "No effect: no result is flagged")
	d.keys("down down down end").shows("50.0% end right", "▲ 25.0", "50.0% gave up", "review is assumed")
	d.keys("up up right").shows("‹ agent-b ›", "75.0% end right", "Neither agent ever solved 5 of the 20 tasks")
	d.keys("u").shows("Undone: handing on to agent-b.", "50.0% end right")
	d.keys("up enter 3 enter").shows("the most tries that can be replayed is 2").keys("esc d").shows("25.0% end right")
	d.keys("= 40 enter").shows("the cheapest way to 40%", "agent-a up to 2 times", "50.0% end right")
	d.keys("r").shows("as recorded")
	if d.next.Project.HasModel() {
		t.Error("a model was fitted")
	}
	d.keys("1").shows("1 Overview", "7 Runs  9 Replay", "Settings").keys("9").hides("Overview")
}

func TestADragOfAPolicyIsOneChange(t *testing.T) {
	d := startOnReplay(t)
	track := d.drawn().targets[slices.IndexFunc(d.drawn().targets, func(t canvas.Target) bool {
		return t.Kind == canvas.OnPolicyTrack && t.Index == int(policy.Recall)
	})]
	d.send(tea.MouseMsg{X: track.X + 3, Y: track.Y, Button: tea.MouseButtonLeft})
	d.send(tea.MouseMsg{X: 119, Action: tea.MouseActionMotion})
	d.settle().shows("25.0% gave up").keys("u").shows("Undone: review recall 0% → 100%.")
}

func TestFromAReplayToATasksRuns(t *testing.T) {
	startOnReplay(t).keys("left tab end").shows("task task-9: 1 of 2 succeed").keys("enter").shows("Trials of task task-9").keys("esc").shows("‹ agent-a ›")
}

func TestTheAgentGoesAlongToOtherViews(t *testing.T) {
	startOnReplay(t).keys("left 7").shows("10 of 40 runs succeed").keys("9 right 1").shows("agent-b", "Settings")
}

func TestASlideOfAReviewSaysWhatItCatches(t *testing.T) {
	d := startOnReplay(t).keys("p up up up end").shows("as in pin 1  wrong ▼ 25.0").keys("p space space")
	d.shows("review recall 100%", "success is the same; 0% end silently wrong, not 25.0%")
}

func TestPinnedPoliciesAreComparedPresentedAndSaved(t *testing.T) {
	d := startOnReplay(t).keys("left p right "+toFallback+" p e Fall_back enter").shows("1 agent-a 25.0%", "2 Fall_back 75.0%")
	d.keys("4").shows("success rises by 50.0 points", "276 tokens, not 100")
	d.keys("space").shows("1/2", "Running agent-a once, with no review").keys("space").shows("Fall_back", "25.0% before", "rises by 50.0 points")
	d.keys("down left").shows("50.0% right").hides("50.0 points")

	p, err := project.Parse("saved.json", snapshotOf(d))
	if err != nil {
		t.Fatal(err)
	}
	again := start(t, "bookstore", 120, 40, func(o *Options) { o.Project = &p }).shows("75.0% end right", "2 Fall_back 75.0%")
	if got, want := again.keys("4").text(), d.keys("esc 4").text(); got != want {
		t.Errorf("the snapshot shows\n%s\nand the runs\n%s", got, want)
	}
	again.keys("up enter 9").shows("25.0% end right").keys("x P 4").shows("1. Fall_back", "2. before")
}

func TestTheReportOfAReplay(t *testing.T) {
	saved := map[string]string{}
	d := startOnReplay(t).keys(toFallback)
	d.options.Save = func(name string, data []byte) (string, error) {
		saved[filepath.Ext(name)] = string(data)
		return "", nil
	}
	d.keys("E")
	if report := saved[".html"]; !strings.Contains(report, "75.0% of tasks end right") || !strings.Contains(report, "agentodds replay agents-report") {
		t.Errorf("the report is %s", report)
	}
	if p, err := project.Parse("saved.json", []byte(saved[".json"])); err != nil || p.Replays().Now.Result.Success.Value != 0.75 || p.Policy().Tries != 2 {
		t.Errorf("its snapshot has %+v: %v", p.Replay, err)
	}
}

func TestASnapshotOfASampleKeepsTheSameTasksAndSaysSo(t *testing.T) {
	p, err := project.Parse("saved.json", snapshotOf(start(t, "bookstore", 120, 40, withRuns(t, agentsFile(t, 2, 4000, 2), "")).keys("9 "+toFallback)))
	if err != nil {
		t.Fatal(err)
	}
	start(t, "bookstore", 120, 40, func(o *Options) { o.Project = &p }).shows("on the snapshot's sample of", "of 4,000 tasks")
	if got, kept := p.Replays().Now.Result.Tasks, len(p.Sets()[0].ByTask); got < kept-10 {
		t.Errorf("both agents have %d of the %d tasks", got, kept)
	}
}

func TestAReplayOfOneTrialSaysWhatToRecord(t *testing.T) {
	d := start(t, "bookstore", 120, 40, withRuns(t, agentsFile(t, 1, 30, 1), "agent-a")).keys("tab right")
	d.shows("66.7% end right", "No effect: too few tasks", "record every task three or four times").keys("down end").shows("33.3% gave up")
}

func TestAReplayFollowsItsRuns(t *testing.T) {
	t.Parallel()
	path := agentsFile(t, 1, 99, 2)
	l := liveRuns{start(t, "bookstore", 120, 40, withProject(t, path, project.Options{Follow: true})), path}
	l.keys("9 right down end p").shows("66.7% end right")
	l.write("agent-a,new,0,true,1\nagent-a,new,1,false,1\n", os.O_APPEND, "67.0% end right").shows("recall 100% 67.0%")
}

func TestAnAudienceSeesNoFileOfAPolicy(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"acme-with-a-name-that-is-far-too-long-to-be-shown-whole.csv", "acme.csv"} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte("task,success\nacme-refund,1\nacme-refund,0\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	d := start(t, "bookstore", 120, 40, withProject(t, folder, project.Options{Options: ingest.Options{By: "file"}}))
	for _, keys := range []string{"9", "p down down right p", "tab", "4", "space", "space"} {
		if seen := ansi.Strip(Draw(d.keys(keys).state.clone().ForAudience(), Look{}, 120, 40, "")); strings.Contains(seen, "acme") || !strings.Contains(seen, "50.0%") {
			t.Errorf("after %q it sees\n%s", keys, seen)
		}
	}
}

func TestAReplayFitsAnyWindow(t *testing.T) {
	d := startOnReplay(t).keys("p " + toFallback + " p")
	for _, size := range append([]tea.WindowSizeMsg{{Width: leastWidth, Height: leastHeight}}, sizes...) {
		d.send(size)
		for _, keys := range []string{"9", "tab", "4", "space", "space", "esc"} {
			d.keys(keys).inEachLook(func() { d.whole() })
		}
	}
}

func TestGoldenReplay(t *testing.T) {
	golden.Check(t, "replay.txt", startOnReplay(t).keys(toFallback+" L H").atTwoSizes())
}

// BenchmarkReplay has 19 agents with four trials of each task. A key is timed until its frame is drawn.
func BenchmarkReplay(b *testing.B) {
	for _, tasks := range []int{127, 1270} {
		path := agentsFile(b, 19, tasks, 4)
		b.Run(fmt.Sprint("open ", tasks, " tasks"), func(b *testing.B) {
			for b.Loop() {
				start(b, "bookstore", 120, 40, withRuns(b, path, "")).keys("9").View()
			}
		})
		b.Run(fmt.Sprint("slide ", tasks, " tasks"), func(b *testing.B) {
			d := start(b, "bookstore", 120, 40, inFull, withRuns(b, path, "")).keys("9 down end down right down end down L L")
			var times []float64
			for b.Loop() {
				began := time.Now()
				d.send(keyMsg([]string{"right", "left"}[len(times)%2]))
				d.until(func() bool { return !d.waiting() }).View()
				times = append(times, time.Since(began).Seconds()*1000)
			}
			slices.Sort(times)
			b.ReportMetric(times[len(times)*95/100], "p95-ms")
		})
	}
}
