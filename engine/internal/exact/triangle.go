package exact

import "github.com/agentodds/agentodds/engine/internal/chain"

// A triangle holds a number for each pair i ≥ j from 0 to the restarts: a
// state (r, k), or the chance that d of k running passes stop at one step.
type triangle []float64

func at(i, j int) int { return i*(i+1)/2 + j }

func triangleSize(restarts int) int { return at(restarts, restarts) + 1 }

// triangles allocates n of them at once.
func triangles(n, restarts int) []triangle {
	size := triangleSize(restarts)
	all, backing := make([]triangle, n), make([]float64, n*size)
	for i := range all {
		all[i] = backing[i*size : (i+1)*size]
	}
	return all
}

var binomial = func() triangle {
	t := make(triangle, triangleSize(chain.MaxRestarts))
	for k := 0; k <= chain.MaxRestarts; k++ {
		t[at(k, 0)], t[at(k, k)] = 1, 1
		for d := 1; d < k; d++ {
			t[at(k, d)] = t[at(k-1, d-1)] + t[at(k-1, d)]
		}
	}
	return t
}()

type powers [chain.MaxRestarts + 1]float64

func powersOf(x float64, restarts int) (p powers) {
	p[0] = 1
	for i := 1; i <= restarts; i++ {
		p[i] = p[i-1] * x
	}
	return p
}

// addStops adds scale times the chance that d of k passes stop and the rest move on.
func (t triangle) addStops(restarts int, scale, stop, move float64) {
	stops, moves := powersOf(stop, restarts), powersOf(move, restarts)
	for k := 0; k <= restarts; k++ {
		for d := 0; d <= k; d++ {
			t[at(k, d)] += scale * binomial[at(k, d)] * stops[d] * moves[k-d]
		}
	}
}

// setFine makes t the step's odds for a task that is to succeed: the pass that
// finishes is fine, and those that stop land no blind write.
func (t triangle) setFine(restarts int, visits []visitOdds) {
	clear(t)
	for i := range visits {
		v := &visits[i]
		t.addStops(restarts, v.chance*v.fine.chance, v.quietStop.chance, v.quietMove.chance)
	}
}

// setFinishing makes t the step's odds for a task that finishes, right or wrong.
func (t triangle) setFinishing(restarts int, visits []visitOdds) {
	clear(t)
	for i := range visits {
		v := &visits[i]
		t.addStops(restarts, v.chance*v.move, v.stop, v.move)
	}
}

// beginPhase lets a task that has used r restarts use any number more.
func (t triangle) beginPhase(restarts int) {
	for r := 1; r <= restarts; r++ {
		for k := 1; k <= r; k++ {
			t[at(r, k)] = t[at(r-k, 0)]
		}
	}
}

// forward sets t to the states after a step; t may be before.
func (t triangle) forward(restarts int, before, step triangle) {
	for r := 0; r <= restarts; r++ {
		for left := 0; left <= r; left++ {
			sum := 0.0
			for k := left; k <= r; k++ {
				sum += before[at(r, k)] * step[at(k, k-left)]
			}
			t[at(r, left)] = flush(sum)
		}
	}
}

// backward turns the chances of completing the task from each state after a
// step into those from each state before it.
func (t triangle) backward(restarts int, step triangle) {
	for r := 0; r <= restarts; r++ {
		for k := r; k >= 0; k-- {
			sum := 0.0
			for d := 0; d <= k; d++ {
				sum += step[at(k, d)] * t[at(r, k-d)]
			}
			t[at(r, k)] = flush(sum)
		}
	}
}

// endPhase is beginPhase going backward.
func (t triangle) endPhase(restarts int) {
	for r := 0; r <= restarts; r++ {
		for k := 1; r+k <= restarts; k++ {
			t[at(r, 0)] += t[at(r+k, k)]
		}
		clear(t[at(r, 1) : at(r, r)+1])
	}
}

// setEnd makes t the states in which a task is complete.
func (t triangle) setEnd(restarts int) {
	clear(t)
	for r := 0; r <= restarts; r++ {
		t[at(r, 0)] = 1
	}
}

// complete is the chance of the states with no pass left to stop.
func (t triangle) complete(restarts int) float64 {
	sum := 0.0
	for r := 0; r <= restarts; r++ {
		sum += t[at(r, 0)]
	}
	return sum
}

// setAround makes t the weight of the whole rest of the task around one step,
// by k and d: what the step's own odds must be multiplied by.
func (t triangle) setAround(restarts int, before, after triangle) {
	clear(t)
	for r := 0; r <= restarts; r++ {
		for k := 0; k <= r; k++ {
			for d := 0; d <= k; d++ {
				t[at(k, d)] += before[at(r, k)] * after[at(r, k-d)]
			}
		}
	}
}

func (t triangle) dot(other triangle) float64 {
	sum := 0.0
	for i, x := range t {
		sum += x * other[i]
	}
	return sum
}

// flush drops subnormal numbers, which are slow and have lost their digits.
func flush(x float64) float64 {
	if x < chain.Negligible {
		return 0
	}
	return x
}
