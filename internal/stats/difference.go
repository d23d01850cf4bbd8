package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// A Test asks whether two sets of units, such as tasks, differ in their mean.
type Test struct {
	// Level is how often it may call a difference that is not there.
	Level float64
	// OfShares says that each unit's value is from 0 to 1.
	OfShares bool
	// LeastP is that of another test, which a paired one must not be surer than.
	LeastP float64
}

// A Difference has an interval that leaves out 0 if, and only if, P is below the test's level.
type Difference struct {
	Estimate
	P float64
	// Error is the standard error that the interval starts from.
	Error float64
}

// Z is how many standard errors the test's intervals reach to each side.
func (t Test) Z() float64 { return distuv.UnitNormal.Quantile(1 - t.Level/2) }

// Paired takes a difference for each unit. Amounts need two units, and shares one.
func (t Test) Paired(differences []float64) Difference {
	d := Difference{P: max(signFlip(differences), t.LeastP)}
	d.Value = stat.Mean(differences, nil)
	centre, reach := d.Value, t.Z()
	if t.OfShares {
		// Bonett and Price add a unit that gains all and one that loses all, so that a few alike are no certainty.
		padded := append(slices.Clone(differences), 1, -1)
		var deviation float64
		centre, deviation = stat.PopMeanStdDev(padded, nil)
		d.Error = deviation / math.Sqrt(float64(len(padded)))
	} else {
		d.Error = stat.StdDev(differences, nil) / math.Sqrt(float64(len(differences)))
		reach = t.student(float64(len(differences) - 1))
	}
	return t.setInterval(d, centre, reach*d.Error)
}

func (t Test) student(freedom float64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(1 - t.Level/2)
}

// A Sample is the values of some units, with how much each counts.
type Sample struct{ Values, Weights []float64 }

// Mean is weighted.
func (s Sample) Mean() float64 { return stat.Mean(s.Values, s.Weights) }

// variance is that of the mean.
func (s Sample) variance() float64 {
	mean, n := s.Mean(), float64(len(s.Values))
	var squares, total float64
	for i, value := range s.Values {
		off := s.Weights[i] * (value - mean)
		squares += off * off
		total += s.Weights[i]
	}
	return squares / (total * total) * n / (n - 1)
}

// padded adds a success and a failure, as Agresti and Caffo do.
func (s Sample) padded() Sample {
	return Sample{append(slices.Clone(s.Values), 0, 1), append(slices.Clone(s.Weights), 1, 1)}
}

func (s Sample) isCount() bool {
	return !slices.ContainsFunc(s.Values, func(v float64) bool { return v != 0 && v != 1 }) &&
		!slices.ContainsFunc(s.Weights, func(w float64) bool { return w != 1 })
}

// Unpaired uses Fisher's exact test for plain counts, and otherwise Welch's. Amounts need two units each, and shares one.
func (t Test) Unpaired(before, after Sample) Difference {
	d := Difference{P: 1}
	d.Value = after.Mean() - before.Mean()
	a, b := before, after
	if t.OfShares {
		a = a.padded()
		b = b.padded()
	}
	centre, va, vb := b.Mean()-a.Mean(), a.variance(), b.variance()
	d.Error = math.Sqrt(va + vb)
	freedom := 1.0
	if d.Error > 0 {
		freedom = (va + vb) * (va + vb) / (va*va/float64(len(a.Values)-1) + vb*vb/float64(len(b.Values)-1))
	}
	switch na, nb := len(before.Values), len(after.Values); {
	case t.OfShares && before.isCount() && after.isCount():
		d.P = fisher(int(math.Round(before.Mean()*float64(na))), na, int(math.Round(after.Mean()*float64(nb))), nb)
	case d.Error > 0:
		d.P = 2 * distuv.StudentsT{Sigma: 1, Nu: freedom}.Survival(math.Abs(centre)/d.Error)
	case math.Abs(d.Value) > tiny: // each set has one value throughout
		d.P = fisher(0, na, nb, nb)
	}
	return t.setInterval(d, centre, t.student(freedom)*d.Error)
}

// fisher is the chance of a table of two counts that is no likelier than this one.
func fisher(a, ofA, b, ofB int) float64 {
	chance := func(inA int) float64 {
		return math.Exp(logWays(ofA, inA) + logWays(ofB, a+b-inA) - logWays(ofA+ofB, a+b))
	}
	p, seen := 0.0, chance(a)
	for inA := max(a+b-ofB, 0); inA <= min(a+b, ofA); inA++ {
		if c := chance(inA); c <= seen*(1+1e-7) {
			p += c
		}
	}
	return min(p, 1)
}

// setInterval sets the interval. Where it and the test disagree about 0, the test wins: the end nearer to 0 is
// derived from p.
func (t Test) setInterval(d Difference, centre, margin float64) Difference {
	if math.Abs(d.Value) < tiny {
		d.Value = 0
		d.P = 1
	}
	d.Low = min(centre-margin, d.Value)
	d.High = max(centre+margin, d.Value)
	if shown, leavesOutZero := d.P < t.Level, d.Low > 0 || d.High < 0; shown != leavesOutZero {
		const leastZ, mostZ = 0.25, 30
		z := min(max(distuv.UnitNormal.Quantile(1-d.P/2), leastZ), mostZ)
		end := d.Value * (1 - t.Z()/z)
		if d.Value > 0 {
			d.Low = end
		} else {
			d.High = end
		}
	}
	if t.OfShares {
		d.Low = max(d.Low, -1)
		d.High = min(d.High, 1)
	}
	return d
}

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
