package engine

import (
	"maps"
	"slices"
)

// WithOwn gives the step at a position a value of its own. Like a slider, it
// moves the doubt of the value that the step had.
func (s Settings) WithOwn(position int, k Key, value float64) (Settings, error) {
	step := s.stepWithOwn(position, k)
	step.Own[k] = value
	return s.WithStepAt(position, step)
}

// stepWithOwn returns the step at a position, overriding k with the chain's value if it did not. It copies the
// chain's draws too, so that the two stay correlated.
func (s Settings) stepWithOwn(position int, k Key) Step {
	step := s.StepAt(position)
	if _, own := step.Own[k]; own {
		return step
	}
	if step.Own == nil {
		step.Own = map[Key]float64{}
	}
	step.Own[k] = s.values[k]
	if d := s.Doubt(k); d.Open() {
		d.Draws = d.drawn(k, "")
		step.Doubts = doubts(step.Doubts).with(k, d)
	}
	return step
}

func (st *Step) mapOwn(k Key, by change) {
	st.Doubts = doubts(st.Doubts).mapped(k, st.Own[k], by)
	st.Own[k] = by(st.Own[k])
}

// checkDoubts validates the doubts, and drops those that are certain or whose key the step does not set.
func (st *Step) checkDoubts() error {
	for _, k := range slices.Sorted(maps.Keys(st.Doubts)) {
		d, err := st.Doubts[k].checked(k)
		if err != nil {
			return err
		}
		st.Doubts[k] = d
		if _, own := st.Own[k]; !own || !d.Open() {
			delete(st.Doubts, k)
		}
	}
	return nil
}
