package tui

import (
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/scenarios"
)

// fiveSlides pins the Overview, a sweep, the advice, a trace and the Steps view, and captions the second.
const fiveSlides = "p jj l l 6 p e More enter 5 tab j H p 1 j L w p 2 tab / checkpoint enter l p"

func (d *driver) pinsAre(want string) *driver {
	d.t.Helper()
	var names []string
	for _, pin := range d.next.Pins {
		names = append(names, pin.Name)
	}
	if got := strings.Join(names, " | "); got != want {
		d.t.Fatalf("the pins are %q, want %q", got, want)
	}
	return d
}

func TestPinsArePresentedEachAgainstTheOneBefore(t *testing.T) {
	saved := shelf{}
	d := start(t, "bookstore", 120, 40, saved.option).keys(fiveSlides)
	walk := func(d *driver) {
		d.keys("space").shows("1/5", "81.1% success", "The detector is the limit", "% success by length")
		d.keys("space").shows("2/5", "More", "Retries 1 → 3. Success stays where it was.", "The detector is the limit", "Success by retries")
		d.keys("space").shows("81.1% before", "73.1% success", "Detector recall 80% → 70%. Success falls by 8.0 points.", "1. Add a review")
		d.keys("space").shows("73.1% before", "ended silently wrong")
		d.keys("space").shows("5/5", "Checkpoint off → on.", "Where tasks are lost")
	}
	walk(d)
	d.keys("l").shows("Off the slide: checkpoint on → every 2.").keys("s esc").has(engine.Checkpoint, 1).shows("2 Steps")
	walk(saved.reopen(t, ".json").has(engine.Checkpoint, 1))

	d.keys("/ tour file enter").shows("Saved bookstore-tour.toml")
	tour, err := scenarios.ParseTour("tour", saved[".toml"])
	if err != nil {
		t.Fatal(err)
	}
	for i, pin := range d.next.Pins {
		if slide := tour.Slides[i]; slide.Title != pin.Name || !slide.Settings.Equal(pin.Settings) || !reflect.DeepEqual(slide.Shown, pin.Shown) || (slide.Pins == nil) != (i == 0) {
			t.Errorf("slide %d is %+v, and its pin %+v", i+1, slide.Shown, pin.Shown)
		}
	}
}

var keyHint = regexp.MustCompile(`1 Overview|q quit|\? help|PgUp|\[ \]|\] details|↑↓|\b[nbfWz] (trace|timeline|recovered|watch|zoom|story|next)|[Ww]orking|\bPress\b`)

// isCleanStage checks that the room sees no key, and the slide's figure once.
func (d *driver) isCleanStage() {
	d.t.Helper()
	d.private.status = notice{}
	d.frame = nil
	if hint := keyHint.FindString(d.text()); hint != "" {
		d.t.Errorf("%q is on stage:\n%s", hint, d.text())
	}
	s := &d.state.scene
	figure := s.Tour.Slides[s.Slide].Headline
	if !figure.IsShare() {
		return
	}
	value, most := figure.Format(s.Result.Figures.Of(figure).Value), 1
	if b := s.Baseline(); b != nil && figure.Format(b.Figures.Of(figure).Value) == value {
		most = 2
	}
	times := len(regexp.MustCompile(`[^\d.]`+regexp.QuoteMeta(value)).FindAllString(d.text(), -1))
	if isTick := !strings.Contains(value, "."); times == 0 || times > most && !isTick {
		d.t.Errorf("%s stands %d times:\n%s", value, times, d.text())
	}
}

func TestTheStageIsCleanInEveryView(t *testing.T) {
	for _, name := range []string{"bookstore", "order-pipeline"} {
		d := start(t, name, 120, 40).keys("p / recall enter h 2 p 1 h 3 p h 4 p h 5 p 1 h 6 p 1 h n p h b p")
		for range d.next.Pins {
			d.keys("space")
			for _, size := range sizes[:2] {
				d.send(size)
				d.isCleanStage()
				d.whole()
			}
		}
	}
}

func TestTheNextSlideIsWorkedOutAhead(t *testing.T) {
	tour, err := scenarios.ParseTour("tour", []byte("[[slide]]\ntitle = 'a'\n[[slide]]\ntitle = 'b'\nview = 'sweep'\nset.budget = 22\npin = true"))
	if err != nil {
		t.Fatal(err)
	}
	d := start(t, "bookstore", 80, 24, func(o *Options) { o.Tour = &tour })
	ahead := d.asked.request.Ahead
	d.keys("space")
	if asked := d.asked.request; len(ahead) != 1 || !reflect.DeepEqual(ahead[0].Plot, asked.Plot) || !ahead[0].Settings.Equal(asked.Settings) {
		t.Errorf("ahead went %+v, and the slide asks for %+v", ahead, asked.Plot)
	}
}

