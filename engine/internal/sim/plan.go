package engine

import (
	"math"
	"sync"
)

// slack is how far a limit may be passed before it counts.
const slack = 1e-9

// A plan is what the simulation works out once, for all its runners.
type plan struct {
	chain
	classOdds               []*taskOdds // easy, then hard if there are both
	hardShare               float64
	canStick, canFalseAlarm bool
	scripts                 func() *scripts

	cleanCost, cleanSeconds []float64 // of the first i steps, with no failure
	stillToPay              []float64 // attempts and checks from step i on
	saveCost                []float64 // paid after each step
	redo                    []float64
	writes                  []int // the steps that write
	writesBefore            []int // how many of them come before step i

	pool                           int
	budget, economyAbove, deadline float64
	watchful                       bool // there is a budget or a deadline
}

// taskOdds are the chances at each step for one class of task.
type taskOdds struct {
	class
	steps      []firstOdds
	failsBelow []uint64 // each step's f, for the reference stream
	// For a first visit, which may find the step stuck, and for a later one.
	unseen, seen hazard
}

type firstOdds struct {
	stuck, fails, falseAlarm float64
	trouble                  float64 // a first visit is not clean
}

func newPlan(s Settings) *plan {
	c := newChain(s)
	n := len(c.links)
	p := &plan{
		chain: *c, saveCost: make([]float64, n), redo: c.redoCosts(), hardShare: s.values[HardShare],
		cleanCost: make([]float64, n+1), cleanSeconds: make([]float64, n+1),
		stillToPay: make([]float64, n+1), writesBefore: make([]int, n+1),
		pool: math.MaxInt, budget: math.Inf(1), economyAbove: math.Inf(1), deadline: math.Inf(1),
		canStick: s.uses(SharedCause), canFalseAlarm: s.uses(FalseAlarm), watchful: s.isSet(Budget) || s.isSet(Deadline),
	}
	for i, l := range c.links {
		p.saveCost[i] = c.checkpointCost(i)
		p.cleanCost[i+1] = p.cleanCost[i] + l.attemptCost + l.checkCost + p.saveCost[i]
		p.cleanSeconds[i+1] = p.cleanSeconds[i] + l.attemptSeconds
		back := c.links[n-1-i]
		p.stillToPay[n-1-i] = p.stillToPay[n-i] + back.attemptCost + back.checkCost
		if l.write != writeNone {
			p.writes = append(p.writes, i)
		}
		p.writesBefore[i+1] = len(p.writes)
	}
	if s.isSet(RetryPool) {
		p.pool = s.count(RetryPool)
	}
	if s.isSet(Budget) {
		p.budget, p.economyAbove = s.values[Budget]+slack, s.values[Budget]*(1-s.values[Reserve])+slack
	}
	if s.isSet(Deadline) {
		p.deadline = s.values[Deadline] + slack
	}
	for _, class := range c.classes() {
		p.classOdds = append(p.classOdds, newTaskOdds(c, class))
	}
	p.scripts = sync.OnceValue(func() *scripts { return listScripts(p) })
	return p
}

func newTaskOdds(c *chain, class class) *taskOdds {
	o := &taskOdds{class: class, steps: make([]firstOdds, len(c.links)), failsBelow: make([]uint64, len(c.links))}
	unseen, seen := make([]float64, len(c.links)), make([]float64, len(c.links))
	for i, l := range c.links {
		q := c.failure(i, class.factor)
		step := firstOdds{stuck: q * l.sharedCause, falseAlarm: l.falseAlarm, trouble: q + (1-q)*l.falseAlarm}
		if step.stuck < 1 {
			step.fails = (q - step.stuck) / (1 - step.stuck)
		}
		o.failsBelow[i] = outputBelow(step.fails)
		o.steps[i], unseen[i], seen[i] = step, hazardOf(step.trouble), hazardOf(step.troubleAgain())
	}
	o.unseen, o.seen = newHazard(unseen), newHazard(seen)
	return o
}

// troubleAgain is the chance that a visit to a step that is not stuck is not clean.
func (o *firstOdds) troubleAgain() float64 { return o.fails + (1-o.fails)*o.falseAlarm }

// A hazard finds the next step with trouble in one draw. The steps from i up
// to j are all clean with chance exp(before[i] - before[j]).
type hazard struct {
	before []float64
	guide  []int32 // where to start looking, for each slice of the total
	scale  float64
}

func hazardOf(trouble float64) float64 {
	const certain = 64 // no exponential draw comes near it
	return min(-math.Log1p(-trouble), certain)
}

func newHazard(amounts []float64) hazard {
	n := len(amounts)
	slices := min(16*n, 1<<14)
	h := hazard{before: make([]float64, n+1), guide: make([]int32, slices+1)}
	for i, amount := range amounts {
		h.before[i+1] = h.before[i] + amount
	}
	if h.before[n] < 1e-200 {
		return h
	}
	h.scale = float64(slices) / h.before[n]
	step := 0
	for slice := range h.guide {
		for step < n-1 && int(h.before[step+1]*h.scale) < slice {
			step++
		}
		h.guide[slice] = int32(step)
	}
	return h
}

// next returns the first step with trouble in [from, to), or to, given a draw
// from the exponential distribution.
func (h *hazard) next(from, to int, draw float64) int {
	target := h.before[from] + draw
	if target >= h.before[to] {
		return to
	}
	step := max(from, int(h.guide[int(target*h.scale)]))
	for h.before[step+1] <= target {
		step++
	}
	return step
}
