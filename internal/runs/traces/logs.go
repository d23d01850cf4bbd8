package traces

import (
	"cmp"

	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/runs/jsonstream"
)

// logged is what log records and scores say of a trace. The latest outcome counts.
type logged struct {
	task, outcome string
	time          uint64
}

// ResourceLogs reads OTLP's array of that name, which the stream is about to
// give. A log record counts as an event in its trace.
func (p *Parser) ResourceLogs(s *jsonstream.Stream) error {
	records := func() error { return s.Elements(func() error { return p.readLogRecord(s) }) }
	scopes := func() error {
		return s.Elements(func() error { return only(s, records, "logRecords", "log_records") })
	}
	return s.Elements(func() error { return only(s, scopes, "scopeLogs", "scope_logs") })
}

func (p *Parser) readLogRecord(s *jsonstream.Stream) error {
	var name string
	var happened, observed uint64
	var a attributes
	err := s.Members(func(member string) error {
		switch member {
		case "traceId", "trace_id":
			return readAs(s, &name, traceName)
		case "timeUnixNano", "time_unix_nano":
			return readAs(s, &happened, nanoseconds)
		case "observedTimeUnixNano", "observed_time_unix_nano":
			return readAs(s, &observed, nanoseconds)
		case "attributes":
			return p.readEvent(s, &a)
		}
		return s.SkipValue()
	})
	if err == nil {
		p.log(name, logged{a.task, a.outcome, cmp.Or(happened, observed)})
	}
	return err
}

// score logs an evaluation of a trace, which was made at that time.
func (p *Parser) score(trace, name, score, label string, time uint64) {
	var a attributes
	p.takeScore(&a, name, score, label)
	p.log(trace, logged{a.task, a.outcome, time})
}

func (p *Parser) log(trace string, news logged) {
	if news.task == "" && news.outcome == "" {
		return
	}
	p.then(func() {
		p.c.taken++
		said := p.c.logs[trace]
		said.task = cmp.Or(said.task, news.task)
		if news.outcome != "" && news.time >= said.time {
			said.outcome = news.outcome
			said.time = news.time
		}
		p.c.logs[trace] = said
	})
}

func (c *Collector) warnOfStrayLogs() {
	strays := 0
	for name, said := range c.logs {
		if c.traces[name] == nil && said.outcome != "" {
			strays++
		}
	}
	if strays > 0 {
		c.set.Warn("Log records or scores give the outcome of %s with no spans here, or no trace id. Those outcomes are not used.",
			numfmt.Plural(strays, "trace", "traces"))
	}
}
