package engine

import (
	"fmt"
	"math"
	"slices"

	"github.com/agentodds/agentodds/engine/internal/chain"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/numparse"
	"github.com/agentodds/agentodds/internal/text"
)

// Key names one setting. Store a key by its name.
type Key int

// The settings. docs/settings.md describes each, and [Keys] gives their order.
// A new one goes last, since released programs may hold these numbers.
const (
	Steps Key = iota
	StepSuccess
	Retries
	Recall
	SharedCause
	Checkpoint
	Restarts
	TaskCount
	Seed
	FailureScale
	Drift
	FreshContext
	HardShare
	HardFactor
	FalseAlarm
	RetrySuccess
	Backoff
	Jitter
	Outage
	Fallbacks
	FallbackSuccess
	FallbackOverlap
	DependencyShare
	Replans
	ReplanSuccess
	Policy
	Misclassify
	Write
	LostAck
	Compensate
	AttemptCost
	CheckCost
	Unit
	AttemptSeconds
	FailureSeconds
	FallbackCost
	ReplanCost
	CheckpointCost
	LossWrong
	LossGivenUp
	RetryPool
	LostUpdates
	Breaker
	Budget
	Reserve
	EconomyCost
	EconomyFactor
	Deadline
	SLOSuccess
	SLORecoveryCost
	SLOZeroRecovery
	TaskSpread
	TimeSpread
	Snowball
	ReviewRecall
	ReviewFalseAlarm
	ReviewCost
	ReviewSeconds
	Branches
	Quorum
	Vote
	Parallel
	BackoffCap
	SLOSilentWrong
	SLOSecondsP95
	Arrivals
	Concurrency
	RateLimit
	RateWindow
	RefusalsCount
	Downtime
	CallRetries
	CallBackoff
	RetryBudget
	Circuit
	CircuitSeconds
	keyCount
)

// Unset is the value of an optional setting that has none.
const Unset = chain.Unset

// Kind says what a setting's value means.
type Kind int

// The kinds of setting. Every value but a Label is held as a float64.
const (
	Count    Kind = iota // a whole number
	Share                // a fraction from 0 to 1
	Factor               // a multiplier
	Price                // in the scenario's unit
	Duration             // in seconds
	Switch               // 0 or 1
	Choice               // an index into KeyInfo.Choices
	Label                // text
	Rate                 // so many a minute
)

// KeyInfo describes a setting. Sliders, flags, files and docs all come from it.
type KeyInfo struct {
	Name     string // in files and JSON
	Title    string // on screen
	Group    string
	Help     string
	Kind     Kind
	Default  float64
	Min, Max float64
	Choices  []string
	Stops    []float64 // where a slider rests, ascending
	PerStep  bool      // a named step may have its own value
	Core     bool      // always in sight, and always written out
	Moot     bool      // it cannot move the odds, cost or time
	Goal     string    // what an objective asks, as "success ≥"; "" for any other key
}

// Keys returns every key, in the order shown.
func Keys() []Key { return slices.Clone(keyOrder) }

// Info describes k. The caller must not change its slices.
func (k Key) Info() KeyInfo { return keyTable[k].KeyInfo }

// String returns the key's name.
func (k Key) String() string { return keyTable[k].Name }

// ParseKey finds a key by name, whatever its letter case and with "-" for "_".
// The error for an unknown name suggests the nearest.
func ParseKey(name string) (Key, error) {
	return byName("key", name, keyOrder)
}

func byName[T fmt.Stringer](what, name string, all []T) (none T, _ error) {
	names := make([]string, len(all))
	for i, item := range all {
		names[i] = item.String()
	}
	if i := slices.Index(names, text.Fold(name)); i >= 0 {
		return all[i], nil
	}
	return none, fmt.Errorf("unknown %s %q; the nearest is %s", what, text.Shorten(name, 40), text.Nearest(name, names))
}

// Range says in words which values k takes.
func (k Key) Range() string {
	info := &keyTable[k]
	span := numfmt.Count(int(info.Min)) + " to " + numfmt.Count(int(info.Max))
	switch info.Kind {
	case Count:
		span = "a whole number from " + span
	case Share:
		span = numparse.ShareRange
	case Factor, Price:
		span = "a number from " + span
	case Rate:
		span = "a number a minute from " + numfmt.Plain(info.Min) + " to " + numfmt.Count(int(info.Max))
	case Duration:
		span = "a time from " + span + " s"
	case Switch:
		span = "true or false"
	case Choice:
		span = text.List(info.Choices, "or")
	case Label:
		span = fmt.Sprintf("text of 1 to %d characters", longestUnit)
	}
	if k.isOptional() {
		span += ", or unset"
	}
	return span
}

// Format writes a value of k as a slider shows it.
func (k Key) Format(value float64) string {
	info := &keyTable[k]
	switch {
	case value == Unset:
		return "unset"
	case value == 0 && (info.switchable || info.Kind == Switch):
		return "off"
	case info.Kind == Switch:
		return "on"
	case info.Kind == Choice:
		return info.Choices[int(value)]
	case info.isIdentifier:
		return numfmt.Plain(value)
	case info.Kind == Count:
		return numfmt.Count(int(value))
	case info.Kind == Share:
		return formatShare(value)
	case info.Kind == Factor:
		return formatAmount(value) + "×"
	case info.Kind == Duration:
		return formatAmount(value) + " s"
	}
	return formatAmount(value)
}

// formatShare keeps the digits that were typed, where they are few.
func formatShare(share float64) string {
	if typed := numfmt.Plain(numfmt.Tidy(share * 100)); len(typed) <= 7 && (typed != "100" || share == 1) {
		return typed + "%"
	}
	return numfmt.Percent(share)
}

func formatAmount(amount float64) string {
	if typed := numfmt.Plain(amount); len(typed) <= 7 && amount != math.Trunc(amount) {
		return typed
	}
	return numfmt.Short(amount)
}

// isOptional reports whether k may be Unset.
func (k Key) isOptional() bool { return keyTable[k].Default == Unset }

func (k Key) accepts(value float64) bool {
	info := &keyTable[k]
	if value == Unset {
		return k.isOptional()
	}
	whole := info.Kind == Count || info.Kind == Switch || info.Kind == Choice
	return info.Kind != Label && value >= info.Min && value <= info.Max && (!whole || value == math.Trunc(value))
}

func (k Key) rangeError(got string) error { return rangeError(k.String(), k.Range(), got) }

func rangeError(name, takes, got string) error {
	return fmt.Errorf("%s must be %s, not %q", name, takes, text.Shorten(got, 40))
}
