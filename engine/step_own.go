package engine

import (
	"maps"
	"slices"
)

// WithOwn gives the step at a position a value of its own. Like a slider, it
// moves the doubt of the value that the step had.
func (s Settings) WithOwn(position int, k Key, value float64) (Settings, error) {
	step := s.owning(position, k)
	step.Own[k] = value
	return s.WithStepAt(position, step)
}

// owning returns the step at a position, with the chain's value of k as its own
// if it has none. It takes the chain's draws too, so that the two stay together.
func (s Settings) owning(position int, k Key) Step {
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
	st.Doubts = doubts(st.Doubts).through(k, st.Own[k], by)
	st.Own[k] = by(st.Own[k])
}

// checkDoubts drops those that say nothing, or have lost their value.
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
