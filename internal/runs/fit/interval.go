package fit

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/agentodds/agentodds/internal/parallel"
	"github.com/agentodds/agentodds/internal/runs/observe"
	"github.com/agentodds/agentodds/internal/stats"
)

const (
	resamples = 200
)

// intervals returns the ends of each free param's 95% interval. They take in
// two intervals. Resampling the tasks holds where the model is wrong about how
// runs vary; the profile likelihood holds with few runs, and at 0 and 1.
func (s *search) intervals(ctx context.Context, best point) (low, high point, err error) {
	weights := s.weights(nil)
	top := summit(s.likelihood(weights, 1), s.free, best)
	low, high = best, best
	widen := func(p param, ends [2]float64) {
		low[p] = min(low[p], ends[0])
		high[p] = max(high[p], ends[1])
	}
	err = parallel.InOrder(ctx, len(s.free),
		func(i int) [2]float64 { return s.profile(s.likelihood(weights, 1), top, s.free[i]) },
		func(i int, ends [2]float64) { widen(s.free[i], ends) })
	if err != nil {
		return low, high, err
	}

	c := newClimber(s.likelihood(weights, outcomePriority), best, s.free)
	var refits [paramCount][resamples]float64
	err = parallel.InOrder(ctx, resamples, func(i int) point {
		resampled := s.weights(rand.NewPCG(uint64(i), 0x9e3779b97f4a7c15))
		return c.climb(s.likelihood(resampled, outcomePriority), best, rough).point
	}, func(i int, refit point) {
		for p, value := range refit {
			refits[p][i] = value
		}
	})
	for _, p := range s.free {
		from, to := observe.Middle95(refits[p][:])
		widen(p, [2]float64{from, to})
	}
	return low, high, err
}

// profile finds how far p can move each way, with the other params refitted,
// before the likelihood falls by more than chance allows.
func (s *search) profile(f func(point) float64, top peak, p param) [2]float64 {
	others := newClimber(f, top.point, without(s.free, p))
	centre := angleOf(top.point[p])
	end := func(direction, room float64) float64 {
		from := top.point
		distance := reach(room, func(distance float64) float64 {
			start := from
			start[p] = chanceOf(centre + direction*distance)
			found := others.climb(f, start, rough)
			z := math.Sqrt(2 * max(top.height-found.height, 0))
			if z < stats.Z95 {
				from = found.point
			}
			return z
		})
		return chanceOf(centre + direction*distance)
	}
	return [2]float64{end(-1, centre), end(1, math.Pi/2-centre)}
}

// reach finds the distance, up to room, at which z comes to stats.Z95. z grows about
// in proportion to distance, so scaling by the shortfall nearly lands on it.
func reach(room float64, z func(distance float64) float64) float64 {
	inside, outside := 0.0, math.Inf(1)
	distance := min(room, 0.02)
	for range 12 {
		found := z(distance)
		if math.Abs(found-stats.Z95) < 0.03 || found < stats.Z95 && distance == room {
			return distance
		}
		if found < stats.Z95 {
			inside = distance
		} else {
			outside = distance
		}
		distance = min(distance*min(stats.Z95/found, 4), room)
		if distance <= inside || distance >= outside {
			distance = (inside + min(outside, room)) / 2
		}
	}
	return min(outside, room)
}
