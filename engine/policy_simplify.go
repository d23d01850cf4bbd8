package engine

import (
	"cmp"
	"maps"
	"slices"

	"github.com/agentodds/agentodds/internal/budget"
)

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
