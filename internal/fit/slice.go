package fit

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/agentodds/agentodds/engine"
)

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
