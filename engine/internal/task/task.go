// Package task is the rules of one task. They say what happens to a branch, a
// visit or a review. Two schedules say when:
//
//   - An Agenda holds all that is under way, and can pause between any two things.
//   - fastpath.go is the fast path, for a task that does one thing at a time and shares no provider.
//
// The driver supplies the Rand and any Provider, and reads the Account at the end.
package task

import (
	"slices"

	"github.com/agentodds/agentodds/engine/internal/chain"
	"github.com/agentodds/agentodds/internal/difficulty"
)

// Rand is the source of a task's randomness.
type Rand interface {
	// Roll is true with that chance. It draws even at 0 and at 1.
	Roll(chance float64) bool
	// Spread draws from [0.5, 1.5).
	Spread() float64
	// Normal draws from the standard normal distribution.
	Normal() float64
}

// Maybe draws only for a chance strictly between 0 and 1, so that a rule that is off leaves the stream alone.
func Maybe(rng Rand, chance float64) bool { return chance > 0 && (chance >= 1 || rng.Roll(chance)) }

// A Task is one task under way. Begin makes it the next.
type Task struct {
	Account
	Log      *Log     // if set, it is given every event
	Provider Provider // if set, attempts need its calls, and the task needs an Agenda

	plan *Plan
	rng  Rand
	odds []StepOdds // of its class
	position
	branch     branch      // the only one, on the fast path
	stuck      []stuckness // by step
	landings   []uint8     // by step, counted up to 2
	stuckSteps []int       // in order
}

// position is how far a task is.
type position struct {
	ended    bool
	step     int     // that is next, on the fast path
	opening  Opening // of the next visit
	drawn    int     // the steps before this are known to be stuck or not
	restarts int     // used
	retries  int     // taken from the pool
	vain     bool    // it has given up, and no breaker stops it
	// The attempts that failed in the context: so far, and at the last checkpoint.
	failures, savedFailures int
}

type stuckness struct {
	cause        chain.Cause
	fallbackDown bool
}

// New returns a task that is yet to begin.
func New(p *Plan, rng Rand) *Task {
	n := len(p.Links)
	return &Task{plan: p, rng: rng, stuck: make([]stuckness, n), landings: make([]uint8, n)}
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
	if t.plan.HasHardAndEasy() && t.rng.Roll(t.plan.HardShare) {
		t.Class = 1
	}
	if t.plan.TaskSpread <= 1 {
		return
	}
	for range difficulty.Bits {
		t.Class *= 2
		if t.rng.Roll(0.5) {
			t.Class++
		}
	}
}

// Ended reports whether the task is over, and its Account final.
func (t *Task) Ended() bool { return t.ended }

// reach moves the clock on to when the branch is due. It reports false, and
// stops the task, if that is past its deadline.
func (t *Task) reach(b *branch) bool {
	t.Clock = b.due
	if b.due > t.plan.mostSeconds {
		t.stop(PastDeadline, b.step)
	}
	return !t.ended
}

func (t *Task) finish() {
	t.ended = true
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

// passCheckpoint pays for and takes any checkpoint after a step that has passed, with its review.
func (t *Task) passCheckpoint(step int) {
	t.Cost += t.plan.path[step].saveCost
	if !t.plan.Links[step].Checkpoint {
		return
	}
	if t.plan.FreshContext {
		t.failures = 0
	}
	t.savedFailures = t.failures
}

// restartOrGiveUp ends a pass at a step that is exhausted or that a review flagged; redone is the cost of the pass's
// first attempts. It reports whether the task restarts. Otherwise it has given up, or runs on in vain.
func (t *Task) restartOrGiveUp(step int, redone float64, byReview bool) (restarts bool) {
	if t.restarts == t.plan.Restarts {
		t.GaveUpAt = step
		t.noteSetback(OutOfRestarts, step, 0, byReview)
		t.vain = !t.plan.Breaker && !byReview
		if !t.vain {
			t.giveUp()
		}
		return false
	}
	t.restarts++
	t.Hops++
	t.Charges = append(t.Charges, Charge{step, redone, Hop{Kind: chain.Restart, Slot: NoRung}})
	kept, _ := slices.BinarySearch(t.Spoiled, t.plan.Links[step].Resume)
	t.Spoiled = t.Spoiled[:kept]
	t.failures = t.savedFailures
	t.noteSetback(Restarted, step, t.restarts, byReview)
	return true
}

// stop is for a task that has met the budget or the deadline at that step.
func (t *Task) stop(why EventType, step int) {
	if why == PastDeadline {
		t.Clock = t.plan.Deadline
	}
	if t.plan.AtOnce {
		t.Log.cutShort(t.Clock)
	}
	t.note(why, step, 0)
	if !t.vain {
		t.GaveUpAt = step
	}
	t.giveUp()
}

func (t *Task) giveUp() {
	t.ended = true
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

// Outcome is how a task ends.
type Outcome int

// The outcomes.
const (
	Succeeded Outcome = iota
	SilentlyWrong
	GaveUp
)

// An Account holds a task's totals and charges so far. The next task reuses its slices.
type Account struct {
	Totals
	Charges []Charge
	// Spoiled holds the steps with a wrong mark, in order. A task that finishes
	// adds any others that left a duplicate.
	Spoiled []int
}

// Clone returns a deep copy.
func (a *Account) Clone() *Account {
	return &Account{a.Totals, slices.Clone(a.Charges), slices.Clone(a.Spoiled)}
}

// Totals are a task's scalar results.
type Totals struct {
	Class          int // an index into the plan's Odds
	Attempts, Hops int
	Cost, Clock    float64
	Duplicates     int
	Uncounted      int // retries that the pool lost

	// Unserved are the attempts that had no call accepted: fallbacks and, under load, others.
	Unserved, RefusedCalls int
	Queued                 float64 // seconds before it could start

	// These are set at the end.
	Outcome     Outcome
	GaveUpAt    int // the step
	LeftWritten int // steps that had landed when it gave up
}

// Calls is how many were sent.
func (t *Totals) Calls() int { return t.Attempts - t.Unserved + t.RefusedCalls }

// A Charge is cost beyond the ideal path: a hop or, with the kind First, what
// economy mode changed or a refusal left unpaid.
type Charge struct {
	Step int
	Cost float64
	Hop
}

// A Hop is a rung or a restart.
type Hop struct {
	Kind     chain.Kind
	Slot     int8  // of the rung, as in chain.Parts, or NoRung
	Resolved uint8 // 1 if the rung was right, and was not flagged
}

// NoRung is the Slot of a charge for something else.
const NoRung = -1
