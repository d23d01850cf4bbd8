package engine

import (
	"cmp"
	"context"
	"slices"
	"sort"

	"github.com/agentodds/agentodds/engine/internal/exact"
	"github.com/agentodds/agentodds/internal/parallel"
)

// Search is the outcome of trying recovery policies: the chain's retries,
// fallbacks, replans, ladder order, restarts and checkpoint spacing.
type Search struct {
	Tried    int
	Scope    string // which policies were tried, in words
	Frontier []FrontierPoint
	// Of policies within 0.1% of the least cost, the simplest is chosen.
	Cheapest  *Recommendation // meets the target; nil if none does
	LeastLoss *Recommendation // has the lowest cost with losses; nil if they have no price
}

// FrontierPoint is a policy that no cheaper one beats on success.
type FrontierPoint struct {
	Text          string
	Success, Cost float64
}

// Recommendation is a policy, and the assumed values that it rests on.
type Recommendation struct {
	Move
	RestsOn []Key
}

// sameCost is the ratio within which two costs count as one.
const sameCost = 1.001

type scoredPolicy struct {
	policy
	success         Estimate
	cost, totalCost float64
}

// searchPolicies returns nil if ctx ends first.
func searchPolicies(ctx context.Context, s Settings, target float64) *Search {
	space := newPolicySpace(&s)
	policies := space.policies(&s)
	scored := make([]scoredPolicy, 0, len(policies)*(space.restarts+1))
	screen := gauge{ctx, effort{4e4, 200, 4000}}
	if parallel.InOrder(ctx, len(policies),
		func(i int) []scoredPolicy { return screen.byRestarts(s, policies[i]) },
		func(_ int, some []scoredPolicy) { scored = append(scored, some...) }) != nil {
		return nil
	}
	search := &Search{Tried: len(scored), Scope: space.String()}
	g := gauge{ctx, effort{4e6, 5000, 200_000}}
	slices.SortFunc(scored, func(a, b scoredPolicy) int { return cmp.Compare(a.cost, b.cost) })
	search.Frontier = frontier(scored)
	search.Cheapest = g.cheapest(s, scored, target)
	if s.uses(LossWrong) || s.uses(LossGivenUp) {
		totalCost := func(p scoredPolicy) float64 { return p.totalCost }
		slices.SortFunc(scored, func(a, b scoredPolicy) int { return cmp.Compare(a.totalCost, b.totalCost) })
		search.LeastLoss = g.recommend(s, scored[simplest(scored, totalCost)].policy)
	}
	if ctx.Err() != nil {
		return nil
	}
	return search
}

// byRestarts scores a policy with each number of restarts up to its own.
func (g gauge) byRestarts(s Settings, p policy) []scoredPolicy {
	s = p.apply(s)
	scored := make([]scoredPolicy, s.count(Restarts)+1)
	for r := range scored {
		scored[r].policy = p
		scored[r].restarts = r
	}
	if !s.Limited() {
		for r, score := range exact.ByRestarts(s.resolve()) {
			scored[r].success = exactly(score.Success)
			scored[r].cost = score.Cost
			scored[r].totalCost = score.TotalCost
		}
		return scored
	}
	for r := range scored {
		f := g.simulated(s.with(Restarts, float64(r)))
		scored[r].success = f.Of(Success)
		scored[r].cost = f.Of(Cost).Value
		scored[r].totalCost = f.Of(TotalCost).Value
	}
	return scored
}

// frontier takes the best policy of each band of cost 0.1% wide, and of those
// within 0.01 points of it the simplest, so that near ties do not crowd it.
func frontier(byCost []scoredPolicy) []FrontierPoint {
	var points []FrontierPoint
	for len(byCost) > 0 {
		end := sort.Search(len(byCost), func(i int) bool { return byCost[i].cost > byCost[0].cost*sameCost })
		band := byCost[:max(end, 1)]
		best := slices.MaxFunc(band, func(a, b scoredPolicy) int { return cmp.Compare(a.success.Value, b.success.Value) })
		chosen := best
		for _, p := range band {
			if p.success.Value >= best.success.Value-shareGrain && p.parts() < chosen.parts() {
				chosen = p
			}
		}
		if len(points) == 0 || chosen.success.Value > points[len(points)-1].Success+shareGrain {
			points = append(points, FrontierPoint{chosen.String(), chosen.success.Value, chosen.cost})
		}
		byCost = byCost[len(band):]
	}
	return points
}

// cheapest confirms a simulated winner with a larger run, since the best of
// many small ones is likely to have been lucky.
func (g gauge) cheapest(s Settings, byCost []scoredPolicy, target float64) *Recommendation {
	const mostConfirmed = 40
	meeting := slices.DeleteFunc(slices.Clone(byCost), func(p scoredPolicy) bool { return !meets(p.success.Value, target) })
	for tries := 0; len(meeting) > 0 && tries < mostConfirmed; tries++ {
		i := simplest(meeting, func(p scoredPolicy) float64 { return p.cost })
		if r := g.recommend(s, meeting[i].policy); meets(r.Figures.Of(Success).Low, target) {
			return r
		}
		meeting = slices.Delete(meeting, i, i+1)
		if tries >= mostConfirmed/2 { // many near misses: move on to safer ones
			meeting = slices.DeleteFunc(meeting, func(p scoredPolicy) bool { return !meets(p.success.Low, target) })
		}
	}
	return nil
}

// simplest picks, from policies in order of cost, the one with the fewest
// moving parts among those within 0.1% of the first.
func simplest(sorted []scoredPolicy, cost func(scoredPolicy) float64) int {
	best := 0
	for i := 1; i < len(sorted) && cost(sorted[i]) <= cost(sorted[0])*sameCost; i++ {
		if sorted[i].parts() < sorted[best].parts() {
			best = i
		}
	}
	return best
}

func (g gauge) recommend(s Settings, p policy) *Recommendation {
	s = p.apply(s)
	r := &Recommendation{Move: Move{Key: Policy, Text: p.String(), Settings: s, Figures: g.figures(s)}}
	for _, row := range ranked(func(r *adviceRoles) bool { return r.isAssumed }) {
		if k := row.key; s.isSet(k) && (s.Inert(k) == "" || s.Unreached(k) > 0) {
			r.RestsOn = append(r.RestsOn, k)
		}
	}
	return r
}
