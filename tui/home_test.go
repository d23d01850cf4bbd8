package tui

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// rowOf returns the row of the screen that has the text, and the one above it.
func (d *driver) rowOf(text string) (above, row string) {
	d.t.Helper()
	rows := strings.Split(d.shows(text).text(), "\n")
	at := slices.IndexFunc(rows, func(row string) bool { return strings.Contains(row, text) })
	return rows[max(at-1, 0)], rows[at]
}

// colourOf returns the escape sequence in which the text is first drawn.
func (d *driver) colourOf(text string) string {
	d.t.Helper()
	before, _, found := strings.Cut(d.View(), text)
	if !found {
		d.t.Fatalf("no %q in one style on the screen:\n%s", text, d.text())
	}
	start := strings.LastIndex(before, "\x1b[")
	return before[start:][:strings.Index(before[start:], "m")+1]
}

func TestEachSliderShowsWhatItCouldGain(t *testing.T) {
	for _, size := range sizes {
		d := start(t, "bookstore", size.Width, size.Height).keys("jj h")
		for slider, want := range map[string]string{ // 81.1, 73.6 and 76.6, less 67.0
			"▸Retries": `★ matters most: +▁+▅+ +\+14\.1`, " Detector recall": `^│ +[▁-▆]+ +\+6\.6`, " Checkpoint  ": `^│ +[▁-▆]+ +\+9\.6`, " Shared cause": `^│ +▆[▁-▆]+▁  +`,
		} {
			if above, _ := d.rowOf(slider); !regexp.MustCompile(want).MatchString(above) {
				t.Errorf("above%s is %q", slider, above)
			}
		}
		d.shows("at 1: +14.1 points")
		if above, _ := d.keys("l").rowOf(" Detector recall"); !strings.Contains(above, "matters most") || !strings.Contains(above, "+18.9") {
			t.Errorf("after one retry, above the detector is %q", above)
		}
	}
	if above, _ := start(t, "bookstore", 80, 24).keys("j home").rowOf("Step success"); !strings.Contains(above, "matters most") {
		t.Errorf("with nothing but the steps, above their success is %q", above)
	}
	start(t, "order-pipeline", 80, 24).keys("j").shows("←+0.6", "at 1: +0.6 points").keys("home").hides("more retries") // of which one helps, and ten do not
	start(t, "bookstore", 80, 24).keys("/ budget enter enter 19 enter esc").shows("★Limits").hides("matters most:")
}

func TestAKeysFrameComesBeforeItsProfilesAndShowsNoOldGain(t *testing.T) {
	d := start(t, "bookstore", 120, 40).shows("+18.9")
	d.next.Settings, _ = d.next.Settings.With(engine.Retries, 0)
	var first *engine.Result
	if _, err := engine.Evaluate(t.Context(), engine.Request{Settings: d.next.Settings, Profiled: d.state.scene.Keys()}, func(r *engine.Result) { first = cmp.Or(first, r) }); err != nil {
		t.Fatal(err)
	}
	d.state.scene.Settings, d.state.scene.Result, d.frame = first.Settings, first, nil
	d.shows("67.0% succeed", "▁▁▂▂▃▃").hides("+18.9").hides("+14.1")
}

func TestFittedSlidersPromiseNothing(t *testing.T) {
	d := startOnRuns(t, "old").keys("1").shows("fitted model", "▁▁").hides("matters most").hides("≈+").hides("simulated 3")
	if figures := regexp.MustCompile(`(?i)success +\d+\.\d%|\d% succeed`).FindAllString(d.text(), -1); len(figures) > 2 { // and the slider's
		t.Errorf("success stands as %q", figures)
	}
}

func TestASwitchLooksLikeOne(t *testing.T) {
	d := start(t, "bookstore", 80, 24).shows("Checkpoint       ○───────    off")
	d.keys("jjjjj l").shows("Checkpoint       ━━━●────     on").keys("u").shows("checkpoint off → on").keys("l l").shows("every 2")
	d.keys("/ jitter enter").shows("○───        off").keys("enter").shows("━━━●         on")
}

func (d *driver) clicks(kind canvas.TargetKind, index int) *driver {
	at := d.target(kind, index)
	return d.mouseAt(tea.MouseActionPress, tea.MouseButtonLeft, at.X, at.Y)
}

