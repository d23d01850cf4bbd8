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
	whole  policySpace // all that is not kept
	advice *Advice     // with its levers and changes of one setting
	meter  *meter
	tell   func(bestSoFar Move) // or nil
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

func newSearchJob(ctx context.Context, request Request, base *Figures, advice *Advice, updates *publisher) *searchJob {
	s := request.Settings
	j := &searchJob{ctx: ctx, settings: s, base: base, constraints: constraintsOf(&s, request.Target), whole: newPolicySpace(&s, request.Keep), advice: advice}
	if !s.isSet(Arrivals) && slices.ContainsFunc(rungParts, func(part policyPart) bool { return !j.whole.keeps(part) }) {
		j.whole.tuned = stepsToTune(&s, base)
	}
	j.meter = updates.meter(searching, (allShares+0.5)*searchWork)
	return j
}

// tellBestSoFar passes over a climb on other settings than the job's.
func (j *searchJob) tellBestSoFar(c *climber) {
	if j.tell == nil || c.space.settings != j.whole.settings || len(c.all) == 0 {
		return
	}
	best, each := j.winner(c.all), pairedSampler(j.ctx, rough.work)
	if move := j.moveOf(best, each); j.ctx.Err() == nil {
		j.tell(move)
	}
}

// search returns nil if the context ends first.
func (j *searchJob) search() *Search {
	ctx, s := j.ctx, j.settings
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
		j.tellBestSoFar(c)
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
	for _, reach := range j.advice.ToTarget {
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

// The shares of searchWork where figures are simulated.
const (
	freeWork      = 0.15 * searchWork
	climbWork     = 0.45 * searchWork
	shortlistWork = 0.4 * searchWork
	finalWork     = 0.4 * searchWork
	timingWork    = 0.15 * searchWork
)

// The best of many small samples is biased upwards, so each round has its own random stream.
const (
	climbStream = iota + 1
	shortlistStream
	finalStream
	firstDrawStream
)

// bySampling searches where there is no closed form. It starts from the best policies without the limits, and
// climbs on small samples.
func (j *searchJob) bySampling() findings {
	const workEach, tasksEach = climbWork / 100, 2000
	free := j.bestWithoutLimits()
	each := pairedSampler(j.ctx, workEach).onStream(climbStream)
	each.most = tasksEach
	c := samplingClimber(j.whole.withNothingNew(), each, j.meter)
	starts := slices.Concat(j.given(), free)
	c.search(slices.DeleteFunc(slices.Clone(starts), func(p policy) bool { return !c.space.allows(p) }), j.goals(j.constraints), j.target, builtShare*climbWork)
	j.tellBestSoFar(c)
	c.space = j.whole
	c.search(starts, j.goals(j.constraints), j.target, climbWork)
	if j.ctx.Err() != nil {
		return findings{}
	}
	return j.confirm(c.all, free)
}

// confirm ranks a shortlist of the policies that were tried by larger samples, and the winners by the largest.
func (j *searchJob) confirm(tried []scoredPolicy, besides []policy) findings {
	const mostAlong = 10
	along := policiesOf(spreadOut(frontier(stepsAlike(tried)), mostAlong))
	ranked := j.rescore(slices.Concat(besides, j.shortlist(tried), j.shortlist(j.asBuilt(tried)), along), shortlistWork, shortlistStream)
	if j.ctx.Err() != nil {
		return findings{}
	}
	confirmed := j.rescore(slices.Concat(j.finalists(ranked), j.finalists(j.asBuilt(ranked))), finalWork, finalStream)
	// The frontier has the larger sample of each policy that was sampled twice.
	twice := policiesOf(confirmed)
	once := keep(ranked, func(p scoredPolicy) bool { return !slices.Contains(twice, p.policy) })
	confirmed = append(confirmed, j.fromSingleChanges(confirmed)...)
	return findings{tried: len(tried), candidates: confirmed, others: stepsAlike(slices.Concat(once, confirmed))}
}

// bestWithoutLimits returns the best policies with the limits removed. It also tries slightly higher targets,
// since a simulated success must clear the target by its margin.
func (j *searchJob) bestWithoutLimits() (best []policy) {
	space, quick := j.whole, j.exactOnly()
	space.settings = new(j.settings.inClosedForm())
	c := exactClimber(j.ctx, space, j.meter)
	j.explore(c, quick, freeWork, 0)
	if j.ctx.Err() != nil {
		return nil
	}
	for _, all := range [][]scoredPolicy{c.all, j.asBuilt(c.all)} {
		for _, spare := range []float64{0, 0.03, 0.1, 0.3} {
			quick.target = j.target + spare*(1-j.target)
			if meeting := quick.meeting(all, 0); meeting != nil {
				best = append(best, simplestOfCheapest(meeting, meanCost).policy)
			}
		}
		best = append(best, quick.closest(all).policy)
	}
	if j.pricesLosses() {
		best = append(best, j.exactOnly().leastLoss(c.all).policy)
	}
	return best
}

// inClosedForm returns the nearest settings that have a quick closed form.
func (s Settings) inClosedForm() Settings {
	s = s.withoutLimits()
	if s.isTooSlow() {
		s = s.with(TaskSpread, 1)
	}
	return s
}

// shortlist picks the cheapest policies that may meet the constraints, a few that surely do, and the best for
// each goal.
func (j *searchJob) shortlist(all []scoredPolicy) []policy {
	const mostNear, mostSure = 8, 3
	if len(all) == 0 {
		return nil
	}
	near := byCost(j.meeting(all, atBest))
	if len(j.others) == 0 {
		near = undominated(near, 0)
	}
	if sure := slices.IndexFunc(near, func(p scoredPolicy) bool { return j.areMet(&p, atWorst) }); sure >= 0 {
		near = near[:sure+1]
	}
	sure := byCost(j.meeting(all, atWorst))
	list := slices.Concat([]scoredPolicy{j.winner(all)}, sure[:min(len(sure), mostSure)], spreadOut(near, mostNear))
	if j.pricesLosses() {
		list = append(list, j.leastLoss(all))
	}
	for _, goal := range j.goals(j.constraints) {
		list = append(list, goal.best(all))
	}
	return policiesOf(list)
}

// finalists are the cheapest that seem to meet the constraints, the cheapest that
// is sure to, the closest, and the best with losses.
func (j *searchJob) finalists(ranked []scoredPolicy) []policy {
	if len(ranked) == 0 {
		return nil
	}
	var list []scoredPolicy
	for _, margins := range []float64{1, 2, 0.5, 0} {
		if meeting := j.meeting(ranked, margins); meeting != nil {
			list = append(list, simplestOfCheapest(meeting, meanCost))
		}
	}
	list = append(list, j.closest(ranked), j.withoutTarget().then(moreSuccess).best(ranked))
	if j.pricesLosses() {
		list = append(list, j.leastLoss(ranked), j.forLosses().then(lowerTotalCost).best(ranked))
	}
	return policiesOf(list)
}

// rescore scores the policies again on a new stream, dividing the work among them. Under load it may not reach the last.
func (j *searchJob) rescore(listed []policy, work float64, stream uint64) []scoredPolicy {
	var policies []policy
	for _, p := range listed {
		if !slices.Contains(policies, p) {
			policies = append(policies, p)
		}
	}
	each := pairedSampler(j.ctx, work/float64(max(len(policies), 2))).onStream(stream)
	if stream == finalStream { // so that an evaluation of the winner agrees
		each = each.like(j.base)
	}
	scored := whileAffordable(each, j.base, nil, loadConfirmWork, policies, func(each sampler, p policy) scoredPolicy {
		defer j.meter.add(each.work)
		return scoreOf(p, &j.settings, each.figures(j.apply(p)))
	})
	slices.SortFunc(scored, func(a, b scoredPolicy) int { return a.compare(b.policy) })
	return scored
}

// fromSingleChanges lists the other policies that meet the target by changing one setting, so that the search
// never does worse than Advice.ToTarget.
func (j *searchJob) fromSingleChanges(confirmed []scoredPolicy) (scored []scoredPolicy) {
	meeting := policiesOf(j.meeting(confirmed, atWorst))
	for _, reach := range j.advice.ToTarget {
		p := policyOf(reach.Settings)
		if reach.Reached && !reach.AddsDuplicates && slices.Contains(policyKeys[:reviewPart], reach.Key) && !slices.Contains(meeting, p) {
			scored = append(scored, scoreOf(p, &j.settings, reach.Figures))
		}
	}
	return scored
}
