package export

import (
	"time"

	"github.com/agentodds/agentodds/engine"
)

// tick is the least that a span lasts, and the least between two starts, so that starts give the order.
const tick = int64(time.Microsecond)

// A clock gives the events of one task their times, in nanoseconds since 1970.
type clock struct {
	start int64
	// next is the soonest that another span may start, and lastEnd the latest end of any.
	next, lastEnd int64
	underWay      []ending
}

// An ending is that of an event on the task's clock, and of its span.
type ending struct {
	seconds float64
	at      int64
}

func (c *clock) at(seconds float64) int64 { return c.start + int64(seconds*1e9) }

// place takes events in the order in which they begin. Their spans overlap only if they do.
func (c *clock) place(event engine.Event) (start, end int64) {
	now := event.Start*(1+1e-12) + 1e-9 // sums of seconds are not exact
	stillUnderWay := c.underWay[:0]
	for _, earlier := range c.underWay {
		if earlier.seconds <= now {
			c.next = max(c.next, earlier.at)
		} else {
			stillUnderWay = append(stillUnderWay, earlier)
		}
	}
	c.underWay = stillUnderWay
	start = max(c.at(event.Start), c.next)
	end = max(c.at(event.Start+event.Seconds), start+tick)
	c.underWay = append(c.underWay, ending{event.Start + event.Seconds, end})
	c.next = start + tick
	c.lastEnd = max(c.lastEnd, end)
	return start, end
}
