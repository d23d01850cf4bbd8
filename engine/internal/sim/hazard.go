package sim

import "math"

// A hazard is a cumulative hazard table, which finds the next step that is not clean in one draw. The steps
// from i up to j are all clean with chance exp(before[i] - before[j]).
type hazard struct {
	before []float64
	guide  []uint16 // where to start looking, for each slice of the total
	scale  float64
}

func hazardOf(trouble float64) float64 {
	const certain = 64 // no exponential draw comes near it
	return min(-math.Log1p(-trouble), certain)
}

// newHazard takes up to 65,536 amounts.
func newHazard(amounts []float64) hazard {
	n := len(amounts)
	slices := min(16*n, 1<<14)
	h := hazard{before: make([]float64, n+1), guide: make([]uint16, slices+1)}
	for i, amount := range amounts {
		h.before[i+1] = h.before[i] + amount
	}
	if h.before[n] < 1e-200 {
		return h
	}
	h.scale = float64(slices) / h.before[n]
	step := 0
	for slice := range h.guide {
		for step < n-1 && int(h.before[step+1]*h.scale) < slice {
			step++
		}
		h.guide[slice] = uint16(step)
	}
	return h
}

// next returns the first step with trouble in [from, to), or to, given a draw
// from the exponential distribution.
func (h *hazard) next(from, to int, draw float64) int {
	target := h.before[from] + draw
	if target >= h.before[to] {
		return to
	}
	step := max(from, int(h.guide[int(target*h.scale)]))
	for h.before[step+1] <= target {
		step++
	}
	return step
}

// chances lists the chance that each step in [from, to) is the first that is not clean, and last the chance
// that none is.
func (h *hazard) chances(from, to int) []float64 {
	chances := make([]float64, to-from+1)
	for i := from; i <= to; i++ {
		chances[i-from] = math.Exp(h.before[from] - h.before[i])
		if i < to {
			chances[i-from] *= -math.Expm1(h.before[i] - h.before[i+1])
		}
	}
	return chances
}
