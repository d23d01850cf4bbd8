package exact

import "github.com/agentodds/agentodds/engine/internal/chain"

// SuccessByLength returns the success of each prefix of the chain, which ends
// with its last step's review.
func SuccessByLength(c *chain.Chain) []float64 {
	sums := make([]prefixSum, len(c.Links))
	for _, class := range c.Classes() {
		addPrefixes(sums, c, class)
	}
	success := make([]float64, len(sums))
	for i, sum := range sums {
		success[i] = clampChance(sum.success, sum.canSucceed, sum.canFail)
	}
	return success
}

type prefixSum struct {
	success             float64
	canFail, canSucceed bool
}

// A prefix is the successes of one class, as far as some stage.
type prefix struct {
	weights             states
	canFail, canSucceed bool
}

// A fineStage is as much of a stage as a prefix needs.
type fineStage struct {
	fine    kernel
	canFail bool
}

func (st *fineStage) set(s *space, visits []visitOdds) {
	s.setFine(st.fine, visits)
	st.canFail = canFail(visits)
}

func (p *prefix) extend(s *space, before *prefix, st *fineStage) {
	s.forward(p.weights, before.weights, st.fine)
	p.canFail = before.canFail || st.canFail
	p.canSucceed = before.canSucceed && st.fine[0] > 0
}

func addPrefixes(sums []prefixSum, c *chain.Chain, class chain.Class) {
	s, cursor := spaceOf(c), newOddsCursor(c, class)
	weights := s.newStates(2)
	now, next := &prefix{weights: weights[0], canSucceed: true}, &prefix{weights: weights[1]}
	now.weights[0] = 1
	step, review := fineStage{fine: s.newKernel()}, fineStage{fine: s.newKernel()}
	var lastReview chain.Review
	for i := range c.Links {
		l := &c.Links[i]
		if cursor.moveTo(i) {
			step.set(s, cursor.visits)
		}
		if l.Resume == i {
			s.beginPhase(now.weights)
		}
		next.extend(s, now, &step)
		now, next = next, now
		ended := now
		if l.Review.IsSet {
			if l.Review != lastReview {
				lastReview = l.Review
				review.set(s, reviewVisits(l.Review))
			}
			next.extend(s, now, &review)
			ended = next
		}
		sum := &sums[i]
		sum.success += class.Share * s.complete(ended.weights)
		sum.canFail = sum.canFail || ended.canFail
		sum.canSucceed = sum.canSucceed || ended.canSucceed
		if l.Reviewed {
			now, next = next, now
		}
	}
}

// A Score is what a search of policies needs of one.
type Score struct{ Success, SilentWrong, Cost, TotalCost float64 }

// ByRestarts scores the chain with each number of restarts, from 0 to its own.
// Up to its rth restart, a task runs the same however many it is allowed.
func ByRestarts(c *chain.Chain) []Score {
	var success, finished, cost byRestarts // of the tasks that use just r restarts
	canFail := false
	scores := make([]Score, c.Restarts+1)
	for _, class := range c.Classes() {
		w := newWalk(c, class)
		canFail = canFail || w.canFail
		w.eachVisit(func(_ int, v *visitOdds, chances *visitChances) {
			for r := range scores {
				cost[r] += chances.made[r] * v.cost
			}
		})
		for r := range scores {
			success[r] += class.Share * w.done(w.fine[len(w.stages)], r)
			finished[r] += class.Share * w.done(w.finishing[len(w.stages)], r)
			for i := 0; i < len(w.stages) && c.CheckpointCost > 0; i++ {
				if st := w.stages[i]; st.endsPhase {
					cost[r] += class.Share * w.done(w.finishing[i+1], r) * c.SaveCost(st.step)
				}
			}
		}
	}
	var successSoFar, finishedSoFar, costSoFar float64
	for r := range scores {
		successSoFar += success[r]
		finishedSoFar += finished[r]
		costSoFar += cost[r]
		wrong := max(finishedSoFar-successSoFar, 0)
		losses := wrong*c.LossWrong + (1-finishedSoFar)*c.LossGivenUp
		scores[r] = Score{clampChance(successSoFar, successSoFar > 0, canFail), wrong, costSoFar, costSoFar + losses}
	}
	return scores
}

// IsTooSlow reports whether reviews and branches would make Solve take seconds.
// docs/model.md states the rule.
func IsTooSlow(c *chain.Chain) bool {
	const most = 1e7
	size := 0.0
	if c.HasReviews() {
		size = float64(len(c.Links)) * choose(c.Restarts+6, 6)
	}
	for _, l := range c.Links {
		if l.Branches > 1 {
			size += float64(l.Branches * l.Branches)
		}
	}
	return size*float64(len(c.Classes())) > most
}

// Work is about how long ByRestarts takes, counted in simulated attempts.
// SuccessByLength takes half of that.
func Work(c *chain.Chain) float64 {
	const perStep, perState, perCause, perRung, perSplit = 4, 0.7, 6, 2.5, 0.3
	states, classes := float64(len(spaceOf(c).transitions)), c.Classes()
	stage := perStep + perState*states
	if c.HasReviews() { // most transitions are of a last pass with a mark, and have no weight
		stage = perStep + perState*states/3
	}
	work := float64(len(c.Links)) * stage
	cursor := newOddsCursor(c, classes[0])
	for i, l := range c.Links {
		if l.Reviewed {
			work += stage
		}
		if !cursor.changesAt(i) {
			continue
		}
		causes := 1.0
		for _, share := range [...]float64{1, l.DependencyShare, l.FallbackOverlap} {
			if share*l.SharedCause > 0 {
				causes++
			}
		}
		work += causes * (perCause + perState*states/3 + perRung*float64(1+l.Retries+l.Fallbacks+l.Replans))
		work += causes * perSplit * float64(l.Branches*l.Branches-1)
	}
	return work * float64(len(classes))
}
