package fit

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/agentodds/agentodds/engine"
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

// A move resamples one param. With a partner it changes that too, keeping fixed the product that the runs
// determine best.
type move struct {
	param
	partner param // noPartner, or see along
}

const noPartner param = -1

// A sliceSampler samples a density one move at a time. It works on the arcsine scale, so a flat density gives
// each chance Jeffreys' prior.
type sliceSampler struct {
	density func(point) float64 // its log
	moves   []move
	random  *rand.Rand
	// tiedFailure stands for the failure of a retry that is like a first attempt.
	tiedFailure float64

	at         point
	logDensity float64
	// windows say how far each move looks, and jumps how far it has gone in all.
	windows, jumps []float64
}

func newSliceSampler(density func(point) float64, moves []move, seed int, tiedFailure float64) *sliceSampler {
	w := &sliceSampler{density: density, moves: moves, random: rand.New(rand.NewPCG(uint64(seed), 0x9e3779b97f4a7c15)), tiedFailure: tiedFailure}
	w.jumps = make([]float64, len(moves))
	w.windows = slices.Repeat([]float64{1}, len(moves))
	return w
}

const margin = 1e-9

// place sets the position, keeping the moving params away from 0 and 1, where a prior may have no density.
func (w *sliceSampler) place(at point) {
	for _, m := range w.moves {
		if at[m.param] != engine.Unset {
			at[m.param] = min(max(at[m.param], margin), 1-margin)
		}
	}
	w.at, w.logDensity = at, w.density(at)
}

// warmUp runs the burn-in, and fits each window to the jumps that were made.
func (w *sliceSampler) warmUp(ctx context.Context) {
	const sweeps, timesTheJump = 20, 10
	w.sweep(ctx, sweeps)
	for i, m := range w.moves {
		if m.param != retryFailure { // it has two modes to go between
			w.windows[i] = min(timesTheJump*w.jumps[i]/sweeps, 1)
		}
	}
}

// sweep makes every move, that many times.
func (w *sliceSampler) sweep(ctx context.Context, times int) {
	for ; times > 0 && ctx.Err() == nil; times-- {
		for i := range w.moves {
			w.slice(i)
		}
	}
}

// slice makes one slice-sampling move, shrinking the window towards the present value until a point is
// accepted.
func (w *sliceSampler) slice(i int) {
	const mostTries = 50
	m := w.moves[i]
	from := w.uniformOf(m.param)
	low, high := 0.0, 1.0
	if window := w.windows[i]; window < 1 {
		low = from - window*w.random.Float64()
		low, high = max(low, 0), min(low+window, 1)
	}
	floor := w.logDensity - w.random.ExpFloat64()
	for range mostTries {
		to := low + (high-low)*w.random.Float64()
		if at, logJacobian, ok := w.along(m, to); ok {
			if logDensity := w.density(at); logDensity+logJacobian > floor {
				w.at, w.logDensity = at, logDensity
				w.jumps[i] += math.Abs(to - from)
				return
			}
		}
		if to < from {
			low = to
		} else {
			high = to
		}
	}
}

// The prior's point masses on the simplest model: a retry like a first attempt, and tasks that are all alike.
const tiedShare, alikeShare = 0.5, 0.2

// uniformOf maps a param to 0 to 1, where its prior is uniform.
func (w *sliceSampler) uniformOf(p param) float64 {
	switch x := w.at[p]; {
	case p == retryFailure && x == engine.Unset:
		return tiedShare * w.random.Float64()
	case p == retryFailure:
		return tiedShare + (1-tiedShare)*x
	case p == taskSpread && x <= margin:
		return alikeShare * w.random.Float64()
	case p == taskSpread:
		return alikeShare + (1-alikeShare)*toArcsine(x)
	default:
		return toArcsine(x)
	}
}

// valueAt is the inverse of uniformOf.
func (p param) valueAt(u float64) float64 {
	switch {
	case p == retryFailure && u <= tiedShare:
		return engine.Unset
	case p == retryFailure:
		return (u - tiedShare) / (1 - tiedShare)
	case p == taskSpread:
		return fromArcsine(max(u-alikeShare, 0) / (1 - alikeShare))
	}
	return fromArcsine(u)
}

// along returns the point that a move leads to, and the log Jacobian of the partner's change. A move of recall
// keeps the share of steps that are flagged, and one of retryFailure the share of retries that work.
func (w *sliceSampler) along(m move, u float64) (at point, logJacobian float64, ok bool) {
	at = w.at
	at[m.param] = m.valueAt(u)
	var before, after float64
	switch m.partner {
	case stepFailure:
		before = at[stepFailure]
		after = before * w.at[recall] / at[recall]
		at[stepFailure] = after
	case sharedCause:
		before = 1 - at[sharedCause]
		after = before * w.retryWorks(&w.at) / w.retryWorks(&at)
		at[sharedCause] = 1 - after
	default:
		return at, 0, true
	}
	return at, math.Log(after/before*(1-before)/(1-after)) / 2, after > 0 && after < 1
}

func (w *sliceSampler) retryWorks(at *point) float64 {
	if at[retryFailure] == engine.Unset {
		return 1 - w.tiedFailure
	}
	return 1 - at[retryFailure]
}
