package engine

import (
	"fmt"
	"sync"
	"time"
)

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
