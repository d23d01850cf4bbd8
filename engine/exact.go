package engine

import "github.com/agentodds/agentodds/engine/internal/exact"

// Exact returns the figures in closed form, or nil if s is Limited. It takes
// time in proportion to the number of steps.
func Exact(s Settings) *Figures {
	if s.Limited() {
		return nil
	}
	c := s.resolve()
	r := exact.Solve(c)
	f := newFigures(&s, c)
	f.setExact(Success, r.Success)
	f.setExact(SilentWrong, r.SilentWrong)
	f.setExact(GivenUp, r.GivenUp)
	f.setExact(ReportedSuccess, r.Finished)
	f.setExact(ZeroRecovery, r.ZeroRecovery)
	f.setExact(Attempts, r.Attempts)
	f.setExact(Cost, r.Cost)
	f.setExact(Seconds, r.Seconds)
	f.setExact(TotalCost, r.Cost+r.SilentWrong*c.LossWrong+r.GivenUp*c.LossGivenUp)
	f.setParts(c, &r.Parts)
	recovery := r.Recovery.Retry + r.Recovery.Fallback + r.Recovery.Replan + r.Recovery.Restart
	f.setPerSuccess(BasisExact, exactly(recovery), exactly(r.CostPerSuccess))
	return f
}

// successByLength is the exact success of each prefix of the chain.
func successByLength(s Settings) []float64 { return exact.SuccessByLength(s.resolve()) }

func exactSuccess(s Settings) Estimate { return exactly(successByLength(s)[s.count(Steps)-1]) }