func TestAClickOnTheDotsTracesATaskOfThatKind(t *testing.T) {
	for _, size := range sizes[:2] {
		d := start(t, "bookstore", size.Width, size.Height)
		for _, want := range []engine.Outcome{engine.Succeeded, engine.SilentlyWrong, engine.GaveUp} {
			trace := d.clicks(canvas.OnDots, int(want)).state.scene.Result.Trace
			d.shows(fmt.Sprint("Task ", numfmt.Count(trace.Task), " ", answer.Ended(want)))
			if trace.Outcome != want {
				t.Errorf("the dots of %s trace %+v", want, trace)
			}
		}
		d.keys("l").has(engine.Steps, 21) // the sliders keep the focus
	}
	start(t, "compounding", 120, 40).clicks(canvas.OnDots, int(engine.Succeeded)).shows("succeeded", "1–20 right first time")
	start(t, "bookstore", 120, 40).keys("2").clicks(canvas.OnDots, int(engine.SilentlyWrong)).shows("ended silently wrong")
}

func TestAClickOnAPinMakesItTheBaseline(t *testing.T) {
	start(t, "bookstore", 120, 40).keys("p l p l").shows(`▼ 1.7 from "bookstore"`).clicks(canvas.OnPin, 1).shows(`▼ 0.8 from "steps 21"`, "bookstore 81.1%")
}

var notABorder = regexp.MustCompile(`[^╭╮╰╯\n]`)

// corners are those of the panels. The rails of the steps have the same glyphs, but never at the side of the screen or of a sidebar.
func (d *driver) corners() (places []int) {
	rows := strings.Split(notABorder.ReplaceAllString(d.text(), " "), "\n")
	for y, row := range rows {
		if glyphs := []rune(row); glyphs[0] != ' ' || glyphs[len(glyphs)-1] != ' ' {
			places = append(places, y, strings.IndexAny(row, "╮╯"))
		}
	}
	return places
}

func TestNoPanelChangesSizeOnAKeyOrAPin(t *testing.T) {
	for _, size := range []tea.WindowSizeMsg{sizes[0], sizes[1], sizes[3]} {
		for _, view := range []string{"1", "2 tab", "3", "6"} {
			d := start(t, "bookstore", size.Width, size.Height).keys(view)
			before := d.corners()
			for keys := range strings.FieldsSeq("p H j H p j h j end j L j l j end / slo_success enter l / drift enter L / recall enter enter 60..90 enter") {
				d.keys(keys)
				if d.private.picker == nil && !slices.Equal(d.corners(), before) {
					t.Fatalf("in view %s, %s moved a panel:\n%s", view, keys, d.text())
				}
			}
		}
	}
}

func TestColoursSayGoodAndBad(t *testing.T) {
	look := display{Look: Look{Profile: termenv.ANSI256}}.theme(false)[theme.Plain]
	is := func(d *driver, text string, style theme.Style) {
		t.Helper()
		if got := d.colourOf(text); got != look[style] {
			t.Errorf("%q is drawn in %q, want %q", text, got, look[style])
		}
	}
	d := start(t, "bookstore", 120, 40)
	is(d, "┏━┓", theme.Strong)
	is(d.keys("p jj h"), "▼ 14.1", theme.Bad)
	is(d.keys("4"), "17.4%", theme.Bad) // given up
	is(d, "15.6%", theme.Good)          // silently wrong
	is(d.keys("1 x l"), "▲ 14.1", theme.Good)
	is(d.keys("/ slo_success enter enter 80 enter"), "┏━┓", theme.Good)
	is(d.keys("enter 90 enter"), "┏━┓", theme.Bad)
}

func TestUnderLoadTheDotsAreOfTheSameRunsAsTheHeadline(t *testing.T) {
	d := start(t, smallLoad, 120, 40)
	f := d.state.scene.Result.Figures
	right := int(math.Round(f.Of(engine.Success).Value * float64(f.Tasks)))
	d.shows(numfmt.Count(right) + " right")
	if right <= d.state.scene.Result.Simulated.Succeeded {
		t.Errorf("%d tasks are of one run", right)
	}
	d.shows("┴0 s").hides("pass 1") // the timeline
	if text := d.keys("3").whole(); strings.Contains(text, "the ideal") || !strings.Contains(text, "a task, ideal 3") {
		t.Errorf("the cost is held against the ideal in\n%s", text)
	}
}

func TestAnEmptyViewHasNoTabButCanBeReached(t *testing.T) {
	d := start(t, "bookstore", 120, 40).hides("7 Runs").hides("8 Load")
	d.keys("7").shows("7 Runs", "No recorded runs").keys("/ load_view enter").shows("8 Load", "Load is off").hides("7 Runs")
	start(t, smallLoad, 120, 40).shows("8 Load")
	startOnRuns(t, "old").keys("1").shows("7 Runs")
}

