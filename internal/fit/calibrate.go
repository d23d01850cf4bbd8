package fit

import (
	"math"

	"github.com/agentodds/agentodds/engine"
)

// calibrate brings the model's success within a point of the counted one. It moves the step
// failure or the share of hard tasks, whichever leaves pass^k nearer to the runs'.
func (f *fitter) calibrate(values point) point {
	const mostOff, slack = 0.009, 0.005
	if f.Observed.Success == nil || f.isPinned(engine.StepSuccess) {
		return values
	}
	counted := f.Observed.Success.Value
	off := f.successAt(values) - counted
	if math.Abs(off) <= mostOff {
		return values
	}
	wanted := counted + math.Copysign(slack, off)
	best := f.moveTo(wanted, values, stepFailure)
	if values[hardShare] == 0 || f.isPinned(engine.HardShare) {
		return best
	}
	other := f.moveTo(wanted, values, hardShare)
	if math.Abs(f.successAt(other)-counted) <= mostOff && f.missOfPasses(other) < f.missOfPasses(best) {
		return other
	}
	return best
}

// moveTo finds the value of a param that gives a success, which must fall as the param rises.
// It bisects the log odds, since hard tasks feel the smallest failure.
func (f *fitter) moveTo(success float64, values point, p param) point {
	const halvings = 30
	low, high := -32.0, 32.0
	for range halvings {
		middle := (low + high) / 2
		values[p] = 1 / (1 + math.Exp(-middle))
		if f.successAt(values) > success {
			low = middle
		} else {
			high = middle
		}
	}
	return values
}

func (f *fitter) missOfPasses(values point) (miss float64) {
	model := f.figuresAt(values).PassAll
	for i, pass := range f.Observed.PassesOfAll() {
		miss += math.Abs(model[i] - pass.All.Value)
	}
	return miss
}

func (f *fitter) successAt(values point) float64 { return f.figuresAt(values).Of(engine.Success).Value }

// figuresAt leaves out the pinned settings that the estimates are made without.
func (f *fitter) figuresAt(values point) *engine.Figures {
	s := engine.Defaults()
	for _, key := range []engine.Key{engine.Steps, engine.Retries, engine.Fallbacks, engine.Replans, engine.Restarts, engine.Checkpoint} {
		s = mustSet(s, key, f.Settings.Get(key))
	}
	for p, key := range paramKeys {
		s = mustSet(s, key, param(p).setting(values[p]))
	}
	return engine.Exact(s)
}
