package engine

import (
	"context"
	"math"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/agentodds/agentodds/internal/budget"
	"github.com/agentodds/agentodds/internal/study"
)

func TestMain(m *testing.M) {
	study.CollectSeldom()
	goleak.VerifyTestMain(m)
}

// given returns the defaults with "key=value" pairs applied.
func given(t testing.TB, pairs string) Settings {
	t.Helper()
	s := Defaults()
	for pair := range strings.FieldsSeq(pairs) {
		name, typed, _ := strings.Cut(pair, "=")
		key, err := ParseKey(name)
		if err == nil {
			s, err = new(Parser).Set(s, key, typed)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return s
}

func withSteps(t testing.TB, s Settings, steps ...Step) Settings {
	t.Helper()
	s, err := s.WithSteps(steps)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func simulated(t testing.TB, s Settings, tasks int) *Simulation {
	t.Helper()
	run, err := newSimulator(s).run(t.Context(), tasks, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

// near holds to the tolerance, relative above 1. NaN is near only NaN.
func near(got, want, tolerance float64) bool {
	return math.Abs(got-want) <= tolerance*max(1, math.Abs(want)) || math.IsNaN(got) && math.IsNaN(want)
}

// moderateContext has a fifth of the work unless the studies were asked for, for tests that need more than study.Context gives.
func moderateContext(t testing.TB) context.Context {
	return budget.With(t.Context(), study.Size(0.2, 1))
}
