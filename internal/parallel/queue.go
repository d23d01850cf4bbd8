package parallel

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"
)

// A Queue shares a machine between a presenter and any number of guests. Of all the guests' jobs, one short and one long
// run at a time. The long one has one core, and stands still while the presenter has work.
type Queue struct {
	short chan struct{} // holds a value while such a job runs

	mu      sync.Mutex
	isTaken bool          // by a long job
	waiting []*waiter     // in order of arrival
	ahead   int           // the presenter's jobs
	clear   chan struct{} // closed while there are none
}

// A job may keep others waiting for the first turn, and for twice as long each time that this was too short.
const firstTurn, longestTurn = 5 * time.Second, 40 * time.Second

// A waiter is a long job. The next is that of the guest who has had the least time.
type waiter struct {
	used    *time.Duration
	hasTurn chan struct{}
}

// NewQueue returns one with no jobs.
func NewQueue() *Queue {
	q := &Queue{short: make(chan struct{}, 1), clear: make(chan struct{})}
	close(q.clear)
	return q
}

// A ticket in a context is its place in a Queue. Without one, work is done at once.
type ticket struct {
	queue   *Queue
	isAhead bool
	used    *time.Duration // by this guest, under the queue's lock
	// tell is set once a long job has its turn.
	tell func(waiting bool)
}

type ticketKey struct{}

func ticketOf(ctx context.Context) ticket {
	t, _ := ctx.Value(ticketKey{}).(ticket)
	return t
}

// Ahead returns a context for the presenter's work.
func (q *Queue) Ahead(ctx context.Context) context.Context {
	return context.WithValue(ctx, ticketKey{}, ticket{queue: q, isAhead: true})
}

// Behind returns a context for one guest's work.
func (q *Queue) Behind(ctx context.Context) context.Context {
	return OnOneCore(context.WithValue(ctx, ticketKey{}, ticket{queue: q, used: new(time.Duration)}))
}

// Short runs a job that takes moments, even if ctx has ended.
func Short(ctx context.Context, job func()) {
	switch t := ticketOf(ctx); {
	case t.isAhead:
		defer t.queue.goAhead()()
	case t.queue != nil:
		t.queue.short <- struct{}{}
		defer func() { <-t.queue.short }()
	}
	job()
}

// Long runs a job unless ctx ends first, and calls tell when it starts and stops waiting. If its time slice
// ends, its context is cancelled and it is run again later, so it should keep what it has finished.
func Long(ctx context.Context, tell func(waiting bool), job func(context.Context)) {
	switch t := ticketOf(ctx); {
	case t.isAhead:
		defer t.queue.goAhead()()
		job(ctx)
	case t.queue == nil, t.tell != nil:
		job(ctx)
	default:
		t.tell = tell
		ctx = context.WithValue(ctx, ticketKey{}, t)
		for length := firstTurn; t.queue.enter(ctx); length = min(2*length, longestTurn) {
			if t.queue.takeTurn(ctx, length, job) {
				return
			}
		}
	}
}

// enter waits for the job's turn, and reports false if ctx ends first.
func (q *Queue) enter(ctx context.Context) bool {
	if ctx.Err() != nil {
		return false
	}
	t := ticketOf(ctx)
	w := &waiter{t.used, make(chan struct{})}
	q.mu.Lock()
	isFree := !q.isTaken
	q.isTaken = true
	if !isFree {
		q.waiting = append(q.waiting, w)
	}
	q.mu.Unlock()
	if isFree {
		return true
	}
	t.tell(true)
	select {
	case <-w.hasTurn:
		t.tell(false)
		return true
	case <-ctx.Done():
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.remove(w) { // its turn came meanwhile
		q.passOn()
	}
	return false
}

func (q *Queue) remove(w *waiter) (found bool) {
	before := len(q.waiting)
	q.waiting = slices.DeleteFunc(q.waiting, func(other *waiter) bool { return other == w })
	return len(q.waiting) < before
}

func (q *Queue) passOn() {
	q.isTaken = len(q.waiting) > 0
	if q.isTaken {
		next := slices.MinFunc(q.waiting, func(a, b *waiter) int { return cmp.Compare(*a.used, *b.used) })
		q.remove(next)
		close(next.hasTurn)
	}
}

// takeTurn runs the job for one time slice, and reports whether it finished.
func (q *Queue) takeTurn(ctx context.Context, length time.Duration, job func(context.Context)) bool {
	defer func(start time.Time) {
		q.mu.Lock()
		defer q.mu.Unlock()
		*ticketOf(ctx).used += time.Since(start)
		q.passOn()
	}(time.Now())
	turn, end := context.WithCancel(ctx)
	var watching sync.WaitGroup
	defer watching.Wait()
	defer end()
	yieldToPresenter(turn)
	watching.Go(func() {
		q.awaitOthers(turn, length)
		end()
	})
	job(turn)
	return turn.Err() == nil
}

// awaitOthers returns once that time has passed and someone waits, or the turn has ended.
func (q *Queue) awaitOthers(turn context.Context, length time.Duration) {
	for hasWaiters := false; !hasWaiters; length = time.Second {
		select {
		case <-turn.Done():
			return
		case <-time.After(length):
		}
		q.mu.Lock()
		hasWaiters = len(q.waiting) > 0
		q.mu.Unlock()
	}
}

func (q *Queue) goAhead() (done func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.ahead == 0 {
		q.clear = make(chan struct{})
	}
	q.ahead++
	return func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.ahead--
		if q.ahead == 0 {
			close(q.clear)
		}
	}
}

// yieldToPresenter blocks a guest's long job while the presenter has work. Short waits are not reported.
func yieldToPresenter(ctx context.Context) {
	const worthReporting = 200 * time.Millisecond
	t := ticketOf(ctx)
	if t.tell == nil {
		return
	}
	t.queue.mu.Lock()
	isClear := t.queue.clear
	t.queue.mu.Unlock()
	select {
	case <-isClear:
		return
	case <-time.After(worthReporting):
	}
	t.tell(true)
	defer t.tell(false)
	select {
	case <-isClear:
	case <-ctx.Done():
	}
}
