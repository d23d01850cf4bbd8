package exact

import (
	"slices"
)

// addOutcomes walks back, and finds at each stage the tasks that it spoils and
// what the successes spend on it.
func (w *walk) addOutcomes(s *sums) {
	s.Success += w.share * w.complete(w.fine[len(w.stages)])
	after := w.newStates(3)
	fineAfter, finishingAfter, spare := after[0], after[1], after[2]
	around, spoiled, scratch := w.newKernel(), w.newKernel(), w.newKernel()
	w.setEnd(fineAfter)
	w.setEnd(finishingAfter)
	redo := w.RedoCosts()
	for i, st := range slices.Backward(w.stages) {
		if i == len(w.stages)-1 || st.stageOdds != w.stages[i+1].stageOdds {
			w.setSpoiled(spoiled, st.visits, scratch)
		}
		w.setAround(around, w.fine[i], finishingAfter) // the first step to go wrong
		s.SilentWrong += w.share * around.dot(spoiled)
		w.setAround(around, w.finishing[i], finishingAfter)
		s.Steps[st.step].Marks += w.share * around.dot(spoiled)
		w.setAround(around, w.fine[i], fineAfter)
		w.addRecoveryCost(s, st, around, redo[st.step], scratch)

		w.backward(fineAfter, st.fine, spare)
		w.backward(finishingAfter, st.finishing, spare)
		if st.beginsPhase {
			w.endPhase(fineAfter)
			w.endPhase(finishingAfter)
		}
	}
}

// addRecoveryCost charges a step with the rungs and the restarts of one stage.
func (w *walk) addRecoveryCost(s *sums, st stage, around kernel, redo float64, scratch kernel) {
	if st.isReview {
		redo += w.Links[st.step].Review.Cost
	}
	part := &s.Steps[st.step]
	for j := range st.visits {
		v := &st.visits[j]
		finishes, met := w.expectedVisits(v, around, scratch)
		stops := met[stopsClean] + met[stopsMarked]
		for kind := range s.rungs {
			spent := finishes*v.fine.meanSpent(kind) + stops*v.quietStop.meanSpent(kind) +
				met[staysClean]*v.quietRight.meanSpent(kind) + met[getsMarked]*v.quietWrong.meanSpent(kind) + met[staysMarked]*v.quietMove.meanSpent(kind)
			s.rungs[kind] += spent
			part.RecoveryCost += spent
		}
		s.redone += stops * redo
		part.RecoveryCost += stops * redo
	}
}

// expectedVisits is the expected number of such visits by successful tasks: in the pass that finishes, and by way in
// the passes that stop.
func (w *walk) expectedVisits(v *visitOdds, around, scratch kernel) (finishes float64, met passOdds) {
	clear(scratch)
	w.add(scratch, w.share*v.chance, &v.quiet, v.fineMoves())
	for i, chance := range scratch {
		weight := chance * around[i]
		finishes += weight
		for way, passes := range w.transitions[i].passes {
			met[way] += weight * float64(passes)
		}
	}
	return finishes, met
}
