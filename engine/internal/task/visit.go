package task

import (
	"slices"

	"github.com/agentodds/agentodds/engine/internal/chain"
)

// beginVisit sets up the first branch of a visit, of which any others are
// copies, and returns how many there are.
func (t *Task) beginVisit(b *branch, step int) (branches int) {
	for t.drawn <= step && !t.vain {
		t.drawn++
		if t.rng.Roll(t.odds[t.drawn-1].Stuck) {
			t.GetStuck(t.drawn - 1)
		}
	}
	b.Rules = t.plan.Links[step].Rules
	b.stuckness = t.stuck[step]
	b.step = step
	b.price = b.AttemptCost
	b.fails = t.odds[step].Fails
	if t.plan.Snowball > 0 {
		b.fails = min(1, b.fails+t.plan.Snowball*float64(t.failures))
	}
	b.economy = false
	b.failures = 0
	branches = b.Branches
	switch {
	case t.vain:
		b.stuckness = stuckness{}
		branches = 1
	case t.Cost+t.plan.path[step].stillToPay > t.plan.economyAbove:
		t.economise(b)
	}
	b.prepare(chain.First, 1, 0, 1)
	return branches
}

func (t *Task) economise(b *branch) {
	p := t.plan
	b.price *= p.EconomyCost
	b.fails = min(1, b.fails*p.EconomyFactor)
	b.economy = p.EconomyCost != 1 || p.EconomyFactor != 1
	saved := float64(b.Branches) * (b.price - b.AttemptCost)
	t.Charges = append(t.Charges, Charge{b.step, saved, Hop{Kind: chain.First, Slot: NoRung}})
}

// results counts how the branches of a visit ended.
type results struct{ right, wrong, failures int }

func (r *results) add(b *branch) {
	r.failures += b.failures
	switch {
	case b.stage == exhausted:
	case b.result.Failed:
		r.wrong++
	default:
		r.right++
	}
}

// endVisit combines the branches once the last has ended. It reports false if the step is exhausted.
func (t *Task) endVisit(last *branch, r results) bool {
	t.failures += r.failures
	enough := r.right+r.wrong >= last.Quorum
	isWrong := enough && r.wrong > 0 && (!last.Vote || r.wrong >= r.right)
	if isWrong {
		t.mark(last.step)
	}
	if t.Log != nil && last.Branches > 1 && !t.vain {
		t.noteOf(last, Event{Type: Joined, Right: r.right, Wrong: r.wrong, Result: Result{Failed: isWrong, Flagged: !enough}})
	}
	return enough
}

// mark records a missed failure, keeping Spoiled sorted though parallel steps may end in any order.
func (t *Task) mark(step int) {
	t.Spoiled = append(t.Spoiled, step)
	if t.plan.Overlaps {
		slices.Sort(t.Spoiled)
	}
}

// beginReview pays for the review of the phase that ends with b's step, and draws how it will go.
func (t *Task) beginReview(b *branch) {
	l := &t.plan.Links[b.step]
	if !t.affords(l.Review.Cost) {
		t.stop(ReviewOverBudget, b.step)
		return
	}
	t.Cost += l.Review.Cost
	holdsMark := len(t.Spoiled) > 0 && t.Spoiled[len(t.Spoiled)-1] >= l.Resume
	chance := l.Review.FalseAlarm
	if holdsMark {
		chance = l.Review.Recall
	}
	b.result = Result{Failed: holdsMark, Flagged: Maybe(t.rng, chance)}
	b.stage = reviewing
	b.due = t.Clock + l.Review.Seconds
	if t.Log != nil {
		b.event = len(*t.Log)
		t.Log.add(Event{Type: Reviewed, Step: b.step, Number: 1, Start: t.Clock, Result: b.result, Seconds: t.secondsLeftOf(b), Cost: l.Review.Cost})
	}
}
