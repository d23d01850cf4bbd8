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
