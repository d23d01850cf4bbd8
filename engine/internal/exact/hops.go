package exact

import "github.com/agentodds/agentodds/engine/internal/chain"

// addHops carries the successes through the chain once more, with each
// state's chance split by the hops taken so far.
func (w *walk) addHops(s *sums) {
	restarts, size := w.Restarts, triangleSize(w.Restarts)
	state, step := make([]hopWeights, size), make([]hopWeights, size)
	state[0][0] = 1
	for i, odds := range w.steps {
		if i == 0 || odds != w.steps[i-1] {
			setFineHops(step, restarts, odds.visits)
		}
		for r := 1; r <= restarts && w.Links[i].Resume == i; r++ {
			for k := 1; k <= r; k++ {
				state[at(r, k)] = state[at(r-k, 0)]
			}
		}
		forwardHops(state, step, restarts)
	}
	for r := 0; r <= restarts; r++ {
		for hops, weight := range state[at(r, 0)] {
			s.hops[min(hops+r, chain.HopBins-1)] += w.share * weight
		}
	}
}

// setFineHops is triangle.setFine with hops.
func setFineHops(step []hopWeights, restarts int, visits []visitOdds) {
	clear(step)
	for i := range visits {
		v := &visits[i]
		if v.fine.chance == 0 {
			continue
		}
		var stops, moves [chain.MaxRestarts + 1]hopWeights // moves includes the pass that finishes
		stops[0][0] = 1
		moves[0] = v.fine.hops
		for n := 1; n <= restarts; n++ {
			stops[n].addProduct(&stops[n-1], &v.quietStop.hops, 1)
			moves[n].addProduct(&moves[n-1], &v.quietMove.hops, 1)
		}
		for k := 0; k <= restarts; k++ {
			for d := 0; d <= k; d++ {
				step[at(k, d)].addProduct(&stops[d], &moves[k-d], v.chance*binomial[at(k, d)])
			}
		}
	}
}

// forwardHops is triangle.forward with hops.
func forwardHops(state, step []hopWeights, restarts int) {
	for r := 0; r <= restarts; r++ {
		for left := 0; left <= r; left++ {
			var sum hopWeights
			for k := left; k <= r; k++ {
				sum.addProduct(&state[at(r, k)], &step[at(k, k-left)], 1)
			}
			for hops, weight := range sum {
				state[at(r, left)][hops] = flush(weight)
			}
		}
	}
}
