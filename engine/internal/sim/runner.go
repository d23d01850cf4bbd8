package sim

import "github.com/agentodds/agentodds/engine/internal/task"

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
