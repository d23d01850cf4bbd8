package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// signFlip is the two-sided chance of a sum as far from 0 as that of the
// differences, if each were as likely to have the other sign. Where all are of
// one size, this is the exact McNemar test.
func signFlip(differences []float64) float64 {
	var sizes []float64
	ups := 0
	for _, d := range differences {
		if math.Abs(d) > tiny {
			sizes = append(sizes, math.Abs(d))
		}
		if d > tiny {
			ups++
		}
	}
	if len(sizes) == 0 {
		return 1
	}
	if slices.Max(sizes)-slices.Min(sizes) < tiny {
		fewer := min(ups, len(sizes)-ups)
		return min(2*distuv.Binomial{N: float64(len(sizes)), P: 0.5}.CDF(float64(fewer)), 1)
	}
	if unit, found := latticeUnit(sizes); found {
		return countFlips(differences, unit)
	}
	return 2 * distuv.UnitNormal.Survival(math.Abs(floats.Sum(differences))/floats.Norm(sizes, 2))
}

// tiny is what float arithmetic may leave of a true 0.
const tiny = 1e-12

// latticeUnit finds a unit in which all the sums can be counted: one that
// divides every size or, for a few sizes of any kind, a fine one to round them to.
func latticeUnit(sizes []float64) (unit float64, found bool) {
	const mostWork, mostRounded, roundedTotal, finestPart = 5e7, 200, 20_000, 840
	total := floats.Sum(sizes)
	for parts := 1.0; parts <= finestPart && total*parts*float64(len(sizes)) <= mostWork; parts++ {
		isUneven := func(size float64) bool { return size*parts < 0.5 || math.Abs(size*parts-math.Round(size*parts)) > 1e-9 }
		if !slices.ContainsFunc(sizes, isUneven) && total*parts <= mostWork/100 {
			return 1 / parts, true
		}
	}
	return total / roundedTotal, len(sizes) <= mostRounded
}

// countFlips works out the chance of each sum of the sizes that point up.
func countFlips(differences []float64, unit float64) float64 {
	chances := []float64{1}
	up := 0
	for _, d := range differences {
		size := int(math.Round(math.Abs(d) / unit))
		if size == 0 {
			continue
		}
		if d > 0 {
			up += size
		}
		chances = append(chances, make([]float64, size)...)
		for sum := len(chances) - 1; sum >= size; sum-- {
			chances[sum] += chances[sum-size]
		}
		floats.Scale(0.5, chances)
	}
	down := len(chances) - 1 - up
	return min(2*floats.Sum(chances[:min(up, down)+1]), 1)
}
