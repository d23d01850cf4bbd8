package task

import "container/heap"

// An Agenda runs a task one thing at a time: it begins or ends an attempt or a
// review. It says when the next is due, and its driver says when it happens:
//
//	for a.Begin(); !a.Ended(); {
//		a.Advance(a.Due())
//	}
//
// Between two calls the driver may run other tasks, and it may hold this one
// past its due time.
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

// Begin forgets the last task, and draws the class of the next. Its clock starts at 0.
func (a *Agenda) Begin() {
	a.Task.Begin()
	a.spare = append(a.spare, a.queue...)
	a.queue = a.queue[:0]
	a.beginPass(0)
}

// Attempting reports whether the next thing is to end an attempt.
func (a *Agenda) Attempting() bool { return !a.ended && a.queue[0].stage == attempting }

// Due is the time on the task's clock at which it does the next thing, or
// meets its deadline.
func (a *Agenda) Due() float64 {
	switch {
	case a.ended:
		return a.Clock
	case a.queue[0].due > a.plan.mostSeconds:
		return a.plan.Deadline
	}
	return max(a.queue[0].due, a.Clock)
}

// Advance does that thing, at a time no sooner than it is due. A delay is time
// that passes: it counts against the deadline, and outlasts an outage. It adds
// to the wait before an attempt, or to the attempt that it keeps from ending.
func (a *Agenda) Advance(now float64) {
	if a.ended {
		return
	}
	b := a.queue[0]
	delay := max(now-b.due, 0)
	b.due = max(now, b.due)
	if !a.reach(b) {
		return
	}
	switch b.stage {
	case atStep:
		a.beginBranches(delay)
	case waiting:
		a.beginAttempt(b, delay)
		heap.Fix(&a.queue, 0)
	case attempting:
		b.seconds += delay
		a.Log.prolong(b.event, delay)
		a.endAttempt(b)
		a.afterAttempt(b)
	case atReview:
		a.beginReview(b)
	default:
		a.Log.prolong(b.event, delay)
		a.endReview()
	}
}

// add puts something on the agenda for now.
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

// takeFirst returns a branch that lasts until the next new one.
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
func (a *Agenda) beginBranches(delay float64) {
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
		a.beginAttempt(b, delay)
		heap.Push(&a.queue, b)
	}
}

func (a *Agenda) afterAttempt(b *branch) {
	switch {
	case a.ended:
		return
	case b.stage == waiting:
		heap.Fix(&a.queue, 0)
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
		a.passOn(a.last)
		a.beginPass(a.last + 1)
	}
}

func (a *Agenda) endReview() {
	if a.takeFirst().luck.Flagged {
		a.firstCost += a.plan.Links[a.last].Review.Cost
		a.startOver(a.last, true)
		return
	}
	a.passOn(a.last)
	a.beginPass(a.last + 1)
}

func (a *Agenda) startOver(step int, byReview bool) {
	if a.setBack(step, a.firstCost, byReview) {
		a.beginPass(a.first)
	} else if a.vain {
		a.goOnInVain(a.first)
	}
}

// goOnInVain takes the first step from that one on that has not been run.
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
