package trace

import (
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/runs"
)

// A loggedCall is the end of a call as a log record has it. Coding agents log a failure that they do not put on the
// call's span, and have no span for a call that they refuse to start.
type loggedCall struct {
	tool, id, session          string
	success, decision, message string
	time                       uint64
}

func (c *loggedCall) field(key string) *string {
	switch key {
	case "function_name", "tool_name":
		return &c.tool
	case "tool_use_id", "call_id":
		return &c.id
	case "session.id":
		return &c.session
	case "success":
		return &c.success
	case "decision", "decision_type":
		return &c.decision
	case "error.message", "error":
		return &c.message
	}
	return nil
}

// DescribesCall reports whether an attribute of a log record may tell how a call ended.
func DescribesCall(key string) bool { return new(loggedCall).field(key) != nil }

// EndsCall reports whether a log record with those attributes is of the end of a call.
func EndsCall(has func(key string) bool) bool {
	return has("success") && (has("function_name") || has("tool_name"))
}

func (c *loggedCall) take(key, value string) {
	if place := c.field(key); place != nil {
		*place = value
	}
}

func (c *loggedCall) hasFailed() bool {
	return vocab.Fold(c.success) == "false" && c.decision != "reject"
}

// logCall files a call under its trace or, with none, under its session, which names a conversation.
func (p *Parser) logCall(trace string, call loggedCall) {
	name := cmp.Or(trace, call.session)
	if call.tool == "" || call.success == "" || name == "" {
		return
	}
	p.queue(func() {
		c := p.c
		c.taken++
		said := c.logs[name]
		said.serial = c.taken
		said.calls = append(said.calls, call)
		c.logs[name] = said
		if t := c.traces[name]; t != nil {
			t.invalidateRun()
		}
		for _, t := range c.bySession[name] {
			t.invalidateRun()
		}
	})
}

// takeLoggedCalls pairs each with a span: by its id, or else with that of its tool which has none yet and ended nearest in time.
// A failure with no span is a call of its own, as is any in a trace with no such spans.
// The spans must be in order of time, and stay so.
func (t *trace) takeLoggedCalls(set *runs.Set, logged []loggedCall) {
	if len(logged) == 0 {
		return
	}
	unpaired := map[runs.Name][]int{}
	var mainCaller runs.Caller
	for i, s := range t.spans {
		if s.isCall && len(unpaired) == 0 {
			mainCaller = s.caller
		}
		if s.isCall {
			unpaired[s.Tool] = append(unpaired[s.Tool], i)
		}
	}
	slices.SortStableFunc(logged, func(a, b loggedCall) int { return cmp.Compare(a.time, b.time) })
	hasCallSpans := len(unpaired) > 0
	firsts, repeats := splitRepeats(logged)
	for n, call := range slices.Concat(firsts, repeats) {
		tool := set.Intern(call.tool)
		at := call.pick(t.spans, unpaired[tool])
		i := len(t.spans)
		switch {
		case at >= 0:
			i = unpaired[tool][at]
			unpaired[tool] = slices.Delete(unpaired[tool], at, at+1)
		case n < len(firsts) && (call.hasFailed() || !hasCallSpans):
			t.spans = append(t.spans, span{Call: runs.Call{Tool: tool}, start: call.time, end: call.time, parent: unknownParent, caller: mainCaller, isCall: true})
		default:
			continue
		}
		if s := &t.spans[i]; call.hasFailed() {
			s.Failed = true
			s.Message = cmp.Or(s.Message, set.Message(call.message))
		}
	}
	t.sortSpans()
}

// splitRepeats sets apart the records that are like an earlier one. Such a record is of a call that ended with that one
// if a span is left for it, and otherwise was only sent again.
func splitRepeats(logged []loggedCall) (firsts, repeats []loggedCall) {
	seen := map[loggedCall]bool{}
	for _, call := range logged {
		if seen[call] {
			repeats = append(repeats, call)
		} else {
			firsts = append(firsts, call)
		}
		seen[call] = true
	}
	return firsts, repeats
}

// unknownParent keeps a span from being taken for a root.
const unknownParent = ^uint64(0)

// pick returns the place among the candidates of the call's span, or -1. With no time, it is the first that can be.
func (c *loggedCall) pick(spans []span, candidates []int) int {
	distance := func(at int) uint64 {
		end := spans[candidates[at]].end
		return max(end, c.time) - min(end, c.time)
	}
	best := -1
	for at, i := range candidates {
		if c.mayBeOf(&spans[i]) && (best < 0 || c.time != 0 && distance(at) < distance(best)) {
			best = at
		}
	}
	return best
}

func (c *loggedCall) mayBeOf(s *span) bool {
	if c.id != "" && s.hasCallID {
		return s.callID == keyOfCallID(c.id)
	}
	return c.time == 0 || s.start <= c.time
}

func keyOfCallID(id string) uint32 { return uint32(maphash.String(idSeed, id)) | 1 }
