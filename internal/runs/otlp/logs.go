package otlp

import (
	"cmp"

	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/runs/jsonstream"
)

// logged is what log records say of a trace. The latest outcome counts.
type logged struct {
	task, outcome string
	time          uint64
}

// ReadResourceLogs reads the array of that name, which the stream is about to
// give. A log record counts as an event in its trace.
func (c *Collector) ReadResourceLogs(s *jsonstream.Stream) error {
	records := func() error { return s.Elements(func() error { return c.readLogRecord(s) }) }
	scopes := func() error {
		return s.Elements(func() error { return only(s, records, "logRecords", "log_records") })
	}
	return s.Elements(func() error { return only(s, scopes, "scopeLogs", "scope_logs") })
}

func (c *Collector) readLogRecord(s *jsonstream.Stream) error {
	var id, happened, observed string
	var a attributes
	err := s.Members(func(name string) error {
		switch name {
		case "traceId", "trace_id":
			return readText(s, &id)
		case "timeUnixNano", "time_unix_nano":
			return readText(s, &happened)
		case "observedTimeUnixNano", "observed_time_unix_nano":
			return readText(s, &observed)
		case "attributes":
			return c.readEventAttributes(s, &a)
		}
		return s.SkipValue()
	})
	if err != nil || a.task == "" && a.outcome == "" {
		return err
	}
	said := c.logs[traceName(id)]
	said.task = cmp.Or(said.task, a.task)
	if time := cmp.Or(nanoseconds(happened), nanoseconds(observed)); a.outcome != "" && time >= said.time {
		said.outcome = a.outcome
		said.time = time
	}
	c.logs[traceName(id)] = said
	return nil
}

// joinLogs gives traces what their spans did not say.
func (c *Collector) joinLogs() {
	strays := 0
	for name, said := range c.logs {
		if t := c.traces[name]; t != nil {
			t.inherit(attributes{task: said.task, outcome: said.outcome})
		} else if said.outcome != "" {
			strays++
		}
	}
	if strays > 0 {
		c.set.Warn("Log records give the outcome of %s with no spans here, or no trace id. Those outcomes are not used.",
			numfmt.Plural(strays, "trace", "traces"))
	}
}
