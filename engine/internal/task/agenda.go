package task

import (
	"container/heap"
)

// An Agenda runs a task one thing at a time: it begins or ends an attempt or a
// review, or sends a call again.
//
//	for a.Begin(0); !a.Ended(); {
//		a.Advance()
//	}
//
// It says when the next thing is due, so that its driver can run other tasks until then.
type Agenda struct {
	*Task
	queue  queue
	spare  []*branch
	visits []visit // by step, in the present pass
	pass
}

// A pass is one try at a phase.
type pass struct {
	first, last int     // its steps
	firstCost   float64 // of the first attempts so far
	exhausted   int     // the first step in file order that is, or none
}

const none = -1

type visit struct {
	results
	awaits int // steps that have yet to end
	open   int // branches that have yet to end
	begun  bool
}

// NewAgenda takes over the task's schedule.
func NewAgenda(t *Task) *Agenda {
	return &Agenda{Task: t, visits: make([]visit, len(t.plan.Links))}
}

// Begin resets the agenda for a new task that has queued for that long.
func (a *Agenda) Begin(queued float64) {
	a.Task.Begin()
	a.spare = append(a.spare, a.queue...)
	a.queue = a.queue[:0]
	a.Queued = queued
	a.Clock = queued
	if queued > a.plan.mostSeconds {
		a.Queued = a.plan.Deadline
		a.Clock = a.plan.Deadline
		a.stop(DiedInQueue, 0)
		return
	}
	a.beginPass(0)
}

// AdvanceToCall advances until the next event that may send a call. Nothing before that affects other tasks.
func (a *Agenda) AdvanceToCall() {
	for !a.ended && !a.queue[0].stage.mayCall() {
		a.Advance()
	}
}

// Due is the time on the task's clock of its next event, or of its deadline if that is sooner.
func (a *Agenda) Due() float64 {
	switch {
	case a.ended:
		return a.Clock
	case a.queue[0].due > a.plan.mostSeconds:
		return a.plan.Deadline
	}
	return a.queue[0].due
}

// Advance handles the next event. The task must not have ended.
func (a *Agenda) Advance() {
	b := a.queue[0]
	if b.due < a.Clock { // by a rounding error
		b.due = a.Clock
	}
	if !a.reach(b) {
		return
	}
	switch b.stage {
	case atStep:
		a.beginBranches()
	case waiting:
		a.beginAttempt(b)
		a.reorder()
	case calling:
		a.callAgain(b)
		a.reorder()
	case attempting:
		a.endAttempt(b)
		a.afterAttempt(b)
	case atReview:
		a.beginReview(b)
	default:
		a.endReview()
	}
}

// reorder restores the heap after a change to its first branch.
func (a *Agenda) reorder() {
	if len(a.queue) > 1 {
		heap.Fix(&a.queue, 0)
	}
}

// add schedules a stage for the present time.
func (a *Agenda) add(stage stage, step int) {
	b := a.newBranch()
	b.stage = stage
	b.step = step
	b.number = 0
	b.due = a.Clock
	heap.Push(&a.queue, b)
}

func (a *Agenda) newBranch() *branch {
	if len(a.spare) == 0 {
		return new(branch)
	}
	b := a.spare[len(a.spare)-1]
	a.spare = a.spare[:len(a.spare)-1]
	return b
}

// takeFirst pops a branch, which stays valid until the next newBranch.
func (a *Agenda) takeFirst() *branch {
	b := heap.Pop(&a.queue).(*branch)
	a.spare = append(a.spare, b)
	return b
}

// beginPass starts the phase that begins with that step, or finishes a task that is past its last.
func (a *Agenda) beginPass(first int) {
	if first == len(a.visits) {
		a.finish()
		return
	}
	a.pass = pass{first: first, last: a.plan.order[first].phaseEnd, exhausted: none}
	for step := first; step <= a.last; step++ {
		a.visits[step] = visit{awaits: a.plan.order[step].awaits}
		if a.visits[step].awaits == 0 {
			a.add(atStep, step)
		}
	}
}

// beginBranches begins the visit that is due, unless a step has been exhausted meanwhile.
func (a *Agenda) beginBranches() {
	step := a.takeFirst().step
	if a.exhausted != none && !a.vain {
		a.endPassIfIdle()
		return
	}
	model := &a.branch
	branches := a.beginVisit(model, step)
	a.visits[step] = visit{open: branches, begun: true}
	a.firstCost += model.FirstCost()
	for number := 0; number < branches && !a.ended; number++ {
		b := a.newBranch()
		*b = *model
		b.number = number
		a.beginAttempt(b)
		heap.Push(&a.queue, b)
	}
}

func (a *Agenda) afterAttempt(b *branch) {
	switch {
	case a.ended:
		return
	case b.stage == waiting:
		a.reorder()
		return
	}
	step, v := b.step, &a.visits[b.step]
	v.add(a.takeFirst())
	v.open--
	switch {
	case v.open > 0:
	case a.vain:
		a.goOnInVain(step + 1)
	case a.endVisit(b, v.results):
		a.release(step)
		a.endPassIfIdle()
	default:
		if a.exhausted == none || step < a.exhausted {
			a.exhausted = step
		}
		a.endPassIfIdle()
	}
}

// release starts the steps that awaited only this one.
func (a *Agenda) release(step int) {
	for _, later := range a.plan.order[step].awaitedBy {
		a.visits[later].awaits--
		if a.visits[later].awaits == 0 {
			a.add(atStep, later)
		}
	}
}

func (a *Agenda) endPassIfIdle() {
	switch {
	case len(a.queue) > 0:
	case a.exhausted != none:
		a.startOver(a.exhausted, false)
	case a.plan.Links[a.last].Reviewed:
		a.add(atReview, a.last)
	default:
		a.passCheckpoint(a.last)
		a.beginPass(a.last + 1)
	}
}

func (a *Agenda) endReview() {
	if a.takeFirst().result.Flagged {
		a.firstCost += a.plan.Links[a.last].Review.Cost
		a.startOver(a.last, true)
		return
	}
	a.passCheckpoint(a.last)
	a.beginPass(a.last + 1)
}

func (a *Agenda) startOver(step int, byReview bool) {
	if a.restartOrGiveUp(step, a.firstCost, byReview) {
		a.beginPass(a.first)
	} else if a.vain {
		a.goOnInVain(a.first)
	}
}

// goOnInVain schedules the first step, from that one on, that has not run.
func (a *Agenda) goOnInVain(step int) {
	for step <= a.last && a.visits[step].begun {
		step++
	}
	if step == len(a.visits) {
		a.finish()
	} else {
		a.add(atStep, step)
	}
}

// A queue is a heap of the branches under way, with the one that is due first on top.
type queue []*branch

// Less goes by time and, at one moment, puts endings first, and then goes by step and branch.
func (q queue) Less(i, j int) bool {
	a, b := q[i], q[j]
	switch {
	case a.due < b.due-Slack:
		return true
	case b.due < a.due-Slack:
		return false
	case (a.stage == attempting) != (b.stage == attempting):
		return a.stage == attempting
	case a.step != b.step:
		return a.step < b.step
	}
	return a.number < b.number
}

func (q queue) Len() int      { return len(q) }
func (q queue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(b any)   { *q = append(*q, b.(*branch)) }

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
