package engine

import (
	"slices"

	"github.com/agentodds/agentodds/engine/internal/chain"
)

// Slot is a step's place on the ideal path, on which nothing fails and every
// attempt takes its mean time.
type Slot struct {
	Awaits     []int   // the steps of its own phase that end before it starts
	Start, End float64 // seconds on the task's clock
	Critical   bool    // any delay here delays the task

	Branches, Quorum int // as they apply: 1 and 1 for a plain step
	Vote             bool

	// If the step ends a phase that is Reviewed, the review follows all of that phase.
	Reviewed               bool
	ReviewStart, ReviewEnd float64
}

func newSchedule(c *chain.Chain) []Slot {
	ends := c.Ends(func(l *chain.Link) float64 { return l.AttemptSeconds })
	slots := make([]Slot, len(c.Links))
	phaseStart := 0.0
	for i, l := range c.Links {
		slot := Slot{Awaits: c.Awaited(i), Start: phaseStart, End: phaseStart + ends[i], Branches: l.Branches, Quorum: l.Quorum, Vote: l.Vote && l.Branches > 1}
		for _, before := range slot.Awaits {
			slot.Start = max(slot.Start, slots[before].End)
		}
		slots[i] = slot
		if !c.EndsPhase(i) {
			continue
		}
		phaseStart += slices.Max(ends[l.Resume : i+1])
		markCritical(slots, l.Resume, i, phaseStart)
		if l.Reviewed {
			slots[i].Reviewed = true
			slots[i].ReviewStart = phaseStart
			phaseStart += l.Review.Seconds
			slots[i].ReviewEnd = phaseStart
		}
	}
	return slots
}

// markCritical follows the steps of a phase back from those that end last.
func markCritical(slots []Slot, first, last int, phaseEnd float64) {
	meet := func(end, start float64) bool { return start-end <= 1e-9*max(1, start) }
	for i := last; i >= first; i-- {
		slot := &slots[i]
		slot.Critical = slot.Critical || meet(slot.End, phaseEnd)
		for _, before := range slot.Awaits {
			if slot.Critical && meet(slots[before].End, slot.Start) {
				slots[before].Critical = true
			}
		}
	}
}
