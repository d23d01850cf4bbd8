package chain

import (
	"math"

	"github.com/agentodds/agentodds/internal/difficulty"
)

// A Class is a share of the tasks that are all as hard as each other.
type Class struct {
	Share  float64
	Factor float64 // hard_factor, or 1
	Grade  float64 // how many times as hard as the median task
}

// Harden applies the class's difficulty to a chance of failing.
func (c Class) Harden(chance float64) float64 {
	return difficulty.Harden(min(1, chance*c.Factor), c.Grade)
}

// HasHardAndEasy reports whether hard_share divides the tasks.
func (r *TaskRules) HasHardAndEasy() bool {
	return r.HardShare > 0 && r.HardShare < 1 && r.HardFactor != 1
}

// Classes returns the easy tasks and then the hard ones, where there are both.
// With a spread, each of those is a class for every grade.
func (r *TaskRules) Classes() []Class {
	kinds := []Class{{1, 1, 1}}
	switch {
	case r.HasHardAndEasy():
		kinds = []Class{{1 - r.HardShare, 1, 1}, {r.HardShare, r.HardFactor, 1}}
	case r.HardShare == 1:
		kinds[0].Factor = r.HardFactor
	}
	if r.TaskSpread <= 1 {
		return kinds
	}
	classes := make([]Class, 0, len(kinds)*difficulty.Levels)
	for _, kind := range kinds {
		for _, z := range difficulty.Scores {
			classes = append(classes, Class{kind.Share / difficulty.Levels, kind.Factor, math.Pow(r.TaskSpread, z)})
		}
	}
	return classes
}

// baseFailure is the chance that the first attempt at step i fails, before the class's difficulty is applied.
func (c *Chain) baseFailure(i int) float64 {
	l := &c.Links[i]
	return (1-l.Success)*c.FailureScale + c.Drift*float64(l.age)
}

// Failures gives q, the chance that a step's first attempt fails, for one class.
// It remembers the last, since most steps are like the one before.
type Failures struct {
	chain   *Chain
	class   Class
	base, q float64
}

// Failures returns those of a class.
func (c *Chain) Failures(class Class) Failures { return Failures{chain: c, class: class} }

// At returns q at step i.
func (f *Failures) At(i int) float64 {
	if base := f.chain.baseFailure(i); base != f.base {
		f.base = base
		f.q = f.class.Harden(base)
	}
	return f.q
}

// NoRecoveryByLength is the chance that every first attempt so far is right.
func (c *Chain) NoRecoveryByLength() []float64 {
	chances := make([]float64, len(c.Links))
	for _, class := range c.Classes() {
		right, failures := class.Share, c.Failures(class)
		for i := range chances {
			right = Both(right, 1-failures.At(i))
			chances[i] += right
		}
	}
	return chances
}
