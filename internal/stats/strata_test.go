package stats

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// everyDeal lists the sum after for each way to deal the values.
func everyDeal(strata []Stratum) []float64 {
	sums := []float64{0}
	for _, s := range strata {
		var next []float64
		all := s.pooled()
		for deal := range uint(1) << len(all) {
			if bits.OnesCount(deal) != len(s.After) {
				continue
			}
			var dealt float64
			for i, value := range all {
				dealt += value * float64(deal>>i&1)
			}
			for _, sum := range sums {
				next = append(next, sum+dealt)
			}
		}
		sums = next
	}
	return sums
}

func TestAFallWithinStrataAgreesWithEveryDeal(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 40 {
		value, tolerance := func() float64 { return float64(random.IntN(2)) }, 1e-12
		if round%2 == 1 {
			value, tolerance = random.Float64, 0.04
		}
		strata, seen := make([]Stratum, 3), 0.0
		for i := range strata {
			all := make([]float64, 2+random.IntN(5))
			for j := range all {
				all[j] = value()
			}
			cut := 1 + random.IntN(len(all)-1)
			strata[i] = Stratum{all[:cut], all[cut:]}
			seen += floats.Sum(all[cut:])
		}
		sums := everyDeal(strata)
		deals := float64(len(sums))
		want := float64(len(slices.DeleteFunc(sums, func(sum float64) bool { return sum > seen+1e-9 }))) / deals
		if got := FallWithin(strata); math.Abs(got-want) > tolerance {
			t.Errorf("%v: got %v, want %v", strata, got, want)
		}
	}
}

func TestAFallWithinManyStrataIsBinomial(t *testing.T) {
	for _, c := range []struct {
		rises, falls int
		size         float64
	}{{1000, 1100, 1}, {10_000, 10_300, 1}, {5000, 5200, 0.5}} {
		strata := slices.Concat(slices.Repeat([]Stratum{{[]float64{0}, []float64{c.size}}}, c.rises), slices.Repeat([]Stratum{{[]float64{c.size}, []float64{0}}}, c.falls))
		want := distuv.Binomial{N: float64(len(strata)), P: 0.5}.CDF(float64(c.rises))
		if got := FallWithin(strata); math.Abs(got/want-1) > 0.03 {
			t.Errorf("%+v: got %v, want %v", c, got, want)
		}
	}
}
