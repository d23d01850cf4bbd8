package tui

import (
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/budget"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/study"
	"github.com/agentodds/agentodds/scenarios"
	"github.com/agentodds/agentodds/tui/internal/scene"
)

var sizes = []tea.WindowSizeMsg{{Width: 80, Height: 24}, {Width: 120, Height: 40}, {Width: 160, Height: 50}, {Width: 200, Height: 60}}

// inEachLook runs check at each size, with and without ASCII.
func (d *driver) inEachLook(check func()) {
	for _, size := range sizes {
		for range 2 {
			d.send(size)
			d.state.scene.Page = 0
			d.keys("A")
			check()
			if d.display.ASCII && strings.ContainsFunc(d.View(), func(r rune) bool { return r > 127 }) {
				d.t.Errorf("not ASCII:\n%s", d.text())
			}
		}
	}
}

func TestNothingIsCutOffInAnyView(t *testing.T) {
	for _, scenario := range []string{"order-pipeline", "early-warning", "dead-tool"} {
		t.Run(scenario, func(t *testing.T) {
			t.Parallel()
			d := start(t, scenario, 80, 24).keys("p jj h p j h")
			for _, view := range []string{"1", "t a", "2", "3", "4", "5", "6", "v k", "?"} {
				d.keys(view).inEachLook(func() { d.whole() })
			}
		})
	}
}

func TestEverySettingExplainsItselfInFull(t *testing.T) {
	d := start(t, "bookstore", 80, 24)
	for _, view := range []string{"1", "3"} {
		for _, k := range engine.Keys() {
			d.state.scene.FocusOn(scene.Item(k))
			words := k.Info().Help
			if why := d.state.scene.Settings.Inert(k); why != "" {
				words = "No effect: " + why + "."
			}
			d.keys(view).shows("▸"+k.Info().Title, words[strings.LastIndex(words, " ")+1:]).whole()
		}
	}
}

func TestRecoveryPagesHoldEverything(t *testing.T) {
	text := start(t, "order-pipeline", 80, 24).keys("3").whole()
	for _, want := range []string{"reported done", "+ Restart", "10+", "Retry 3", "recoveries", "p99", "Duplicates", "pass^8, all 8 succeed", "pass@8, at least one", "90% success"} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
}

func TestEverySlideFitsAndReadsWell(t *testing.T) {
	for _, name := range scenarios.TourNames() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tour, err := scenarios.BuiltinTour(name)
			d := start(t, "bookstore", 80, 24, func(o *Options) {
				o.Tour = &tour
				if name == "storm" {
					shortRuns(o)
				}
				if name == "ladder" { // it names a limit that few tasks cannot tell
					o.Context = budget.With(t.Context(), study.Size(0.2, 1))
				}
			})
			for _, slide := range tour.Slides {
				d.send(sizes[1])
				d.readsWell()
				d.isCleanStage()
				if words := len(strings.Fields(slide.Title + " " + slide.Text(d.state.scene.Result))); words > 60 {
					t.Errorf("%s has %d words", slide.Title, words)
				}
				if slide.Pins != nil {
					d.shows(" before ", "██████████") // the shaft of the large arrow
				}
				d.inEachLook(func() {
					words := strings.Fields(slide.Text(d.state.scene.Result))
					d.shows(slide.Title, words[0], words[len(words)-1]).whole()
					if slide.Pins != nil && !regexp.MustCompile(`[\d%] before `).MatchString(d.text()) {
						t.Errorf("the slide does not show the figure before:\n%s", d.text())
					}
					if d.layout().Pages > 1 || err != nil {
						t.Errorf("the slide needs %d pages:\n%s", d.layout().Pages, d.text())
					}
				})
				d.keys("space")
			}
		})
	}
}

func TestNoColour(t *testing.T) {
	d := start(t, "bookstore", 120, 40, func(o *Options) { o.Look.Profile = termenv.Ascii })
	for _, view := range []string{"1", "3", "c", "6 v j"} {
		if colour := regexp.MustCompile(`[\[;](3|4|9|10)\d[;m]`).FindString(d.keys(view).View()); colour != "" {
			t.Errorf("after %s there is a colour: %q", view, colour)
		}
	}
}

