// Package task is the rules of one task, as a state that can pause.
//
// A task does one thing at a time: it begins an attempt, or ends one. It says
// when the next is due, and its driver says when it happens:
//
//	for t.Begin(); !t.Ended(); {
//		t.Advance(t.Due())
//	}
//
// Between two calls the driver may run other tasks, and it may hold this one
// past its due time. It also brings the dice, and reads the Account at the end.
// skip.go has the fast path, for a driver whose tasks never meet.
package task

import (
	"slices"

	"github.com/agentodds/agentodds/engine/internal/chain"
	"github.com/agentodds/agentodds/internal/grade"
)

// Dice decide all that the rules leave to chance.
type Dice interface {
	// Roll is true with that chance. It draws even at 0 and at 1.
	Roll(chance float64) bool
	// Spread draws from [0.5, 1.5).
	Spread() float64
}

// Maybe rolls only when in doubt, so that a rule that is off draws nothing.
func Maybe(dice Dice, chance float64) bool { return chance > 0 && (chance >= 1 || dice.Roll(chance)) }

// A Task is one task under way. Begin makes it the next.
type Task struct {
	Account
	Log *Log // if set, it is given every event

	plan *Plan
	dice Dice
	odds []StepOdds // of its class
	position
	visit      visit
	stuck      []stuckness // by step
	landings   []uint8     // by step, counted up to 2
	stuckSteps []int       // in order
}

// position is where a task is, and what it does next.
type position struct {
	stage    stage
	due      float64
	step     int
	opening  Opening // of the next visit
	drawn    int     // the steps before this are known to be stuck or not
	restarts int     // used
	retries  int     // taken from the pool
	vain     bool    // it has given up, and no breaker stops it
}

type stage uint8

const (
	atStep     stage = iota // a visit and its first attempt are next
	waiting                 // for a rung's attempt to begin
	attempting              // until the attempt ends
	ended
)

type stuckness struct {
	cause        chain.Cause
	fallbackDown bool
}

// New returns a task that is yet to begin.
func New(p *Plan, dice Dice) *Task {
	n := len(p.Links)
	return &Task{plan: p, dice: dice, stuck: make([]stuckness, n), landings: make([]uint8, n)}
}

// Begin forgets the last task, and draws the class of the next. Its clock starts at 0.
func (t *Task) Begin() {
	for _, i := range t.stuckSteps {
		t.stuck[i] = stuckness{}
	}
	if len(t.plan.writes) > 0 {
		clear(t.landings)
	}
	t.stuckSteps = t.stuckSteps[:0]
	t.Spoiled = t.Spoiled[:0]
	t.position = position{}
	t.Charges = t.Charges[:0]
	t.Totals = Totals{}
	if len(t.plan.Odds) > 1 {
		t.drawClass()
	}
	t.odds = t.plan.Odds[t.Class].Steps
}

// drawClass tosses a coin for each bit of the grade.
func (t *Task) drawClass() {
	if t.plan.HasHardAndEasy() && t.dice.Roll(t.plan.HardShare) {
		t.Class = 1
	}
	if t.plan.TaskSpread <= 1 {
		return
	}
	for range grade.Bits {
		t.Class *= 2
		if t.dice.Roll(0.5) {
			t.Class++
		}
	}
}

// Ended reports whether the task is over, and its Account final.
func (t *Task) Ended() bool { return t.stage == ended }

// Attempting reports whether the next thing is to end an attempt, and not to begin one.
func (t *Task) Attempting() bool { return t.stage == attempting }

// Due is the time on the task's clock at which it does the next thing, or
// meets its deadline.
func (t *Task) Due() float64 {
	if t.due > t.plan.mostSeconds {
		return t.plan.Deadline
	}
	return t.due
}

// Advance does that thing, at a time no sooner than it is due. A delay is time
// that passes: it counts against the deadline, and outlasts an outage. It adds
// to the wait before an attempt, or to the attempt that it keeps from ending.
func (t *Task) Advance(now float64) {
	if t.Ended() {
		return
	}
	delay := max(now-t.due, 0)
	t.due = max(now, t.due)
	t.reachDue()
	switch t.stage {
	case atStep:
		t.beginVisit(delay)
	case waiting:
		t.beginAttempt(delay)
	case attempting:
		t.visit.seconds += delay
		t.Log.prolong(delay)
		t.endAttempt()
	case ended:
	}
}

// reachDue moves the clock on, and stops a task that is then past its deadline.
func (t *Task) reachDue() {
	t.Clock = t.due
	if t.due > t.plan.mostSeconds {
		t.stop(PastDeadline)
	}
}

// goTo makes a step the next, or finishes a task that is past its last.
func (t *Task) goTo(step int) {
	t.step = step
	t.stage = atStep
	if step == len(t.odds) {
		t.finish()
	}
}

func (t *Task) finish() {
	t.stage = ended
	if t.vain {
		t.giveUp()
		return
	}
	if t.Duplicates > 0 {
		t.spoilDuplicated()
	}
	if len(t.Spoiled) > 0 {
		t.Outcome = SilentlyWrong
	}
}

func (t *Task) spoilDuplicated() {
	marked := t.Spoiled
	for _, step := range t.plan.writes {
		if _, found := slices.BinarySearch(marked, step); !found && t.landings[step] == 2 {
			t.Spoiled = append(t.Spoiled, step)
		}
	}
}

// exhaust is for a step that has nothing left to try.
func (t *Task) exhaust() {
	switch {
	case t.vain:
		t.goTo(t.step + 1)
	case t.restarts < t.plan.Restarts:
		t.restart()
	default:
		t.GaveUpAt = t.step
		t.note(OutOfRestarts, t.step, 0)
		if t.plan.Breaker {
			t.giveUp()
			return
		}
		t.vain = true
		t.goTo(t.step + 1)
	}
}

func (t *Task) restart() {
	resume := t.plan.Links[t.step].Resume
	t.restarts++
	t.Hops++
	t.Charges = append(t.Charges, Charge{t.step, t.plan.redoCost[t.step], Hop{Kind: chain.Restart, Slot: NoRung}})
	kept, _ := slices.BinarySearch(t.Spoiled, resume)
	t.Spoiled = t.Spoiled[:kept]
	t.note(Restarted, t.step, t.restarts)
	t.goTo(resume)
}

// stop is for a task that has met the budget or the deadline.
func (t *Task) stop(why EventType) {
	if why == PastDeadline {
		t.Clock = t.plan.Deadline
	}
	t.note(why, t.step, 0)
	if !t.vain {
		t.GaveUpAt = t.step
	}
	t.giveUp()
}

func (t *Task) giveUp() {
	t.stage = ended
	t.Outcome = GaveUp
	for _, step := range slices.Backward(t.plan.writes) {
		if t.landings[step] > 0 {
			t.LeftWritten++
			t.note(WriteLeft, step, t.LeftWritten)
		}
	}
}

func (t *Task) wouldDuplicate(step int) bool {
	return t.plan.Links[step].Write == chain.Blind && t.landings[step] > 0
}

// land records a write, and reports whether it is a duplicate.
func (t *Task) land(step int) bool {
	if t.wouldDuplicate(step) {
		t.Duplicates++
		t.landings[step] = 2
		return true
	}
	t.landings[step] = 1
	return false
}
