package cli

import (
	"fmt"
	"io"
	"sync"
	"time"
)

// refusals tells of the requests that a receiver refuses, but not of each: a sender may try many times a second.
type refusals struct {
	out io.Writer

	mu   sync.Mutex
	last error
	at   time.Time
}

// refusalLasts is how long one stays on screen, and how soon the same is printed again.
const refusalLasts = 15 * time.Second

func (r *refusals) note(reason error) {
	const leastGap = time.Second
	r.mu.Lock()
	defer r.mu.Unlock()
	err, age := fmt.Errorf("refused a sender: %w", reason), time.Since(r.at)
	if age < leastGap || age < refusalLasts && r.last.Error() == err.Error() {
		return
	}
	r.last = err
	r.at = time.Now()
	printWarnings(r.out, []string{err.Error()})
}

// latest is nil if there has been none of late.
func (r *refusals) latest() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if time.Since(r.at) > refusalLasts {
		return nil
	}
	return r.last
}
