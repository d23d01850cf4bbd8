package stats

import "slices"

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
