package engine

import (
	"math"
	"slices"
	"sort"

	"github.com/agentodds/agentodds/internal/numfmt"
)

// Search is the outcome of trying recovery policies: retries, fallbacks, replans,
// their order, restarts, checkpoint spacing, a review and the backoff; and under load, how calls are retried and held back.
type Search struct {
	Tried    int
	Scope    string // which policies were tried, in words
	Frontier []FrontierPoint
	// Of policies within 0.1% of the least cost, the simplest is chosen.
	Cheapest  *Recommendation // meets the target and every other objective; nil if none does
	LeastLoss *Recommendation // has the lowest cost with losses, within the objectives if any is; nil if they have no price
	Closest   *Recommendation // has the most success within the other objectives; nil if there is a Cheapest
	// Exhaustive says that every policy was worked out exactly. Otherwise these are the best that were found.
	Exhaustive bool
	// AsBuilt is the cheapest, or else the closest, of the policies with no fallback, replan,
	// review or key that the settings lack. It is Cheapest or Closest itself where that is one of them.
	AsBuilt *Recommendation
	Notes   []string // what the policies of the frontier risk
	// Capacity is set under load: the most Arrivals at which the target and every other objective
	// hold, as the settings are and then with any Cheapest. One that is not Reached has the fewest that were tried.
	// One that would take too much work is left out.
	Capacity []Reach
}

// FrontierPoint is a policy that no cheaper one beats on success. Policies with per-step choices appear only
// if recommended.
type FrontierPoint struct {
	Text       string
	Success    Estimate
	Cost       float64
	SecondsP95 Estimate // simulated, at the sliders' values
}

// Recommendation is a policy, with the assumed values that it depends on.
type Recommendation struct {
	Move
	RestsOn    []Key
	SecondsP95 Estimate // simulated, at the sliders' values
}

// conclude picks the recommendations. There must be at least one candidate.
func (j *searchJob) conclude(found findings) *Search {
	search := &Search{Tried: found.tried, Scope: j.whole.String(), Exhaustive: found.exhaustive}
	j.resimulateWinners(found.candidates)
	found.candidates = j.withoutMoreDuplicates(found.candidates)
	recommended := map[policy]*Recommendation{}
	var chosen []scoredPolicy
	recommend := func(p scoredPolicy) *Recommendation {
		if recommended[p.policy] == nil {
			recommended[p.policy] = j.recommend(p)
			chosen = append(chosen, p)
		}
		return recommended[p.policy]
	}
	best, built := j.winners(found.candidates)
	if j.areMet(&best, atWorst) {
		search.Cheapest = recommend(best)
	} else {
		search.Closest = recommend(best)
	}
	search.AsBuilt = recommend(built)
	if j.pricesLosses() {
		search.LeastLoss = new(*recommend(j.leastLoss(found.candidates)))
	}
	others := keep(found.others, func(p scoredPolicy) bool { return recommended[p.policy] == nil })
	search.Frontier, search.Notes = j.timed(frontier(append(others, chosen...)), recommended)
	return search
}

// winners returns the best policy, and the best that needs nothing new built. If none meets the constraints, a
// new part wins only if it comes closer to them.
func (j *searchJob) winners(all []scoredPolicy) (best, built scoredPolicy) {
	best, built = j.winner(all), j.winner(j.asBuilt(all))
	switch {
	case j.whole.withNothingNew().allows(best.policy):
		return best, best
	case !j.areMet(&best, atWorst) && !best.beats(built) && j.missed(&built, atWorst) <= j.missed(&best, atWorst):
		return built, built
	}
	return best, built
}

// resimulateWinners rescores the winners with the simulation that Evaluate would use for them, so that the search
// and a later evaluation give the same verdicts.
func (j *searchJob) resimulateWinners(all []scoredPolicy) {
	if j.settings.lacksClosedForm() || !j.hasSimulatedConstraint() {
		return
	}
	checked := map[policy]bool{}
	for j.ctx.Err() == nil {
		best, built := j.winners(all)
		if checked[best.policy] {
			best = built
		}
		if checked[best.policy] {
			return
		}
		checked[best.policy] = true
		figures := newSampler(j.ctx, besideExact).figures(j.apply(best.policy))
		for i := range all {
			if all[i].policy == best.policy {
				all[i] = scoreOf(best.policy, &j.settings, figures)
			}
		}
	}
}

func (j *searchJob) apply(p policy) Settings { return p.apply(j.settings, j.whole.kept...) }

// moveOf measures a policy whose score has no figures.
func (j *searchJob) moveOf(p scoredPolicy, each sampler) Move {
	m := Move{Key: Policy, Text: p.describe(&j.settings), Settings: j.apply(p.policy), Figures: p.figures}
	if m.Figures == nil {
		m.Figures = each.figures(m.Settings)
	}
	return m.withCaveats(each, j.settings)
}

