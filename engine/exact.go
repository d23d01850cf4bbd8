package engine

import (
	"slices"

	"github.com/agentodds/agentodds/engine/internal/exact"
	"github.com/agentodds/agentodds/internal/stats"
)

// Exact returns the figures in closed form, or nil if s has none. With
// reviews, branches or parallel steps it lacks some, whose Basis is none. It
// takes time in proportion to the number of steps.
func Exact(s Settings) *Figures {
	if s.lacksClosedForm() {
		return nil
	}
	c := s.resolve()
	r := exact.Solve(c)
	f := newFigures(&s, c)
	f.gap = s.gap()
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
	f.setPerSuccess(stats.Exact, r.HasSuccesses, exactly(recovery), exactly(r.CostPerSuccess))
	if f.gap == lacksAmounts {
		f.takeAmounts(&Figures{Steps: make([]StepFigures, len(f.Steps))})
	}
	return f
}

// completedBy returns exact figures with their gap filled from a simulation. Scalar figures are filled only if
// needed.
func (f *Figures) completedBy(run *Figures, needed bool) *Figures {
	whole := *f
	whole.estimated = run
	if f.gap >= lacksHops {
		whole.Hops = run.Hops
	}
	if f.gap == lacksAmounts {
		whole.takeAmounts(run)
	}
	for figure, e := range f.values {
		if needed && e.Basis != stats.Exact {
			whole.values[figure] = run.values[figure]
		}
	}
	return &whole
}

// takeAmounts copies the breakdowns of attempts and cost.
func (f *Figures) takeAmounts(from *Figures) {
	f.Recovery = from.Recovery
	f.Rungs = from.Rungs
	f.Steps = slices.Clone(f.Steps)
	for i := range f.Steps {
		f.Steps[i].RecoveryCost = from.Steps[i].RecoveryCost
	}
}