func TestTheBaselineChangesOnlyWhenPicked(t *testing.T) {
	saved := shelf{}
	d := start(t, "bookstore", 120, 40, saved.option).keys("p l p l p 4 1 4 tab k").shows(`Against "bookstore"`)
	d.keys("B").shows(`Against "steps 21"`).keys("K").pinsAre("steps 21 | bookstore | steps 22").shows(`Against "steps 21"`)
	d.keys("J J").pinsAre("bookstore | steps 22 | steps 21").keys("home x space esc").shows(`Against "steps 21"`).keys("s")
	saved.reopen(t, ".json").pinsAre("steps 22 | steps 21").shows(`from "steps 21"`)
	d.keys("u u u u").pinsAre("bookstore | steps 21 | steps 22").keys("u").shows(`Against "bookstore"`)
}

func TestThirtyPinsFitAndComeBack(t *testing.T) {
	saved := shelf{}
	d := start(t, "bookstore", 80, 24, saved.option).keys(strings.Repeat("p l ", 30) + "p").shows("there are 30 pins already")
	d.keys("4").shows("▸30", "steps 49", "now", "59.2%").whole()
	d.keys("tab home").shows("bookstore", "baseline", "now").keys("s")
	saved.reopen(t, ".json").keys("space").shows("1/30")
}

func TestCompareLeavesOutWhatIsTheSame(t *testing.T) {
	d := start(t, "compounding", 120, 40).keys("p j l 4").shows("success", "+8.4", "silent").hides("given up").hides("  cost  ")
	d.keys("k l").shows("  cost  ")
}

func TestAPresenterWhoReconnectsStillHasThePins(t *testing.T) {
	var room State
	start(t, "bookstore", 80, 24, func(o *Options) { o.Changed = func(s State) { room = s } }).keys("p l p space space")
	again := start(t, "bookstore", 80, 24, func(o *Options) { o.Resume, o.HasAudience = &room, true }).shows("2/2", "The last slide.", " 0:0")
	again.keys("pgup").shows("next: steps 21").keys("esc").pinsAre("bookstore | steps 21")
}

func TestAdviceIsThreeCardsOnOneScreen(t *testing.T) {
	d := start(t, "bookstore", 80, 24).keys("5").shows("Do this first: add a review at the end.", "+13.9 points of success, to 95.0%", "26 calls a task, not 21.2", "2. Take a vote", "3. Cut it to 15 steps")
	d.hides("Halve").keys("D").shows("Halve the failure rate").keys("esc").hides("Halve")
	d.keys("enter").has(engine.ReviewCost, 1).keys("u = 95 enter").shows("1. Change how it recovers", "3. ")
	d.whole()
	if d.layout().Pages > 1 {
		t.Error("the cards take more than a page")
	}
}

func TestQuitAsksAboutATalkThatIsNotSaved(t *testing.T) {
	for keys, asks := range map[string]bool{
		"p l p": false, "p e Mine enter": true, "p l p l p space": true, "p l p l p s": false, "p l p l p s x e Mine enter": true,
		"p e Mine enter N plan,pay enter S shop enter": true,
	} {
		d := start(t, "bookstore", 80, 24, shelf{}.option).keys(keys + " q")
		if got := strings.Contains(d.text(), "Your pins are not saved: s saves them"); got != asks {
			t.Errorf("after %q:\n%s", keys, d.text())
		}
	}
}

func TestALongCaptionGivesWayToItsNumber(t *testing.T) {
	d := start(t, "bookstore", 120, 40).keys("p jjj H p e A_worse_detector_is_what_hurts_most enter 4")
	d.shows(`From "bookstore" to pin 2, success falls from 81.1% to 73.1%.`, "A_worse_detector_is_what_hurts_most  detector recall 80% → 70%")
}

func TestASlideThatChangesOnlyTheViewIsNamedAfterIt(t *testing.T) {
	d := start(t, "bookstore", 120, 40).keys("p 6 p").shows(`Pinned as "sweep"`)
	d.keys("space space").shows("2/2", "The detector is the limit")
}
