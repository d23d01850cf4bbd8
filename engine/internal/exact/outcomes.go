package exact

import (
	"slices"
)

// addOutcomes walks back, and finds at each step the tasks that it spoils and
// what the successes spend on it.
func (w *walk) addOutcomes(s *sums) {
	restarts := w.Restarts
	s.Success += w.share * w.fine[len(w.Links)].complete(restarts)
	t := triangles(5, restarts)
	fineAfter, finishingAfter, around, spoiled, scratch := t[0], t[1], t[2], t[3], t[4]
	fineAfter.setEnd(restarts)
	finishingAfter.setEnd(restarts)
	redo := w.RedoCosts()
	for i, odds := range slices.Backward(w.steps) {
		if i == len(w.steps)-1 || odds != w.steps[i+1] {
			spoiled.setSpoiled(restarts, odds.visits, scratch)
		}
		around.setAround(restarts, w.fine[i], finishingAfter) // the first step to go wrong
		s.SilentWrong += w.share * around.dot(spoiled)
		around.setAround(restarts, w.finishing[i], finishingAfter)
		s.Steps[i].Marks += w.share * around.dot(spoiled)
		around.setAround(restarts, w.fine[i], fineAfter)
		w.addRecoveryCost(s, i, around, redo[i])

		fineAfter.backward(restarts, odds.fine)
		finishingAfter.backward(restarts, odds.finishing)
		if w.Links[i].Resume == i {
			fineAfter.endPhase(restarts)
			finishingAfter.endPhase(restarts)
		}
	}
}

// setSpoiled makes t the step's odds for a task that finishes but is wrong
// here: the last pass is spoiled, or an earlier one had landed already.
func (t triangle) setSpoiled(restarts int, visits []visitOdds, scratch triangle) {
	clear(t)
	for i := range visits {
		v := &visits[i]
		t.addStops(restarts, v.chance*v.spoiled, v.stop, v.move)
		if v.stop == v.quietStop.chance && v.move == v.quietMove.chance {
			continue
		}
		clear(scratch)
		scratch.addStops(restarts, 1, v.stop, v.move)
		scratch.addStops(restarts, -1, v.quietStop.chance, v.quietMove.chance)
		for j, landed := range scratch {
			t[j] += v.chance * v.fine.chance * max(landed, 0)
		}
	}
}

// addRecoveryCost charges step i with its rungs and its restarts. The slope
// of success in an ending's chance is how often successes meet that ending.
func (w *walk) addRecoveryCost(s *sums, i int, around triangle, redo float64) {
	for j := range w.steps[i].visits {
		v := &w.steps[i].visits[j]
		stops, moves := powersOf(v.quietStop.chance, w.Restarts), powersOf(v.quietMove.chance, w.Restarts)
		var perFine, perStop, perMove float64
		for k := 0; k <= w.Restarts; k++ {
			for d := 0; d <= k; d++ {
				weight := w.share * v.chance * around[at(k, d)] * binomial[at(k, d)]
				perFine += weight * stops[d] * moves[k-d]
				perStop += weight * v.fine.chance * float64(d) * stops[max(d-1, 0)] * moves[k-d]
				perMove += weight * v.fine.chance * float64(k-d) * stops[d] * moves[max(k-d-1, 0)]
			}
		}
		for kind := range s.rungs {
			spent := perFine*v.fine.spent[kind] + perStop*v.quietStop.spent[kind] + perMove*v.quietMove.spent[kind]
			s.rungs[kind] += spent
			s.Steps[i].RecoveryCost += spent
		}
		redone := perStop * v.quietStop.chance * redo
		s.redone += redone
		s.Steps[i].RecoveryCost += redone
	}
}
