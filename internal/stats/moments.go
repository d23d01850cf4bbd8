package stats

import (
	"math"
)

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