func TestTheArrowsActOnlyOnThePanelWithTheFocus(t *testing.T) {
	for _, view := range []string{"2", "p 4 tab", "5", "8"} {
		d := start(t, "saga", 80, 24).keys("j " + view)
		before := d.state.scene.Settings
		d.keys("l H").shows("Tab goes to the sliders")
		if !d.state.scene.Settings.Equal(before) {
			t.Errorf("in view %s, an arrow moved a slider", view)
		}
		d.keys("tab h")
		if d.state.scene.Settings.Equal(before) {
			t.Errorf("in view %s, Tab did not give the arrows to the sliders", view)
		}
	}
}

func TestALargeWindowUnfoldsGroups(t *testing.T) {
	d := start(t, "bookstore", 200, 60).shows("Drift", "Fallbacks", "Undo writes", "+Cost").hides("+Risks").keys("jjjjjjjj").shows("▸Drift")
	d.send(sizes[0])
	d.settle().shows("▸Drift", "Restarts", "↑↓ more").hides("Fallbacks")
}

func TestLikeStepsShareARow(t *testing.T) {
	d := start(t, "bookstore", 120, 40).keys("2 jj").shows("▸     3 search the catalogue")
	for row, want := range map[string]string{"1–2 alike": "1.89%", "4–20 alike": "16.06%"} { // 2 and 17 twentieths of 18.9%
		if _, got := d.rowOf(row); !strings.Contains(got, want) {
			t.Errorf("the row is %q", got)
		}
	}
	d.keys("N a,b,c,d,e,f,g,h,i,j enter").shows("10 j").hides("alike")
}

func TestRecoveryLeadsWithThreeFigures(t *testing.T) {
	start(t, "bookstore", 80, 24).keys("3").shows("81.1% succeed", "1.15 calls", "0.846 recoveries", "p95 ≈23 attempts", "pass^8 18.7%").hides("Spread over")
}

func TestTheFinderHasEveryActionWithItsKey(t *testing.T) {
	saved := shelf{}
	d := start(t, "bookstore", 80, 24, saved.option)
	for _, a := range d.actions() {
		if a.Name == "" {
			continue
		}
		if _, row := d.keys("/").pastes(a.Name).rowOf("▸ "); !strings.Contains(row, a.Name) || a.Key() != "" && !strings.Contains(row, "key "+a.Key()) {
			t.Errorf("for %q it finds %q", a.Name, row)
		}
		d.keys("esc")
	}
	d.keys("/ report").shows("▸ Export a report", "key E").keys("enter")
	if !bytes.Contains(saved[".html"], []byte("81.1%")) {
		t.Errorf("the report is %q", saved[".html"])
	}
}

func TestTheFinderFitsAModelOnlyForWhatNeedsOne(t *testing.T) {
	d := startOnRuns(t, "old").keys("/ recall").hides("80%").keys("esc / contrast enter")
	if d.next.Project.HasModel() || !d.state.scene.Contrast {
		t.Error("it fitted a model, or did nothing")
	}
	d.keys("/ recall enter").shows("▸Detector recall")
}

func TestTheHelpOpensOnFifteenKeysThatWork(t *testing.T) {
	d := start(t, "bookstore", 80, 24).keys("?").hides("Detector recall:")
	for _, hint := range mainKeys {
		name := cmp.Or(map[string]string{"↑↓": "up", "←→": "left", "1-9": "9", "space": " "}[hint.Help().Key], hint.Help().Key)
		d.shows(hint.Help().Desc)
		if !slices.ContainsFunc(d.actions(), func(a action) bool { return slices.Contains(a.Keys, name) }) {
			t.Errorf("%s does nothing", name)
		}
	}
	if len(mainKeys) != 15 {
		t.Errorf("there are %d", len(mainKeys))
	}
}

// Ten retries outlast the storm, but only because the run ends.
func TestAGainThatLeavesTheStormIsNoGain(t *testing.T) {
	d := start(t, "retry-storm", 120, 40).shows("★Load")
	retries, _ := d.state.scene.Result.Profile(engine.Retries)
	if above, _ := d.rowOf(" Retries  "); strings.Contains(above, "≈+") || retries.Success[len(retries.Success)-1].Value < 0.9 {
		t.Errorf("above the retries is %q, for %v", above, retries.Success)
	}
}
