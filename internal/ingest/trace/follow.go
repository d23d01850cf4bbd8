package trace

import (
	"slices"

	"github.com/agentodds/agentodds/internal/numfmt"
)

// Unfinished is why a trace is left out while its files are followed. Read once, it is a run with no outcome.
const Unfinished = "its root span has not ended"

// What a Collector holds of growing files, besides their runs. The oldest traces make way.
const (
	mostUnfinishedTraces = 100_000
	mostUnfinishedSpans  = 1_000_000
	mostWaitingLogs      = 100_000
	// The spans of ended traces are kept so that one which comes late can join them.
	mostEndedSpans = 250_000
)

// live is a Collector's state for files that grow.
type live struct {
	// isLive says that there has been a Finish, and hasGuessed that one took for final what was not.
	isLive, hasGuessed bool
	taken              int
	// givenUp names the latest of the unfinished traces that were dropped.
	givenUp                            map[string]bool
	dropped, droppedLogs, spansTooLate int
}

// Taken counts what the Collector has been given, so that a reader can tell whether a file had a part in it.
func (c *Collector) Taken() int { return c.taken }

// CanGoOn is false once a span or a document that was cut short has been taken as it stood.
func (c *Collector) CanGoOn() bool { return !c.hasGuessed }

// noteSpan follows up a span that has been added to a trace.
func (c *Collector) noteSpan(t *trace, s span) {
	if t.isClosed {
		t.spans = nil
		if s.isCall || s.Tokens > 0 {
			c.spansTooLate++
		}
		return
	}
	t.awaitsRoot = t.awaitsRoot || c.isLive
	t.unmake()
}

// unmake has the trace's run made again, if its spans are still there.
func (t *trace) unmake() {
	if !t.isClosed {
		t.made = nil
	}
}

func (t *trace) isUnfinished() bool { return t.awaitsRoot && t.made == nil && !t.rootHasEnded() }

// rootHasEnded also takes for roots the spans that were entered from a service whose own are not here.
func (t *trace) rootHasEnded() bool {
	if slices.ContainsFunc(t.spans, func(s span) bool { return s.parent == 0 && s.end >= s.start }) {
		return true
	}
	if !slices.ContainsFunc(t.spans, func(s span) bool { return s.isEntry }) {
		return false
	}
	known := make(map[uint64]bool, len(t.spans))
	for _, s := range t.spans {
		known[s.id] = true
	}
	return !slices.ContainsFunc(t.spans, func(s span) bool { return !s.isEntry && !known[s.parent] })
}

// keepWithinLimits follows a round of finishing, in which each ended trace has had its run made.
func (c *Collector) keepWithinLimits() {
	if !c.options.Growing {
		return
	}
	var endedSpans, unfinished, unfinishedSpans int
	for _, t := range slices.Backward(c.order) {
		if t.made != nil {
			endedSpans += len(t.spans)
			if endedSpans > mostEndedSpans && t.hasSpans {
				t.spans = nil
				t.isClosed = true
			}
			continue
		}
		unfinished++
		unfinishedSpans += len(t.spans)
		if unfinished > mostUnfinishedTraces || unfinishedSpans > mostUnfinishedSpans {
			c.giveUp(t)
		}
	}
	c.order = slices.DeleteFunc(c.order, func(t *trace) bool { return t.made == nil && c.traces[t.name] == nil })
}

func (c *Collector) giveUp(t *trace) {
	if c.givenUp == nil || len(c.givenUp) == mostUnfinishedTraces {
		c.givenUp = map[string]bool{}
	}
	c.givenUp[t.name] = true
	c.dropped++
	delete(c.traces, t.name)
}

func (c *Collector) warnOfLimits() {
	if c.dropped > 0 {
		c.set.Warn("%s dropped, since at most %s traces or %s spans can wait for their roots. `agentodds fit` reads the files whole.",
			numfmt.Plural(c.dropped, "unfinished trace was", "unfinished traces were"), numfmt.Count(mostUnfinishedTraces), numfmt.Count(mostUnfinishedSpans))
	}
	if c.droppedLogs > 0 {
		c.set.Warn("%s dropped, since at most %s can wait for their traces. `agentodds fit` reads the files whole.",
			numfmt.Plural(c.droppedLogs, "evaluation was", "evaluations were"), numfmt.Count(mostWaitingLogs))
	}
	if c.spansTooLate > 0 {
		c.set.Warn("%s more than %s spans after the trace had ended, too late to count. Open the files again to count them.",
			numfmt.Plural(c.spansTooLate, "span came", "spans came"), numfmt.Count(mostEndedSpans))
	}
}
