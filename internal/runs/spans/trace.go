package spans

import (
	"fmt"
	"strconv"
	"time"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/runs"
)

// tracer builds the spans of one task: the task, under it each visit to a step,
// and under that each attempt. They show only what the detector saw.
type tracer struct {
	*writer
	id           string
	start, clock int64
	spans        []span

	visitSpan int // the index in spans of the visit under way
	number    int // of the attempt in the visit
	attempts  int
	// restarted is whether the next attempt is the first since a restart.
	restarted bool
	// lastError is the type of the latest error, which is the reason for the next hop.
	lastError string
}

func (t *tracer) trace(task engine.Task) []span {
	t.clock = t.start
	t.open("invoke_agent "+t.Service, "", t.start,
		stringAttribute("gen_ai.operation.name", "invoke_agent"),
		stringAttribute("gen_ai.agent.name", t.Service),
		stringAttribute(runs.AttrTask, t.batch+"-"+strconv.Itoa(task.Number)),
		stringAttribute(runs.AttrOutcome, task.Outcome.String()),
		intAttribute("agentodds.task.hops", task.Hops),
		doubleAttribute("agentodds.task.cost", task.Cost))
	for _, event := range task.Events {
		if event.Kind == engine.Restart {
			t.restarted = true
		} else {
			t.attempt(event)
		}
	}
	t.closeVisit()
	root := &t.spans[0]
	root.End = max(t.clock, t.at(task.Seconds))
	root.Attributes = append(root.Attributes, intAttribute(runs.AttrTaskAttempts, t.attempts))
	if task.Outcome == engine.GaveUp {
		root.fail("given_up", "the task gave up")
	}
	return t.spans
}

func (t *tracer) at(seconds float64) int64 { return t.start + int64(seconds*1e9) }

// open adds a span, which stays in place until the next is added.
func (t *tracer) open(name, parent string, start int64, attributes ...attribute) *span {
	// An odd multiplier gives every span of the trace another id.
	base, _ := strconv.ParseUint(t.id[:16], 16, 64)
	id := fmt.Sprintf("%016x", (base|1)*uint64(len(t.spans)+1))
	t.spans = append(t.spans, span{
		TraceID: t.id, SpanID: id, ParentID: parent, Name: name, Kind: kindInternal, Start: start, Attributes: attributes,
	})
	return &t.spans[len(t.spans)-1]
}

var kinds = map[engine.EventKind]runs.Kind{
	engine.FirstAttempt: runs.First, engine.Retry: runs.Retry, engine.Fallback: runs.Fallback, engine.Replan: runs.Replan,
}

var errorTypes = map[engine.Cause]string{
	engine.Transient: "transient", engine.StuckTool: "stuck_tool", engine.BrokenDependency: "broken_dependency",
}

func (t *tracer) attempt(event engine.Event) {
	name, start := t.steps[event.Step], max(t.at(event.Start), t.clock)
	position := intAttribute(runs.AttrStepIndex, event.Step+1)
	if event.Kind == engine.FirstAttempt {
		t.closeVisit()
		t.visitSpan = len(t.spans)
		t.number = 0
		t.open("step "+name, t.spans[0].SpanID, start, position)
	}
	kind, reason := kinds[event.Kind], t.lastError
	if t.restarted {
		kind = runs.Restart
		reason = "step_exhausted"
	}
	t.number++
	t.attempts++
	t.restarted = false
	t.lastError = ""

	s := t.open("execute_tool "+name, t.spans[t.visitSpan].SpanID, start,
		stringAttribute("gen_ai.operation.name", "execute_tool"),
		stringAttribute("gen_ai.tool.name", name),
		position,
		intAttribute(runs.AttrAttemptNumber, t.number),
		doubleAttribute(runs.AttrAttemptCost, event.Cost),
		stringAttribute(runs.AttrRecoveryKind, kind.String()))
	if kind != runs.First {
		s.Attributes = append(s.Attributes, stringAttribute("agentodds.recovery.reason", reason))
	}
	if event.Flagged {
		t.lastError = errorTypes[event.Cause]
		s.fail(t.lastError, "the attempt was flagged")
	}
	// An attempt takes at least a microsecond, so that its start gives its order.
	t.clock = max(t.at(event.Start+event.Seconds), start+int64(time.Microsecond))
	s.End = t.clock
}

func (t *tracer) closeVisit() {
	if t.visitSpan == 0 {
		return
	}
	span := &t.spans[t.visitSpan]
	span.End = t.clock
	if t.lastError != "" {
		span.fail("step_exhausted", "no attempt passed")
	}
}
