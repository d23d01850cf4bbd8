package task

import (
	"slices"

	"github.com/agentodds/agentodds/engine/internal/chain"
)

// The fast path, for a plan that has nothing AtOnce. Most first attempts are clean: right, and accepted. A driver
// may draw by its own means where the next one that is not comes, and skip to
// it, and then make that visit with no pause. It decides nothing else, and must
// keep to the chances in the plan's Odds.

// An Opening is what is known of a visit's first attempt before it is made.
type Opening uint8

// The openings.
const (
	Undrawn Opening = iota
	OpensFailed
	OpensFalseAlarm
)

// Step is the position of the step that the task is at.
func (t *Task) Step() int { return t.step }

// MaySkip reports whether clean steps from here to the end would all go as
// the plan has them, and meet no limit and no economy mode.
func (t *Task) MaySkip() bool {
	return t.plan.canSkip && !t.vain && (!t.plan.hasLimits || t.clearToEnd())
}

func (t *Task) clearToEnd() bool {
	p := t.plan
	here, end := &p.path[t.step], &p.path[len(p.path)-1]
	return t.Cost+end.cost-here.cost <= p.economyAbove && t.Clock+end.seconds-here.seconds <= p.mostSeconds
}

// Skip passes clean steps up to that one, whose first attempt goes as given.
// Past the last step, the task ends.
func (t *Task) Skip(to int, opening Opening) {
	here, there := &t.plan.path[t.step], &t.plan.path[to]
	if t.Log != nil || there.writes > here.writes {
		t.passSteps(to)
	}
	t.Attempts += to - t.step
	t.Cost += there.cost - here.cost
	t.Clock += there.seconds - here.seconds
	t.opening = opening
	t.goTo(to)
}

// passSteps logs the skipped steps and lands their writes.
func (t *Task) passSteps(to int) {
	p := t.plan
	if t.Log != nil {
		t.logClean(t.step, to)
	}
	for _, step := range p.writes[p.path[t.step].writes:p.path[to].writes] {
		t.land(step)
	}
}

// goTo makes a step the next, or finishes a task that is past its last.
func (t *Task) goTo(step int) {
	t.step = step
	if step == len(t.odds) {
		t.finish()
	}
}

// Visit takes the task from one step to the next, with no pause.
func (t *Task) Visit() {
	b, step := &t.branch, t.step
	t.beginVisit(b, step)
	t.climbToEnd(b)
	if t.ended {
		return
	}
	var r results
	r.add(b)
	switch {
	case t.vain:
		t.goTo(step + 1)
	case !t.endVisit(b, r):
		t.goBack(t.plan.redoCost[step], false)
	case t.plan.Links[step].Reviewed:
		t.review(b)
	default:
		t.passCheckpoint(step)
		t.goTo(step + 1)
	}
}

func (t *Task) climbToEnd(b *branch) {
	for {
		t.beginAttempt(b)
		if t.ended || !t.reach(b) {
			return
		}
		t.endAttempt(b)
		if b.stage != waiting || !t.reach(b) {
			return
		}
	}
}

func (t *Task) review(b *branch) {
	t.beginReview(b)
	switch {
	case t.ended || !t.reach(b):
	case b.result.Flagged:
		t.goBack(t.plan.redoCost[t.step]+b.Review.Cost, true)
	default:
		t.passCheckpoint(t.step)
		t.goTo(t.step + 1)
	}
}

func (t *Task) goBack(redone float64, byReview bool) {
	if t.restartOrGiveUp(t.step, redone, byReview) {
		t.goTo(t.plan.Links[t.step].Resume)
	} else if t.vain {
		t.goTo(t.step + 1)
	}
}

// Drawn is how many steps, from the first, are known to be stuck or not.
func (t *Task) Drawn() int { return t.drawn }

// SetDrawn marks that many steps as drawn: only those passed to GetStuck are stuck.
func (t *Task) SetDrawn(steps int) { t.drawn = steps }

// GetStuck makes a step stuck, and draws in what way. Steps must come in order.
func (t *Task) GetStuck(step int) {
	l := &t.plan.Links[step]
	t.stuckSteps = append(t.stuckSteps, step)
	if Maybe(t.rng, l.DependencyShare) {
		t.stuck[step] = stuckness{chain.BrokenDependency, true}
	} else {
		t.stuck[step] = stuckness{chain.StuckTool, l.Fallbacks > 0 && Maybe(t.rng, l.FallbackOverlap)}
	}
}

// NextStuck returns the first stuck step from here on, or the first not yet drawn.
func (t *Task) NextStuck() int {
	if len(t.stuckSteps) == 0 {
		return t.drawn
	}
	return t.nextOfTheStuck()
}

func (t *Task) nextOfTheStuck() int {
	if found, _ := slices.BinarySearch(t.stuckSteps, t.step); found < len(t.stuckSteps) {
		return t.stuckSteps[found]
	}
	return t.drawn
}
