package answer

import (
	"math"
	"testing"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/scenarios"
)

func TestTheStreamThinsAsTheOddsMultiply(t *testing.T) {
	sc, err := scenarios.Parse("odds", []byte(`recall = "50%"
retries = 0
restarts = 0
step = [{step_success = "90%"}, {step_success = "40%"}, {step_success = "99%", repeat = 30}]`))
	if err != nil {
		t.Fatal(err)
	}
	f := engine.Exact(sc.Settings)
	lanes := StreamChart(f).Lanes
	right, going := 1.0, 1.0
	for i, step := range f.Steps {
		right *= step.FirstTry
		going *= 1 - (1-step.FirstTry)/2
		for lane, want := range []float64{right, going - right, 1 - going} {
			if got := lanes[lane].Shares[i]; math.Abs(got-want) > 1e-9 {
				t.Fatalf("after step %d, %v are %s, want %v", i+1, got, lanes[lane].Label, want)
			}
		}
	}
}

func TestTheStreamEndsAtTheFigures(t *testing.T) {
	for _, name := range scenarios.Names() {
		sc, _ := scenarios.Builtin(name)
		f := engine.Exact(sc.Settings)
		if f == nil {
			continue
		}
		chart := StreamChart(f)
		for lane, figure := range []engine.Figure{engine.Success, engine.SilentWrong, engine.GivenUp} {
			if got := chart.Lanes[lane].Shares[len(f.Steps)-1]; math.Abs(got-f.Of(figure).Value) > 1e-9 {
				t.Errorf("%s: %s ends at %v, want %v", name, figure, got, f.Of(figure).Value)
			}
		}
	}
}
