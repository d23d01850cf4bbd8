package stats

import (
	"math"
	"testing"
)

func check(t *testing.T, name string, got, want Estimate) {
	t.Helper()
	if max(math.Abs(got.Value-want.Value), math.Abs(got.Low-want.Low), math.Abs(got.High-want.High)) > 1e-4 {
		t.Errorf("%s: got %v, want %v", name, got, want)
	}
}

func TestWilson(t *testing.T) {
	check(t, "5 of 10", Wilson(0.5, 10), Estimate{Value: 0.5, Low: 0.2366, High: 0.7634})
	check(t, "0 of 20", Wilson(0, 20), Estimate{Value: 0, Low: 0, High: Z95 * Z95 / (20 + Z95*Z95)})
	check(t, "3 of 3", Wilson(1, 3), Estimate{Value: 1, Low: 3 / (3 + Z95*Z95), High: 1})
}

func TestMean(t *testing.T) {
	var some, more Moments
	some.Add(1, 2)
	more.Add(4, 1)
	some.Merge(more)
	// The standard error of 1, 1 and 4 is 1, and Student's t for 2 degrees is 4.3027.
	check(t, "1, 1 and 4, each plus 10", some.Shifted(10).Mean(), Around(12, 4.3027))
}

func TestPercentile(t *testing.T) {
	var odd, even Histogram
	for x := 1.0; x < 100; x += 2 {
		odd.Add(x, 1)
		even.Add(x+1, 1)
	}
	odd.Merge(&even)
	check(t, "median of 1 to 100", odd.Percentile(100, 50), Estimate{Value: 50, Low: 40, High: 60})
	check(t, "p99", odd.Percentile(100, 99), Estimate{Value: 99, Low: 97, High: 100})
}
