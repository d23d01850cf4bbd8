package engine

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/agentodds/agentodds/engine/internal/exact"
	"github.com/agentodds/agentodds/internal/budget"
)

// A climber is a hill-climbing search with a limit on its work. It looks around the best policy for each goal,
// and around the Pareto frontier. Scores are cached, so its space may grow between searches.
type climber struct {
	ctx   context.Context
	space policySpace
	score func(policy) scores
	// together is whether one score covers several numbers of restarts.
	together bool
	checker  *checker // nil if a score has the figures of all the constraints
	meter    *meter

	tried map[policy][]scoredPolicy
	all   []scoredPolicy
	// It stops when spent reaches stopAt.
	spent, stopAt float64
}

func exactClimber(ctx context.Context, space policySpace, m *meter) *climber {
	c := &climber{ctx: ctx, space: space, meter: m, tried: map[policy][]scoredPolicy{}, together: true}
	c.score = func(p policy) scores {
		least, _ := space.restartsWith(p)
		got := exactScores(*space.settings, p, least)
		got.all = slices.DeleteFunc(got.all, func(p scoredPolicy) bool { return p.duplicateChance > space.mostDuplicates })
		return got
	}
	return c
}

func samplingClimber(space policySpace, each sampler, m *meter) *climber {
	score := func(p policy) scores {
		s := p.apply(*space.settings)
		if duplicateChance(s) > space.mostDuplicates {
			return scores{work: exact.Work(s.resolve())}
		}
		f, work := each.sample(s)
		return scores{[]scoredPolicy{scoreOf(p, space.settings, f)}, work}
	}
	return &climber{ctx: each.ctx, space: space, meter: m, tried: map[policy][]scoredPolicy{}, score: score}
}

// restartsWith returns the range of restarts that are scored together with p's. With reviews each extra
// restart is much slower, so they come in tiers.
func (space policySpace) restartsWith(p policy) (least, most int) {
	least, most = space.least[restartPart], space.most[restartPart]
	if p.parts[reviewPart] == 0 && !space.settings.hasReviews() {
		return least, most
	}
	for _, top := range []int{3, 6} {
		if p.parts[restartPart] <= top {
			return least, min(most, top)
		}
		least = max(least, top+1)
	}
	return least, most
}

func (c *climber) hasWorkLeft() bool { return c.spent < c.stopAt && c.ctx.Err() == nil }

// try returns the scores of these policies, or of as many as the work allows.
func (c *climber) try(policies []policy) (got []scoredPolicy) {
	var wanted, fresh []policy
	seen := map[policy]bool{}
	for _, p := range policies {
		p = c.space.nearest(p)
		if c.together {
			_, p.parts[restartPart] = c.space.restartsWith(p)
		}
		if seen[p] {
			continue
		}
		seen[p] = true
		wanted = append(wanted, p)
		if _, known := c.tried[p]; !known {
			fresh = append(fresh, p)
		}
	}
	for len(fresh) > 0 && c.hasWorkLeft() {
		n := min(c.batchSize(), len(fresh))
		c.scoreAll(fresh[:n])
		fresh = fresh[n:]
	}
	for _, p := range wanted {
		got = append(got, c.tried[p]...)
	}
	return got
}

// batchSize is half the policies that the remaining work should cover, within bounds.
func (c *climber) batchSize() int {
	const least, most = 2, 256
	if len(c.tried) == 0 {
		return least
	}
	each := c.spent / float64(len(c.tried))
	return int(min(max((c.stopAt-c.spent)/each/2, least), most))
}

func (c *climber) scoreAll(policies []policy) {
	score := func(p policy) scores {
		got := c.score(p)
		c.meter.add(got.work)
		return got
	}
	all := inParallel(c.ctx, nil, policies, score)
	if c.checker != nil {
		work := c.checker.check(all, c.stopAt-c.spent)
		c.meter.add(work)
		c.spent += work
	}
	for i, got := range all {
		c.tried[policies[i]] = got.all
		c.all = append(c.all, got.all...)
		c.spent += got.work
	}
}

// tryAll scores the whole space, whatever work that takes.
func (c *climber) tryAll() {
	c.stopAt = math.Inf(1)
	for _, ladder := range c.space.ladders() {
		for _, p := range c.space.walksOf(ladder) {
			c.try(c.space.along(p, spacingPart))
		}
	}
}

// walksOf lists p with the most restarts of each tier.
func (space policySpace) walksOf(p policy) (walks []policy) {
	for restarts := space.least[restartPart]; restarts <= space.most[restartPart]; restarts++ {
		_, restarts = space.restartsWith(p.with(restartPart, restarts))
		walks = append(walks, p.with(restartPart, restarts))
	}
	return walks
}

