package stats

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"
)

// A Stratum is one unit's values in two sets, such as the trials of a task.
type Stratum struct{ Before, After []float64 }

func (s Stratum) pooled() []float64 { return slices.Concat(s.Before, s.After) }

// FallWithin is the one-sided chance that the values after have so low a sum, if those of each stratum were
// dealt to the two sets at random. It is exact for values of 0 and 1, and by seeded shuffles for others.
// Where either would be slow, there are enough values for the normal curve.
func FallWithin(strata []Stratum) float64 {
	const mostExactVariance, mostShuffled = 2500, 2000
	var varied []Stratum
	var sum, mean, variance float64
	values, areCounts := 0, true
	for _, s := range strata {
		all := s.pooled()
		if len(s.Before) == 0 || len(s.After) == 0 || slices.Max(all)-slices.Min(all) < tiny {
			continue
		}
		varied = append(varied, s)
		average, spread := stat.MeanVariance(all, nil)
		sum += floats.Sum(s.After)
		mean += average * float64(len(s.After))
		variance += spread * float64(len(s.Before)) * float64(len(s.After)) / float64(len(all))
		values += len(all)
		areCounts = areCounts && !slices.ContainsFunc(all, func(v float64) bool { return v != 0 && v != 1 })
	}
	switch {
	case areCounts && variance <= mostExactVariance:
		return countsUpTo(varied, int(sum))
	case areCounts:
		return distuv.UnitNormal.CDF((sum + 0.5 - mean) / math.Sqrt(variance))
	case values <= mostShuffled:
		return shufflesUpTo(varied, sum)
	}
	return distuv.UnitNormal.CDF((sum - mean) / math.Sqrt(variance))
}

// A distribution gives the chance of each count from the least on.
type distribution struct {
	least   int
	chances []float64
}

// trimmed drops the ends that are too unlikely to show in any p.
func (d distribution) trimmed() distribution {
	const negligible = 1e-30
	for d.chances[0] < negligible {
		d.chances = d.chances[1:]
		d.least++
	}
	for d.chances[len(d.chances)-1] < negligible {
		d.chances = d.chances[:len(d.chances)-1]
	}
	return d
}

func (d distribution) plus(other distribution) distribution {
	sum := distribution{d.least + other.least, make([]float64, len(d.chances)+len(other.chances)-1)}
	for i, chance := range other.chances {
		floats.AddScaled(sum.chances[i:i+len(d.chances)], chance, d.chances)
	}
	return sum.trimmed()
}

// hypergeometric is that of the ones among those drawn from all.
func hypergeometric(ones, drawn, all int) distribution {
	d := distribution{least: max(ones+drawn-all, 0)}
	for count := d.least; count <= min(ones, drawn); count++ {
		d.chances = append(d.chances, math.Exp(logWays(ones, count)+logWays(all-ones, drawn-count)-logWays(all, drawn)))
	}
	return d.trimmed()
}

func logWays(n, k int) float64 { return combin.LogGeneralizedBinomial(float64(n), float64(k)) }

func countsUpTo(strata []Stratum, most int) float64 {
	sum := distribution{chances: []float64{1}}
	for _, s := range strata {
		all := s.pooled()
		sum = sum.plus(hypergeometric(int(floats.Sum(all)), len(s.After), len(all)))
	}
	return min(floats.Sum(sum.chances[:min(max(most-sum.least+1, 0), len(sum.chances))]), 1)
}

// shufflesUpTo is a Monte Carlo p-value, with Besag and Clifford's early stop.
func shufflesUpTo(strata []Stratum, most float64) float64 {
	const shuffles, enough = 19_999, 1000
	random := rand.New(rand.NewPCG(1, 1))
	var pools [][]float64
	for _, s := range strata {
		pools = append(pools, s.pooled())
	}
	asLow := 0
	for made := 1; made <= shuffles; made++ {
		var sum float64
		for i, pool := range pools {
			random.Shuffle(len(pool), func(a, b int) { pool[a], pool[b] = pool[b], pool[a] })
			sum += floats.Sum(pool[:len(strata[i].After)])
		}
		if sum <= most+1e-9 {
			asLow++
		}
		if asLow == enough {
			return enough / float64(made)
		}
	}
	return float64(asLow+1) / (shuffles + 1)
}
