package engine

import (
	"math"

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