// search spends that much more work. It climbs towards each goal from the given policies, which are always
// tried, and from the space's starts. It then explores the frontier, since a climb can stall where success
// just meets the target.
func (c *climber) search(given []policy, goals []ranking, target, work float64) {
	before := c.spent
	upTo := func(share float64) float64 { return before + share*work*budget.Share(c.ctx) }
	c.stopAt = math.Inf(1)
	starts := c.try(given)
	c.stopAt = upTo(0.2)
	starts = append(starts, c.try(c.space.starts())...)
	if len(starts) == 0 {
		return // cancelled
	}
	c.share(goals, upTo(0.6), func(goal ranking) { c.climb(goal.best(c.all), goal, c.space.neighbours, c.space.lines) })
	c.share(goals, upTo(0.75), func(goal ranking) {
		for _, start := range bestOfEachKind(starts, goal) {
			c.climb(start, goal, c.space.neighbours)
		}
	})
	c.stopAt = upTo(0.9)
	c.widenFrontier(target)
	everySpacing := func(p policy) []policy { return c.space.along(p, spacingPart) }
	c.share(goals, upTo(1), func(goal ranking) { c.climb(goal.best(c.all), goal, c.space.neighbours, c.space.lines, everySpacing) })
}

// share works on each goal in turn, until that much work has been done in all.
// Each may use half of what is left, and the last all of it.
func (c *climber) share(goals []ranking, until float64, work func(ranking)) {
	for i, goal := range goals {
		c.stopAt = (c.spent + until) / 2
		if i == len(goals)-1 {
			c.stopAt = until
		}
		work(goal)
	}
}

// climb moves to a better policy while there is one. It tries later moves only when the earlier ones find
// none.
func (c *climber) climb(at scoredPolicy, goal ranking, moves ...func(policy) []policy) {
	for i := 0; i < len(moves) && c.hasWorkLeft(); i++ {
		best := goal.best(append(c.try(moves[i](at.policy)), at))
		if goal(&best, &at) {
			at = best
			i = -1
		}
	}
}

// bestOfEachKind keeps the best start for each order, with checkpoints and without.
func bestOfEachKind(starts []scoredPolicy, goal ranking) (best []scoredPolicy) {
	for kind := range 2 * len(keyTable[Policy].Choices) {
		alike := keep(starts, func(p scoredPolicy) bool { return 2*p.parts[orderPart]+min(p.parts[spacingPart], 1) == kind })
		if alike != nil {
			best = append(best, goal.best(alike))
		}
	}
	return best
}

// widenFrontier tries the neighbours of the undominated policies, those nearest the target first.
func (c *climber) widenFrontier(target float64) {
	const atOnce = 16
	var front []scoredPolicy
	widened := map[policy]bool{}
	for merged := 0; c.hasWorkLeft(); {
		front = undominated(append(front, c.all[merged:]...), shareGrain/10)
		merged = len(c.all)
		open := keep(front, func(p scoredPolicy) bool { return !widened[p.policy] })
		if len(open) == 0 {
			return
		}
		slices.SortStableFunc(open, func(a, b scoredPolicy) int {
			return cmp.Compare(math.Abs(a.success.Value-target), math.Abs(b.success.Value-target))
		})
		var near []policy
		for _, p := range open[:min(len(open), atOnce)] {
			widened[p.policy] = true
			near = append(near, c.space.neighbours(p.policy)...)
		}
		c.try(near)
	}
}

// simplify removes the parts that the winner does not need, since a climb keeps any that saves a little. It
// spends at most that much more work; pick chooses the winner.
func (c *climber) simplify(pick func([]scoredPolicy) scoredPolicy, work float64) {
	c.stopAt = c.spent + work*budget.Share(c.ctx)
	tried := map[policy]bool{}
	for c.hasWorkLeft() {
		winner := pick(c.all).policy
		if tried[winner] {
			return
		}
		tried[winner] = true
		c.try(c.space.simplerThan(winner))
	}
}

// simplerThan lists the policies near p that have less complexity, the least first.
func (space policySpace) simplerThan(p policy) []policy {
	near := slices.Concat(space.neighbours(p), space.lines(p), []policy{{parts: p.parts}})
	for choice := range p.own.all {
		near = append(near, policy{parts: p.parts, own: p.own.with(rungChoice{choice.step, choice.part, -1})})
	}
	for _, part := range rungParts {
		near = append(near, space.rebased(p, part)...)
	}
	weights := map[policy]int{}
	for _, q := range near {
		q = space.nearest(q)
		if weight := q.complexity(space.settings); weight < p.complexity(space.settings) {
			weights[q] = weight
		}
	}
	return slices.SortedFunc(maps.Keys(weights), func(a, b policy) int { return cmp.Or(cmp.Compare(weights[a], weights[b]), a.compare(b)) })
}

