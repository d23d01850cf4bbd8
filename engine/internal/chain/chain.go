// Package chain is the settings laid out step by step, and the form in which an
// answer gives its parts. It is all that the closed form and the simulation
// have in common, and holds no rule of recovery.
package chain

import (
	"math/big"
	"math/bits"
	"slices"
)

// A Chain is never changed once it is made.
type Chain struct {
	TaskRules
	Links []Link
	// Overlaps says that some step may start before the one above it has ended.
	Overlaps bool
}

// A Link is one step in its place in the chain. The copies of a step share
// their Rules.
type Link struct {
	*Rules
	Resume     int  // where a restart from this step begins
	Replanned  int  // steps that a replan plans anew; 0 where no step has replans
	Checkpoint bool // a checkpoint follows
	Reviewed   bool // it ends a phase, and its Review is made

	isCopy bool  // of the step before
	age    int32 // earlier steps in the same context
	step   *Step
}

// New lays the steps out.
func New(rules TaskRules, steps []Step) *Chain {
	length := 0
	for i := range steps {
		length += steps[i].Copies
	}
	c := &Chain{TaskRules: rules, Links: make([]Link, 0, length)}
	for i := range steps {
		steps[i].boundBranches()
		c.extend(&steps[i])
	}
	for i := range c.Links {
		l := &c.Links[i]
		l.Reviewed = l.Review.IsSet && c.EndsPhase(i)
		c.Overlaps = c.Overlaps || c.Parallel && l.Resume < i && !slices.Contains(c.Awaited(i), i-1)
	}
	if c.Any(func(r *Rules) bool { return r.Replans > 0 }) {
		c.countReplanned()
	}
	return c
}

func (r *Rules) boundBranches() {
	if r.Branches < 1 || r.Write != NoWrite {
		r.Branches = 1
	}
	if r.Quorum < 1 || r.Quorum > r.Branches {
		r.Quorum = r.Branches
	}
}

func (c *Chain) extend(step *Step) {
	for n := range step.Copies {
		i := len(c.Links)
		l := Link{Rules: &step.Rules, Resume: i, age: int32(i), step: step, isCopy: n > 0}
		l.Checkpoint = c.CheckpointEvery > 0 && (i+1)%c.CheckpointEvery == 0 || step.Checkpoint && n == step.Copies-1
		if i > 0 && !c.Links[i-1].Checkpoint {
			l.Resume = c.Links[i-1].Resume
		}
		if c.FreshContext {
			l.age = int32(i - l.Resume)
		}
		c.Links = append(c.Links, l)
	}
}

// Any reports whether the rules of some step pass the test.
func (c *Chain) Any(test func(*Rules) bool) bool {
	for i := range c.Links {
		if test(c.Links[i].Rules) {
			return true
		}
	}
	return false
}

// HasBranches reports whether some step has more than one.
func (c *Chain) HasBranches() bool { return c.Any(func(r *Rules) bool { return r.Branches > 1 }) }

// HasReviews reports whether some step has a review, which is made if it ends a phase.
func (c *Chain) HasReviews() bool { return c.Any(func(r *Rules) bool { return r.Review.IsSet }) }

// BlindWrites lists the steps whose write can land twice.
func (c *Chain) BlindWrites() (steps []int) {
	for i, l := range c.Links {
		if l.Write == Blind {
			steps = append(steps, i)
		}
	}
	return steps
}

// EndsPhase reports whether step i is the last, or a checkpoint follows it.
func (c *Chain) EndsPhase(i int) bool { return c.Links[i].Checkpoint || i == len(c.Links)-1 }

// ReviewMade is the review that follows the step, which is none unless it is Reviewed.
func (l *Link) ReviewMade() Review {
	if l.Reviewed {
		return l.Review
	}
	return Review{}
}

func (c *Chain) countReplanned() {
	if !slices.ContainsFunc(c.Links, func(l Link) bool { return l.step.Needs != nil }) {
		for i := range c.Links {
			c.Links[i].Replanned = len(c.Links) - i
		}
		return
	}
	for i, set := range c.Dependents() {
		for _, word := range set.Bits() {
			c.Links[i].Replanned += bits.OnesCount(uint(word))
		}
	}
}

// Dependents returns, as a set of bits for each step, the step itself and all
// that need it, directly or not.
func (c *Chain) Dependents() []big.Int {
	sets := make([]big.Int, len(c.Links))
	for i, l := range slices.Backward(c.Links) {
		sets[i].SetBit(&sets[i], i, 1)
		needs := l.step.Needs
		if needs == nil {
			needs = []int{max(i-1, 0)}
		}
		for _, need := range needs {
			sets[need].Or(&sets[need], &sets[i])
		}
	}
	return sets
}

// SaveCost is what is paid for a checkpoint after step i.
func (c *Chain) SaveCost(i int) float64 {
	if !c.Links[i].Checkpoint || i == len(c.Links)-1 {
		return 0
	}
	return c.CheckpointCost
}

// IdealCost is the cost of a path with no failure.
func (c *Chain) IdealCost() float64 {
	cost := 0.0
	for i, l := range c.Links {
		cost += l.FirstCost() + l.ReviewMade().Cost + c.SaveCost(i)
	}
	return cost
}

// RedoCosts gives, for each step, the cost of the first attempts that a restart from there repeats.
func (c *Chain) RedoCosts() []float64 {
	costs := make([]float64, len(c.Links))
	for i, l := range c.Links {
		costs[i] = l.FirstCost()
		if l.Resume < i {
			costs[i] += costs[i-1]
		}
	}
	return costs
}