func TestTooSmall(t *testing.T) {
	start(t, "bookstore", 59, 10).shows("59×10", "60×20")
}

func TestRandomInput(t *testing.T) {
	keys := strings.Fields("up down down down left right right enter enter esc esc tab space pgup pgdown home end backspace " +
		"H L d u U r 1 2 3 4 5 6 7 8 9 9 W < > [ ] z c A ? ! t n a f w g s S E y o T p e x = m v 0 9 % 語 / N + - R J K P B D p p space space b b /load⏎ /needs⏎ /give_branches⏎ /give_review⏎ /parallel⏎ /another_kind⏎ /keep⏎")
	manyAgents := agentsFile(t, 6, 30, 3)
	for seed, scenario := range []string{"bookstore", "order-pipeline", "testdata/awkward.toml", "research-agent", "retry-storm", recordedRuns, goldenScenarios + "timed.csv", supportRuns, manyAgents} {
		t.Run(filepath.Base(scenario), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			adjust := []func(*Options){func(o *Options) {
				o.MaxTasks, o.Save = 200, func(string, []byte) (string, error) { return "Saved", nil }
			}}
			keys := keys
			if scenario == manyAgents { // which stay in the replay, its pins and the standings
				keys = strings.Fields("up down down left right right enter esc tab space pgdown home end H L z u p P x B e = 6 0 9 9 9 4 7")
			}
			if filepath.Ext(scenario) == ".csv" {
				adjust = append(adjust, withRuns(t, scenario, ""))
				scenario = "bookstore"
			}
			if scenario == supportRuns { // which stay among the runs and their calls
				keys = strings.Fields("up down down left right enter enter enter esc pgup pgdown home end H L z A 7 /o⏎ /語⏎")
				adjust = append(adjust, withProject(t, scenario, project.Options{}))
				scenario = "bookstore"
			}
			d := start(t, scenario, 80, 24, adjust...)
			for range study.Size(250, 1500) {
				width, height := d.display.width, d.display.height
				switch roll := random.IntN(100); {
				case roll < 2:
					d.send(tea.WindowSizeMsg{Width: random.IntN(70), Height: random.IntN(25)})
				case roll < 10:
					d.send(tea.WindowSizeMsg{Width: 60 + random.IntN(145), Height: 20 + random.IntN(42)})
				case roll < 30:
					d.send(tea.MouseMsg{X: random.IntN(width + 2), Y: random.IntN(height + 2), Action: tea.MouseAction(random.IntN(5) % 3), Button: tea.MouseButton(random.IntN(6))})
				default:
					word, finds := strings.CutSuffix(keys[random.IntN(len(keys))], "⏎")
					d.send(keyMsg(word))
					if finds {
						d.send(keyMsg("enter"))
					}
				}
				d.until(func() bool { return !d.waiting() && len(d.messages) == 0 })
				lines := strings.Split(d.text(), "\n")
				for _, line := range lines {
					if ansi.StringWidth(line) > d.display.width || len(lines) > max(d.display.height, 1) || strings.Contains(line, "NaN") {
						t.Fatalf("at %d×%d:\n%s", d.display.width, d.display.height, d.text())
					}
				}
			}
		})
	}
}

func BenchmarkView(b *testing.B) {
	d := start(b, "bookstore", 120, 40)
	b.Run("after a change", func(b *testing.B) {
		for b.Loop() {
			d.frame = nil
			d.View()
		}
	})
	for _, view := range []string{"2", "3", "4", "5", "6"} {
		b.Run("in view "+view, func(b *testing.B) {
			d := start(b, "order-pipeline", 120, 40).keys("p h " + view)
			for b.Loop() {
				d.frame = nil
				d.View()
			}
		})
	}
	b.Run("in the Load view", func(b *testing.B) {
		d := start(b, "retry-storm", 120, 40).keys("8 p h")
		for b.Loop() {
			d.frame = nil
			d.View()
		}
	})
	b.Run("with nothing changed", func(b *testing.B) {
		for b.Loop() {
			d.View()
		}
	})
}
