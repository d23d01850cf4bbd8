package engine

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"time"
)

// ErrClosed is what Next returns once a Worker is closed.
var ErrClosed = errors.New("the worker is closed")

// Worker evaluates requests on one background goroutine. The newest request
// wins: it cancels the work under way, and replaces any that is waiting.
type Worker struct {
	ctx     context.Context
	jobs    chan job
	results chan answer
	stopped chan struct{}
	failure error // set before stopped is closed

	mu     sync.Mutex
	serial int
	cancel context.CancelFunc
	closed bool
}

type job struct {
	ctx     context.Context
	request Request
	serial  int
}

type answer struct {
	result *Result
	serial int
}

// NewWorker starts a worker, whose work is within ctx. Close it when done.
func NewWorker(ctx context.Context) *Worker {
	w := &Worker{ctx: ctx, jobs: make(chan job, 1), results: make(chan answer, 1), stopped: make(chan struct{}), cancel: func() {}}
	go w.work()
	return w
}

// Submit never blocks. It returns the serial number that Next will give with
// this request's results.
func (w *Worker) Submit(request Request) int {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.closed {
		w.cancel()
		w.serial++
		var ctx context.Context
		ctx, w.cancel = context.WithCancel(w.ctx)
		replace(w.jobs, job{ctx, request, w.serial})
	}
	return w.serial
}

// Next waits for the newest result that it has not yet returned. A slow
// request gives several, each better than the last.
func (w *Worker) Next() (result *Result, serial int, err error) {
	select {
	case a := <-w.results:
		return a.result, a.serial, nil
	case <-w.stopped:
		return nil, 0, w.failure
	}
}

// Close cancels the work under way, and waits for the goroutine to end.
func (w *Worker) Close() {
	w.mu.Lock()
	if !w.closed {
		w.closed = true
		w.cancel()
		close(w.jobs)
	}
	w.mu.Unlock()
	<-w.stopped
}

func (w *Worker) work() {
	defer func() {
		w.failure = ErrClosed
		if cause := recover(); cause != nil {
			w.failure = fmt.Errorf("the engine failed: %v\n%s", cause, debug.Stack())
		}
		close(w.stopped)
	}()
	var known []*Result // the newest first
	for j := range w.jobs {
		known = j.run(known, func(r *Result) { replace(w.results, answer{r, j.serial}) })
	}
}

// run publishes the job's results, then works ahead, and returns what is worth knowing for the next job.
func (j job) run(known []*Result, publish func(*Result)) []*Result {
	e := evaluation{ctx: j.ctx, updates: &publisher{deliver: publish}}
	e.run(j.request, known)
	last := e.snapshot()
	publish(last)
	ahead := prepare(j.ctx, j.request.Ahead, slices.Insert(known, 0, last))
	return slices.Insert(ahead, 0, last)
}

// prepare works out the requests until ctx ends, and returns as much as is known of each.
func prepare(ctx context.Context, requests []Request, known []*Result) (prepared []*Result) {
	for _, request := range requests {
		r := reusable(request, known)
		if ctx.Err() == nil {
			e := evaluation{ctx: ctx, updates: &publisher{deliver: func(*Result) {}}}
			e.run(request, known)
			r = e.snapshot()
		}
		if r != nil {
			prepared = append(prepared, r)
		}
	}
	return prepared
}

// replace puts a value in a mailbox of one place, over any that is waiting.
// There must be only one sender at a time.
func replace[T any](mailbox chan T, value T) {
	select {
	case <-mailbox:
	default:
	}
	mailbox <- value
}

// A publisher delivers results to the caller one at a time, from any goroutine.
type publisher struct {
	mu      sync.Mutex
	deliver func(*Result)
	last    *Result
	nextDue time.Time
}

// Progress says what is being worked out. The zero Progress says that nothing is.
type Progress struct {
	Stage    string
	Fraction float64 // of the stage that is done, or 0 if that is not known
}

// String gives "Simulating: 40%", or "Simulating…".
func (p Progress) String() string {
	switch {
	case p.Stage == "":
		return ""
	case p.Fraction == 0:
		return p.Stage + "…"
	}
	return fmt.Sprintf("%s: %d%%", p.Stage, int(100*p.Fraction))
}

// The stages that are named in more than one place.
const (
	simulating   = "Simulating"
	tryingLevers = "Trying the levers"
	findingLimit = "Finding the limit"
	searching    = "Searching the policies"

	// Waiting is the Stage of work that a server has queued behind that of others.
	Waiting = "Waiting for the server"
)

const progressEvery = 200 * time.Millisecond

func (p *publisher) publish(r *Result) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.send(r)
}

// republish publishes the last result again with new progress, at most once in progressEvery.
func (p *publisher) republish(progress func() Progress) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.last != nil && time.Now().After(p.nextDue) {
		again := *p.last
		again.Progress = progress()
		p.send(&again)
	}
}

// tellWaiting publishes the last result again, with or without the Waiting stage.
func (p *publisher) tellWaiting(waiting bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	again := *p.last
	if waiting {
		again.Progress = Progress{Stage: Waiting}
	}
	p.deliver(&again)
}

func (p *publisher) send(r *Result) {
	p.last = r
	p.deliver(r)
	p.nextDue = time.Now().Add(progressEvery)
}

// A meter counts the parts of one job that are done. Any goroutine may use it,
// and a nil meter counts nothing.
type meter struct {
	publisher *publisher
	doing     string

	mu          sync.Mutex
	done, parts float64
}

func (p *publisher) meter(doing string, parts float64) *meter {
	if p == nil {
		return nil
	}
	return &meter{publisher: p, doing: doing, parts: parts}
}

func (m *meter) add(parts float64) {
	if m == nil {
		return
	}
	m.mu.Lock()
	m.done += parts
	m.mu.Unlock()
	m.publisher.republish(m.progress)
}

func (m *meter) progress() Progress {
	m.mu.Lock()
	defer m.mu.Unlock()
	return Progress{m.doing, min(m.done/m.parts, 1)}
}
