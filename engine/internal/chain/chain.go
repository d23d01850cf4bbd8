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

// Awaited lists the steps of its own phase that must end before step i starts.
// The copies of a step go in a row.
func (c *Chain) Awaited(i int) (steps []int) {
	l := &c.Links[i]
	switch {
	case l.Resume == i:
		return nil
	case !c.Parallel || l.step.Needs == nil || l.isCopy:
		return []int{i - 1}
	}
	for _, need := range l.step.Needs {
		if need >= l.Resume {
			steps = append(steps, need)
		}
	}
	return steps
}

// Ends gives the time from the start of its phase to the end of each step,
// if each takes as long as given.
func (c *Chain) Ends(seconds func(*Link) float64) []float64 {
	ends := make([]float64, len(c.Links))
	for i := range c.Links {
		for _, before := range c.Awaited(i) {
			ends[i] = max(ends[i], ends[before])
		}
		ends[i] += seconds(&c.Links[i])
	}
	return ends
}

// HopBins counts 0 to 9 hops, and 10 or more.
const HopBins = 11

// Rungs are counted by slot: one for each retry of a visit, then these two.
const (
	FallbackSlot = MaxRetries + iota
	ReplanSlot
	RungSlots
)

// Parts holds the breakdowns that both the closed form and the simulation give.
type Parts struct {
	Tried, Resolved [RungSlots]float64 // means a task
	Steps           []StepPart
	Classes         []ClassSuccess

	// These are of the tasks that succeed. Hops is nil if none does.
	Hops     []float64
	Recovery Recovery
}

// A StepPart is one step's part in the whole.
type StepPart struct {
	Marks        float64 // in proportion to its wrong marks in finished tasks
	GivenUp      float64 // the share of tasks that give up here
	RecoveryCost float64 // a success
}

// ClassSuccess is a share of the tasks, and the success of each.
type ClassSuccess struct{ Share, Success float64 }

// Recovery divides the cost of a success beyond the ideal.
type Recovery struct{ Retry, Fallback, Replan, Restart, Economy float64 }

// Only the impossible has a chance of 0, and only the certain a chance of 1.
// These stand for the chances that would round to them.
const (
	Negligible = 1e-300
	AlmostOne  = 1 - 1e-15
)

// Both multiplies two chances, and gives 0 only if one of them is 0.
func Both(a, b float64) float64 {
	if a > 0 && b > 0 {
		return max(a*b, Negligible)
	}
	return 0
}
