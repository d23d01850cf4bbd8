package exact

import "github.com/agentodds/agentodds/engine/internal/chain"

// Result is the figures of a chain, with its steps in a row. Hops is left out
// where it has reviews or branches, and Seconds means nothing with branches.
type Result struct {
	HasSuccesses bool // otherwise the figures of a success are not set

	Success, SilentWrong, GivenUp float64
	Finished, ZeroRecovery        float64
	Attempts, Cost, Seconds       float64
	CostPerSuccess                float64
	Recoveries                    float64 // hops in a task
	chain.Parts
}

// sums gather the classes of task, each weighted by its share.
type sums struct {
	Result
	canFail, canSucceed, canHop bool
	// These, and each step's RecoveryCost, are weighted by success.
	hops   hopWeights
	rungs  rungCosts
	redone float64
}

// Solve works out every figure.
func Solve(c *chain.Chain) *Result {
	s := &sums{}
	s.Steps = make([]chain.StepPart, len(c.Links))
	countsHops := !c.HasReviews() && !c.HasBranches()
	for _, class := range c.Classes() {
		w := newWalk(c, class)
		w.addOutcomes(s)
		w.addMeans(s)
		w.addZeroRecovery(s)
		if countsHops {
			w.addHops(s)
		}
		s.Classes = append(s.Classes, chain.ClassSuccess{Share: class.Share, Success: w.success()})
		s.canFail = s.canFail || w.canFail
		s.canSucceed = s.canSucceed || w.canSucceed
	}
	s.divideBySuccess()
	if countsHops && s.HasSuccesses {
		s.Hops = s.hops.shares()
	}
	s.Success = clampChance(s.Success, s.canSucceed, s.canFail)
	s.SilentWrong = clampChance(s.SilentWrong, s.SilentWrong > 0, s.Success+s.GivenUp > 0)
	s.GivenUp = clampChance(s.GivenUp, s.GivenUp > 0, s.Success+s.SilentWrong > 0)
	s.Finished = clampChance(s.Success+s.SilentWrong, s.Success+s.SilentWrong > 0, s.GivenUp > 0)
	s.ZeroRecovery = clampChance(s.ZeroRecovery, s.ZeroRecovery > 0, s.canHop)
	return &s.Result
}

// clampChance returns 0 or 1 only for what is impossible or certain, whatever the rounding.
func clampChance(chance float64, possible, avoidable bool) float64 {
	switch {
	case !possible:
		return 0
	case !avoidable:
		return 1
	}
	return min(max(chance, chain.Negligible), chain.AlmostOne)
}

func (s *sums) divideBySuccess() {
	const tooRare = 1e-250 // below it, figures of a success lose their digits
	if s.Success <= tooRare {
		for i := range s.Steps {
			s.Steps[i].RecoveryCost = 0
		}
		return
	}
	s.HasSuccesses = true
	per := 1 / s.Success
	s.Recovery = chain.Recovery{Retry: s.rungs[0] * per, Fallback: s.rungs[1] * per, Replan: s.rungs[2] * per, Restart: s.redone * per}
	s.CostPerSuccess = s.Cost * per
	for i := range s.Steps {
		s.Steps[i].RecoveryCost *= per
	}
}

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
