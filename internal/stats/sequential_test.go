package stats

import (
	"math/rand/v2"
	"testing"
)

// everRuledOut multiplies the factors out, one value at a time.
func everRuledOut(values []float64, m float64) bool {
	wealth := [5]float64{1, 1, 1, 1, 1}
	for _, x := range values {
		sum := 0.0
		for i, bet := range []float64{0.1, 0.2, 0.4, 0.6, 0.8} {
			wealth[i] *= 1 + bet*(x-m)/m
			sum += wealth[i]
		}
		if sum/5 >= 40 {
			return true
		}
	}
	return false
}

func TestASequenceRulesOutWhatTheProductsDo(t *testing.T) {
	const hair = 1e-6
	dice := rand.New(rand.NewPCG(1, 1))
	for range 50 {
		var s Sequence
		var values, mirrored []float64
		for range 30 + dice.IntN(300) {
			halves := dice.IntN(3)
			s.Add(halves)
			values = append(values, float64(halves)/2)
			mirrored = append(mirrored, 1-float64(halves)/2)
		}
		e := s.Interval()
		if !everRuledOut(values, e.Low-hair) || everRuledOut(values, e.Low+hair) || !everRuledOut(mirrored, 1-e.High-hair) || everRuledOut(mirrored, 1-e.High+hair) {
			t.Fatalf("after %d values the interval is %+v", len(values), e)
		}
	}
}

func TestASequenceSeldomEverLosesTheTruth(t *testing.T) {
	const sequences = 300
	dice := rand.New(rand.NewPCG(2, 2))
	for _, truth := range []float64{0.03, 0.5, 0.9} {
		lost := 0
		for range sequences {
			var s Sequence
			for range 300 {
				if dice.Float64() < truth {
					s.Add(2)
				} else {
					s.Add(0)
				}
			}
			if e := s.Interval(); truth < e.Low || truth > e.High {
				lost++
			}
		}
		if lost > sequences/20 {
			t.Errorf("%v was ruled out in %d of %d", truth, lost, sequences)
		}
	}
}
