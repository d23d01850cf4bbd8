package exact

import "github.com/agentodds/agentodds/engine/internal/chain"

// SuccessByLength returns the success of each prefix of the chain.
func SuccessByLength(c *chain.Chain) []float64 {
	success := make([]float64, len(c.Links))
	certain := len(success) // steps that nothing can go wrong in
	t := triangles(2, c.Restarts)
	state, step := t[0], t[1]
	for _, class := range c.Classes() {
		clear(state)
		state[0] = 1
		cursor := newOddsCursor(c, class)
		floor := chain.Negligible
		for i := range c.Links {
			if cursor.moveTo(i) {
				step.setFine(c.Restarts, cursor.visits)
				if canFail(cursor.visits) {
					certain = min(certain, i)
				}
				if step[0] == 0 {
					floor = 0
				}
			}
			if c.Links[i].Resume == i {
				state.beginPhase(c.Restarts)
			}
			state.forward(c.Restarts, state, step)
			success[i] += max(class.Share*state.complete(c.Restarts), floor)
		}
	}
	for i := range success {
		success[i] = min(success[i], chain.AlmostOne)
	}
	for i := range certain {
		success[i] = 1
	}
	return success
}

// A Score is what a search of policies needs of one.
type Score struct{ Success, Cost, TotalCost float64 }

// ByRestarts scores the chain with each number of restarts, from 0 to its own.
// Up to its rth restart, a task runs the same however many it is allowed.
func ByRestarts(c *chain.Chain) []Score {
	var success, finished, cost powers // of the tasks that use just r restarts
	n, canFail := len(c.Links), false
	scores := make([]Score, c.Restarts+1)
	for _, class := range c.Classes() {
		w := newWalk(c, class)
		canFail = canFail || w.canFail
		w.eachVisit(func(_ int, v *visitOdds, byRestarts *powers) {
			for r := range scores {
				cost[r] += byRestarts[r] * v.cost
			}
		})
		for r := range scores {
			success[r] += class.Share * w.fine[n][at(r, 0)]
			finished[r] += class.Share * w.finishing[n][at(r, 0)]
			for i := 0; i < n && c.CheckpointCost > 0; i++ {
				cost[r] += class.Share * w.finishing[i+1][at(r, 0)] * c.SaveCost(i)
			}
		}
	}
	var successSoFar, finishedSoFar, costSoFar float64
	for r := range scores {
		successSoFar += success[r]
		finishedSoFar += finished[r]
		costSoFar += cost[r]
		losses := (finishedSoFar-successSoFar)*c.LossWrong + (1-finishedSoFar)*c.LossGivenUp
		scores[r] = Score{settle(successSoFar, successSoFar > 0, canFail), costSoFar, costSoFar + losses}
	}
	return scores
}

// Work is about how long ByRestarts takes, counted in simulated attempts.
// SuccessByLength takes half of that.
func Work(c *chain.Chain) float64 {
	const perStep, perState, perCause, perRung = 4, 0.7, 6, 2.5
	states, classes := float64(triangleSize(c.Restarts)), c.Classes()
	work := float64(len(c.Links)) * (perStep + perState*states)
	cursor := newOddsCursor(c, classes[0])
	for i, l := range c.Links {
		if !cursor.changesAt(i) {
			continue
		}
		causes := 1.0
		for _, share := range [...]float64{1, l.DependencyShare, l.FallbackOverlap} {
			if share*l.SharedCause > 0 {
				causes++
			}
		}
		work += causes * (perCause + perState*states/3 + perRung*float64(1+l.Retries+l.Fallbacks+l.Replans))
	}
	return work * float64(len(classes))
}
