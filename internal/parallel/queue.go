package parallel

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// A Queue shares a machine between a presenter and any number of guests. Of all the guests' jobs, one short and one long
// run at a time, in order of arrival. The long one has one core, and stands still while the presenter has work.
type Queue struct {
	short, long chan struct{} // each holds a value while such a job runs
	waiting     atomic.Int32  // for the long one

	mu    sync.Mutex
	ahead int           // the presenter's jobs
	clear chan struct{} // closed while there are none
}

// longestTurn is how long a job may keep others waiting.
const longestTurn = 15 * time.Second

// NewQueue returns one with no jobs.
func NewQueue() *Queue {
	q := &Queue{short: make(chan struct{}, 1), long: make(chan struct{}, 1), clear: make(chan struct{})}
	close(q.clear)
	return q
}

// A ticket in a context is its place in a Queue. Without one, work is done at once.
type ticket struct {
	queue   *Queue
	isAhead bool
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

// Behind returns a context for a guest's work.
func (q *Queue) Behind(ctx context.Context) context.Context {
	return OnOneCore(context.WithValue(ctx, ticketKey{}, ticket{queue: q}))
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

// Long runs a job unless ctx ends first, and tells when it starts and stops waiting. If its turn ends, so does the job's
// context, and it is run again from the back of the queue. So it should keep what it has finished.
func Long(ctx context.Context, tell func(waiting bool), job func(context.Context)) {
	switch t := ticketOf(ctx); {
	case t.isAhead:
		defer t.queue.goAhead()()
		job(ctx)
	case t.queue == nil, t.tell != nil:
		job(ctx)
	default:
		t.tell = tell
		for isOver := false; !isOver && ctx.Err() == nil; {
			isOver = t.queue.takeTurn(context.WithValue(ctx, ticketKey{}, t), job)
		}
	}
}

// takeTurn reports whether the job came to its own end.
func (q *Queue) takeTurn(ctx context.Context, job func(context.Context)) bool {
	if !q.enter(ctx) {
		return false
	}
	defer func() { <-q.long }()
	turn, end := context.WithCancel(ctx)
	var watching sync.WaitGroup
	defer watching.Wait()
	defer end()
	watching.Go(func() { q.endOnceOthersWait(turn, end) })
	giveWay(turn)
	job(turn)
	return turn.Err() == nil
}

func (q *Queue) enter(ctx context.Context) bool {
	select {
	case q.long <- struct{}{}:
		return true
	default:
	}
	q.waiting.Add(1)
	defer q.waiting.Add(-1)
	tell := ticketOf(ctx).tell
	tell(true)
	select {
	case q.long <- struct{}{}:
		tell(false)
		return true
	case <-ctx.Done():
		return false
	}
}

func (q *Queue) endOnceOthersWait(turn context.Context, end func()) {
	for turn.Err() == nil {
		select {
		case <-turn.Done():
		case <-time.After(longestTurn):
			if q.waiting.Load() > 0 {
				end()
			}
		}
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

// giveWay holds up a guest's long job while the presenter has work. A wait as short as one key's is not told.
func giveWay(ctx context.Context) {
	const worthTelling = 200 * time.Millisecond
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
	case <-time.After(worthTelling):
	}
	t.tell(true)
	defer t.tell(false)
	select {
	case <-isClear:
	case <-ctx.Done():
	}
}
