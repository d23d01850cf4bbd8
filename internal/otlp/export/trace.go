package export

import (
	"fmt"
	"strconv"
	"time"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/runs"
)

// tracer builds the spans of one task: the task, under it each review and each visit
// to a step, and under a visit each attempt. They show only what the detector and the reviews saw.
type tracer struct {
	*writer
	clock
	id    string
	spans []span

	visits   map[int]*visit // the latest to each step
	branched map[int]bool   // by step
	attempts int
	// rejected is whether the latest event is a review that flagged its phase.
	rejected bool
	// restartReason is set until the first attempt after a restart.
	restartReason string
}

type visit struct {
	span     int // its index in spans
	branches []branch
}

type branch struct {
	attempts int
	// lastError is the type of the latest attempt's error, which is the reason for the next hop.
	lastError string
}

func (t *tracer) trace(task engine.Task) []span {
	t.visits = map[int]*visit{}
	t.branched = branchedSteps(task)
	t.open("invoke_agent "+t.Service, "", t.start,
		stringAttribute("gen_ai.operation.name", "invoke_agent"),
		stringAttribute("gen_ai.agent.name", t.Service),
		stringAttribute(runs.AttrTask, t.batch+"-"+strconv.Itoa(task.Number)),
		stringAttribute(runs.AttrOutcome, task.Outcome.String()),
		intAttribute("agentodds.task.hops", task.Hops),
		doubleAttribute(runs.AttrTaskCost, task.Cost))
	if task.Queued > 0 {
		t.spans[0].Attributes = append(t.spans[0].Attributes, doubleAttribute("agentodds.task.queued_seconds", task.Queued))
	}
	for _, event := range task.Events {
		switch event.Kind {
		case engine.Restart:
			t.restart()
		case engine.Review:
			t.review(event)
		default:
			t.attempt(event)
		}
		t.rejected = event.Kind == engine.Review && event.Flagged
	}
	for step := range t.visits {
		t.closeVisit(step)
	}
	root := &t.spans[0]
	root.End = max(t.lastEnd, t.at(task.Seconds))
	root.Attributes = append(root.Attributes, intAttribute(runs.AttrTaskAttempts, t.attempts))
	if task.Outcome == engine.GaveUp {
		root.fail("given_up", "the task gave up")
	}
	return t.spans
}

func branchedSteps(task engine.Task) map[int]bool {
	branched := map[int]bool{}
	for _, event := range task.Events {
		if event.Branch > 0 {
			branched[event.Step] = true
		}
	}
	return branched
}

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

func (t *tracer) restart() {
	t.restartReason = "step_exhausted"
	if t.rejected {
		t.restartReason = "review_flagged"
	}
}

// review gives its span no error status: a review that flags has done its work.
func (t *tracer) review(event engine.Event) {
	verdict := runs.ReviewPassed
	if event.Flagged {
		verdict = runs.ReviewFlagged
	}
	start, end := t.place(event)
	s := t.open("review "+t.steps[event.Step], t.spans[0].SpanID, start,
		intAttribute(runs.AttrStepIndex, event.Step+1),
		stringAttribute(runs.AttrReviewVerdict, verdict),
		doubleAttribute(runs.AttrReviewCost, event.Cost))
	s.End = end
}

var kinds = map[engine.EventKind]runs.Kind{
	engine.FirstAttempt: runs.First, engine.Retry: runs.Retry, engine.Fallback: runs.Fallback, engine.Replan: runs.Replan,
}

var errorTypes = map[engine.Cause]string{
	engine.Transient: "transient", engine.StuckTool: "stuck_tool", engine.BrokenDependency: "broken_dependency",
}

func (t *tracer) attempt(event engine.Event) {
	start, end := t.place(event)
	name, position := t.steps[event.Step], intAttribute(runs.AttrStepIndex, event.Step+1)
	if event.Kind == engine.FirstAttempt && event.Branch == 0 {
		t.closeVisit(event.Step)
		t.visits[event.Step] = &visit{span: len(t.spans)}
		t.open("step "+name, t.spans[0].SpanID, start, position)
	}
	v := t.visits[event.Step]
	if event.Kind == engine.FirstAttempt {
		v.branches = append(v.branches, branch{})
	}
	b := &v.branches[event.Branch]
	kind, reason := kinds[event.Kind], b.lastError
	if t.restartReason != "" {
		kind = runs.Restart
		reason = t.restartReason
	}
	b.attempts++
	b.lastError = ""
	t.attempts++
	t.restartReason = ""
	t.spans[v.span].End = max(t.spans[v.span].End, end)

	s := t.open("execute_tool "+name, t.spans[v.span].SpanID, start,
		stringAttribute("gen_ai.operation.name", "execute_tool"),
		stringAttribute("gen_ai.tool.name", name),
		position,
		intAttribute(runs.AttrAttemptNumber, b.attempts),
		doubleAttribute(runs.AttrAttemptCost, event.Cost),
		stringAttribute(runs.AttrRecoveryKind, kind.String()))
	s.End = end
	if t.branched[event.Step] {
		s.Attributes = append(s.Attributes, intAttribute(runs.AttrBranchIndex, event.Branch+1))
	}
	if kind != runs.First {
		s.Attributes = append(s.Attributes, stringAttribute("agentodds.recovery.reason", reason))
	}
	if event.Refusals > 0 {
		s.Attributes = append(s.Attributes, intAttribute("agentodds.attempt.refused_calls", event.Refusals), doubleAttribute("agentodds.attempt.call_wait_seconds", event.CallWait))
	}
	if event.Flagged {
		var message string
		b.lastError, message = errorOf(event)
		s.fail(b.lastError, message)
	}
}

func errorOf(flagged engine.Event) (errorType, message string) {
	switch {
	case flagged.CircuitOpen:
		return "circuit_open", "the circuit was open"
	case flagged.TurnedAway:
		return "refused", "the provider refused every call"
	}
	return errorTypes[flagged.Cause], "the attempt was flagged"
}

// closeVisit marks the latest visit to a step as an error, if it is short of its quorum.
func (t *tracer) closeVisit(step int) {
	v := t.visits[step]
	if v == nil {
		return
	}
	passed := 0
	for _, b := range v.branches {
		if b.lastError == "" {
			passed++
		}
	}
	switch {
	case passed == 0:
		t.spans[v.span].fail("step_exhausted", "no attempt passed")
	case passed < min(t.quorums[step], len(v.branches)):
		t.spans[v.span].fail("step_exhausted", "too few branches passed")
	}
}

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
