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

// Proof is the factor by which a change's score must exceed those of shuffled series.
type Proof float64

const (
	// ForOneLook keeps each test's stated false-alarm rate, whatever the distribution of the values and however groups differ.
	ForOneLook Proof = 1
	// ForManyLooks is for a series that is tested again and again as it grows, which gives chance many tries.
	// Its value is set by measurement: see BenchmarkAlarmsWhileWatching.
	ForManyLooks Proof = 1.7
)

// A Look says how a series is searched.
type Look struct {
	Proof Proof
	// WithinGroups compares each reading only with its own group, so that a change in the mix of groups does not count.
	WithinGroups bool
}

// leastReadings is the fewest between two changes, or a change and an end.
const leastReadings = 5

// ChangePoint finds the first reading after the strongest change in the series' mean. Its false-alarm rate is
// 1 in 150.
func ChangePoint(series []Reading, look Look) (place int, found bool) {
	const mostAsStrong = 1 // (1 + 1) / (299 + 1) is 1 in 150
	s := newScan(series, look)
	place, score := s.strongest()
	return place, s.permutationTest(series, score/float64(look.Proof), mostAsStrong, func() float64 {
		_, other := s.strongest()
		return other
	})
}

// permutationTest is a permutation test, and leaves the scan shuffled. It permutes the readings within each
// group and, unless the look is within groups, whole groups of equal size. A steady series is exchangeable
// under both.
func (s *scan) permutationTest(series []Reading, score float64, mostAsStrong int, measure func() float64) bool {
	const shuffles = 299
	if score == 0 {
		return false
	}
	random, bySize := rand.New(rand.NewPCG(1, 1)), placesBySize(series)
	asStrong := 0
	for range shuffles {
		for _, groups := range bySize {
			s.shuffle(groups, random)
		}
		if measure() >= score*(1-1e-9) {
			asStrong++
		}
		if asStrong > mostAsStrong {
			return false
		}
	}
	return true
}

// A scan holds the readings as their distances from the mean of all, or of their group.
type scan struct {
	distances    []distance
	mayCut       []bool
	weight       float64
	withinGroups bool
}

type distance struct{ weighted, weight float64 }

// A centre is a mean, kept as a distance from the first value so that equal values leave no rounding error.
type centre struct {
	first float64
	sum   distance
}

func newScan(series []Reading, look Look) *scan {
	s := &scan{withinGroups: look.WithinGroups}
	centres := map[int]*centre{}
	centreOf := func(r Reading) *centre {
		if !look.WithinGroups {
			r.Group = 0
		}
		if centres[r.Group] == nil {
			centres[r.Group] = &centre{first: r.Value}
		}
		return centres[r.Group]
	}
	for _, r := range series {
		c := centreOf(r)
		c.sum.weighted += r.Weight * (r.Value - c.first)
		c.sum.weight += r.Weight
		s.weight += r.Weight
	}
	// A few readings at either end could make the sharpest change of all, and so hide any other.
	margin := min(max(len(series)/20, leastReadings), 100)
	for i, r := range series {
		c := centreOf(r)
		s.distances = append(s.distances, distance{r.Weight * (r.Value - c.first - c.sum.weighted/c.sum.weight), r.Weight})
		s.mayCut = append(s.mayCut, !r.Tied && i >= margin && i <= len(series)-margin)
	}
	return s
}

// strongest finds the cut that explains most of the variance.
func (s *scan) strongest() (place int, score float64) {
	var sum, weight float64
	for i, d := range s.distances {
		if spread := weight * (s.weight - weight); s.mayCut[i] && sum*sum > score*spread {
			place = i
			score = sum * sum / spread
		}
		sum += d.weighted
		weight += d.weight
	}
	return place, score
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
	if !s.withinGroups {
		random.Shuffle(len(g.places)/g.size, func(i, j int) {
			for k := range g.size {
				swap(i*g.size+k, j*g.size+k)
			}
		})
	}
	for first := 0; g.size > 1 && first < len(g.places); first += g.size {
		random.Shuffle(g.size, func(i, j int) { swap(first+i, first+j) })
	}
}

// Spell finds a stretch that differs from the rest, which may be too short for ChangePoint. It returns the
// index of its first reading and of the first after it, omitting an end of the series. Its false-alarm rate is
// 1 in 300.
func Spell(series []Reading, look Look) (cuts []int) {
	s, edges := newScan(series, look), edgesOf(series)
	inOrder := slices.Clone(s.distances)
	edges.add(inOrder)
	coarse := edges.strongest()
	isReal := s.permutationTest(series, coarse.score/float64(look.Proof), 0, func() float64 {
		edges.add(s.distances)
		return edges.strongest().score
	})
	if !isReal {
		return nil
	}
	edges.add(inOrder)
	best := edges.refine(coarse)
	for _, place := range []int{edges[best.from].place, edges[best.to].place} {
		if place > 0 && place < len(series) {
			cuts = append(cuts, place)
		}
	}
	return cuts
}

// An edge is a place where a stretch may start or end, with the sum of all before it.
type edge struct {
	place  int
	before distance
}

type edgeList []edge

// A stretch lies between two of an edgeList.
type stretch struct {
	from, to int
	score    float64
}

func edgesOf(series []Reading) (edges edgeList) {
	for i, r := range series {
		if !r.Tied {
			edges = append(edges, edge{place: i})
		}
	}
	return append(edges, edge{place: len(series)})
}

func (edges edgeList) add(distances []distance) {
	for i := 1; i < len(edges); i++ {
		sum := edges[i-1].before
		for _, d := range distances[edges[i-1].place:edges[i].place] {
			sum.weighted += d.weighted
			sum.weight += d.weight
		}
		edges[i].before = sum
	}
}

// strongest finds the best stretch among lengths that are powers of two, which is close enough for the test.
func (edges edgeList) strongest() (best stretch) {
	for length := 1; length < len(edges); length *= 2 {
		for from := range len(edges) - length {
			edges.try(&best, from, from+length)
		}
	}
	return best
}

// refine moves each end in turn to its best place.
func (edges edgeList) refine(best stretch) stretch {
	for before := -1.0; best.score > before; {
		before = best.score
		for to := best.from + 1; to < len(edges); to++ {
			edges.try(&best, best.from, to)
		}
		for from := range best.to {
			edges.try(&best, from, best.to)
		}
	}
	return best
}

// try keeps the stretch if it explains more of the variance. Each side must be empty or as long as the
// stretch, to show that it has begun or ended.
func (edges edgeList) try(best *stretch, from, to int) {
	first, last, end := edges[from], edges[to], edges[len(edges)-1]
	length := last.place - first.place
	isTooShort := func(side int) bool { return side > 0 && side < length }
	if length < leastReadings || length == end.place || isTooShort(first.place) || isTooShort(end.place-last.place) {
		return
	}
	sum, weight := last.before.weighted-first.before.weighted, last.before.weight-first.before.weight
	if spread := weight * (end.before.weight - weight); sum*sum > best.score*spread {
		*best = stretch{from, to, sum * sum / spread}
	}
}
