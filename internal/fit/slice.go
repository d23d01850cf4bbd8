package fit

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/agentodds/agentodds/engine"
)

// A move draws one param afresh. One with a partner also changes that, so that
// the product which the runs tell best stays as it is.
type move struct {
	param
	partner param // noPartner, or see along
}

const noPartner param = -1

// A walker samples a density by slices, one move at a time. The density is over
// turns, so a flat one gives each chance Jeffreys' prior.
type walker struct {
	density func(point) float64 // its log
	moves   []move
	random  *rand.Rand
	// tiedFailure stands for the failure of a retry that is like a first attempt.
	tiedFailure float64

	at     point
	height float64
	// windows say how far each move looks, and jumps how far it has gone in all.
	windows, jumps []float64
}

func newWalker(density func(point) float64, moves []move, seed int, tiedFailure float64) *walker {
	w := &walker{density: density, moves: moves, random: rand.New(rand.NewPCG(uint64(seed), 0x9e3779b97f4a7c15)), tiedFailure: tiedFailure}
	w.jumps = make([]float64, len(moves))
	w.windows = slices.Repeat([]float64{1}, len(moves))
	return w
}

const margin = 1e-9

// place keeps the moving params off the ends, where a prior may have no density.
func (w *walker) place(at point) {
	for _, m := range w.moves {
		if at[m.param] != engine.Unset {
			at[m.param] = min(max(at[m.param], margin), 1-margin)
		}
	}
	w.at, w.height = at, w.density(at)
}

// warmUp leaves the start behind, and narrows the windows to the jumps that were made.
func (w *walker) warmUp(ctx context.Context) {
	const sweeps, timesTheJump = 20, 10
	w.sweep(ctx, sweeps)
	for i, m := range w.moves {
		if m.param != retryFailure { // it has two modes to go between
			w.windows[i] = min(timesTheJump*w.jumps[i]/sweeps, 1)
		}
	}
}

// sweep makes every move, that many times.
func (w *walker) sweep(ctx context.Context, times int) {
	for ; times > 0 && ctx.Err() == nil; times-- {
		for i := range w.moves {
			w.slice(i)
		}
	}
}

// slice tries places in a window, which it shrinks towards the present one until a place is high enough.
func (w *walker) slice(i int) {
	const mostTries = 50
	m := w.moves[i]
	from := w.turn(m.param)
	low, high := 0.0, 1.0
	if window := w.windows[i]; window < 1 {
		low = from - window*w.random.Float64()
		low, high = max(low, 0), min(low+window, 1)
	}
	floor := w.height - w.random.ExpFloat64()
	for range mostTries {
		to := low + (high-low)*w.random.Float64()
		if at, stretch, ok := w.along(m, to); ok {
			if height := w.density(at); height+stretch > floor {
				w.at, w.height = at, height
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

// These shares of a prior lie on the simplest account: a retry like a first attempt, and tasks that are all alike.
const tiedShare, alikeShare = 0.5, 0.2

// turn is the place of a param from 0 to 1, where every place is as likely as any other.
func (w *walker) turn(p param) float64 {
	switch x := w.at[p]; {
	case p == retryFailure && x == engine.Unset:
		return tiedShare * w.random.Float64()
	case p == retryFailure:
		return tiedShare + (1-tiedShare)*x
	case p == taskSpread && x <= margin:
		return alikeShare * w.random.Float64()
	case p == taskSpread:
		return alikeShare + (1-alikeShare)*turnOf(x)
	default:
		return turnOf(x)
	}
}

// valueAt undoes turn.
func (p param) valueAt(turn float64) float64 {
	switch {
	case p == retryFailure && turn <= tiedShare:
		return engine.Unset
	case p == retryFailure:
		return (turn - tiedShare) / (1 - tiedShare)
	case p == taskSpread:
		return chanceAt(max(turn-alikeShare, 0) / (1 - alikeShare))
	}
	return chanceAt(turn)
}

// along returns the point that a move to that turn leads to, and the log of how
// much it stretches the partner's turns. Recall keeps the share of steps that are
// flagged, and a retry's failure the share of retries that work.
func (w *walker) along(m move, turn float64) (at point, stretch float64, ok bool) {
	at = w.at
	at[m.param] = m.valueAt(turn)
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

func (w *walker) retryWorks(at *point) float64 {
	if at[retryFailure] == engine.Unset {
		return 1 - w.tiedFailure
	}
	return 1 - at[retryFailure]
}
