package engine

import (
	"context"

	"github.com/agentodds/agentodds/engine/internal/exact"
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
	Closest   *Recommendation // has the most success; nil if there is a Cheapest
	// Exhaustive says that every policy was worked out exactly. Otherwise these are the best that were found.
	Exhaustive bool
}

// FrontierPoint is a policy that no cheaper one beats on success.
type FrontierPoint struct {
	Text          string
	Success, Cost float64
	Margin        float64 // of Success; 0 where that is exact
}

// Recommendation is a policy, and the assumed values that it rests on.
type Recommendation struct {
	Move
	RestsOn []Key
}

// A searchJob is one search of the policies.
type searchJob struct {
	ctx      context.Context
	settings Settings
	target   float64
	reaches  []Reach
	figures  map[policy]*Figures // those that have been sampled
}

// searchPolicies returns nil if ctx ends first.
func searchPolicies(ctx context.Context, s Settings, target float64, reaches []Reach, news *publisher) *Search {
	j := &searchJob{ctx: ctx, settings: s, target: target, reaches: reaches, figures: map[policy]*Figures{}}
	if s.Limited() {
		return j.bySampling(news.meter(searching, sampledWork))
	}
	if work := workOfAll(s); work <= exhaustiveWork {
		return j.exhaustively(news.meter(searching, work))
	}
	return j.byClimbing(news.meter(searching, searchWork))
}

// workOfAll is about what it takes to score every policy.
func workOfAll(s Settings) (work float64) {
	space := newPolicySpace(&s)
	for _, ladder := range space.ladders() {
		work += exact.Work(ladder.with(restartPart, maxRestarts).apply(s).resolve()) * float64(s.count(Steps))
		if work > exhaustiveWork {
			break
		}
	}
	return work
}

func (j *searchJob) exhaustively(m *meter) *Search {
	c := exactClimber(j.ctx, j.settings, m)
	c.tryAll()
	if j.ctx.Err() != nil {
		return nil
	}
	search := j.conclude(len(c.all), frontier(c.all), c.all)
	search.Exhaustive = true
	return search
}

func (j *searchJob) byClimbing(m *meter) *Search {
	c := exactClimber(j.ctx, j.settings, m)
	c.search(j.given(), j.goals(), j.target, searchWork)
	if j.ctx.Err() != nil {
		return nil
	}
	return j.conclude(len(c.all), frontier(c.all), c.all)
}

// given is the present policy, and then those that one setting's change has led to.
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

func (j *searchJob) goals() []ranking {
	if j.pricesLosses() {
		return []ranking{cheaperFor(j.target), lowerTotalCost, moreSuccess}
	}
	return []ranking{cheaperFor(j.target), moreSuccess}
}

// conclude chooses among the candidates, of which there must be one.
func (j *searchJob) conclude(tried int, front, candidates []scoredPolicy) *Search {
	search := &Search{Tried: tried, Scope: newPolicySpace(&j.settings).String()}
	for _, p := range front {
		search.Frontier = append(search.Frontier, FrontierPoint{p.describe(&j.settings), p.success.Value, p.cost.Value, p.success.Margin()})
	}
	if meeting := j.meeting(candidates); meeting != nil {
		search.Cheapest = j.recommend(simplestOfCheapest(meeting, meanCost).policy)
	} else {
		search.Closest = j.recommend(mostSuccessful(candidates).policy)
	}
	if j.pricesLosses() {
		search.LeastLoss = j.recommend(simplestOfCheapest(candidates, costWithLosses).policy)
	}
	return search
}

// meeting keeps the policies whose whole interval meets the target.
func (j *searchJob) meeting(all []scoredPolicy) []scoredPolicy {
	return keep(all, func(p scoredPolicy) bool { return meets(p.success.Low, j.target) })
}

// mostSuccessful is the cheapest of those that no other beats.
func mostSuccessful(all []scoredPolicy) scoredPolicy {
	most := ranking(moreSuccess).best(all)
	return simplestOfCheapest(keep(all, func(p scoredPolicy) bool { return !most.beats(p) }), meanCost)
}

func (j *searchJob) recommend(p policy) *Recommendation {
	s := p.apply(j.settings)
	r := &Recommendation{Move: Move{Key: Policy, Text: p.describe(&s), Settings: s, Figures: j.figures[p]}}
	if r.Figures == nil {
		r.Figures = Exact(s)
	}
	for _, row := range ranked(func(r *adviceRoles) bool { return r.isAssumed }) {
		if k := row.key; s.isSet(k) && !s.idleEverywhere(k) {
			r.RestsOn = append(r.RestsOn, k)
		}
	}
	return r
}
