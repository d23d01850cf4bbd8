package engine

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/numfmt"
)

// The levers that add something to the agent. Each states its assumptions, and returns s unchanged if it does not apply.

// addedReviewRecall is the recall assumed for a review that advice adds. It is not measured.
const addedReviewRecall = 0.8

// canAddReview reports whether a review for the whole chain would be new, and would reach some step.
func (s *Settings) canAddReview() bool {
	return !s.isSet(ReviewRecall) && s.Unreached(ReviewRecall) < s.count(Steps)
}

func addReview(s Settings) Move {
	if !s.canAddReview() {
		return Move{Settings: s}
	}
	reviewed := s.withAddedReview()
	if reviewsMade(reviewed) == reviewsMade(s) {
		return Move{Settings: s}
	}
	return Move{Key: ReviewRecall, Text: "Add a review " + reviewed.whereReviewed(), Settings: reviewed}
}

// withAddedReview gives the chain a review. Unless priced, it takes the cost and the time of a mean attempt.
func (s Settings) withAddedReview() Settings {
	return s.withCertain(ReviewRecall, addedReviewRecall).pricedLike(ReviewCost, AttemptCost).pricedLike(ReviewSeconds, AttemptSeconds)
}

// pricedLike leaves the steps' own reviews at the price that they had.
func (s Settings) pricedLike(ofReview, ofAttempt Key) Settings {
	if s.values[ofReview] > 0 {
		return s
	}
	price := s.values[ofAttempt]
	if s.Unreached(ofAttempt) > 0 {
		total := 0.0
		for i := range s.named {
			total += s.valueAt(&s.named[i], ofAttempt) * float64(s.named[i].Repeat)
		}
		price = numfmt.Significant(total/s.values[Steps], 3)
	}
	if s.Unreached(ReviewRecall) > 0 {
		s.named = cloneSteps(s.named)
		for i, step := range s.named {
			if _, isReviewed := step.Own[ReviewRecall]; isReviewed {
				step.Own[ofReview] = s.valueAt(&s.named[i], ofReview)
			}
		}
	}
	return s.withCertain(ofReview, price)
}

func reviewsMade(s Settings) (n int) {
	for _, l := range s.resolve().Links {
		if l.Reviewed {
			n++
		}
	}
	return n
}

func (s Settings) whereReviewed() string {
	if reviewsMade(s) > 1 {
		return "of each phase"
	}
	return "at the end"
}

// voteOfThree puts a vote on the step that loses the most tasks, among those with one branch and no write.
// With no named steps, it puts one on every step.
func voteOfThree(s Settings, base *Figures) Move {
	const voters, enough = 3, 2
	move := Move{Key: Branches, Settings: s}
	assume := func(sharedCause float64) []string {
		if sharedCause == 0 {
			return []string{"the three copies go wrong independently"}
		}
		return []string{"the three copies share the cause of " + SharedCause.Format(sharedCause) + " of failures"}
	}
	if s.named == nil && !s.uses(Write) && !s.hasBranches() {
		move.Text = "Vote of three on every step"
		move.Settings = s.withCertain(Branches, voters).withCertain(Quorum, enough).with(Vote, 1)
		move.Assumes = assume(s.values[SharedCause])
	}
	steps := worstFirst(&s, base)
	i := slices.IndexFunc(steps, func(loss namedLoss) bool {
		step := &s.named[loss.step]
		return loss.lost > 0 && s.valueAt(step, Write) == writeNone && s.valueAt(step, Branches) == 1
	})
	if i < 0 {
		return move
	}
	step := s.stepWithOwn(steps[i].position, Vote)
	step.Own[Vote] = 1
	step.Own[Branches] = voters
	step.Own[Quorum] = enough
	delete(step.Doubts, Branches)
	delete(step.Doubts, Quorum)
	move.Settings, _ = s.WithStepAt(steps[i].position, step) // it does not write
	move.Step = step.Name
	move.Text = "Vote of three on " + step.Name
	move.Assumes = assume(s.valueAt(&step, SharedCause))
	return move
}

func runInParallel(s Settings) Move {
	if !independentSteps.met(&s) {
		return Move{Settings: s}
	}
	return Move{
		Key: Parallel, Text: "Run independent steps in parallel", Settings: s.with(Parallel, 1),
		Assumes: []string{"each step needs only what it lists, and is no slower beside others"},
	}
}

// The values that advice tries under load. They are starting points, and the search looks further.
const (
	triedBudget         = 0.1
	triedCircuit        = 10
	triedCircuitSeconds = 10
	triedHeadroom       = 4.0 / 3 // of a cap, over the tasks that run when nothing is refused
)

// loadLevers lists the levers that apply only under load.
func loadLevers(s Settings) []Move {
	if !s.isSet(Arrivals) {
		return nil
	}
	most := roundCap(triedHeadroom * usuallyRunning(&s))
	levers := []Move{{Key: Concurrency, Text: "Run at most " + Concurrency.Format(most) + " tasks at once", Settings: s.withCertain(Concurrency, most)}}
	if !s.mayRefuse() {
		return levers
	}
	now := s.values[CallRetries]
	callRetries := func(n float64) Move {
		return Move{Key: CallRetries, Text: fmt.Sprintf("Call retries: %v, not %v", n, now), Settings: s.withCertain(CallRetries, n)}
	}
	for _, n := range slices.Compact([]float64{math.Floor(now / 2), math.Floor(now / 3), min(now+2, maxRetries)}) {
		levers = append(levers, callRetries(n))
	}
	if !s.idleEverywhere(Jitter) {
		levers = append(levers, Move{Key: Jitter, Text: "Add jitter", Settings: s.everywhere(Jitter, always(1))})
	}
	if !s.isSet(RetryBudget) && s.uses(CallRetries) {
		levers = append(levers, Move{Key: RetryBudget, Text: "A retry budget of " + RetryBudget.Format(triedBudget), Settings: s.withCertain(RetryBudget, triedBudget)})
	}
	if !s.isSet(Circuit) {
		guarded := s.withCertain(Circuit, triedCircuit).withCertain(CircuitSeconds, triedCircuitSeconds).everywhere(Fallbacks, func(n float64) float64 { return max(n, 1) })
		opens := fmt.Sprintf("the circuit opens for %d s after %d refusals in a row", triedCircuitSeconds, triedCircuit)
		levers = append(levers, Move{Key: Circuit, Text: "A circuit and a fallback", Settings: guarded, Assumes: []string{opens}})
	}
	return levers
}

// leverFigures makes fewer runs of a lever that leaves a storm as it is, since storms are slow to simulate.
func (sp sampler) leverFigures(s Settings, base *Figures) *Figures {
	if base.load.isStormy() {
		few := sp
		few.repeats = max(sp.repeats/10, min(sp.repeats, fewestRuns))
		if f := few.figures(s); f.load.isStormy() || few.repeats == sp.repeats {
			return f
		}
	}
	return sp.figures(s)
}

// usuallyRunning is how many tasks run at once if nothing is refused, by Little's law.
func usuallyRunning(s *Settings) float64 {
	const work = 1e5
	alone := pairedSampler(context.Background(), work).simulated(s.with(Arrivals, Unset).Certain(AttemptSeconds))
	return s.values[Arrivals] / minute * alone.Of(Seconds).Value
}

func roundCap(running float64) float64 {
	return min(max(math.Ceil(numfmt.Significant(running, 2)), 1), keyTable[Concurrency].Max)
}
