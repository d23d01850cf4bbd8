package serve

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
)

// limits bound what clients can take. docs/ssh.md states them.
type limits struct {
	waiting               int           // connections that have no session
	handshake             time.Duration // to sign in and open a session
	channels              int           // for each connection
	watchers, explorers   int           // explorers are watchers in a private copy
	private, privateByKey int           // dashboards and commands
	idle, command         time.Duration
	tasks, guestTasks     int
	guestEvents           int           // in the timeline of a task
	guestAttempts         int           // in one task, at worst
	files, bytes          int64         // stored for each key
	recheck               time.Duration // of the keys of open sessions
	grace                 time.Duration // for a client to take its last bytes, or to answer
}

var defaultLimits = limits{
	waiting: 256, handshake: time.Minute, channels: 4,
	watchers: 250, explorers: 50, private: 64, privateByKey: 16,
	idle: 2 * time.Hour, command: time.Minute,
	tasks: 10_000_000, guestTasks: 100_000, guestEvents: 10_000, guestAttempts: 200_000,
	files: 1000, bytes: 100 << 20,
	recheck: 2 * time.Second, grace: 3 * time.Second,
}

// checkForGuest refuses a task so long that its first evaluation, which cannot be cancelled, would hold up all guests.
func (l limits) checkForGuest(s engine.Settings) error {
	if s.MostAttempts() > float64(l.guestAttempts) {
		return fmt.Errorf("a task could make over %s attempts, which is the limit for the audience", numfmt.Count(l.guestAttempts))
	}
	return nil
}

// seats count what is in use. Each kind has its own, so that one kind of user
// cannot lock out another.
type seats struct {
	mu    sync.Mutex
	taken map[string]int
}

// take claims one of that many seats of a kind, which also names them in the refusal.
func (s *seats) take(kind string, most int) (release func(), err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.taken[kind] >= most {
		return nil, fmt.Errorf("the limit of %d %s is reached; try again later", most, kind)
	}
	if s.taken == nil {
		s.taken = map[string]int{}
	}
	s.taken[kind]++
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.taken[kind]--
		if s.taken[kind] == 0 {
			delete(s.taken, kind)
		}
	}, nil
}

// A readLock lets one large file be in memory at a time, over all connections,
// since parsing takes many times a file's size. Those who wait are served in
// order. It is only held for work on the server, and never while waiting for a
// client, so a slow one holds up nobody.
type readLock chan struct{}

// smallFile is the most bytes that are read without the lock.
const smallFile = 64 << 10

// wait returns once the file may be read.
func (t readLock) wait(ctx context.Context, path string) (done func(), err error) {
	if info, err := os.Stat(path); err == nil && info.Size() <= smallFile {
		return func() {}, nil
	}
	return t.take(ctx)
}

func (t readLock) take(ctx context.Context) (done func(), err error) {
	select {
	case t <- struct{}{}:
		return t.release, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// release collects garbage first, or the next file's memory would come on top of this one's.
func (t readLock) release() {
	runtime.GC()
	<-t
}
