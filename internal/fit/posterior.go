package fit

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/budget"
	"github.com/agentodds/agentodds/internal/parallel"
)

const (
	drawCount = 200
	// The number of Markov chains is fixed, so that the draws are the same on any number of cores.
	markovChains = 2
)

// posterior is the distribution of the params given the runs.
type posterior struct {
	*search
	unknown []param // the free params, and the unidentified ones
	// counted weights the evidence down for sampling and overdispersion.
	counted     termWeights
	hasOutcomes bool
	most        point // the most that each param can be
	tiedFailure float64
}

// draw samples drawCount points, starting from best. best is at the model's level, and the draws at
// ofMedianTask.
func (p *posterior) draw(ctx context.Context, best point) ([]point, error) {
	p.tiedFailure = min(p.model.convert(best, ofMedianTask)[stepFailure], 0.9)
	m := p.model
	var draws []point
	if !p.joint && p.hasOutcomes && slices.Contains(p.unknown, stepFailure) {
		m = m.with(ofWholeRun)
		draws = p.outcomesFirst(ctx, m, p.model.convert(best, ofWholeRun))
	} else {
		const work, fewest, most = 2e5, 1, 5
		each := int(min(max(work/drawCount/float64(len(p.observations)+len(p.histories)+1), fewest), most))
		draws = p.sample(ctx, m, p.counted, p.unknown, best, each)
	}
	for i, at := range draws {
		draws[i] = m.convert(at, ofMedianTask)
	}
	return draws, ctx.Err()
}

// outcomesFirst samples a cut posterior, for runs that are not an even chain and whose calls must not outweigh
// their outcomes. It draws success and task difficulty from the outcomes alone, and then the rest from the
// calls.
func (p *posterior) outcomesFirst(ctx context.Context, m model, best point) []point {
	const sweepsEach = 3
	samplesEach := 5
	if len(p.passAll) > 1 { // success and the spread are then correlated, so the chain mixes more slowly
		samplesEach = 13
	}
	ofOutcomes := without(p.unknown, identifiedByCalls...)
	ofCalls := without(p.unknown, ofOutcomes...)
	draws := p.sample(ctx, m, termWeights{outcomes: p.counted.outcomes}, ofOutcomes, best, samplesEach)
	slices.SortStableFunc(draws, func(a, b point) int { return cmp.Compare(a[taskSpread], b[taskSpread]) }) // so that each is near the last
	return eachMarkovChain(ctx, func(i int) []point {
		some := slices.Clone(draws[i*len(draws)/markovChains : (i+1)*len(draws)/markovChains])
		w := p.sliceSampler(m, termWeights{calls: p.counted.calls}, ofCalls, markovChains+i)
		w.place(some[0])
		w.sweep(ctx, 5*sweepsEach)
		for j := range some {
			for _, kept := range ofCalls {
				some[j][kept] = w.at[kept]
			}
			w.place(some[j])
			w.sweep(ctx, budget.Scale(ctx, sweepsEach, 1))
			some[j] = w.at
		}
		return some
	})
}

// sample takes samplesEach samples for each draw, and keeps those at even quantiles of success, so that its
// range is as stable as with all samples.
func (p *posterior) sample(ctx context.Context, m model, counted termWeights, moving []param, start point, samplesEach int) (draws []point) {
	samplesEach = budget.Scale(ctx, samplesEach, 1)
	samples := eachMarkovChain(ctx, func(i int) []point {
		w := p.sliceSampler(m, counted, moving, i)
		w.place(start)
		w.warmUp(ctx)
		some := make([]point, samplesEach*drawCount/markovChains)
		for j := range some {
			w.sweep(ctx, 1)
			some[j] = w.at
		}
		return some
	})
	type ranked struct {
		point
		failure float64
	}
	all := make([]ranked, len(samples))
	for i, at := range samples {
		all[i] = ranked{at, m.convert(at, ofWholeRun)[stepFailure]}
	}
	slices.SortStableFunc(all, func(a, b ranked) int { return cmp.Compare(a.failure, b.failure) })
	for i := samplesEach / 2; i < len(all); i += samplesEach {
		draws = append(draws, all[i].point)
	}
	return draws
}

// eachMarkovChain runs work for each Markov chain and joins the results. It returns less if ctx ends.
func eachMarkovChain(ctx context.Context, work func(i int) []point) (all []point) {
	_ = parallel.InOrder(ctx, markovChains, work, func(_ int, some []point) { all = append(all, some...) })
	return all
}

func (p *posterior) sliceSampler(m model, counted termWeights, moving []param, seed int) *sliceSampler {
	var moves []move
	for _, each := range moving {
		moves = append(moves, move{each, noPartner})
	}
	for _, m := range []move{{recall, stepFailure}, {retryFailure, sharedCause}} {
		if slices.Contains(moving, m.param) && slices.Contains(moving, m.partner) {
			moves = append(moves, m)
		}
	}
	l := &likelihood{evidence: p.evidence, model: m, termWeights: counted}
	density := func(at point) float64 {
		if slices.ContainsFunc(moving, func(each param) bool { return at[each] > p.most[each] }) {
			return math.Inf(-1)
		}
		return p.logPrior(m, at) + l.at(at)
	}
	return newSliceSampler(density, moves, seed, p.tiedFailure)
}

// logPrior is the log ratio of the prior to Jeffreys'. It makes the success of a run uniform.
func (p *posterior) logPrior(m model, at point) float64 {
	if m.level == ofMedianTask {
		return 0
	}
	failure := clampChance(at[stepFailure])
	even := math.Log(failure*(1-failure)) / 2
	switch {
	case m.level == ofWholeRun:
		return even
	case p.hasOutcomes:
		return even + float64(m.chain.steps-1)*math.Log1p(-failure*(1-at[recall]))
	}
	// It is the flagged share that is even here, so that errors alone leave recall its prior.
	return even + math.Log(clampChance(at[recall]))
}
