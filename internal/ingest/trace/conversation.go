package trace

import (
	"cmp"
	"slices"
)

// Some agents start a trace for each step, so that only the id of their conversation holds a run together.

// traceOf is the trace that a span goes into. A root that is a step takes its whole trace into its conversation,
// unless that is of another task, as the tests of one session are.
func (c *Collector) traceOf(f *fields) *trace {
	own := c.traces[f.trace]
	if f.parent != 0 || f.conversation == "" || !f.isStep() || own != nil && (own.isConversation() || own.built != nil) {
		return c.trace(f.trace, f.source)
	}
	if t := c.traces[f.conversation]; t != nil && t.task != "" && f.task != "" && t.task != f.task {
		return c.trace(f.trace, f.source)
	}
	t := c.trace(f.conversation, f.source)
	t.steps = append(t.steps, f.trace)
	c.traces[f.trace] = t
	if own != nil {
		t.absorb(own)
		own.isDiscarded = true
	}
	return t
}

func (t *trace) isConversation() bool { return len(t.steps) > 0 }

func (t *trace) absorb(step *trace) {
	t.spans = append(t.spans, step.spans...)
	step.spans = nil
	t.agent = t.agent || step.agent
	t.inherit(&attributes{task: step.task, outcome: step.outcome, review: step.review})
	for _, l := range step.labels {
		t.addLabels([]label{l}, l.rank)
	}
}

// loggedOf gathers what the logs say of a trace as a whole, or of a conversation and its steps.
func (c *Collector) loggedOf(t *trace) logged {
	said := c.logs[t.name]
	for _, name := range t.steps {
		step := c.logs[name]
		said.task = cmp.Or(said.task, step.task)
		said.outcome = cmp.Or(step.outcome, said.outcome)
		said.review = cmp.Or(step.review, said.review)
	}
	return said
}

// noteSession lets the log records of a session find its traces.
func (c *Collector) noteSession(t *trace, session string) {
	if t.session == "" && session != "" && session != t.name {
		t.session = session
		c.bySession[session] = append(c.bySession[session], t)
	}
}

// loggedCallsOf gathers those of a trace and its steps, and those of its session that
// fall within its time, or all if the session has no other trace.
func (c *Collector) loggedCallsOf(t *trace) []loggedCall {
	calls := slices.Clone(c.logs[t.name].calls)
	for _, name := range t.steps {
		calls = append(calls, c.logs[name].calls...)
	}
	for _, call := range c.logs[t.session].calls {
		isWithin := func(s span) bool { return s.start <= call.time && call.time <= s.end }
		if len(c.bySession[t.session]) == 1 || slices.ContainsFunc(t.spans, isWithin) {
			calls = append(calls, call)
		}
	}
	return calls
}
