package stats

import (
	"math/rand/v2"
	"slices"
)

// A Reading is one of a series in order of time.
type Reading struct {
	Value, Weight float64
	// Group is shared by readings that may be alike for a reason other than time.
	Group int
	// Tied says that it has the time of the one before, so that no change can lie between them.
	Tied bool
}

// Proof is how many times as sharp as those of chance a change must be.
type Proof float64

const (
	// ForOneLook passes steady series no more often than each test states, whatever the distribution of the values and however groups differ.
	ForOneLook Proof = 1
	// ForManyLooks is for a series that is tested again and again as it grows, which gives chance many tries.
	// Its value is set by measurement: see BenchmarkAlarmsWhileWatching.
	ForManyLooks Proof = 1.7
)

// leastReadings is the fewest between two changes, or a change and an end.
const leastReadings = 5

// ChangePoint finds the first reading after the sharpest change of the series' mean. It passes one steady series in 100.
func ChangePoint(series []Reading, proof Proof) (place int, found bool) {
	const mostAsSharp = 2 // (2 + 1) / (299 + 1) is 1%
	s := newScan(series)
	place, sharpness := s.sharpest()
	return place, s.beatsShuffles(series, sharpness/float64(proof), mostAsSharp, func() float64 {
		_, other := s.sharpest()
		return other
	})
}

// beatsShuffles is a permutation test, which leaves the scan shuffled. Each shuffle deals the groups out again among the places
// of those that have as many readings, and the readings of each among its places, which a steady series cannot be told from.
func (s *scan) beatsShuffles(series []Reading, sharpness float64, mostAsSharp int, measure func() float64) bool {
	const shuffles = 299
	if sharpness == 0 {
		return false
	}
	random, bySize := rand.New(rand.NewPCG(1, 1)), placesBySize(series)
	asSharp := 0
	for range shuffles {
		for _, groups := range bySize {
			s.shuffle(groups, random)
		}
		if measure() >= sharpness*(1-1e-9) {
			asSharp++
		}
		if asSharp > mostAsSharp {
			return false
		}
	}
	return true
}

// A scan holds the readings as their distances from the mean.
type scan struct {
	distances []distance
	mayCut    []bool
	weight    float64
}

type distance struct{ weighted, weight float64 }

func newScan(series []Reading) *scan {
	s := &scan{}
	var sum float64
	for _, r := range series {
		sum += r.Weight * (r.Value - series[0].Value) // so that equal values leave no rounding error
		s.weight += r.Weight
	}
	// A few readings at either end could make the sharpest change of all, and so hide any other.
	margin := min(max(len(series)/20, leastReadings), 100)
	for i, r := range series {
		s.distances = append(s.distances, distance{r.Weight * (r.Value - series[0].Value - sum/s.weight), r.Weight})
		s.mayCut = append(s.mayCut, !r.Tied && i >= margin && i <= len(series)-margin)
	}
	return s
}

// sharpest finds the cut that explains most of the variance.
func (s *scan) sharpest() (place int, sharpness float64) {
	var sum, weight float64
	for i, d := range s.distances {
		if spread := weight * (s.weight - weight); s.mayCut[i] && sum*sum > sharpness*spread {
			place = i
			sharpness = sum * sum / spread
		}
		sum += d.weighted
		weight += d.weight
	}
	return place, sharpness
}

// equalGroups lists the places of groups of one size, group after group.
type equalGroups struct {
	size   int
	places []int
}

func placesBySize(series []Reading) (all []equalGroups) {
	var order []int
	places := map[int][]int{}
	for i, r := range series {
		if places[r.Group] == nil {
			order = append(order, r.Group)
		}
		places[r.Group] = append(places[r.Group], i)
	}
	for _, group := range order {
		size := len(places[group])
		i := slices.IndexFunc(all, func(g equalGroups) bool { return g.size == size })
		if i < 0 {
			i = len(all)
			all = append(all, equalGroups{size: size})
		}
		all[i].places = append(all[i].places, places[group]...)
	}
	return all
}

func (s *scan) shuffle(g equalGroups, random *rand.Rand) {
	swap := func(i, j int) {
		a, b := &s.distances[g.places[i]], &s.distances[g.places[j]]
		*a, *b = *b, *a
	}
	random.Shuffle(len(g.places)/g.size, func(i, j int) {
		for k := range g.size {
			swap(i*g.size+k, j*g.size+k)
		}
	})
	for first := 0; g.size > 1 && first < len(g.places); first += g.size {
		random.Shuffle(g.size, func(i, j int) { swap(first+i, first+j) })
	}
}
