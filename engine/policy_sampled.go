package engine

import "slices"

// The shares of searchWork under a limit.
const (
	freeWork      = 0.2 * searchWork
	climbWork     = 0.45 * searchWork
	shortlistWork = 0.3 * searchWork
	finalWork     = 0.3 * searchWork
	sampledWork   = freeWork + climbWork + shortlistWork + finalWork
)

// The best of many small samples has been lucky, so each round has dice of its own.
const (
	climbStream = iota + 1
	shortlistStream
	finalStream
	firstDrawStream
)

// bySampling searches under a limit. The closed form without the limit gives
// starts, small samples guide a climb, larger ones rank a shortlist, and the
// largest confirm the winners.
func (j *searchJob) bySampling(m *meter) *Search {
	const workEach, tasksEach = climbWork / 100, 2000
	free := j.bestWithoutLimits(m)
	each := newProbe(j.ctx, workEach).onStream(climbStream)
	each.Tasks = tasksEach
	c := samplingClimber(j.settings, each, m)
	c.search(slices.Concat(j.given(), free), j.goals(), j.target, climbWork)
	if j.ctx.Err() != nil {
		return nil
	}
	m.add(max(climbWork-c.spent, 0))
	ranked := j.rescore(slices.Concat(free, j.shortlist(c.all)), shortlistWork, shortlistStream, m)
	if j.ctx.Err() != nil {
		return nil
	}
	confirmed := j.rescore(j.finalists(ranked), finalWork, finalStream, m)
	if j.ctx.Err() != nil {
		return nil
	}
	// The frontier has the larger sample of each policy that was sampled twice.
	twice := policiesOf(confirmed)
	once := keep(ranked, func(p scoredPolicy) bool { return !slices.Contains(twice, p.policy) })
	confirmed = append(confirmed, j.reachedBesides(confirmed)...)
	return j.conclude(len(c.all), frontier(slices.Concat(once, confirmed)), confirmed)
}

// bestWithoutLimits gives the answers that stand where the limits seldom bite.
// It aims a little higher too, since a simulation must clear the target by its margin.
func (j *searchJob) bestWithoutLimits(m *meter) (best []policy) {
	c := exactClimber(j.ctx, j.settings.withoutLimits(), m)
	c.search([]policy{policyOf(j.settings)}, j.goals(), j.target, freeWork)
	if j.ctx.Err() != nil {
		return nil
	}
	m.add(max(freeWork-c.spent, 0))
	for _, spare := range []float64{0, 0.03, 0.1, 0.3} {
		aim := j.target + spare*(1-j.target)
		if meeting := keep(c.all, func(p scoredPolicy) bool { return meets(p.success.Value, aim) }); meeting != nil {
			best = append(best, simplestOfCheapest(meeting, meanCost).policy)
		}
	}
	if j.pricesLosses() {
		best = append(best, simplestOfCheapest(c.all, costWithLosses).policy)
	}
	return append(best, mostSuccessful(c.all).policy)
}

// shortlist takes the cheapest that may meet the target, the best for each goal, and a spread of the frontier.
func (j *searchJob) shortlist(all []scoredPolicy) []policy {
	const mostNear, mostAlong = 8, 10
	front := undominated(all, 0)
	near := keep(front, func(p scoredPolicy) bool { return meets(p.success.High, j.target) })
	if sure := slices.IndexFunc(near, func(p scoredPolicy) bool { return meets(p.success.Low, j.target) }); sure >= 0 {
		near = near[:sure+1]
	}
	list := slices.Concat(spreadOut(near, mostNear), spreadOut(frontier(all), mostAlong))
	for _, goal := range j.goals() {
		list = append(list, goal.best(all))
	}
	return policiesOf(list)
}

// finalists are the cheapest that seem to meet the target, the cheapest that
// is sure to, the most successful, and the best with losses.
func (j *searchJob) finalists(ranked []scoredPolicy) []policy {
	list := []scoredPolicy{mostSuccessful(ranked), ranking(moreSuccess).best(ranked)}
	for _, doubt := range []float64{0, 0.5, 1, 2} {
		meeting := keep(ranked, func(p scoredPolicy) bool {
			return meets(p.success.Value-doubt*(p.success.Value-p.success.Low), j.target)
		})
		if meeting != nil {
			list = append(list, simplestOfCheapest(meeting, meanCost))
		}
	}
	if j.pricesLosses() {
		list = append(list, simplestOfCheapest(ranked, costWithLosses), ranking(lowerTotalCost).best(ranked))
	}
	return policiesOf(list)
}

// rescore shares the work among the policies, and keeps their figures.
func (j *searchJob) rescore(policies []policy, work float64, stream uint64, m *meter) (scored []scoredPolicy) {
	slices.SortFunc(policies, func(a, b policy) int { return slices.Compare(a[:], b[:]) })
	policies = slices.Compact(policies)
	each := newProbe(j.ctx, work/float64(max(len(policies), 2))).onStream(stream)
	sample := func(p policy) *Figures {
		defer m.add(each.Work)
		return each.figures(p.apply(j.settings))
	}
	for i, f := range inParallel(j.ctx, nil, policies, sample) {
		j.figures[policies[i]] = f
		scored = append(scored, scoreOf(policies[i], f))
	}
	return scored
}

// reachedBesides lists the further policies that meet the target by a change of
// one setting, so that the search never does worse than the table beside it.
func (j *searchJob) reachedBesides(confirmed []scoredPolicy) (scored []scoredPolicy) {
	meeting := policiesOf(j.meeting(confirmed))
	for _, reach := range j.reaches {
		p := policyOf(reach.Settings)
		if reach.Reached && slices.Contains(policyKeys[:], reach.Key) && !slices.Contains(meeting, p) {
			scored = append(scored, scoreOf(p, reach.Figures))
			j.figures[p] = reach.Figures
		}
	}
	return scored
}
