package exact

import (
	"slices"

	"github.com/agentodds/agentodds/engine/internal/chain"
)

// visitChances are how likely a task is to make one kind of visit to a stage.
type visitChances struct {
	made    byRestarts // by the restarts that it has used by then
	givesUp float64    // it is made with no restart left, and stops
}

// eachVisit reports the chances of each kind of visit to each stage. The passes
// before that visit must all stop somewhere in the phase.
func (w *walk) eachVisit(report func(step int, v *visitOdds, chances *visitChances)) {
	n := len(w.groups)
	// The chance that the passes of a group all stop in the rest of the phase:
	// after this stage, from it on, and from it on with one cause.
	allStop, fromHere, withCause := make([]float64, n), make([]float64, n), make([]float64, n)
	var passing []kernel // by cause
	var chances visitChances
	for i, st := range slices.Backward(w.stages) {
		if st.endsPhase {
			w.setDone(allStop, 1)
		}
		if i == len(w.stages)-1 || st.stageOdds != w.stages[i+1].stageOdds {
			passing = w.setPassing(passing, st.visits)
		}
		clear(fromHere)
		for j := range st.visits {
			w.pullBack(withCause, allStop, passing[j])
			for g, chance := range withCause {
				fromHere[g] += chance
			}
			chances = w.chancesOf(&st.visits[j], w.finishing[i], withCause)
			report(st.step, &st.visits[j], &chances)
		}
		allStop, fromHere = fromHere, allStop
	}
}

// setPassing gives each cause a kernel for the passes that are to stop, alone. It reuses those given.
func (w *walk) setPassing(kernels []kernel, visits []visitOdds) []kernel {
	for i := range visits {
		if i == len(kernels) {
			kernels = append(kernels, w.newKernel())
		}
		clear(kernels[i])
		w.add(kernels[i], visits[i].chance, &visits[i].all, unchanged)
	}
	return kernels
}

func (w *walk) chancesOf(v *visitOdds, before states, allStop []float64) (chances visitChances) {
	for r := range w.Restarts + 1 {
		chances.made[r] = w.share * kernel(w.row(before, r)).dot(allStop)
	}
	for g, weight := range w.row(before, w.Restarts) {
		stops := v.all[stopsClean]
		if w.groups[g].lastMarked {
			stops = v.all[stopsMarked]
		}
		chances.givesUp += w.share * weight * allStop[g] * stops
	}
	return chances
}

// addMeans adds what is counted over all tasks.
func (w *walk) addMeans(s *sums) {
	w.eachVisit(func(step int, v *visitOdds, chances *visitChances) {
		visits := 0.0
		for _, chance := range chances.made[:w.Restarts+1] {
			visits += chance
		}
		s.Attempts += visits * v.attempts
		s.Cost += visits * v.cost
		s.Seconds += visits * v.seconds
		for slot := range v.tried {
			s.Tried[slot] += visits * v.tried[slot]
			s.Resolved[slot] += visits * v.resolved[slot]
		}
		s.GivenUp += chances.givesUp
		s.Steps[step].GivenUp += chances.givesUp
	})
	for i, st := range w.stages {
		if st.endsPhase {
			s.Cost += w.share * w.complete(w.finishing[i+1]) * w.SaveCost(st.step)
		}
	}
}

// addZeroRecovery takes one pass through the chain, with no hop.
func (w *walk) addZeroRecovery(s *sums) {
	clean, marked := w.share, 0.0
	for _, st := range w.stages {
		if st.beginsPhase {
			clean, marked = clean+marked, 0
		}
		var smooth moveOdds
		for i := range st.visits {
			v := &st.visits[i]
			for way, chance := range v.smooth {
				smooth[way] += v.chance * chance
			}
			stops := v.all[stopsClean] > 0 || marked > 0 && v.all[stopsMarked] > 0
			s.canHop = s.canHop || stops || v.tried != [chain.RungSlots]float64{}
		}
		marked = chain.Both(clean, smooth[getsMarked]) + chain.Both(marked, smooth[staysMarked])
		clean = chain.Both(clean, smooth[staysClean])
	}
	s.ZeroRecovery += clean + marked
}
