package table

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/agentodds/agentodds/internal/runs"
)

// restoreOrder undoes a sort of the sheet by another column, and makes attempt
// numbers start at 1. Rows stay as they are where an attempt number comes
// twice in a step, since their order is then all that tells a restart.
func (b *builder) restoreOrder(calls []runs.Call) {
	if !b.has(attemptRole) {
		return
	}
	if slices.ContainsFunc(calls, func(c runs.Call) bool { return c.Number == 0 }) {
		for i := range calls {
			calls[i].Number++
		}
	}
	place := make(map[uint32]float64, len(calls))
	seen := make(map[[2]uint32]bool, len(calls))
	inOrder, latest := true, 0.0
	for _, call := range calls {
		attempt := [2]uint32{call.Step, uint32(call.Number)}
		if seen[attempt] {
			return
		}
		seen[attempt] = true
		if _, known := place[call.Step]; !known {
			place[call.Step] = b.stepNumber(call.Step)
			inOrder = inOrder && place[call.Step] >= latest
			latest = place[call.Step]
		}
		inOrder = inOrder && (call.Number == 1 || seen[[2]uint32{call.Step, uint32(call.Number) - 1}])
	}
	if !inOrder {
		slices.SortStableFunc(calls, func(x, y runs.Call) int {
			return cmp.Or(cmp.Compare(place[x.Step], place[y.Step]), cmp.Compare(x.Step, y.Step), cmp.Compare(x.Number, y.Number))
		})
	}
}

// stepNumber returns a step's label as a number, or 0 if it is a name.
func (b *builder) stepNumber(label uint32) float64 {
	number, _ := strconv.ParseFloat(b.set.Text(runs.Name(label)), 64)
	return number
}
