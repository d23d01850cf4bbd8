// Agentodds is a terminal dashboard for the reliability of multi-step AI agents.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/agentodds/agentodds/internal/cli"
	"github.com/agentodds/agentodds/internal/parallel"
	"github.com/agentodds/agentodds/internal/quietinit"
)

func main() {
	quietinit.Restore()
	parallel.KeepSpareThreads()
	// The ballast spaces out collections of garbage while the heap is small. One
	// during a long simulation holds up a key, and a few frames would start one.
	ballast := make([]byte, 16<<20)
	endings := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		endings = append(endings, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), endings...)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	status := cli.Run(ctx, os.Args[1:], cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr})
	runtime.KeepAlive(ballast)
	os.Exit(status)
}
