// Package stats has the intervals, moments and histograms that simulated tasks
// and recorded runs share. Every interval is of 95%.
package stats

import "math"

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
