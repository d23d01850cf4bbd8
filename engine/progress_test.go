package engine

import (
	"slices"
	"testing"

	"github.com/agentodds/agentodds/internal/study"
)

func TestAdviceTellsItsProgressInOrder(t *testing.T) {
	var stages []string
	last, err := Evaluate(study.Context(t), Request{Settings: given(t, "steps=3 budget=5"), Advise: true, Target: 0.9}, func(r *Result) {
		if doing := r.Progress.Stage; r.Progress.Fraction == 0 {
			stages = append(stages, doing)
		}
	})
	if want := []string{simulating, tryingLevers, searching, simulating}; err != nil || !slices.Equal(stages, want) || last.Progress != (Progress{}) {
		t.Errorf("the stages are %q, and then %q, %v", stages, last.Progress, err)
	}
}

func TestAMeterCountsEveryTask(t *testing.T) {
	var shown []string
	updates := &publisher{}
	updates.deliver = func(r *Result) { shown = append(shown, r.Progress.String()) }
	updates.last = &Result{}
	m := updates.meter("Working", 4)
	if _, err := newSimulator(Defaults()).run(t.Context(), 100_000, m, nil); err != nil {
		t.Fatal(err)
	}
	m.add(0.001)
	if m.progress().String() != "Working: 25%" || len(shown) == 0 || shown[0] != "Working: 0%" {
		t.Errorf("the meter ends at %q, and showed %q", m.progress(), shown)
	}
}