// rebased varies the chain's count of a rung, while none, one or all of the tuned steps keep their present
// count.
func (space policySpace) rebased(p policy, part policyPart) (near []policy) {
	for _, other := range space.along(p, part) {
		all := other
		for _, step := range space.tuned {
			other.own = other.own.with(rungChoice{step, part, -1})
		}
		for _, step := range space.tuned {
			keeps := rungChoice{step, part, p.rungsAt(space.settings, step, part)}
			near = append(near, policy{parts: other.parts, own: other.own.with(keeps)})
			all.own = all.own.with(keeps)
		}
		near = append(near, other, all)
	}
	return near
}

// A checker works out the figures that exactScores lacks, such as the p95 time. That is slow, so it skips
// policies that cannot beat the best so far.
type checker struct {
	settings Settings
	each     sampler
	contests []contest
}

// A contest tracks the lowest value of one cost among the policies that meet some constraints.
type contest struct {
	constraints
	cost         func(scoredPolicy) Estimate
	quick        constraints
	best         float64
	isSecondBest bool // it matters only while no policy has won the first contest
}

func newContest(a constraints, cost func(scoredPolicy) Estimate) contest {
	return contest{constraints: a, cost: cost, quick: a.exactOnly(), best: math.Inf(1)}
}

func newChecker(j *searchJob, a constraints) *checker {
	const workEach, tasksEach = searchWork / 400, 2000
	k := &checker{settings: j.settings, each: pairedSampler(j.ctx, workEach).onStream(climbStream)}
	k.each.most = tasksEach
	closest := newContest(a.withoutTarget(), func(p scoredPolicy) Estimate { return exactly(1 - p.success.Value) })
	closest.isSecondBest = true
	k.contests = []contest{newContest(a, meanCost), closest}
	if j.pricesLosses() {
		k.contests = append(k.contests, newContest(a.forLosses(), costWithLosses))
	}
	return k
}

// check completes the policies that could win, and returns the work that it took.
func (k *checker) check(walks []scores, allowed float64) (work float64) {
	for i := range k.contests {
		c := &k.contests[i]
		if c.isSecondBest && !math.IsInf(k.contests[0].best, 1) {
			continue
		}
		for work <= allowed && k.each.ctx.Err() == nil {
			some := c.contenders(walks)
			if len(some) == 0 {
				break
			}
			for _, took := range inParallel(k.each.ctx, nil, some, k.complete) {
				work += took
			}
		}
	}
	return work
}

// contenders updates the best, and returns a few policies to check next, the cheapest first.
func (c *contest) contenders(walks []scores) (some []*scoredPolicy) {
	const atOnce = 4
	for _, walk := range walks {
		if next := c.nextOf(walk.all); next != nil {
			some = append(some, next)
		}
	}
	some = slices.DeleteFunc(some, c.isTooCostly)
	slices.SortStableFunc(some, func(a, b *scoredPolicy) int { return cmp.Compare(c.cost(*a).Value, c.cost(*b).Value) })
	return some[:min(len(some), atOnce)]
}

// nextOf returns the first unchecked number of restarts that could win. It stops at one that violates a
// constraint, since more restarts will not fix that.
func (c *contest) nextOf(byRestarts []scoredPolicy) *scoredPolicy {
	for i := range byRestarts {
		switch p := &byRestarts[i]; {
		case !c.quick.areMet(p, atWorst), c.isTooCostly(p):
		case p.figures == nil:
			return p
		case !c.areMet(p, atWorst):
			return nil
		default:
			c.best = min(c.best, c.cost(*p).Value)
		}
	}
	return nil
}

func (c *contest) isTooCostly(p *scoredPolicy) bool { return c.cost(*p).Value > c.best*sameCost }

// complete adds the policy's figures. It keeps the exact cost, which has no noise.
func (k *checker) complete(p *scoredPolicy) (work float64) {
	const timesTheWalk = 4
	s := p.apply(k.settings)
	p.figures = bestFigures(s, func(s Settings) (f *Figures) {
		f, work = k.each.sample(s)
		return f
	})
	return work + timesTheWalk*exact.Work(s.resolve())
}
