package exact

import (
	"slices"

	"github.com/agentodds/agentodds/engine/internal/chain"
)

// eachVisit reports how likely a task is to make each kind of visit to each
// step, by the number of restarts that it has used by then. The passes before
// that visit must all stop somewhere in the phase.
func (w *walk) eachVisit(report func(step int, v *visitOdds, byRestarts *powers)) {
	restarts := w.Restarts
	stops := make(triangle, triangleSize(restarts))
	var allStop powers // the chance that k passes stop in the rest of the phase
	for i, odds := range slices.Backward(w.steps) {
		if w.Links[i].Checkpoint || i == len(w.steps)-1 {
			allStop = powers{1}
		}
		var fromHere powers
		for j := range odds.visits {
			v := &odds.visits[j]
			clear(stops)
			stops.addStops(restarts, v.chance, v.stop, v.move)
			var byRestarts powers
			for k := 0; k <= restarts; k++ {
				chance := 0.0
				for d := 0; d <= k; d++ {
					chance += stops[at(k, d)] * allStop[k-d]
				}
				fromHere[k] += flush(chance)
				for r := k; r <= restarts; r++ {
					byRestarts[r] += w.share * w.finishing[i][at(r, k)] * chance
				}
			}
			report(i, v, &byRestarts)
		}
		allStop = fromHere
	}
}

// addMeans adds what is counted over all tasks.
func (w *walk) addMeans(s *sums) {
	w.eachVisit(func(i int, v *visitOdds, byRestarts *powers) {
		visits := 0.0
		for _, chance := range byRestarts[:w.Restarts+1] {
			visits += chance
		}
		s.Attempts += visits * v.attempts
		s.Cost += visits * v.cost
		s.Seconds += visits * v.seconds
		for slot := range v.tried {
			s.Tried[slot] += visits * v.tried[slot]
			s.Resolved[slot] += visits * v.resolved[slot]
		}
		s.GivenUp += byRestarts[w.Restarts] * v.stop
		s.Steps[i].GivenUp += byRestarts[w.Restarts] * v.stop
	})
	noHop := w.share
	for i, odds := range w.steps {
		s.Cost += w.share * w.finishing[i+1].complete(w.Restarts) * w.SaveCost(i)
		noHop = chain.Both(noHop, unflagged(odds.visits))
	}
	s.ZeroRecovery += noHop
}

// unflagged is the chance that a step's first attempt is not flagged.
func unflagged(visits []visitOdds) float64 {
	chance, flagged := 0.0, false
	for i := range visits {
		v := &visits[i]
		chance += v.chance * v.unflagged
		flagged = flagged || v.stop > 0 || v.tried != [chain.RungSlots]float64{}
	}
	return settle(chance, chance > 0, flagged)
}
