package difficulty

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

func TestHardenRaisesSuccessToAPower(t *testing.T) {
	for _, c := range []struct{ chance, times, want float64 }{{0.1, 1, 0.1}, {0.1, 2, 0.19}, {0.75, 0.5, 0.5}, {0, 5, 0}, {1, 0.2, 1}} {
		if got := Harden(c.chance, c.times); !(math.Abs(got-c.want) < 1e-15) {
			t.Errorf("Harden(%v, %v) = %v, want %v", c.chance, c.times, got, c.want)
		}
	}
}

func TestScoresAreTheMiddlesOfEqualSlicesOfTheNormal(t *testing.T) {
	for grade, z := range Scores {
		if got, want := distuv.UnitNormal.CDF(z), (float64(grade)+0.5)/Levels; math.Abs(got-want) > 1e-12 {
			t.Errorf("grade %d has %v below it, want %v", grade, got, want)
		}
	}
}
