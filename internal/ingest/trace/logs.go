package trace

import (
	"cmp"
	"maps"
	"slices"

	"github.com/agentodds/agentodds/internal/jsonstream"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/runs"
)

// logged is what log records and scores say about a trace. The latest outcome counts, and the latest review.
type logged struct {
	task, outcome    string
	review           runs.Review
	time, reviewTime uint64
	calls            []loggedCall
	// serial orders them as they were read.
	serial int
}

// ResourceLogs reads OTLP's array of that name, which the stream is about to
// give. A log record counts as an event in its trace.
func (p *Parser) ResourceLogs(s *jsonstream.Stream) error {
	records := func() error { return s.Elements(func() error { return p.readLogRecord(s) }) }
	scopes := func() error {
		return s.Elements(func() error { return readMember(s, records, "logRecords", "log_records") })
	}
	return s.Elements(func() error { return readMember(s, scopes, "scopeLogs", "scope_logs") })
}

func (p *Parser) readLogRecord(s *jsonstream.Stream) error {
	var name string
	var happened, observed uint64
	var a attributes
	event := &eventSink{Parser: p, a: &a}
	err := s.Members(func(member string) error {
		switch member {
		case "traceId", "trace_id":
			return readAs(s, &name, traceName)
		case "timeUnixNano", "time_unix_nano":
			return readAs(s, &happened, nanoseconds)
		case "observedTimeUnixNano", "observed_time_unix_nano":
			return readAs(s, &observed, nanoseconds)
		case "attributes":
			return p.readEvent(s, event)
		}
		return s.SkipValue()
	})
	if err == nil {
		p.log(name, logged{task: a.task, outcome: a.outcome, review: a.review, time: cmp.Or(happened, observed)})
		event.call.time = cmp.Or(happened, observed)
		p.logCall(name, event.call)
	}
	return err
}

// score logs an evaluation of a trace, which was made at that time.
func (p *Parser) score(trace, name, score, label string, time uint64) {
	var a attributes
	p.takeScore(&a, name, score, label)
	p.log(trace, logged{task: a.task, outcome: a.outcome, review: a.review, time: time})
}

func (p *Parser) log(trace string, news logged) {
	if news.task == "" && news.outcome == "" && !news.review.Given {
		return
	}
	p.queue(func() {
		p.c.taken++
		said := p.c.logs[trace]
		said.serial = p.c.taken
		said.task = cmp.Or(said.task, news.task)
		if news.outcome != "" && news.time >= said.time {
			said.outcome = news.outcome
			said.time = news.time
		}
		if news.review.Given && news.time >= said.reviewTime {
			said.review = news.review
			said.reviewTime = news.time
		}
		p.c.logs[trace] = said
	})
}

// checkOrphanLogs warns of logs whose traces have not come, and drops the oldest beyond the limit.
func (c *Collector) checkOrphanLogs() {
	var waiting []string
	orphans := c.droppedLogs
	for name, said := range c.logs {
		if c.traces[name] != nil {
			continue
		}
		waiting = append(waiting, name)
		if said.outcome != "" {
			orphans++
		}
	}
	if extra := len(waiting) - mostWaitingLogs; extra > 0 && c.options.Growing {
		slices.SortFunc(waiting, func(a, b string) int { return c.logs[a].serial - c.logs[b].serial })
		c.dropLogs(waiting[:extra])
	}
	if orphans > 0 {
		c.set.Warn("Log records or scores give the outcome of %s with no spans here, or no trace id. Those outcomes are not used.",
			numfmt.Plural(orphans, "trace", "traces"))
	}
}

func (c *Collector) dropLogs(traces []string) {
	for _, name := range traces {
		if c.logs[name].outcome != "" {
			c.droppedLogs++
		}
		delete(c.logs, name)
	}
	if len(traces) > len(c.logs) { // a map keeps the room that it once needed
		c.logs = maps.Collect(maps.All(c.logs))
	}
}
