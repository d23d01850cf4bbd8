package task

import (
	"slices"

	"github.com/agentodds/agentodds/engine/internal/chain"
)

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
