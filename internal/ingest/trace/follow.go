package trace

import (
	"slices"

	"github.com/agentodds/agentodds/internal/numfmt"
)

// Unfinished is why a trace is left out while its files are followed. Read once, it is a run with no outcome.
const Unfinished = "its root span has not ended"

// Limits on what a Collector holds of growing files, besides their runs. The oldest traces are dropped first.
const (
	mostUnfinishedTraces = 100_000
	mostUnfinishedSpans  = 1_000_000
	mostWaitingLogs      = 100_000
	// The spans of ended traces are kept so that one which comes late can join them.
	mostEndedSpans = 250_000
)

// followState is a Collector's state for files that grow.
type followState struct {
	// hasFinished says that Finish has been called, and usedPartial that it took incomplete data as final.
	hasFinished, usedPartial bool
	taken                    int
	// evicted names the latest unfinished traces that were dropped.
	evicted                            map[string]bool
	dropped, droppedLogs, spansTooLate int
}

// Taken counts the spans and logs received, so that a caller can tell whether a file had any.
func (c *Collector) Taken() int { return c.taken }

// CanResume is false once an incomplete span or document has been taken as final.
func (c *Collector) CanResume() bool { return !c.usedPartial }

// noteSpan updates a trace's state after a span was added to it.
func (c *Collector) noteSpan(t *trace, s span) {
	if t.isClosed {
		t.spans = nil
		if s.isCall || s.Tokens > 0 {
			c.spansTooLate++
		}
		return
	}
	t.awaitsRoot = t.awaitsRoot || c.hasFinished
	t.invalidateRun()
}

// invalidateRun makes the next Finish rebuild the trace's run, unless its spans were freed.
func (t *trace) invalidateRun() {
	if !t.isClosed {
		t.built = nil
	}
}

func (t *trace) isUnfinished() bool { return t.awaitsRoot && t.built == nil && !t.rootHasEnded() }

// rootHasEnded also takes for roots the spans that were entered from a service whose own are not here.
func (t *trace) rootHasEnded() bool {
	if slices.ContainsFunc(t.spans, func(s span) bool { return s.parent == 0 && s.end >= s.start }) {
		return true
	}
	if !slices.ContainsFunc(t.spans, func(s span) bool { return s.isEntry }) {
		return false
	}
	known := t.spanIDs()
	return !slices.ContainsFunc(t.spans, func(s span) bool { return !s.isEntry && !known[s.parent] })
}

// keepWithinLimits frees the oldest spans. Every ended trace must have its run by now.
func (c *Collector) keepWithinLimits() {
	if !c.options.Growing {
		return
	}
	var endedSpans, unfinished, unfinishedSpans int
	for _, t := range slices.Backward(c.order) {
		if t.isDiscarded {
			continue
		}
		if t.built != nil {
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
			c.evict(t)
		}
	}
	c.order = slices.DeleteFunc(c.order, func(t *trace) bool { return t.built == nil && c.traces[t.name] == nil })
}

func (c *Collector) evict(t *trace) {
	if c.evicted == nil || len(c.evicted) == mostUnfinishedTraces {
		c.evicted = map[string]bool{}
	}
	c.evicted[t.name] = true
	c.dropped++
	delete(c.traces, t.name)
	if others := slices.DeleteFunc(c.bySession[t.session], func(other *trace) bool { return other == t }); len(others) > 0 {
		c.bySession[t.session] = others
	} else {
		delete(c.bySession, t.session)
	}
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
