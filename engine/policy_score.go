package engine

import (
	"cmp"
	"slices"
	"sort"

	"github.com/agentodds/agentodds/engine/internal/exact"
)

type scoredPolicy struct {
	policy
	complexity               int
	success, cost, totalCost Estimate
	silentWrong              float64  // from exactScores
	figures                  *Figures // all of them, if they have been worked out
}

func scoreOf(p policy, s *Settings, f *Figures) scoredPolicy {
	return scoredPolicy{policy: p, complexity: p.complexity(s), success: f.Of(Success), cost: f.Of(Cost), totalCost: f.Of(TotalCost), figures: f}
}

// of gives a figure, which is undefined until it has been worked out.
func (p *scoredPolicy) of(figure Figure) Estimate {
	switch {
	case p.figures != nil:
		return p.figures.Of(figure)
	case figure == SilentWrong:
		return exactly(p.silentWrong)
	}
	return undefined
}

// scores are what trying one policy gave, and the work that it took.
type scores struct {
	all  []scoredPolicy
	work float64
}

// exactScores scores a policy, with its steps in a row, for each number of
// restarts from least to its own, since one walk gives them all.
func exactScores(s Settings, p policy, least int) scores {
	c := p.apply(s).resolve()
	got := scores{work: exact.Work(c)}
	if p.parts[reviewPart] > 0 && got.work > searchWork/4 {
		return scores{}
	}
	butRestarts := p.with(restartPart, 0).complexity(&s)
	for r, score := range exact.ByRestarts(c) {
		if r >= least {
			got.all = append(got.all, scoredPolicy{
				policy: p.with(restartPart, r), complexity: butRestarts + r, silentWrong: score.SilentWrong,
				success: exactly(score.Success), cost: exactly(score.Cost), totalCost: exactly(score.TotalCost),
			})
		}
	}
	return got
}

// A ranking says whether a is better than b.
type ranking func(a, b *scoredPolicy) bool

// progressRatio is the least improvement that a climb follows.
const progressRatio = 1 + 1e-7

func lowerTotalCost(a, b *scoredPolicy) bool {
	return a.totalCost.Value*progressRatio < b.totalCost.Value
}

func moreSuccess(a, b *scoredPolicy) bool { return a.success.Value > b.success.Value*progressRatio }

func lowerCost(a, b *scoredPolicy) bool { return a.cost.Value*progressRatio < b.cost.Value }

// best returns the first of the best; there must be one.
func (better ranking) best(all []scoredPolicy) scoredPolicy {
	best := &all[0]
	for i := range all {
		if better(&all[i], best) {
			best = &all[i]
		}
	}
	return *best
}

// sameCost is the ratio within which two costs count as one.
const sameCost = 1.001

// sameCostUnderLoad is wider, since refused calls are free, so losing a few more tasks saves that much.
const sameCostUnderLoad = 1.02

func (p scoredPolicy) isUnderLoad() bool { return p.figures != nil && p.figures.load != nil }

// simpler orders by complexity and then, under load, by time.
func simpler(a, b scoredPolicy) int {
	if a.complexity == b.complexity && a.isUnderLoad() {
		return cmp.Compare(a.of(Seconds).Value, b.of(Seconds).Value)
	}
	return cmp.Compare(a.complexity, b.complexity)
}

// simplestOfCheapest picks the policy with the least complexity among those
// that cost within 0.1% of the least, or within its noise; there must be one.
func simplestOfCheapest(all []scoredPolicy, cost func(scoredPolicy) Estimate) scoredPolicy {
	least := cost(slices.MinFunc(all, func(a, b scoredPolicy) int { return cmp.Compare(cost(a).Value, cost(b).Value) }))
	tied := keep(all, func(p scoredPolicy) bool {
		return cost(p).Value <= least.Value*sameCost || p.isUnderLoad() && cost(p).Value <= least.Value*sameCostUnderLoad || !clearlyAbove(cost(p), least)
	})
	return slices.MinFunc(tied, func(a, b scoredPolicy) int {
		return cmp.Or(simpler(a, b), cmp.Compare(cost(a).Value, cost(b).Value))
	})
}

// mostSuccessful is the cheapest of those that no other beats.
func mostSuccessful(all []scoredPolicy) scoredPolicy {
	most := ranking(moreSuccess).best(all)
	return simplestOfCheapest(keep(all, func(p scoredPolicy) bool { return !most.beats(p) }), meanCost)
}

func meanCost(p scoredPolicy) Estimate       { return p.cost }
func costWithLosses(p scoredPolicy) Estimate { return p.totalCost }

// keep returns the policies that pass the test, in a new slice.
func keep(all []scoredPolicy, test func(scoredPolicy) bool) (kept []scoredPolicy) {
	for _, p := range all {
		if test(p) {
			kept = append(kept, p)
		}
	}
	return kept
}

// undominated lists by cost the policies whose success no cheaper one matches.
func undominated(all []scoredPolicy, grain float64) (front []scoredPolicy) {
	for _, p := range byCost(all) {
		if len(front) == 0 || p.success.Value > front[len(front)-1].success.Value+grain {
			front = append(front, p)
		}
	}
	return front
}

func byCost(all []scoredPolicy) []scoredPolicy {
	sorted := slices.Clone(all)
	slices.SortFunc(sorted, func(a, b scoredPolicy) int {
		if a.cost.Value != b.cost.Value {
			return cmp.Compare(a.cost.Value, b.cost.Value)
		}
		return cmp.Or(cmp.Compare(a.complexity, b.complexity), a.compare(b.policy))
	})
	return sorted
}

// frontier takes the best policy of each band of cost 0.1% wide, and of those
// within 0.01 points of it the simplest, so that near ties do not crowd it.
// Each point's success is clearly above that of the point before.
func frontier(all []scoredPolicy) (points []scoredPolicy) {
	for rest := byCost(all); len(rest) > 0; {
		end := sort.Search(len(rest), func(i int) bool { return rest[i].cost.Value > rest[0].cost.Value*sameCost })
		band := rest[:max(end, 1)]
		rest = rest[len(band):]
		best := slices.MaxFunc(band, func(a, b scoredPolicy) int { return cmp.Compare(a.success.Value, b.success.Value) })
		chosen := best
		for _, p := range band {
			if p.success.Value >= best.success.Value-shareGrain && p.complexity < chosen.complexity {
				chosen = p
			}
		}
		if len(points) == 0 || chosen.beats(points[len(points)-1]) {
			points = append(points, chosen)
		}
	}
	return points
}

func (p scoredPolicy) beats(other scoredPolicy) bool {
	return p.success.Value > other.success.Value+shareGrain && clearlyAbove(p.success, other.success)
}

// spreadOut picks at most n evenly spaced items, including the first and the last.
func spreadOut[T any](items []T, n int) []T {
	if len(items) <= n {
		return items
	}
	some := make([]T, n)
	for i := range some {
		some[i] = items[i*(len(items)-1)/(n-1)]
	}
	return some
}

func policiesOf(all []scoredPolicy) []policy {
	policies := make([]policy, len(all))
	for i, p := range all {
		policies[i] = p.policy
	}
	return policies
}
