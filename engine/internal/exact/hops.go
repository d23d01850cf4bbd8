package exact

import "github.com/agentodds/agentodds/engine/internal/chain"

// hopWeights is a chance split by the number of hops taken.
type hopWeights [chain.HopBins]float64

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
			stops[n].addProduct(new(stops[n-1].mergedFrom(lastBin(n))), &v.quietStop.hops, 1, lastBin(n))
			moves[n].addProduct(new(moves[n-1].mergedFrom(lastBin(n))), &v.quietMove.hops, 1, lastBin(n))
		}
		for d := 0; d <= restarts; d++ {
			for k := d; k <= restarts; k++ {
				last := lastBin(k)
				step[at(k, d)].addProduct(&stops[d], &moves[k-d], v.chance*binomial[at(k, d)], last)
				if last > 0 {
					stops[d][last-1] += stops[d][last]
				}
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
				sum.addProduct(&state[at(r, k)], &step[at(k, k-left)], 1, lastBin(r))
			}
			for hops, weight := range sum[:lastBin(r)+1] {
				state[at(r, left)][hops] = flush(weight)
			}
		}
	}
}
