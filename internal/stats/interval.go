// Package stats has the intervals, moments and histograms that simulated tasks
// and recorded runs share. Every interval is of 95%.
package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Z95 is how many standard errors a 95% interval reaches to each side.
const Z95 = 1.959963984540054

// An Estimate is a value with its 95% interval. An exact value is its own interval, and an undefined one is NaN.
type Estimate struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
	Basis Basis   `json:"-"`
}

// Basis says where an estimate and its interval come from.
type Basis uint8

// The bases.
const (
	Counted   Basis = iota // in recorded runs
	Exact                  // from the closed form
	Simulated              // the interval is the noise of the simulation
	Ranged                 // the interval is what uncertain settings leave open
	Lacking                // there is no such figure here
)

// String is the basis in JSON and CSV.
func (b Basis) String() string {
	return [...]string{"counted", "exact", "simulated", "uncertain", "none"}[b]
}

// Within returns the estimate with another interval.
func (e Estimate) Within(low, high float64) Estimate {
	e.Low, e.High = low, high
	return e
}

// Holding widens the interval to include another. An undefined estimate stays so.
func (e Estimate) Holding(low, high float64) Estimate {
	return e.Within(min(e.Low, low), max(e.High, high))
}

// As returns the estimate with another basis.
func (e Estimate) As(basis Basis) Estimate {
	e.Basis = basis
	return e
}

// Margin is the distance from the value to the further end of its interval.
func (e Estimate) Margin() float64 { return max(e.High-e.Value, e.Value-e.Low) }

// NoiseBetween is how far two estimates may lie apart by chance, at 95%. It
// takes them as independent, which errs on the side of calling a gap noise.
func NoiseBetween(a, b Estimate) float64 { return math.Hypot(a.Margin(), b.Margin()) }

// Around returns the value with that margin on each side.
func Around(value, margin float64) Estimate {
	return Estimate{Value: value, Low: value - margin, High: value + margin}
}

// Wilson gives the Wilson score interval of a share of that many trials.
func Wilson(share, trials float64) Estimate {
	shrinkage := Z95 * Z95 / trials
	centre := (share + shrinkage/2) / (1 + shrinkage)
	margin := math.Sqrt(shrinkage*share*(1-share)+shrinkage*shrinkage/4) / (1 + shrinkage)
	return Estimate{Value: share, Low: max(0, min(share, centre-margin)), High: min(1, max(share, centre+margin))}
}

// Quantile interpolates in sorted values, each taken as the middle of an equal slice. There must be at least
// one.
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

// Moments sum up values in constant memory.
type Moments struct {
	N            int
	Sum, Squares float64
}

// Add counts x that many times.
func (m *Moments) Add(x float64, times int) {
	m.N += times
	m.Sum += x * float64(times)
	m.Squares += x * x * float64(times)
}

// Merge adds the values of another.
func (m *Moments) Merge(o Moments) {
	m.N += o.N
	m.Sum += o.Sum
	m.Squares += o.Squares
}

// Shifted returns the moments of the same values, each plus by.
func (m Moments) Shifted(by float64) Moments {
	n := float64(m.N)
	return Moments{m.N, m.Sum + n*by, m.Squares + 2*by*m.Sum + n*by*by}
}

// Mean gives Student's interval, which is unbounded for a single value.
func (m Moments) Mean() Estimate {
	n := float64(m.N)
	mean := m.Sum / n
	if m.N < 2 {
		return Around(mean, math.Inf(1))
	}
	quantile := Z95
	if m.N < 500 {
		quantile = Test{Level: 0.05}.student(n - 1)
	}
	return Around(mean, quantile*math.Sqrt(max(0, m.Squares-m.Sum*mean)/(n-1)/n))
}

// OverRepeats gives a mean its Student interval from the values of whole repeats, extended on one side by
// Johnson's correction for skew. It is unbounded for a single repeat.
func OverRepeats(mean float64, values []float64) Estimate {
	const leastForSkew = 8
	n, e := float64(len(values)), Around(mean, MarginOverRepeats(values))
	if n >= leastForSkew && e.Margin() > 1e-12*math.Abs(mean) {
		shift := stat.StdDev(values, nil) * stat.Skew(values, nil) * (2*Z95*Z95 + 1) / (6 * n)
		e.Low += min(shift, 0)
		e.High += max(shift, 0)
	}
	return e
}

// MarginOverRepeats is Student's margin of their mean.
func MarginOverRepeats(values []float64) float64 {
	n := float64(len(values))
	if n < 2 {
		return math.Inf(1)
	}
	return Test{Level: 0.05}.student(n-1) * stat.StdDev(values, nil) / math.Sqrt(n)
}
