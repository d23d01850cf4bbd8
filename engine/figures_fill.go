package engine

import (
	"github.com/agentodds/agentodds/engine/internal/chain"
	"github.com/agentodds/agentodds/internal/stats"
)

// newFigures fills in what follows from the settings alone.
func newFigures(s *Settings, c *chain.Chain) *Figures {
	f := &Figures{IdealCost: c.IdealCost(), Steps: make([]StepFigures, len(c.Links)), unit: s.unit, timed: s.Timed(), uncertain: s.Uncertain()}
	f.counted = s.counted
	f.hasCaveat = s.caveatOnOdds() != ""
	f.guessesTime = !f.timed || s.Caveat() != ""
	for i := range f.values {
		f.values[i] = undefined
	}
	names := s.stepNames()
	for i, l := range c.Links {
		step := StepFigures{Name: names[i], Checkpoint: l.Checkpoint, FirstTry: 1}
		if l.Write != chain.NoWrite {
			step.Write = Write.Format(float64(l.Write))
		}
		f.Steps[i] = step
	}
	for _, class := range c.Classes() {
		failures := c.Failures(class)
		for i := range f.Steps {
			f.Steps[i].FirstTry -= class.Share * failures.At(i)
		}
	}
	f.setExact(NoRecovery, c.NoRecoveryByLength()[len(c.Links)-1])
	return f
}

func (f *Figures) set(figure Figure, basis stats.Basis, e Estimate) {
	if f.gap.contains(figure) {
		return
	}
	if figure.IsTime() && !f.timed {
		e = undefined
	}
	f.values[figure] = e.As(basis)
}

func (f *Figures) setExact(figure Figure, value float64) { f.set(figure, stats.Exact, exactly(value)) }

// setParts sets the breakdowns. SilentWrong must be set first: it is divided among the steps by their missed
// failures.
func (f *Figures) setParts(c *chain.Chain, parts *chain.Parts) {
	f.Hops = parts.Hops
	f.Recovery = RecoverySplit(parts.Recovery)
	f.setRungs(c, parts)
	f.setPasses(parts.Classes)
	marks := 0.0
	for _, part := range parts.Steps {
		marks += part.Marks
	}
	for i, part := range parts.Steps {
		f.Steps[i].GivenUp = part.GivenUp
		f.Steps[i].RecoveryCost = part.RecoveryCost
		if part.Marks > 0 {
			f.Steps[i].SilentWrong = f.values[SilentWrong].Value * (part.Marks / marks)
		}
	}
}

func (f *Figures) setRungs(c *chain.Chain, parts *chain.Parts) {
	var retries, fallbacks, replans int
	for _, l := range c.Links {
		retries = max(retries, l.Retries)
		fallbacks = max(fallbacks, l.Fallbacks)
		replans = max(replans, l.Replans)
	}
	add := func(kind EventKind, number, slot int) {
		f.Rungs = append(f.Rungs, Rung{kind, number, parts.Tried[slot], parts.Resolved[slot]})
	}
	for slot := range retries {
		add(Retry, slot+1, slot)
	}
	if fallbacks > 0 {
		add(Fallback, 0, chain.FallbackSlot)
	}
	if replans > 0 {
		add(Replan, 0, chain.ReplanSlot)
	}
}

// setPasses works out pass^k and pass@k: a task keeps its class in every run.
func (f *Figures) setPasses(classes []chain.ClassSuccess) {
	const mostRuns = 8
	f.PassAll = make([]float64, mostRuns)
	f.PassAny = make([]float64, mostRuns)
	for _, class := range classes {
		all, some := 1.0, 0.0
		for k := range mostRuns {
			all = chain.Both(all, class.Success)
			some += (1 - some) * class.Success
			if class.Success < 1 {
				some = min(some, chain.AlmostOne)
			}
			f.PassAll[k] += class.Share * all
			f.PassAny[k] += class.Share * some
		}
	}
}

// setPerSuccess leaves the figures undefined where no task succeeds.
func (f *Figures) setPerSuccess(basis stats.Basis, someSucceed bool, recovery, cost Estimate) {
	if !someSucceed {
		recovery, cost = undefined, undefined
	}
	multiple := undefined
	if ideal := f.IdealCost; ideal > 0 {
		multiple = Estimate{Value: 1 + recovery.Value/ideal, Low: 1 + recovery.Low/ideal, High: 1 + recovery.High/ideal}
	}
	f.set(RecoveryCost, basis, recovery)
	f.set(CostPerSuccess, basis, cost)
	f.set(CostMultiple, basis, multiple)
}
