package exact

import "github.com/agentodds/agentodds/engine/internal/chain"

// hopWeights is a chance split by the number of hops taken.
type hopWeights [chain.HopBins]float64

func (h *hopWeights) shares() (shares []float64) {
	total := 0.0
	for _, weight := range h {
		total += weight
	}
	for _, weight := range h {
		shares = append(shares, weight/total)
	}
	return shares
}

// lastBin is the last that matters with so many restarts, since each is a hop too.
func lastBin(restarts int) int { return max(chain.HopBins-1-restarts, 0) }

// mergedFrom returns h with all hops from last on in that one bin.
func (h hopWeights) mergedFrom(last int) hopWeights {
	for i := last + 1; i < len(h); i++ {
		h[last] += h[i]
		h[i] = 0
	}
	return h
}

// addProduct adds scale times the distribution of the hops of a and b together,
// with all from last on in that one bin, as those of a must be.
func (h *hopWeights) addProduct(a, b *hopWeights, scale float64, last int) {
	tail := 0.0
	for _, y := range b[last+1:] {
		tail += y
	}
	for i, x := range a[:last+1] {
		tail += b[last-i]
		if x == 0 {
			continue
		}
		x *= scale
		for j, y := range b[:last-i] {
			h[i+j] += x * y
		}
		h[last] += x * tail
	}
}

// addHops carries the successes through the chain once more, with each
// state's chance split by the hops taken so far. There must be no review.
func (w *walk) addHops(s *sums) {
	restarts, size := w.Restarts, at(w.Restarts+1, 0)
	state, step := make([]hopWeights, size), make([]hopWeights, size)
	state[0][0] = 1
	for i, st := range w.stages {
		if i == 0 || st.stageOdds != w.stages[i-1].stageOdds {
			setFineHops(step, restarts, st.visits)
		}
		for r := 1; r <= restarts && st.beginsPhase; r++ {
			for k := 1; k <= r; k++ {
				state[at(r, k)] = state[at(r-k, 0)].mergedFrom(lastBin(r))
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

// setFineHops is setFine with hops, by the k passes that run and the d that stop.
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
			stops[n].addProduct(new(stops[n-1].mergedFrom(lastBin(n))), &v.quietStop.hops, 1, lastBin(n))
			moves[n].addProduct(new(moves[n-1].mergedFrom(lastBin(n))), &v.quietMove.hops, 1, lastBin(n))
		}
		for d := 0; d <= restarts; d++ {
			for k := d; k <= restarts; k++ {
				last := lastBin(k)
				step[at(k, d)].addProduct(&stops[d], &moves[k-d], v.chance*choose(k, d), last)
				if last > 0 {
					stops[d][last-1] += stops[d][last]
				}
			}
		}
	}
}

// forwardHops is forward with hops.
func forwardHops(state, step []hopWeights, restarts int) {
	for r := 0; r <= restarts; r++ {
		for left := 0; left <= r; left++ {
			var sum hopWeights
			for k := left; k <= r; k++ {
				sum.addProduct(&state[at(r, k)], &step[at(k, k-left)], 1, lastBin(r))
			}
			for hops, weight := range sum[:lastBin(r)+1] {
				state[at(r, left)][hops] = flushSubnormal(weight)
			}
		}
	}
}
