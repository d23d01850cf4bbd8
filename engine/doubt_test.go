package engine

import (
	"strings"
	"testing"
)

// withDraws gives k 200 draws that run evenly from first to last.
func withDraws(t testing.TB, s Settings, k Key, first, last float64) Settings {
	t.Helper()
	draws := make([]float64, allDraws)
	for i := range draws {
		draws[i] = first + (last-first)*(float64(i)+0.5)/allDraws
	}
	s, err := s.WithDoubt(k, Doubt{At: (first + last) / 2, Draws: draws})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestARangeIsReadAsItIsTyped(t *testing.T) {
	for typed, want := range map[string][3]float64{
		"recall=60%..90%": {0.6, 0.75, 0.9}, "recall=0.6..0.9": {0.6, 0.75, 0.9}, "recall=60–90%": {0.6, 0.75, 0.9},
		"recall=1..5%": {0.01, 0.03, 0.05}, "recall=0%...5%": {0, 0.025, 0.05}, "recall=70%..70%": {0.7, 0.7, 0.7},
		"backoff=500ms..2s": {0.5, 1.25, 2}, "backoff=100..300ms": {0.1, 0.2, 0.3}, "steps=10..15": {10, 13, 15}, "task_spread=2..4x": {2, 3, 4},
	} {
		name, _, _ := strings.Cut(typed, "=")
		k, _ := ParseKey(name)
		s := given(t, typed)
		if d := s.Doubt(k); [3]float64{d.Low, s.Get(k), d.High} != want || s.Uncertain() != (want[0] < want[2]) {
			t.Errorf("%s gives %+v", typed, d)
		}
	}
}

func TestABadRangeNamesItsCause(t *testing.T) {
	for _, c := range []struct {
		key         Key
		typed, want string
	}{
		{Recall, "90%..60%", "up to a larger one"}, {Recall, "60%..120%", "from 0% to 100%"}, {Recall, "60%..", "from 0% to 100%"},
		{Recall, "60-90%", "two dots"}, {Recall, "0.6..90", "with a % sign"}, {Budget, "unset..5", "from a number"},
		{Seed, "1..5", "one value"}, {SLOSuccess, "90%..95%", "one value"}, {Jitter, "off..on", "one value"},
	} {
		if _, err := new(Parser).Set(Defaults(), c.key, c.typed); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s = %s: %v", c.key, c.typed, err)
		}
	}
}

func TestASliderMovesItsRangeAndOneValueEndsIt(t *testing.T) {
	s := given(t, "recall=60%..90%")
	for value, want := range map[float64]string{0.8: "65%..95%", 0.95: "90%..100%", 1: "100%", 0.1: "0%..20%"} {
		moved := s.with(Recall, value)
		if got := moved.Format(Recall); got != want || !moved.with(Recall, 0.75).Equal(s) {
			t.Errorf("at %v it is %s, want %s; or it does not come back", value, got, want)
		}
	}
	if certain, _ := new(Parser).Set(s, Recall, "75%"); certain.Uncertain() || certain.Equal(s) {
		t.Error("a typed value kept the range")
	}
	drawn := withDraws(t, Defaults(), Recall, 0.2, 0.6)
	if up, down := drawn.with(Recall, 0.7).Doubt(Recall), drawn.with(Recall, 0.2).Doubt(Recall); !near(up.Low, 0.605, 1e-9) || !near(down.High, 0.295, 1e-9) {
		t.Errorf("moved up it is from %v, and moved down it is to %v", up.Low, down.High)
	}
}

func TestTheMeanOverTasks(t *testing.T) {
	s := given(t, "hard_share=75% hard_factor=20")
	if mean, differs := s.MeanOverTasks(FallbackSuccess); !differs || !near(mean, 0.25*0.9, 1e-12) {
		t.Errorf("a fallback is right in %v", mean)
	}
	spread := given(t, "task_spread=4")
	if mean, _ := spread.MeanOverTasks(StepSuccess); !near(mean, Exact(spread).Steps[0].FirstTry, 1e-12) {
		t.Errorf("a step is right in %v", mean)
	}
	if _, differs := Defaults().MeanOverTasks(StepSuccess); differs {
		t.Error("tasks differ at the defaults")
	}
}

func TestASpreadPartsTheHorizons(t *testing.T) {
	h := evaluated(t, Request{Settings: given(t, "recall=0 step_success=99.9% task_spread=3")}).Horizons
	if h[0].Steps != 629 || h[1].Steps != 150 {
		t.Errorf("the horizons are %+v", h)
	}
}
