package engine

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/agentodds/agentodds/engine/internal/exact"
)

type scoredPolicy struct {
	policy
	complexity               int
	success, cost, totalCost Estimate
	silentWrong              float64 // from exactScores
	duplicateChance          float64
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
	applied := p.apply(s)
	c := applied.resolve()
	got := scores{work: exact.Work(c)}
	if p.parts[reviewPart] > 0 && got.work > searchWork/4 {
		return scores{}
	}
	butRestarts := p.with(restartPart, 0).complexity(&s)
	byRestarts, duplicates := exact.ByRestarts(c), make([]float64, c.Restarts+1)
	if applied.has(Write, writeBlind) {
		duplicates = duplicateChances(applied, byRestarts)
		got.work *= 2
	}
	for r, score := range byRestarts {
		if r >= least {
			got.all = append(got.all, scoredPolicy{
				policy: p.with(restartPart, r), complexity: butRestarts + r, silentWrong: score.SilentWrong, duplicateChance: duplicates[r],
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

// keep returns the policies that pass the test, in a new slice, or nil. They are large and many, so each is copied once.
func keep(all []scoredPolicy, test func(scoredPolicy) bool) (kept []scoredPolicy) {
	var places []int
	for i := range all {
		if test(all[i]) {
			places = append(places, i)
		}
	}
	kept = slices.Grow(kept, len(places))
	for _, i := range places {
		kept = append(kept, all[i])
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

// constraints are what a policy must do: reach the target, and meet every other objective that is set.
type constraints struct {
	target float64
	others []constraint
	// lossTarget is the success that the policy of least loss must have: the target, if that is an objective.
	lossTarget float64
}

// A constraint is an objective other than success.
type constraint struct {
	objectiveRule
	key   Key
	limit float64
}

// How many margins of error count against a simulated figure when it is judged.
const (
	atBest  = -1
	atWorst = 1
)

func constraintsOf(s *Settings, target float64) constraints {
	a := constraints{target: target}
	if s.isSet(SLOSuccess) {
		a.lossTarget = target
	}
	for _, k := range keyOrder {
		rule := keyTable[k].objective
		if keyTable[k].Goal != "" && k != SLOSuccess && s.isSet(k) && (s.Timed() || !rule.figure.IsTime()) {
			a.others = append(a.others, constraint{rule, k, s.values[k]})
		}
	}
	return a
}

// exactOnly keeps the constraints whose figure exactScores gives.
func (a constraints) exactOnly() constraints {
	a.others = slices.DeleteFunc(slices.Clone(a.others), func(other constraint) bool { return other.figure != SilentWrong })
	return a
}

// withoutTarget drops the target.
func (a constraints) withoutTarget() constraints {
	a.target = 0
	return a
}

// forLosses returns the constraints on the policy of least loss.
func (a constraints) forLosses() constraints {
	a.target = a.lossTarget
	return a
}

// shifted is the value moved that many margins towards its low end or, if negative, towards its high end.
func shifted(e Estimate, margins float64) float64 {
	if margins < 0 {
		return e.Value - margins*(e.High-e.Value)
	}
	return e.Value - margins*(e.Value-e.Low)
}

// miss is the relative violation: 0 if the constraint is met, up to 1 if not or if the figure is unknown.
func (a constraint) miss(e Estimate, margins float64) float64 {
	if a.isCeiling {
		margins = -margins
	}
	value := shifted(e, margins)
	switch {
	case math.IsNaN(value) || math.IsInf(value, 0):
		return 1
	case a.judge(exactly(value), a.limit) == Met:
		return 0
	}
	return math.Abs(value-a.limit) / (math.Abs(value) + a.limit)
}

// missed sums the violations other than of success. A system that is not Sound adds 1.
func (a constraints) missed(p *scoredPolicy, margins float64) (sum float64) {
	if p.figures != nil && !p.figures.load.Sound() {
		sum++
	}
	for _, other := range a.others {
		sum += other.miss(p.of(other.figure), margins)
	}
	return sum
}

func (a constraints) areMet(p *scoredPolicy, margins float64) bool {
	return meets(shifted(p.success, margins), a.target) && a.missed(p, margins) == 0
}

// meeting keeps the policies that meet all the constraints.
func (a constraints) meeting(all []scoredPolicy, margins float64) []scoredPolicy {
	return keep(all, func(p scoredPolicy) bool { return a.areMet(&p, margins) })
}

// then ranks first the policies that meet the constraints, by goal; then those that reach the target, by their
// violations; and then the rest, by success.
func (a constraints) then(goal ranking) ranking {
	return func(p, q *scoredPolicy) bool {
		pReaches, qReaches := meets(p.success.Low, a.target), meets(q.success.Low, a.target)
		switch {
		case pReaches != qReaches:
			return pReaches
		case !pReaches:
			return moreSuccess(p, q)
		}
		if pMisses, qMisses := a.missed(p, atWorst), a.missed(q, atWorst); pMisses != qMisses {
			return pMisses < qMisses
		}
		return goal(p, q)
	}
}

// winner is the cheapest policy whose whole intervals meet the constraints, or else the closest; there must be one.
func (a constraints) winner(all []scoredPolicy) scoredPolicy {
	if meeting := a.meeting(all, atWorst); meeting != nil {
		return simplestOfCheapest(meeting, meanCost)
	}
	return a.closest(all)
}

// closest has the most success that the other constraints allow or, if they allow none, the most of all.
func (a constraints) closest(all []scoredPolicy) scoredPolicy {
	if within := a.withoutTarget().meeting(all, atWorst); within != nil {
		all = within
	}
	return mostSuccessful(all)
}

// leastLoss has the lowest cost with losses, of those that meet its constraints if any does.
func (a constraints) leastLoss(all []scoredPolicy) scoredPolicy {
	if meeting := a.forLosses().meeting(all, atWorst); meeting != nil {
		all = meeting
	}
	return simplestOfCheapest(all, costWithLosses)
}
