package tui

import (
	"fmt"
	"slices"
	"testing"

	"github.com/agentodds/agentodds/scenarios"
)

// A burst is handled with no frame between its keys.
func TestKeysFindTheirBoundsWithNoFrameDrawn(t *testing.T) {
	for _, burst := range []string{"2jjj", "2]", "3]]", "3zz", "t]", "?]", "3]1zz"} {
		one := start(t, "bookstore", 80, 24)
		for _, key := range burst {
			one.keys(string(key)).View()
		}
		all := start(t, "bookstore", 80, 24)
		all.View()
		if got := all.keys(burst).text(); got != one.text() {
			t.Errorf("%s in one burst gives\n%s\nand key by key\n%s", burst, got, one.text())
		}
	}
}

func TestAStateThatWasHandedOutNeverChanges(t *testing.T) {
	var newest State
	d := start(t, "bookstore", 120, 40, func(o *Options) { o.Changed = func(s State) { newest = s } }).keys("t n")
	handed := newest
	before := Draw(handed, Look{}, 120, 40, "")
	d.keys("a")
	start(t, "bookstore", 120, 40, func(o *Options) { o.Resume = &handed }).hides("5–8 right").keys("a").shows("5–8 right")
	if after := Draw(handed, Look{}, 120, 40, ""); after != before {
		t.Errorf("it showed\n%s\nand now shows\n%s", before, after)
	}
}

func TestNoKeyIsBoundTwice(t *testing.T) {
	var bound []string
	for _, a := range start(t, "bookstore", 80, 24).actions() {
		for _, key := range a.Keys {
			if slices.Contains(bound, key) {
				t.Errorf("%q is bound again, to %q", key, a.Name)
			}
			bound = append(bound, key)
		}
	}
}

func TestASlideCanOpenEachView(t *testing.T) {
	for name, i := range map[string]int{"overview": 0, "steps": 1, "recovery": 2, "compare": 3, "advice": 4, "sweep": 5, "load": 7} {
		tour, err := scenarios.ParseTour("tour", fmt.Appendf(nil, "[[slide]]\ntitle = 'a'\nview = '%s'", name))
		if err != nil {
			t.Fatal(err)
		}
		if d := start(t, "ladder", 80, 24, func(o *Options) { o.Tour = &tour }); d.state.views.Open != i {
			t.Errorf("a slide for %s opens view %d", name, d.state.views.Open+1)
		}
	}
}

func TestTheTargetCanBeGivenBack(t *testing.T) {
	start(t, "ladder", 120, 40).keys("= 80 enter").shows("That reaches 80%").keys("= unset enter").shows("Do this first").
		keys("= 101 enter").shows("the target must be a share from 0% to 100%")
}
