package engine

import (
	"math"
	"slices"

	"github.com/agentodds/agentodds/engine/internal/chain"
	"github.com/agentodds/agentodds/engine/internal/exact"
	"github.com/agentodds/agentodds/internal/stats"
)

// An Estimate is a Value with its 95% interval, from Low to High, and its Basis.
type Estimate = stats.Estimate

func exactly(value float64) Estimate { return stats.Around(value, 0).As(stats.Exact) }

var undefined = exactly(math.NaN()).As(stats.Lacking)

// Figures are everything that is known of a chain: simulated, or exact with a
// simulation for what the closed form lacks.
type Figures struct {
	Tasks     int           // how many tasks were simulated, in all repeats; 0 if the outcomes are exact
	IdealCost float64       // of a path with no failure
	Hops      []float64     // shares of the successes with 0, 1, … 10 or more hops; nil if none succeeds
	PassAll   []float64     // pass^k for k = 1 to 8
	PassAny   []float64     // pass@k for k = 1 to 8
	Recovery  RecoverySplit // RecoveryCost by kind
	Rungs     []Rung        // the rungs that some step has
	Steps     []StepFigures

	values [figureCount]Estimate

	unit  string
	timed bool

	load    *Load
	repeats repeats

	gap       gap
	estimated *Figures // the simulation that fills the gap

	uncertain   bool
	counted     *Counted
	hasCaveat   bool
	guessesTime bool
	draws       []*Figures
	worstStep   int // of a draw, which keeps no Steps
}

// Of returns one figure.
func (f *Figures) Of(figure Figure) Estimate { return f.values[figure] }

// Basis returns where one figure comes from. It can differ among them: a
// simulation has NoRecovery exactly.
func (f *Figures) Basis(figure Figure) stats.Basis { return f.values[figure].Basis }

// HopsBasis is Basis for Hops. Recovery, Rungs and the steps' RecoveryCost go with RecoveryCost.
func (f *Figures) HopsBasis() stats.Basis {
	switch {
	case f.Exact() && f.gap == lacksNothing:
		return stats.Exact
	case f.Estimated() == nil:
		return stats.Lacking
	}
	return stats.Simulated
}

// Exact reports whether the outcomes come from the closed form. With reviews,
// branches or parallel steps, other figures may not: see [Figures.Basis].
func (f *Figures) Exact() bool { return f.Tasks == 0 }

// Estimated returns the simulation that gives those of the figures that are
// not exact. That is f itself if it is not Exact, and nil if there is none.
func (f *Figures) Estimated() *Figures {
	if f.Exact() {
		return f.estimated
	}
	return f
}

// RecoverySplit divides the recovery cost per success. Restart is the first
// attempts made again. Economy is what economy mode changed on first
// attempts, and is negative where it saved, or where they were refused and so not paid for.
type RecoverySplit struct{ Retry, Fallback, Replan, Restart, Economy float64 }

// Rung is one rung of the ladder, with its means per task.
type Rung struct {
	Kind     EventKind // Retry, Fallback or Replan
	Number   int       // which retry of a visit; 0 for the other kinds
	Tried    float64
	Resolved float64 // tries that were right and were not flagged
}

// StepFigures are one step's odds and its part in the chain's figures. The
// parts of all steps add up to the chain's figure.
type StepFigures struct {
	Name         string  // "" if the step has only a number
	FirstTry     float64 // chance that its first attempt is right
	Checkpoint   bool    // a checkpoint follows it
	Write        string  // how it writes, or ""
	SilentWrong  float64 // in proportion to the wrong marks it leaves in finished tasks
	GivenUp      float64 // tasks that give up here
	RecoveryCost float64 // its own rungs, and the work that its restarts repeat
}

// WorstStep returns the position of the step that loses the most tasks or, if
// all lose alike, of one that costs far more recovery than the average. It is
// -1 if no step stands out or, in a simulation, if none does beyond the noise.
// Of Uncertain settings, it must be the worst in nine draws of ten. Fitted ones have none.
func (f *Figures) WorstStep() int {
	worst, agreeing := f.worstAtPointValues(), 0
	for _, drawn := range f.draws {
		if drawn.worstStep == worst {
			agreeing++
		}
	}
	isSure := f.Ranged() && float64(agreeing) >= sureShare*float64(len(f.draws))
	if f.Fitted() || f.uncertain && !isSure {
		return -1
	}
	return worst
}

func (f *Figures) worstAtPointValues() int {
	lost := f.lostAt
	worst, best, costliest := 0, 0, 0
	for i, step := range f.Steps {
		if lost(i) > lost(worst) {
			worst = i
		}
		if lost(i) < lost(best) {
			best = i
		}
		if step.RecoveryCost > f.Steps[costliest].RecoveryCost {
			costliest = i
		}
	}
	switch {
	case !f.Exact() && !f.clearlyLosesMost(worst):
		return -1
	case !f.Exact(), lost(worst) > 1.02*lost(best):
		return worst
	case f.Steps[costliest].RecoveryCost > max(1.5*f.values[RecoveryCost].Value/float64(len(f.Steps)), 0):
		return costliest
	}
	return -1
}

// clearlyAbove reports whether a exceeds b by more than chance would make it.
func clearlyAbove(a, b Estimate) bool { return a.Value-b.Value > stats.NoiseBetween(a, b) }

func (f *Figures) lostAt(step int) float64 { return f.Steps[step].SilentWrong + f.Steps[step].GivenUp }

// clearlyLosesMost reports whether a step loses more of the simulated tasks than any other, beyond chance.
func (f *Figures) clearlyLosesMost(step int) bool {
	next := 0.0
	for i := range f.Steps {
		if i != step {
			next = max(next, f.lostAt(i))
		}
	}
	noise := stats.Z95 * math.Sqrt((f.lostAt(step)+next)/float64(f.Tasks))
	if f.load != nil { // tasks are not independent
		noise = max(noise, f.Of(Success).Margin())
	}
	return len(f.Steps) > 1 && f.lostAt(step)-next > noise
}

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
	f.setExact(Recoveries, r.Recoveries)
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
