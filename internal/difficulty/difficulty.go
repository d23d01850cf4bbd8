// Package difficulty is the scale of task difficulty that task_spread uses.
package difficulty

import "math"

// There are Levels grades, all equally likely. That is 2 to the power of Bits.
const (
	Bits   = 5
	Levels = 1 << Bits
)

// Scores are the grades' places on the normal distribution, the easiest first.
var Scores = func() (z [Levels]float64) {
	for g := range z {
		z[g] = math.Sqrt2 * math.Erfinv((2*float64(g)+1)/Levels-1)
	}
	return z
}()

// Harden returns the chance of failing in a task that is that many times as hard as the middle one.
func Harden(chance, times float64) float64 {
	if times == 1 {
		return chance
	}
	return -math.Expm1(times * math.Log1p(-chance))
}
