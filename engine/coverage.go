package engine

import (
	"slices"

	"github.com/agentodds/agentodds/engine/internal/exact"
	"github.com/agentodds/agentodds/internal/stats"
)

// lacksClosedForm reports whether every figure has to be simulated. [Settings.WhySimulated] gives the reason.
func (s Settings) lacksClosedForm() bool { return s.whyNoClosedForm() != "" }

func (s *Settings) whyNoClosedForm() string {
	switch {
	case s.isSet(Arrivals):
		return "Load ties the tasks together"
	case s.uses(Snowball):
		return "A snowball ties the steps together"
	case s.hasLimits():
		return "A limit ties the steps together"
	case s.has(Write, writeBlind) && s.overlaps():
		return "Parallel steps decide how often a blind write lands"
	case s.isTooSlow():
		return "Reviews or branches at this size would take seconds to work out"
	}
	return ""
}

func (s *Settings) hasLimits() bool {
	return slices.ContainsFunc(limits, func(k Key) bool { return s.values[k] != keyTable[k].Default })
}

func (s *Settings) isTooSlow() bool {
	return (s.hasReviews() || s.hasBranches()) && exact.IsTooSlow(s.resolve())
}

// WhySimulated says what is simulated for lack of a closed form, and why, as a
// sentence with no full stop. It is "" where nothing is.
func (s Settings) WhySimulated() string {
	if why := s.whyNoClosedForm(); why != "" {
		return why + ", so there is no closed form"
	}
	return [...]string{
		lacksHops:    "With reviews, the count of recovery actions has no closed form",
		lacksTime:    "With branches, time and the count of recovery actions have no closed form",
		lacksAmounts: "With parallel steps, only the odds have a closed form",
	}[s.gap()]
}

// A gap is what a partial closed form lacks. Each value includes those before it.
type gap int

const (
	lacksNothing gap = iota
	lacksHops
	lacksTime
	lacksAmounts // all but the outcomes
)

func (s *Settings) gap() gap {
	switch {
	case s.overlaps():
		return lacksAmounts
	case s.hasBranches():
		return lacksTime
	case s.hasReviews():
		return lacksHops
	}
	return lacksNothing
}

// contains reports whether the gap leaves f without a closed form.
func (g gap) contains(f Figure) bool {
	isOutcome := f.IsShare() && f != ZeroRecovery
	return g == lacksAmounts && !isOutcome || g == lacksTime && f.IsTime()
}

// needsEstimate reports whether a simulation is needed besides the closed form, for the gap or for an
// objective.
func (s *Settings) needsEstimate() bool { return s.isSet(SLOSecondsP95) || s.gap() >= lacksTime }

// basisOf is where a figure of s comes from.
func (s *Settings) basisOf(f Figure) stats.Basis {
	if f.SimulatedOnly() || s.lacksClosedForm() || s.gap().contains(f) {
		return stats.Simulated
	}
	return stats.Exact
}

// overlaps reports whether two steps may be under way at once.
func (s Settings) overlaps() bool {
	return s.values[Parallel] == 1 && s.named != nil && s.resolve().Overlaps
}

func (s *Settings) hasReviews() bool {
	return s.anywhere(ReviewRecall, func(recall float64) bool { return recall != Unset })
}

func (s *Settings) hasBranches() bool {
	if s.named == nil {
		return s.values[Branches] > 1 && s.values[Write] == writeNone
	}
	return slices.ContainsFunc(s.named, func(step Step) bool { return s.valueAt(&step, Branches) > 1 && s.valueAt(&step, Write) == writeNone })
}
