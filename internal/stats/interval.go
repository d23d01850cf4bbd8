// Package stats has the intervals, moments and histograms that simulated tasks
// and recorded runs share. Every interval is of 95%.
package stats

import (
	"math"
	"slices"
)

// Z95 is how many standard errors a 95% interval reaches to each side.
const Z95 = 1.959963984540054

// Estimate is a value with its interval.
type Estimate struct{ Value, Low, High float64 }

// Margin is the distance from the value to the further end of its interval.
func (e Estimate) Margin() float64 { return max(e.High-e.Value, e.Value-e.Low) }

// NoiseBetween is how far two estimates may lie apart by chance, at 95%. It
// takes them as independent, which errs on the side of calling a gap noise.
func NoiseBetween(a, b Estimate) float64 { return math.Hypot(a.Margin(), b.Margin()) }

// Around returns the value with that margin on each side.
func Around(value, margin float64) Estimate { return Estimate{value, value - margin, value + margin} }

// Wilson gives the interval of a share of that many trials. It stays honest at
// 0 and at 1.
func Wilson(share, trials float64) Estimate {
	pull := Z95 * Z95 / trials
	centre := (share + pull/2) / (1 + pull)
	margin := math.Sqrt(pull*share*(1-share)+pull*pull/4) / (1 + pull)
	return Estimate{share, max(0, min(share, centre-margin)), min(1, max(share, centre+margin))}
}

// Quantile reads a share of the way along sorted values, each of which stands
// for the middle of an equal slice. There must be one.
func Quantile(sorted []float64, share float64) float64 {
	at := min(max(share*float64(len(sorted))-0.5, 0), float64(len(sorted)-1))
	below, above := sorted[int(at)], sorted[int(math.Ceil(at))]
	return below + (above-below)*(at-math.Floor(at))
}

// Middle95 returns the ends of the middle 95% of draws, which it sorts. There must be one.
func Middle95(draws []float64) (low, high float64) {
	slices.Sort(draws)
	return Quantile(draws, 0.025), Quantile(draws, 0.975)
}
