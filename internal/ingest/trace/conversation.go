package trace

import (
	"cmp"
	"slices"
)

// Some agents start a trace for each step, so that only the id of their conversation holds a run together.

// traceOf is the trace that a span goes into. A root that is a step takes its whole trace into its conversation,
// unless both have an outcome, as the tests of one session do.
func (c *Collector) traceOf(f *fields) *trace {
	own := c.traces[f.trace]
	if f.parent != 0 || f.conversation == "" || !f.isStep() || own != nil && (own.isConversation || own.built != nil) {
		return c.trace(f.trace, f.source)
	}
	if t := c.traces[f.conversation]; t != nil && t.outcome != "" && f.outcome != "" {
		return c.trace(f.trace, f.source)
	}
	t := c.trace(f.conversation, f.source)
	t.isConversation = true
	t.steps = append(t.steps, f.trace)
	c.traces[f.trace] = t
	if own != nil {
		t.absorb(own)
		own.isDiscarded = true
	}
	return t
}

func (t *trace) absorb(step *trace) {
	t.spans = append(t.spans, step.spans...)
	step.spans = nil
	t.agent = t.agent || step.agent
	t.inherit(&attributes{task: step.task, outcome: step.outcome, review: step.review})
	for _, l := range step.labels {
		t.addLabels([]label{l}, l.rank)
	}
}

// loggedOf gathers what the logs say of a trace, or of a conversation and its steps.
func (c *Collector) loggedOf(t *trace) logged {
	said := c.logs[t.name]
	said.calls = slices.Clone(said.calls)
	for _, name := range t.steps {
		step := c.logs[name]
		said.task = cmp.Or(said.task, step.task)
		said.outcome = cmp.Or(step.outcome, said.outcome)
		said.review = cmp.Or(step.review, said.review)
		said.calls = append(said.calls, step.calls...)
	}
	return said
}
