package engine

import (
	"context"
	"math"
	"slices"

	"github.com/agentodds/agentodds/engine/internal/exact"
	"github.com/agentodds/agentodds/internal/budget"
	"github.com/agentodds/agentodds/internal/stats"
)

// A searchJob is one search of the policies.
type searchJob struct {
	ctx      context.Context
	settings Settings
	base     *Figures
	constraints
	whole   policySpace // all that is not kept
	reaches []Reach
	meter   *meter
}

// findings are the policies of a search.
type findings struct {
	tried      int
	candidates []scoredPolicy // those that it may choose
	others     []scoredPolicy // for the frontier
	exhaustive bool
}

// The shares of a search's work. It takes ever wider spaces: what the settings have,
// then with fallbacks and replans, and then with a review. Named steps get a further
// share for their own rungs, in the first and the last, whose winners are then simplified.
const (
	builtShare   = 0.25
	rungsShare   = 0.9
	reviewShare  = 0.4
	tunedShare   = 0.35
	simplerShare = 0.12
	allShares    = builtShare + rungsShare + reviewShare + 2*(tunedShare+simplerShare)
)

// searchPolicies returns nil if ctx ends first.
func searchPolicies(ctx context.Context, request Request, base *Figures, reaches []Reach, updates *publisher) *Search {
	s := request.Settings
	j := &searchJob{ctx: ctx, settings: s, base: base, constraints: constraintsOf(&s, request.Target), whole: newPolicySpace(&s, request.Keep), reaches: reaches}
	if !s.isSet(Arrivals) && slices.ContainsFunc(rungParts, func(part policyPart) bool { return !j.whole.keeps(part) }) {
		j.whole.tuned = stepsToTune(&s, base)
	}
	j.meter = updates.meter(searching, (allShares+0.5)*searchWork)
	var found findings
	switch {
	case s.isSet(Arrivals):
		found = j.underLoad()
	case s.hasLimits() || s.isTooSlow():
		found = j.bySampling()
	default:
		found = j.inClosedForm()
	}
	if ctx.Err() != nil {
		return nil
	}
	search := j.conclude(found)
	if s.isSet(Arrivals) {
		search.Capacity = j.capacities(search)
	}
	if ctx.Err() != nil {
		return nil
	}
	return search
}

// inClosedForm searches by the closed form, which runs steps in sequence. Where they overlap, or a constraint
// is simulated, samples confirm the result.
func (j *searchJob) inClosedForm() findings {
	c := exactClimber(j.ctx, j.whole, j.meter)
	tightened := j.constraints
	if j.settings.lacksClosedForm() { // a simulated success must clear the target by its margin
		tightened.target += min(0.02*math.Sqrt(j.target*(1-j.target)), (1-j.target)/3)
	}
	if len(j.exactOnly().others) < len(j.others) {
		c.checker = newChecker(j, tightened)
	}
	exhaustive := j.explore(c, tightened, searchWork, exhaustiveWork)
	if j.ctx.Err() == nil && (j.settings.overlaps() || j.hasSimulatedConstraint()) {
		return j.confirm(c.all, policiesOf([]scoredPolicy{tightened.winner(c.all), tightened.winner(j.asBuilt(c.all))}))
	}
	return findings{len(c.all), c.all, stepsAlike(c.all), exhaustive}
}

func (j *searchJob) hasSimulatedConstraint() bool {
	return slices.ContainsFunc(j.others, func(a constraint) bool { return j.settings.basisOf(a.figure) == stats.Simulated })
}

// explore runs an exact climber over ever wider spaces. A space that costs at most allWork is enumerated. It
// reports whether every policy was tried.
func (j *searchJob) explore(c *climber, a constraints, work, allWork float64) (exhaustive bool) {
	whole := c.space
	built, goals := whole.withNothingNew(), j.goals(a)
	cover := func(space policySpace, share float64) {
		c.space = space
		exhaustive = space.tuned == nil && c.checker == nil && space.isAffordable(allWork*budget.Share(j.ctx))
		if exhaustive {
			c.tryAll()
		} else {
			c.search(j.given(), goals, a.target, share*work)
		}
	}
	simplify := func() {
		if !exhaustive {
			c.simplify(a.winner, simplerShare*work)
		}
		if !exhaustive && j.pricesLosses() {
			c.simplify(a.leastLoss, simplerShare*work)
		}
	}
	cover(built.withStepsAlike(), builtShare)
	if whole.tuned != nil {
		cover(built, tunedShare)
	}
	simplify()
	cover(whole.withNoReviewAdded().withStepsAlike(), rungsShare)
	if whole.most[reviewPart] > 0 {
		cover(whole.withStepsAlike(), reviewShare)
	}
	if whole.tuned != nil {
		cover(whole, tunedShare)
	}
	simplify()
	return exhaustive
}

// isAffordable reports whether every policy can be scored for that much work.
func (space policySpace) isAffordable(most float64) bool {
	spacings, work := float64(len(space.along(policy{}, spacingPart))), 0.0
	for _, ladder := range space.ladders() {
		for _, p := range space.walksOf(ladder) {
			work += exact.Work(p.apply(*space.settings).resolve()) * spacings
		}
		if work > most {
			return false
		}
	}
	return true
}

// given lists the present policy, and those reached by changing one setting.
func (j *searchJob) given() []policy {
	all := []policy{policyOf(j.settings)}
	for _, reach := range j.reaches {
		all = append(all, policyOf(reach.Settings))
	}
	return all
}

func (j *searchJob) pricesLosses() bool {
	return j.settings.uses(LossWrong) || j.settings.uses(LossGivenUp)
}

func (j *searchJob) goals(a constraints) []ranking {
	if j.pricesLosses() {
		return []ranking{a.then(lowerCost), a.forLosses().then(lowerTotalCost), a.withoutTarget().then(moreSuccess)}
	}
	return []ranking{a.then(lowerCost), a.withoutTarget().then(moreSuccess)}
}

// asBuilt keeps the policies that need nothing new.
func (j *searchJob) asBuilt(all []scoredPolicy) []scoredPolicy {
	built := j.whole.withNothingNew()
	return keep(all, func(p scoredPolicy) bool { return built.allows(p.policy) })
}

// stepsAlike keeps the policies with no per-step choices, which would crowd the frontier.
func stepsAlike(all []scoredPolicy) []scoredPolicy {
	return keep(all, func(p scoredPolicy) bool { return p.own == "" })
}
