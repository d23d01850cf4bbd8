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
	// walkers is fixed, so that the draws are the same on any number of cores.
	walkers = 2
)

// posterior is all that the runs leave open.
type posterior struct {
	*search
	unknown []param // the search's free params, and those that it was given in the middle
	// counted is how much the evidence counts, once what it repeats of itself is allowed for.
	counted     emphasis
	hasOutcomes bool
	most        point // the most that each param can be
	tiedFailure float64
}

// draw returns drawCount points at the middle task's level, given the best at the search's.
func (p *posterior) draw(ctx context.Context, best point) ([]point, error) {
	p.tiedFailure = min(p.model.convert(best, ofMiddleTask)[stepFailure], 0.9)
	m := p.model
	var draws []point
	if !p.joint && p.hasOutcomes && slices.Contains(p.unknown, stepFailure) {
		m = m.with(ofWholeRun)
		draws = p.outcomesFirst(ctx, m, p.model.convert(best, ofWholeRun))
	} else {
		const work, fewest, most = 2e5, 1, 5
		each := int(min(max(work/drawCount/float64(len(p.pieces)+len(p.histories)+1), fewest), most))
		draws = p.walk(ctx, m, p.counted, p.unknown, best, each)
	}
	for i, at := range draws {
		draws[i] = m.convert(at, ofMiddleTask)
	}
	return draws, ctx.Err()
}

// outcomesFirst is for runs that are not the model's chain, whose calls must
// not outvote their outcomes. It draws success, and how tasks differ, from the
// outcomes alone. For each such draw, the calls then give the rest.
func (p *posterior) outcomesFirst(ctx context.Context, m model, best point) []point {
	const sweepsEach = 3
	samplesEach := 5
	if len(p.passAll) > 1 { // success and the spread then hang together, so each sample tells less
		samplesEach = 13
	}
	ofOutcomes := without(p.unknown, toldByCalls...)
	ofCalls := without(p.unknown, ofOutcomes...)
	draws := p.walk(ctx, m, emphasis{outcomes: p.counted.outcomes}, ofOutcomes, best, samplesEach)
	slices.SortStableFunc(draws, func(a, b point) int { return cmp.Compare(a[taskSpread], b[taskSpread]) }) // so that each is near the last
	return eachWalker(ctx, func(i int) []point {
		some := slices.Clone(draws[i*len(draws)/walkers : (i+1)*len(draws)/walkers])
		w := p.walker(m, emphasis{calls: p.counted.calls}, ofCalls, walkers+i)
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

// walk takes that many samples for each draw. It keeps those at even steps of
// success, whose range is then as steady as that of all the samples.
func (p *posterior) walk(ctx context.Context, m model, counted emphasis, moving []param, start point, samplesEach int) (draws []point) {
	samplesEach = budget.Scale(ctx, samplesEach, 1)
	samples := eachWalker(ctx, func(i int) []point {
		w := p.walker(m, counted, moving, i)
		w.place(start)
		w.warmUp(ctx)
		some := make([]point, samplesEach*drawCount/walkers)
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

// eachWalker joins what the walkers return. It returns less if ctx ends.
func eachWalker(ctx context.Context, work func(i int) []point) (all []point) {
	_ = parallel.InOrder(ctx, walkers, work, func(_ int, some []point) { all = append(all, some...) })
	return all
}

func (p *posterior) walker(m model, counted emphasis, moving []param, seed int) *walker {
	var moves []move
	for _, each := range moving {
		moves = append(moves, move{each, noPartner})
	}
	for _, m := range []move{{recall, stepFailure}, {retryFailure, sharedCause}} {
		if slices.Contains(moving, m.param) && slices.Contains(moving, m.partner) {
			moves = append(moves, m)
		}
	}
	l := &likelihood{evidence: p.evidence, model: m, emphasis: counted}
	density := func(at point) float64 {
		if slices.ContainsFunc(moving, func(each param) bool { return at[each] > p.most[each] }) {
			return math.Inf(-1)
		}
		return p.logPrior(m, at) + l.at(at)
	}
	return newWalker(density, moves, seed, p.tiedFailure)
}

// logPrior is how the prior differs from Jeffreys'. Any success of a run is
// as likely as any other, which is one run that failed and one that did not.
func (p *posterior) logPrior(m model, at point) float64 {
	if m.level == ofMiddleTask {
		return 0
	}
	failure := inside(at[stepFailure])
	even := math.Log(failure*(1-failure)) / 2
	switch {
	case m.level == ofWholeRun:
		return even
	case p.hasOutcomes:
		return even + float64(m.chain.steps-1)*math.Log1p(-failure*(1-at[recall]))
	}
	// It is the flagged share that is even here, so that errors alone leave recall its prior.
	return even + math.Log(inside(at[recall]))
}
