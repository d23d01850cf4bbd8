package fit

import (
	"math"
	"math/rand/v2"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/stats"
)

func (f *fitter) countSteps() {
	mean, longest := f.Observed.Steps, float64(f.shape.longest)
	switch {
	case mean != nil:
		note := "every run that finished has this many"
		if f.shape.fewestSteps != f.shape.mostSteps {
			note = "the mean is " + numfmt.Short(mean.Value) + ", in runs of " +
				numfmt.Count(f.shape.fewestSteps) + " to " + numfmt.Count(f.shape.mostSteps)
		}
		if f.shape.branches {
			note += "; each branch counts as one"
		}
		f.record(Setting{
			Key: engine.Steps, Source: Measured, Note: note,
			Estimate: stats.Estimate{Value: math.Round(mean.Value), Low: math.Floor(numfmt.Tidy(mean.Low)), High: math.Ceil(numfmt.Tidy(mean.High))},
		})
	case longest > 0:
		f.record(atLeast(engine.Steps, longest, false, "the furthest that a run came; none finished"))
	default:
		f.assume(engine.Steps, 1, "the whole task stands as one step; record each call, or give --steps")
	}
}

// atLeast is an observed count, which is a lower bound unless isLimit.
func atLeast(key engine.Key, seen float64, isLimit bool, note string) Setting {
	e := Setting{Key: key, Source: Measured, Note: note, Estimate: stats.Estimate{Value: seen, Low: seen, High: seen}}
	if !isLimit {
		e.High = key.Info().Max
	}
	return e
}

// withGeometricTail adds draws to a count that is only a lower bound. Each extra one is half as likely as the one before.
func (e Setting) withGeometricTail() Setting {
	if e.High == e.Low {
		return e
	}
	for _, slice := range rand.New(rand.NewPCG(uint64(e.Key), 3)).Perm(drawCount) {
		more := math.Floor(-math.Log2((float64(slice) + 0.5) / drawCount))
		e.draws = append(e.draws, min(e.Low+more, e.Key.Info().Max))
	}
	return e
}

// untried is a count that no run exercised, so it may be anything from 0.
func untried(key engine.Key, value float64, note string) Setting {
	return Setting{Key: key, Source: Assumed, Note: note, Estimate: stats.Estimate{Value: value, High: key.Info().Max}}.withGeometricTail()
}

func (f *fitter) countRungs() {
	most := func(key engine.Key, r rung) {
		note := "the most seen on one step"
		if !f.shape.atLimit[r] {
			note += "; more may be allowed"
		}
		f.record(atLeast(key, float64(f.shape.most[r]), f.shape.atLimit[r], note).withGeometricTail())
	}
	switch given := f.Settings.Get(engine.Retries); {
	case f.shape.mostDetail == runs.OutcomeOnly && !f.isPinned(engine.Recall):
		f.assume(engine.Retries, 0, "no calls are recorded, so step success stands for the result after any recovery")
	case f.shape.mostDetail < runs.ToolCalls:
		f.assume(engine.Retries, given, "it takes a record of each call, in order")
	case f.shape.most[retryRung] == 0 && !f.shape.atLimit[retryRung]:
		f.record(untried(engine.Retries, given, "no call failed; it takes runs in which some do"))
	default:
		most(engine.Retries, retryRung)
	}
	if f.shape.most[fallbackRung] > 0 {
		most(engine.Fallbacks, fallbackRung)
	}
	if f.shape.most[replanRung] > 0 {
		most(engine.Replans, replanRung)
	}
}

func (f *fitter) countRestarts() {
	s := f.shape
	switch {
	case s.restarts > 0:
		f.record(atLeast(engine.Restarts, float64(s.restarts), s.restartsWhenGivenUp == s.restarts, "the most seen in one run").withGeometricTail())
		f.record(atLeast(engine.Checkpoint, float64(s.checkpoint), true, "the widest spacing that fits where runs restarted"))
	case s.mostDetail < runs.MarkedSteps:
		f.assume(engine.Restarts, 0, "it takes runs that mark their steps")
	case s.restartsWhenGivenUp == 0:
		f.record(atLeast(engine.Restarts, 0, true, "runs gave up without one"))
	default:
		f.record(untried(engine.Restarts, 0, "no step ran out of attempts; it takes runs in which one does"))
	}
}
