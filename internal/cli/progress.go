package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"time"

	"github.com/charmbracelet/x/term"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/text"
)

// terminal returns the stream's file if it is a terminal, and otherwise nil.
func terminal[T any](stream T) *os.File {
	if f, ok := any(stream).(*os.File); ok && term.IsTerminal(f.Fd()) {
		return f
	}
	return nil
}

// A progressLine shows how far a long job is, if anyone is watching.
type progressLine struct {
	out   *os.File
	next  time.Time
	shown bool
}

const progressEvery = 100 * time.Millisecond

func newProgressLine(w io.Writer) *progressLine {
	return &progressLine{out: terminal(w), next: time.Now().Add(300 * time.Millisecond)}
}

func (p *progressLine) show(format string, args ...any) {
	if p.out != nil && time.Now().After(p.next) {
		fmt.Fprintf(p.out, "\r"+format+"\x1b[K", args...)
		p.next = time.Now().Add(progressEvery)
		p.shown = true
	}
}

func (p *progressLine) clear() {
	if p.shown {
		fmt.Fprint(p.out, "\r\x1b[K")
		p.shown = false
	}
}

// withProgress does the reading, fitting or comparing of runs, which writes nothing. Some of that cannot
// be stopped, so once ctx ends it has a moment to tidy up, and is then left to end with the process.
func withProgress[T any](ctx context.Context, streams Streams, work func(tell func(engine.Progress)) (T, error)) (T, error) {
	const toTidyUp = 100 * time.Millisecond
	type outcome struct {
		value T
		err   error
	}
	progress := newProgressLine(streams.Err)
	defer progress.clear()
	var latest atomic.Pointer[engine.Progress]
	done, ticks := make(chan outcome, 1), time.NewTicker(progressEvery/2)
	defer ticks.Stop()
	go func() {
		value, err := work(func(p engine.Progress) { latest.Store(&p) })
		done <- outcome{value, err}
	}()
	for ctx.Err() == nil {
		select {
		case o := <-done:
			return o.value, o.err
		case <-ticks.C:
			if p := latest.Load(); p != nil {
				progress.show("%s", p)
			}
		case <-ctx.Done():
		}
	}
	select {
	case <-done:
	case <-time.After(toTidyUp):
	}
	var none T
	return none, ctx.Err()
}

// evaluate is engine.Evaluate with a progress line.
func evaluate(ctx context.Context, streams Streams, request engine.Request) (*engine.Result, error) {
	return evaluateUntil(ctx, streams, request, func(*engine.Result) bool { return false })
}

// evaluateUntil is evaluate, but returns the first partial result that is enough.
func evaluateUntil(ctx context.Context, streams Streams, request engine.Request, enough func(*engine.Result) bool) (*engine.Result, error) {
	progress := newProgressLine(streams.Err)
	defer progress.clear()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var early *engine.Result
	last, err := engine.Evaluate(ctx, request, func(r *engine.Result) {
		progress.show("%s", text.Clean(r.Progress.String()))
		if early == nil && enough(r) {
			early = r
			stop()
		}
	})
	if early != nil {
		return early, nil
	}
	return last, err
}
