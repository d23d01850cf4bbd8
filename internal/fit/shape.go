package fit

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/stats"
)

// shape is what can be read straight off the runs.
type shape struct {
	leastDetail, mostDetail runs.Detail
	// Of the runs that did not give up, the fewest and most steps; of all, the most.
	fewestSteps, mostSteps, longest int
	// most holds the most attempts of each rung in one visit, and atLimit whether
	// a step failed that many and was left.
	most    [rungCount]int
	atLimit [rungCount]bool

	restarts, restartsWhenGivenUp int
	// checkpoint divides every position at which a run restarted.
	checkpoint int
	// skipsRetries is whether a step went to a later rung with retries in hand.
	skipsRetries bool
	repeated     bool // some task has two outcomes or more
	// The fit has none of these.
	branches, reviews, overlaps bool
	// firsts counts first attempts, and those flagged, at each position.
	firsts []struct{ made, flagged float64 }
}

func shapeOf(set *runs.Set, tasks [][]*runs.Run) *shape {
	s := &shape{leastDetail: runs.MarkedSteps, restartsWhenGivenUp: -1}
	for _, run := range set.Runs {
		s.addLength(run)
		s.addCalls(run)
		s.reviews = s.reviews || run.Reviews.Made > 0
		s.overlaps = s.overlaps || run.Overlaps
	}
	for _, run := range set.Runs {
		s.findLimits(run)
	}
	for _, task := range tasks {
		successes, failures := runs.CountOutcomes(task)
		s.repeated = s.repeated || successes+failures > 1
	}
	return s
}

func (s *shape) addLength(run *runs.Run) {
	s.leastDetail = min(s.leastDetail, run.Detail)
	s.mostDetail = max(s.mostDetail, run.Detail)
	steps := int(run.Steps)
	s.longest = max(s.longest, steps)
	if run.Outcome == runs.GivenUp {
		return
	}
	if s.mostSteps == 0 || steps < s.fewestSteps {
		s.fewestSteps = steps
	}
	s.mostSteps = max(s.mostSteps, steps)
}

func (s *shape) addCalls(run *runs.Run) {
	restarts, next := 0, 0
	for call, number := range run.NumberedCalls() {
		r := rungOfKind[call.Kind]
		s.branches = s.branches || call.Branch > 1
		s.most[r] = max(s.most[r], number)
		if call.Kind == runs.Restart {
			restarts++
			s.checkpoint = gcd(s.checkpoint, int(call.Step))
		}
		if int(call.Step) == next {
			s.addFirst(next, call.Failed, run.Weight)
			next++
		}
	}
	s.restarts = max(s.restarts, restarts)
	if run.Outcome == runs.GivenUp {
		s.restartsWhenGivenUp = max(s.restartsWhenGivenUp, restarts)
	}
}

func (s *shape) addFirst(position int, flagged bool, weight float64) {
	if position == len(s.firsts) {
		s.firsts = append(s.firsts, struct{ made, flagged float64 }{})
	}
	s.firsts[position].made += weight
	if flagged {
		s.firsts[position].flagged += weight
	}
}

// findLimits needs s.most to be final.
func (s *shape) findLimits(run *runs.Run) {
	if run.Errors == 0 {
		return
	}
	retries := map[uint32]int{}
	for call, number := range run.NumberedCalls() {
		switch r := rungOfKind[call.Kind]; r {
		case firstRung:
			retries[call.Step] = 0
			s.atLimit[retryRung] = s.atLimit[retryRung] || call.Failed && s.most[retryRung] == 0
		case retryRung:
			retries[call.Step] = number
			s.atLimit[r] = s.atLimit[r] || call.Failed && number == s.most[r]
		default:
			s.skipsRetries = s.skipsRetries || retries[call.Step] < s.most[retryRung]
			s.atLimit[r] = s.atLimit[r] || call.Failed && number == s.most[r]
		}
	}
}

// isEvenChain is whether the runs are laid out as the model's are: marked
// steps, and this many in every run that finished, with no branches or reviews.
func (s *shape) isEvenChain(steps int) bool {
	if s.branches || s.reviews {
		return false
	}
	return s.leastDetail == runs.MarkedSteps && (s.mostSteps == 0 || s.fewestSteps == steps && s.mostSteps == steps)
}

// stepsDiffer tests, at 0.01%, whether first attempts are flagged more often at
// some positions than at others.
func (s *shape) stepsDiffer() bool {
	var made, flagged, chiSquared float64
	for _, first := range s.firsts {
		made, flagged = made+first.made, flagged+first.flagged
	}
	// The test needs about five of each kind at each position.
	if len(s.firsts) < 2 || min(flagged, made-flagged) < 5*float64(len(s.firsts)) {
		return false
	}
	rate := flagged / made
	for _, first := range s.firsts {
		excess := first.flagged - first.made*rate
		chiSquared += excess * excess / (first.made * rate * (1 - rate))
	}
	return distuv.ChiSquared{K: float64(len(s.firsts) - 1)}.Survival(chiSquared) < 1e-4
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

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
