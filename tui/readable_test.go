package tui

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/scenarios"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/chart"
)

// emptyRows counts the rows of the body that have nothing but the sides of
// boxes, leaving out the sidebar if there is one.
func (d *driver) emptyRows() (empty int) {
	rows := strings.Split(d.text(), "\n")
	left := 0
	if strings.HasPrefix(rows[1], "╭ Settings") {
		left = slices.Index([]rune(rows[1]), '╮') + 1
	}
	for _, row := range rows[1 : len(rows)-1] {
		if strings.Trim(string([]rune(row)[left:]), " │") == "" {
			empty++
		}
	}
	return empty
}

var jargon = regexp.MustCompile(`(?i)\bhops?\b|\brungs?\b|uneven|none does|•|[+-]0\.0+\b|\de-\d`)

// readsWell checks each page at 120×40.
func (d *driver) readsWell() {
	d.t.Helper()
	for page := range max(d.layout().Pages, 1) {
		if empty := d.emptyRows(); empty > d.display.height/3 {
			d.t.Errorf("%d rows are empty:\n%s", empty, d.text())
		}
		if word := jargon.FindString(d.text()); word != "" {
			d.t.Errorf("%q is on the screen:\n%s", word, d.text())
		}
		if page+1 < d.layout().Pages {
			d.keys("]")
		}
	}
}

func TestEveryViewUsesItsRoomAndPlainWords(t *testing.T) {
	for _, name := range scenarios.Names() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := start(t, name, 120, 40, func(o *Options) {
				if o.Scenario.Settings.Get(engine.Arrivals) != engine.Unset {
					shortRuns(o)
				}
			})
			for _, view := range []string{"1", "2", "3", "4", "5", "6", "p l 4"} {
				d.keys(view).readsWell()
			}
		})
	}
}

func TestNoPanelIsLeftBlank(t *testing.T) {
	for _, scenario := range []string{"order-pipeline", "early-warning", goldenScenarios + "rungs.toml", goldenScenarios + "limited.toml"} {
		d := start(t, scenario, 80, 24).keys("p jj h")
		for height := 20; height <= 34; height++ {
			d.send(tea.WindowSizeMsg{Width: 80, Height: height})
			for title, drawn := range map[string]string{" lost ": "█", "% success by length": "  0% "} {
				if strings.Contains(d.text(), title) && !strings.Contains(d.text(), drawn) {
					t.Fatalf("%q is blank:\n%s", title, d.text())
				}
			}
		}
	}
}

func TestASlideThatComparesShowsBeforeAndAfter(t *testing.T) {
	for _, size := range sizes {
		d := start(t, "bookstore", size.Width, size.Height).keys("T down down enter space").shows("87.2% before", "93.6% success")
		d.keys("h").shows("87.2% before", "87.2% success")
	}
}

func TestBarsThickenWithTheRoom(t *testing.T) {
	tour, err := scenarios.ParseTour("tour", []byte("[[slide]]\ntitle = 'a'\nscenario = 'ladder'\nset.replans = 0\nview = 'recovery'\npanels = ['reported', 'rungs']"))
	if err != nil {
		t.Fatal(err)
	}
	last := 0
	for _, size := range sizes[1:] {
		d := start(t, "bookstore", size.Width, size.Height, func(o *Options) { o.Tour = &tour })
		rows := strings.Count(d.text(), "│ "+strings.Repeat("█", size.Width/4))
		if rows < 2*5 || rows <= last {
			t.Errorf("five bars take %d rows, after %d in a smaller window:\n%s", rows, last, d.text())
		}
		last = rows
	}
}

func TestSuccessByLengthIsInTheOverviewWhereTheLengthIsFree(t *testing.T) {
	d := start(t, "bookstore", 120, 40).shows("success by length")
	for _, view := range []string{"2", "3", "4", "6"} {
		d.keys(view).hides("success by length")
	}
	start(t, "order-pipeline", 120, 40).hides("success by").shows("★7", "lost  1.3%", "3.2%").keys("p 4").hides("Success by")
}

func TestLeversThatDoNothingShareALine(t *testing.T) {
	d := start(t, "bookstore", 120, 40).keys("5 D")
	d.shows("Next to no effect on success: one more retry; one more restart; a", "checkpoint after every step").hides("One more retry")
	d.keys("jjjjj enter").shows("Trying: Step success").has(engine.StepSuccess, 0.9874) // the row after the five that are left
}

