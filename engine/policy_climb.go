package engine

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// A climber tries policies until its work is used up. It prunes by looking
// only round the best for each goal, and round those that no other dominates.
type climber struct {
	ctx   context.Context
	space policySpace
	score func(policy) scores
	// together is whether one score covers every number of restarts.
	together bool
	meter    *meter

	tried map[policy][]scoredPolicy
	all   []scoredPolicy
	// It stops when spent reaches stopAt.
	spent, stopAt float64
}

func exactClimber(ctx context.Context, s Settings, m *meter) *climber {
	return &climber{
		ctx: ctx, space: newPolicySpace(&s), meter: m, tried: map[policy][]scoredPolicy{},
		score: func(p policy) scores { return exactScores(s, p) }, together: true,
	}
}

func samplingClimber(s Settings, each probe, m *meter) *climber {
	score := func(p policy) scores {
		f, work := each.sample(p.apply(s))
		return scores{[]scoredPolicy{scoreOf(p, f)}, work}
	}
	return &climber{ctx: each.ctx, space: newPolicySpace(&s), meter: m, tried: map[policy][]scoredPolicy{}, score: score}
}

func (c *climber) hasWorkLeft() bool { return c.spent < c.stopAt && c.ctx.Err() == nil }

// try returns the scores of these policies, or of as many as the work allows.
func (c *climber) try(policies []policy) (got []scoredPolicy) {
	var wanted, fresh []policy
	seen := map[policy]bool{}
	for _, p := range policies {
		p = c.space.nearest(p)
		if c.together {
			p[restartPart] = 0
		}
		if seen[p] {
			continue
		}
		seen[p] = true
		wanted = append(wanted, p)
		if c.tried[p] == nil {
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

// batchSize is what the work that is left should cover, by the mean so far.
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
	for i, got := range inParallel(c.ctx, nil, policies, score) {
		c.tried[policies[i]] = got.all
		c.all = append(c.all, got.all...)
		c.spent += got.work
	}
}

// tryAll scores the whole space, whatever work that takes.
func (c *climber) tryAll() {
	c.stopAt = math.Inf(1)
	for _, ladder := range c.space.ladders() {
		c.try(c.space.along(ladder, spacingPart))
	}
}

// search climbs towards each goal from the given policies, which are always
// tried, and from the space's own starts. It then widens the frontier, since a
// climb can stall on the ridge where success just meets the target.
func (c *climber) search(given []policy, goals []ranking, target, work float64) {
	c.stopAt = math.Inf(1)
	c.try(given)
	c.stopAt = 0.2 * work
	c.try(c.space.starts())
	starts := slices.Clone(c.all)
	if len(starts) == 0 {
		return // cancelled
	}
	c.share(goals, 0.6*work, func(goal ranking) { c.climb(goal.best(c.all), goal, c.space.neighbours, c.space.lines) })
	c.share(goals, 0.75*work, func(goal ranking) {
		for _, start := range bestOfEachKind(starts, goal) {
			c.climb(start, goal, c.space.neighbours)
		}
	})
	c.stopAt = 0.9 * work
	c.widenFrontier(target)
	everySpacing := func(p policy) []policy { return c.space.along(p, spacingPart) }
	c.share(goals, work, func(goal ranking) { c.climb(goal.best(c.all), goal, c.space.neighbours, c.space.lines, everySpacing) })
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

// climb moves to a better policy for as long as there is one. It looks further
// afield, by the later moves, only where the earlier ones find none.
func (c *climber) climb(at scoredPolicy, goal ranking, moves ...func(policy) []policy) {
	for i := 0; i < len(moves) && c.hasWorkLeft(); i++ {
		best := goal.best(append(c.try(moves[i](at.policy)), at))
		if goal(&best, &at) {
			at = best
			i = -1
		}
	}
}

// bestOfEachKind keeps, of the starts, one for each order with checkpoints and one without.
func bestOfEachKind(starts []scoredPolicy, goal ranking) (best []scoredPolicy) {
	for kind := range 2 * len(keyTable[Policy].Choices) {
		alike := keep(starts, func(p scoredPolicy) bool { return 2*p.policy[orderPart]+min(p.policy[spacingPart], 1) == kind })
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
