package sim

import (
	"sync"

	"github.com/agentodds/agentodds/engine/internal/chain"
	"github.com/agentodds/agentodds/engine/internal/task"
)

// A Plan is what the simulation works out once, for all its runners.
type Plan struct {
	*task.Plan
	seed                    uint32
	troubles                []troubleOdds // by class
	canStick, canFalseAlarm bool
	attemptWork             float64
	scripts                 func() *scripts
}

// troubleOdds are the chances, for one class of task, that a first attempt is
// not clean.
type troubleOdds struct {
	steps      []stepTrouble
	failsBelow []uint64 // each step's f, for the reference stream
	// For a first visit, which may find the step stuck, and for a later one.
	unseen, seen hazard
}

type stepTrouble struct {
	task.StepOdds
	falseAlarm float64
	unseen     float64 // a first visit is not clean
	seen       float64 // a visit to a step that is not stuck is not clean
}

// NewPlan prepares the tasks that a seed gives.
func NewPlan(c *chain.Chain, seed uint32) *Plan {
	p := &Plan{
		Plan: task.NewPlan(c), seed: seed,
		canStick:      c.Any(func(r *chain.Rules) bool { return r.SharedCause > 0 }),
		canFalseAlarm: c.Any(func(r *chain.Rules) bool { return r.FalseAlarm > 0 }),
	}
	p.attemptWork = attemptWork(p.Plan)
	for _, odds := range p.Odds {
		p.troubles = append(p.troubles, newTroubleOdds(c, odds))
	}
	p.scripts = sync.OnceValue(func() *scripts { return listScripts(p) })
	return p
}

func newTroubleOdds(c *chain.Chain, odds task.ClassOdds) troubleOdds {
	n := len(c.Links)
	o := troubleOdds{steps: make([]stepTrouble, n), failsBelow: make([]uint64, n)}
	unseen, seen := make([]float64, n), make([]float64, n)
	failures := c.Failures(odds.Class)
	for i, step := range odds.Steps {
		q, alarm := failures.At(i), c.Links[i].FalseAlarm
		o.steps[i] = stepTrouble{StepOdds: step, falseAlarm: alarm, unseen: q + (1-q)*alarm, seen: step.Fails + (1-step.Fails)*alarm}
		o.failsBelow[i] = outputBelow(step.Fails)
		unseen[i] = hazardOf(o.steps[i].unseen)
		seen[i] = hazardOf(o.steps[i].seen)
	}
	o.unseen = newHazard(unseen)
	o.seen = newHazard(seen)
	return o
}
