package stats

import "slices"

// Spell finds a stretch that differs from the rest, which may be too short to move the mean on either side of any one cut.
// It returns its first reading and the first after it, but for one that is an end of the series. It passes one steady series in 300.
func Spell(series []Reading, look Look) (cuts []int) {
	s, edges := newScan(series, look), edgesOf(series)
	inOrder := slices.Clone(s.distances)
	edges.add(inOrder)
	coarse := edges.sharpest()
	isReal := s.beatsShuffles(series, coarse.sharpness/float64(look.Proof), 0, func() float64 {
		edges.add(s.distances)
		return edges.sharpest().sharpness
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
	from, to  int
	sharpness float64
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

// sharpest tries lengths that double, which is near enough to test by.
func (edges edgeList) sharpest() (best stretch) {
	for length := 1; length < len(edges); length *= 2 {
		for from := range len(edges) - length {
			edges.try(&best, from, from+length)
		}
	}
	return best
}

// refine moves each end in turn to its best place.
func (edges edgeList) refine(best stretch) stretch {
	for before := -1.0; best.sharpness > before; {
		before = best.sharpness
		for to := best.from + 1; to < len(edges); to++ {
			edges.try(&best, best.from, to)
		}
		for from := range best.to {
			edges.try(&best, from, best.to)
		}
	}
	return best
}

// try keeps the stretch if it explains more of the variance. What lies on each side must be as long as it, to show that it has
// begun or ended, or else be nothing.
func (edges edgeList) try(best *stretch, from, to int) {
	first, last, end := edges[from], edges[to], edges[len(edges)-1]
	length := last.place - first.place
	isTooShort := func(side int) bool { return side > 0 && side < length }
	if length < leastReadings || length == end.place || isTooShort(first.place) || isTooShort(end.place-last.place) {
		return
	}
	sum, weight := last.before.weighted-first.before.weighted, last.before.weight-first.before.weight
	if spread := weight * (end.before.weight - weight); sum*sum > best.sharpness*spread {
		*best = stretch{from, to, sum * sum / spread}
	}
}
