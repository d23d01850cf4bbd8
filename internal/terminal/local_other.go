//go:build !unix

package terminal

import (
	"context"
	"syscall"
	"time"
)

const canSuspend = false

func suspend() {}

func detached() *syscall.SysProcAttr { return nil }

// onPossibleResize polls, for want of a signal.
func onPossibleResize(ctx context.Context, check func()) {
	for {
		select {
		case <-time.After(250 * time.Millisecond):
			check()
		case <-ctx.Done():
			return
		}
	}
}
