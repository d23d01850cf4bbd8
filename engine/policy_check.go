package engine

import (
	"cmp"
	"math"
	"slices"

	"github.com/agentodds/agentodds/engine/internal/exact"
)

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
