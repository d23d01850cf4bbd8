package answer

import (
	"fmt"
	"slices"

	"github.com/agentodds/agentodds/engine"
)

// Branching describes a step's branches, in ever fewer letters. It is nil for a plain step.
func Branching(slot engine.Slot) []string {
	all, enough := slot.Branches, slot.Quorum
	times := fmt.Sprint("×", all)
	switch {
	case all == 1:
		return nil
	case slot.Vote && enough < all:
		return []string{fmt.Sprintf("vote, %d of %d", enough, all), fmt.Sprintf("vote %d/%d", enough, all), fmt.Sprint("vote ", all), times}
	case slot.Vote:
		return []string{fmt.Sprint("vote of ", all), fmt.Sprint("vote ", all), times}
	case enough < all:
		return []string{fmt.Sprintf("%d of %d", enough, all), fmt.Sprintf("%d/%d", enough, all), times}
	}
	return []string{fmt.Sprint("all of ", all), fmt.Sprint("all ", all), times}
}

// startsEarly reports whether a step does not wait for the one before it.
func startsEarly(r *engine.Result, step int) bool {
	return step > 0 && !r.Figures.Steps[step-1].Checkpoint && !slices.Contains(r.Schedule[step].Awaits, step-1)
}

// StepsOverlap reports whether any steps run side by side.
func StepsOverlap(r *engine.Result) bool {
	for i := range r.Schedule {
		if startsEarly(r, i) {
			return true
		}
	}
	return false
}

// IsPlainChain reports whether the steps run in a row, with no branches and no reviews.
func IsPlainChain(r *engine.Result) bool {
	return !StepsOverlap(r) && !slices.ContainsFunc(r.Schedule, func(slot engine.Slot) bool { return slot.Branches > 1 || slot.Reviewed })
}

// LengthIsFree reports whether the setting of steps gives the length, which named steps would fix.
func LengthIsFree(s engine.Settings) bool { return s.Inert(engine.Steps) == "" }
