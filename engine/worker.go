package engine

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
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
	var last *Result
	for j := range w.jobs {
		publish := func(r *Result) { replace(w.results, answer{r, j.serial}) }
		e := evaluation{ctx: j.ctx, updates: &publisher{deliver: publish}}
		e.run(j.request, last)
		last = e.snapshot()
		publish(last)
	}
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
