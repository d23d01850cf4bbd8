package chain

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
