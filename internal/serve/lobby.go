package serve

import (
	"net"
	"slices"
	"sync"
	"time"
)

// The lobby holds the connections that have no session: those signing in, and
// those whose sessions have ended. Each has a deadline. When the lobby is full
// it drops the oldest from the busiest address, and never refuses a newcomer,
// so that nobody can fill it to keep the presenter out.
type lobby struct {
	most    int
	timeout time.Duration

	mu      sync.Mutex
	waiting []*connection // oldest first
}

// A connection's fields are guarded by its lobby.
type connection struct {
	net.Conn
	lobby              *lobby
	host               string
	deadline           *time.Timer
	channels, sessions int
	closed             bool
}

func (l *lobby) admit(conn net.Conn) *connection {
	c := &connection{Conn: conn, lobby: l}
	c.host, _, _ = net.SplitHostPort(conn.RemoteAddr().String())
	l.mu.Lock()
	defer l.mu.Unlock()
	l.enter(c)
	return c
}

func (l *lobby) enter(c *connection) {
	if len(l.waiting) >= l.most {
		from := map[string]int{}
		for _, other := range l.waiting {
			from[other.host]++
		}
		l.drop(slices.MaxFunc(l.waiting, func(a, b *connection) int { return from[a.host] - from[b.host] }))
	}
	l.waiting = append(l.waiting, c)
	c.deadline = time.AfterFunc(l.timeout, func() { _ = c.Close() })
}

func (l *lobby) leave(c *connection) {
	c.deadline.Stop()
	l.waiting = slices.DeleteFunc(l.waiting, func(other *connection) bool { return other == c })
}

func (l *lobby) drop(c *connection) {
	l.leave(c)
	c.closed = true
	_ = c.Conn.Close()
}

func (l *lobby) dropAll() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for len(l.waiting) > 0 {
		l.drop(l.waiting[0])
	}
}

func (c *connection) Close() error {
	c.lobby.mu.Lock()
	defer c.lobby.mu.Unlock()
	c.lobby.drop(c)
	return nil
}

// beginSession takes the connection out of the lobby until its last session ends.
func (c *connection) beginSession() (end func()) {
	l := c.lobby
	l.mu.Lock()
	defer l.mu.Unlock()
	c.sessions++
	l.leave(c)
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		c.sessions--
		if c.sessions == 0 && !c.closed {
			l.enter(c)
		}
	}
}

// countChannels adds to the connection's channels, and returns how many it has.
func (c *connection) countChannels(by int) int {
	c.lobby.mu.Lock()
	defer c.lobby.mu.Unlock()
	c.channels += by
	return c.channels
}
