package serve

import (
	"context"
	"os"
	"runtime"
)

// A turn lets one large file be in memory at a time, over all connections,
// since parsing takes many times a file's size. Those who wait are served in
// order. It is only held for work on the server, and never while waiting for a
// client, so a slow one holds up nobody.
type turn chan struct{}

// smallFile is the most bytes that need no turn.
const smallFile = 64 << 10

func newTurn() turn { return make(turn, 1) }

// wait returns once the file may be read.
func (t turn) wait(ctx context.Context, path string) (done func(), err error) {
	if info, err := os.Stat(path); err == nil && info.Size() <= smallFile {
		return func() {}, nil
	}
	return t.take(ctx)
}

func (t turn) take(ctx context.Context) (done func(), err error) {
	select {
	case t <- struct{}{}:
		return t.pass, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// pass collects first, or the next file's memory would come on top of this one's.
func (t turn) pass() {
	runtime.GC()
	<-t
}