func TestTheFocusAndTheSweepOpenOnSomethingThatMoves(t *testing.T) {
	start(t, "order-pipeline", 80, 24).shows("▸Step success").keys("k 6").shows("Success by step success")
	start(t, "bookstore", 80, 24).keys("o j enter").shows("▸Step success")
	for _, c := range []struct {
		keys     string
		from, to float64
	}{
		{"6", 1, 100}, {"enter 3 enter 6", 1, 10}, {"end 6", 1, 1000}, {"j 6", 0.8, 1}, {"jjj 6", 0, 1},
		{"/ budget enter enter 5000 enter 6", 0, 20000}, {"6 / hard_factor enter", 1, 5},
	} {
		values := start(t, "bookstore", 80, 24).keys(c.keys).state.scene.Result.Plot.Axes[0].Values
		if values[0] != c.from || values[len(values)-1] != c.to {
			t.Errorf("after %q the sweep runs from %v to %v", c.keys, values[0], values[len(values)-1])
		}
	}
	start(t, "bookstore", 80, 24).keys("6 / budget enter").shows("Success by budget", " 50").hides("1,000")
}

func TestEightViewsHaveTheirDigitsAt80Columns(t *testing.T) {
	start(t, "order-pipeline", 80, 24).shows("order-pipeline", "1 Overview", "6 Sweep")
	start(t, "order-pipeline", 60, 20).shows("order-pipeline", "1 Overview 2 3 4 5 6")
	titles := strings.Fields("Overview Steps Recovery Compare Advice Sweep Runs Load")
	c := canvas.New(80, 1, false)
	var tabs []tab
	for i, title := range titles {
		tabs = append(tabs, tab{i, title, i == 0})
	}
	drawHeader(c, "order-pipeline", tabs)
	header := ansi.Strip(c.Render(display{}.theme(false)))
	for i, title := range titles {
		if !strings.Contains(header, fmt.Sprint(i+1, " ", title)) || c.Clipped != nil {
			t.Fatalf("the header is %q", header)
		}
	}
}

func TestTheHelpHasEveryWord(t *testing.T) {
	for _, size := range sizes {
		d := start(t, "bookstore", size.Width, size.Height).keys("?")
		text := d.text()
		for range 10 {
			text += d.keys("space").text()
		}
		wanted := []string{"Detector recall: the share", "Triage:", "Undos", "Quorum"}
		for _, want := range wanted {
			if !strings.Contains(text, want) {
				t.Errorf("no %q at %d×%d", want, size.Width, size.Height)
			}
		}
	}
}

func TestLongWorkHasABar(t *testing.T) {
	for report, want := range map[engine.Progress]string{{Stage: "Trying", Fraction: 0.3}: "Trying: 30% ███░░░░░░░", {Stage: "Trying"}: "Trying…               "} {
		c := canvas.New(22, 1, false)
		chart.Progress(c, report)
		if got := ansi.Strip(c.Render(display{}.theme(false))); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	d := start(t, "bookstore", 80, 24).keys("/ tasks enter")
	d.send(keyMsg("end"))
	d.until(func() bool { return strings.Contains(d.text(), "simulating") }).shows("░░░")
}

func TestASlideWithManyWordsGivesUpItsLargeFigures(t *testing.T) {
	words := strings.Repeat("a few more words ", 14) + "to the end."
	tour, err := scenarios.ParseTour("tour", fmt.Appendf(nil, "[[slide]]\ntitle = 'a'\n[[slide]]\ntitle = 'b'\npin = true\nset.recall = 1\ntext = '%s'", words))
	if err != nil {
		t.Fatal(err)
	}
	start(t, "bookstore", 80, 24, func(o *Options) { o.Tour = &tour }).keys("space").shows("end.", "99.99% success").whole()
}

func TestThereIsOneLineAtMost(t *testing.T) {
	d := start(t, "bookstore", 120, 40, func(o *Options) { o.Look.ASCII = true }).hides("***") // a checkpoint adds nothing
	checkpointIsALine := func() bool { return strings.Count(d.text(), "checkpoint") > 1 }      // the table names it too
	d.keys("jj h p").shows("***")
	if !checkpointIsALine() {
		t.Errorf("with the baseline the same as now, the line is not the checkpoint:\n%s", d.text())
	}
	d.keys("l l l").shows("***", `"retries 0"`).keys("home j H")
	if checkpointIsALine() {
		t.Errorf("there is a line beside the baseline's:\n%s", d.text())
	}
}
