// Package parallel spreads numbered jobs over the cores.
package parallel

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
)

// KeepSpareThreads lets Go run two more threads than InOrder keeps busy. With
// none spare, a key press during a long job waits up to 20 ms for the runtime
// to notice it.
func KeepSpareThreads() { runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 2) }

type oneCore struct{}

// OnOneCore returns a context in which InOrder leaves the other cores free.
func OnOneCore(ctx context.Context) context.Context { return context.WithValue(ctx, oneCore{}, true) }

func coresFor(ctx context.Context) int {
	if ctx.Value(oneCore{}) != nil {
		return 1
	}
	return min(runtime.GOMAXPROCS(0), runtime.NumCPU())
}

// InOrder runs work for 0 to n-1 on every core, and hands the results to use
// in that order, on the caller's goroutine. Only a few results are held at a
// time. Once ctx ends no more are used, and its error is returned. A panic in
// work is raised again in the caller.
func InOrder[T any](ctx context.Context, n int, work func(i int) T, use func(i int, result T)) error {
	type outcome struct {
		result T
		crash  error
	}
	var running sync.WaitGroup
	defer running.Wait()
	cores := make(chan struct{}, coresFor(ctx))
	ahead := 2 * runtime.GOMAXPROCS(0)
	var pending []chan outcome
	for i := 0; i < n && ctx.Err() == nil; i++ {
		for next := i + len(pending); next < min(n, i+ahead); next++ {
			done := make(chan outcome, 1)
			pending = append(pending, done)
			running.Go(func() {
				var o outcome
				cores <- struct{}{}
				defer func() {
					<-cores
					if cause := recover(); cause != nil {
						o.crash = fmt.Errorf("%v\n%s", cause, debug.Stack())
					}
					done <- o
				}()
				yieldToPresenter(ctx)
				if ctx.Err() == nil {
					o.result = work(next)
				}
			})
		}
		o := <-pending[0]
		pending = pending[1:]
		if o.crash != nil {
			panic(o.crash)
		}
		if ctx.Err() == nil {
			use(i, o.result)
		}
	}
	return ctx.Err()
}

// Both runs the first job on the caller's goroutine and the second beside it,
// and waits for both. A panic in either is raised in the caller.
func Both(first, second func()) {
	crash := make(chan error, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				crash <- fmt.Errorf("%v\n%s", cause, debug.Stack())
			}
			close(crash)
		}()
		second()
	}()
	first()
	if err := <-crash; err != nil {
		panic(err)
	}
}
