package terminal

import (
	"context"
	"fmt"
	"os"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/term"
	"github.com/muesli/termenv"
)

// RunLocal is Run on the process's own terminal, which it puts in raw mode and
// restores.
func RunLocal(ctx context.Context, in, out *os.File, model tea.Model) error {
	if undo, err := termenv.EnableVirtualTerminalProcessing(termenv.NewOutput(out)); err == nil {
		defer func() { _ = undo() }()
	}
	cooked, err := term.MakeRaw(in.Fd())
	if err != nil {
		return fmt.Errorf("cannot use the terminal: %w", err)
	}
	defer func() { _ = term.Restore(in.Fd(), cooked) }()

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	resizes := make(chan Size)
	t := Terminal{In: in, Out: out, Name: os.Getenv("TERM"), Size: sizeOf(out), Resizes: resizes, local: true}
	go watchSize(ctx, out, resizes)
	if canSuspend {
		t.suspend = func() {
			_ = term.Restore(in.Fd(), cooked)
			suspend()
			_, _ = term.MakeRaw(in.Fd())
		}
	}
	return Run(ctx, t, model)
}

// The largest window that is drawn; a larger one is left partly blank.
const (
	maxWidth  = 500
	maxHeight = 200
)

// Bounded gives the size to draw at. A window that reports none gets 80×24.
func Bounded(width, height int) Size {
	if width <= 0 || height <= 0 {
		width, height = 80, 24
	}
	return Size{Width: min(width, maxWidth), Height: min(height, maxHeight)}
}

func sizeOf(f *os.File) Size {
	width, height, _ := term.GetSize(f.Fd())
	return Bounded(width, height)
}

func watchSize(ctx context.Context, f *os.File, resizes chan<- Size) {
	last := sizeOf(f)
	onPossibleResize(ctx, func() {
		if size := sizeOf(f); size != last {
			select {
			case resizes <- size:
				last = size
			case <-ctx.Done():
			}
		}
	})
}
