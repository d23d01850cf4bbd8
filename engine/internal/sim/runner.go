package sim

import (
	"math"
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

// A runner drives the tasks of one block, one at a time, on the fast path if it can.
type runner struct {
	plan    *Plan
	rng     rng
	task    *task.Task
	agenda  *task.Agenda // nil on the fast path
	odds    *troubleOdds // of the task's class
	skipped int          // clean steps, since it was last cleared
}

func newRunner(p *Plan, block int) *runner {
	r := &runner{plan: p}
	r.rng.reset(p.seed, block)
	r.task = task.New(p.Plan, &r.rng)
	if p.AtOnce {
		r.agenda = task.NewAgenda(r.task)
	}
	return r
}

// run takes a task that begins with these choices to its end.
func (r *runner) run(choices []int) {
	t := r.task
	r.rng.script = choices
	if a := r.agenda; a != nil {
		for a.Begin(0); !a.Ended(); {
			a.Advance()
		}
		return
	}
	t.Begin()
	r.odds = &r.plan.troubles[t.Class]
	if r.rng.reference {
		r.drawAllStuck()
	}
	for !t.Ended() {
		if t.MaySkip() {
			step, opening := r.nextTrouble()
			r.skipped += step - t.Step()
			t.Skip(step, opening)
			if t.Ended() {
				return
			}
		}
		t.Visit()
	}
}

// drawAllStuck draws up front which steps are stuck, as the reference stream must.
func (r *runner) drawAllStuck() {
	steps := r.odds.steps
	r.task.SetDrawn(len(steps))
	if !r.plan.canStick {
		r.rng.mulberry.place += len(steps)
		return
	}
	for i := range steps {
		if r.rng.mulberry.uniform() < steps[i].Stuck {
			r.task.GetStuck(i)
		}
	}
}

// nextTrouble returns the first step from here on whose first attempt is not
// clean, and how that attempt goes.
func (r *runner) nextTrouble() (int, task.Opening) {
	if r.rng.reference {
		return r.scan()
	}
	drawn := r.task.Drawn()
	if r.task.Step() < drawn {
		step, opening := r.jumpSeen()
		if step < drawn {
			return step, opening
		}
	}
	// The steps from there on may yet be found stuck.
	odds := r.odds
	step := r.rng.jump(&odds.unseen, drawn, len(odds.steps))
	if step == len(odds.steps) {
		return step, task.Undrawn
	}
	r.task.SetDrawn(step + 1)
	here := &odds.steps[step]
	if here.Stuck > 0 && task.Maybe(&r.rng, here.Stuck/here.unseen) {
		r.task.GetStuck(step)
		return step, task.OpensFailed
	}
	return step, r.kindOfTrouble(here)
}

// scan makes a draw for each attempt, as the reference stream must.
func (r *runner) scan() (int, task.Opening) {
	odds := r.odds
	step, end := r.task.Step(), r.task.NextStuck()
	if !r.plan.canFalseAlarm {
		return step + r.rng.mulberry.firstBelow(odds.failsBelow[step:end]), task.OpensFailed
	}
	for ; step < end && uint64(r.rng.mulberry.next()) >= odds.failsBelow[step]; step++ {
		if task.Maybe(&r.rng, odds.steps[step].falseAlarm) {
			return step, task.OpensFalseAlarm
		}
	}
	return step, task.OpensFailed
}

// jumpSeen looks among the steps that a restart runs again.
func (r *runner) jumpSeen() (int, task.Opening) {
	end := r.task.NextStuck()
	step := r.rng.jump(&r.odds.seen, r.task.Step(), end)
	if step == end {
		return end, task.OpensFailed
	}
	return step, r.kindOfTrouble(&r.odds.steps[step])
}

// kindOfTrouble draws a failure or a false alarm, for a step that is neither clean nor stuck.
func (r *runner) kindOfTrouble(step *stepTrouble) task.Opening {
	if step.falseAlarm > 0 && !task.Maybe(&r.rng, step.Fails/step.seen) {
		return task.OpensFalseAlarm
	}
	return task.OpensFailed
}

// A hazard is a cumulative hazard table, which finds the next step that is not clean in one draw. The steps
// from i up to j are all clean with chance exp(before[i] - before[j]).
type hazard struct {
	before []float64
	guide  []uint16 // where to start looking, for each slice of the total
	scale  float64
}

func hazardOf(trouble float64) float64 {
	const certain = 64 // no exponential draw comes near it
	return min(-math.Log1p(-trouble), certain)
}

// newHazard takes up to 65,536 amounts.
func newHazard(amounts []float64) hazard {
	n := len(amounts)
	slices := min(16*n, 1<<14)
	h := hazard{before: make([]float64, n+1), guide: make([]uint16, slices+1)}
	for i, amount := range amounts {
		h.before[i+1] = h.before[i] + amount
	}
	if h.before[n] < 1e-200 {
		return h
	}
	h.scale = float64(slices) / h.before[n]
	step := 0
	for slice := range h.guide {
		for step < n-1 && int(h.before[step+1]*h.scale) < slice {
			step++
		}
		h.guide[slice] = uint16(step)
	}
	return h
}

// next returns the first step with trouble in [from, to), or to, given a draw
// from the exponential distribution.
func (h *hazard) next(from, to int, draw float64) int {
	target := h.before[from] + draw
	if target >= h.before[to] {
		return to
	}
	step := max(from, int(h.guide[int(target*h.scale)]))
	for h.before[step+1] <= target {
		step++
	}
	return step
}

// chances lists the chance that each step in [from, to) is the first that is not clean, and last the chance
// that none is.
func (h *hazard) chances(from, to int) []float64 {
	chances := make([]float64, to-from+1)
	for i := from; i <= to; i++ {
		chances[i-from] = math.Exp(h.before[from] - h.before[i])
		if i < to {
			chances[i-from] *= -math.Expm1(h.before[i] - h.before[i+1])
		}
	}
	return chances
}