func (j *searchJob) recommend(p scoredPolicy) *Recommendation {
	each := pairedSampler(j.ctx, timingWork/4).onStream(finalStream)
	r := &Recommendation{Move: j.moveOf(p, each)}
	s, sample := r.Settings, r.Figures.Estimated()
	if sample == nil {
		sample = each.simulated(s)
	}
	r.SecondsP95 = sample.Of(SecondsP95)
	for _, row := range ranked(func(r *adviceRoles) bool { return r.isAssumed }) {
		if k := row.key; (s.isSet(k) || s.Unreached(k) > 0) && !s.idleEverywhere(k) {
			r.RestsOn = append(r.RestsOn, k)
		}
	}
	return r
}

// timed turns the frontier into points with a p95 time. A recommended policy keeps the figures that it has.
func (j *searchJob) timed(front []scoredPolicy, recommended map[policy]*Recommendation) (points []FrontierPoint, notes []string) {
	each := pairedSampler(j.ctx, timingWork/math.Max(float64(len(front)), 8)).onStream(finalStream)
	points = inParallel(j.ctx, nil, front, func(p scoredPolicy) FrontierPoint {
		point := FrontierPoint{p.describe(&j.settings), p.success, p.cost.Value, undefined}
		switch r := recommended[p.policy]; {
		case r != nil:
			point.Cost = r.Figures.Of(Cost).Value
			point.SecondsP95 = r.SecondsP95
		case p.figures != nil && p.figures.Estimated() != nil:
			point.SecondsP95 = p.figures.Estimated().Of(SecondsP95)
		case j.settings.Timed():
			point.SecondsP95 = each.simulated(j.apply(p.policy)).Of(SecondsP95)
		}
		return point
	})
	if slices.ContainsFunc(front, func(p scoredPolicy) bool { return j.apply(p.policy).restartsIntoOutage() != nil }) {
		notes = append(notes, restartsOutlastOutages)
	}
	return points, notes
}

// The arrivals to try are the numbers with two digits, from 0.1 to 99,000 tasks a minute.
const (
	triedInADecade = 90
	arrivalsToTry  = 6 * triedInADecade
)

func triedArrivals(i int) float64 {
	return numfmt.Tidy(float64(10+i%triedInADecade) * math.Pow10(i/triedInADecade-2))
}

// capacities gives the capacity of the present settings, and of the cheapest policy if that differs.
func (j *searchJob) capacities(search *Search) []Reach {
	const roughWork = 1.6e5
	all := []Move{{Text: "As it is", Settings: j.settings}}
	if best := search.Cheapest; best != nil && !best.Settings.Equal(j.settings) {
		all = append(all, Move{Text: "With the best policy", Settings: best.Settings})
	}
	return whileAffordable(pairedSampler(j.ctx, roughWork), j.base, nil, loadCapacityWork, all, j.capacity)
}

// capacity finds the highest arrival rate that meets the constraints, assuming that lower rates do too. It
// bisects with a few runs, then confirms with full evaluations, going down until one passes.
func (j *searchJob) capacity(rough sampler, of Move) Reach {
	s, full := of.Settings, rough.like(j.base)
	at := func(i int) Settings { return s.withCertain(Arrivals, triedArrivals(i)) }
	holds := func(f *Figures, margins float64) bool { return j.areMet(new(scoreOf(policy{}, &s, f)), margins) }

	seemsToFail := func(i int) bool { return !holds(rough.simulated(at(i)), 0) }
	now := sort.Search(arrivalsToTry-1, func(i int) bool { return triedArrivals(i) >= s.values[Arrivals] })
	failing := sort.Search(now, seemsToFail)
	if failing == now {
		failing += sort.Search(arrivalsToTry-now, func(i int) bool { return seemsToFail(now + i) })
	}
	known := map[int]*Figures{}
	fails := func(i int) bool {
		if known[i] == nil {
			known[i] = full.simulated(at(i))
		}
		return !holds(known[i], atWorst)
	}
	i := max(failing-1, 0)
	for stride := 2; i > 0 && fails(i); stride *= 3 {
		failing = i
		i = max(i-stride, 0)
	}
	i += sort.Search(max(failing-i-1, 0), func(above int) bool { return fails(i + 1 + above) })
	reached := !fails(i)
	assumes := []string{
		when(i == arrivalsToTry-1, "no more are needed, since no more were tried"),
		when(reached && s.isSet(Concurrency), "the cap stays at "+s.Format(Concurrency)+" at once"),
	}
	return Reach{Move{Key: Arrivals, Text: of.Text, Settings: at(i), Figures: known[i], Assumes: withoutBlanks(assumes)}, reached}
}
