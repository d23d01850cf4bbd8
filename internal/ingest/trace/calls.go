package trace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

// tree returns the indexes of t.spans with parents before their children, and the children of each span id. Spans
// in a cycle of parents are left out.
func (t *trace) tree() (order []int, children map[uint64][]int) {
	known := t.spanIDs()
	children = map[uint64][]int{}
	for i, s := range t.spans {
		if s.parent != 0 && known[s.parent] {
			children[s.parent] = append(children[s.parent], i)
		} else {
			order = append(order, i)
		}
	}
	for next := 0; next < len(order); next++ {
		order = append(order, children[t.spans[order[next]].id]...)
	}
	return order, children
}

// findCallers gives each span the nearest call or agent above it, as its index in t.spans plus 1, and returns the
// order of tree. An agent with no call within it does not count, since some graphs give that name to their model's
// node.
func (t *trace) findCallers() []int {
	order, children := t.tree()
	holdsCall := map[uint64]bool{}
	for _, i := range slices.Backward(order) {
		s := &t.spans[i]
		holdsCall[s.parent] = holdsCall[s.parent] || s.isCall || holdsCall[s.id]
	}
	agents := agentSpans{}
	for _, i := range order {
		parent := &t.spans[i]
		caller := parent.caller
		if parent.isCall {
			caller = runs.Caller(i + 1)
		} else if parent.isAgent && holdsCall[parent.id] {
			caller = agents.identify(parent, runs.Caller(i+1))
		}
		for _, child := range children[parent.id] {
			t.spans[child].caller = caller
		}
	}
	return order
}

// agentSpans holds the latest span of each agent, by its name and its own caller.
type agentSpans map[agentName]agentSpan

type agentName struct {
	within runs.Caller
	name   runs.Name
}

type agentSpan struct {
	caller runs.Caller
	end    uint64
}

// identify treats an agent that is invoked again after it has ended as the same caller.
func (a agentSpans) identify(s *span, fresh runs.Caller) runs.Caller {
	key := agentName{s.caller, s.Tool}
	if last, known := a[key]; known && last.end <= s.start {
		fresh = last.caller
	}
	a[key] = agentSpan{fresh, s.end}
	return fresh
}

// mergeNestedCalls keeps one span of each call, the outermost. A framework, an MCP
// client and its server may each record the same call, one within the other. A span within it that has its id, and is
// no call, is a part of it and may have its error.
func (t *trace) mergeNestedCalls(set *runs.Set) {
	order := t.findCallers()
	runsAgent := map[runs.Caller]bool{}
	for _, s := range t.spans {
		runsAgent[s.caller] = runsAgent[s.caller] || s.isModel
	}
	judged := map[runs.Caller]bool{}
	for _, i := range slices.Backward(order) {
		inner := &t.spans[i]
		if inner.caller == 0 {
			continue
		}
		outer := &t.spans[inner.caller-1]
		isFailedPart := !inner.isCall && inner.Failed && inner.hasCallID && inner.callID == outer.callID
		isSame := inner.isCall && !runsAgent[inner.caller] && inner.isSameCallAs(outer, set)
		if !outer.isCall || !isFailedPart && !isSame {
			continue
		}
		inner.isCall = false
		// A client may try its server twice within one call: the last try counts.
		outer.Failed = outer.Failed || inner.Failed && !judged[inner.caller]
		judged[inner.caller] = true
		outer.TakeArguments(inner.Call)
		if outer.Failed {
			outer.Message = cmp.Or(outer.Message, inner.Message)
		}
	}
}

// isSameCallAs reports whether a call is the one above it, recorded again. Frameworks put the server's name before
// that of an MCP tool.
func (s *span) isSameCallAs(outer *span, set *runs.Set) bool {
	switch {
	case s.isMarked():
		return false
	case s.isMCP:
		return outer.isMarked() || strings.HasSuffix(text.Fold(set.Text(outer.Tool)), text.Fold(set.Text(s.Tool)))
	}
	return s.Tool == outer.Tool
}

func (s *span) isMarked() bool { return s.Step != 0 || s.Number != 0 }

// turn is the calls that one caller made together.
type turn struct {
	caller runs.Caller
	// rounds holds the calls by how often their id had been tried: a framework
	// may retry a call without asking the model again.
	rounds [][]runs.Call
	tries  map[uint32]callTry
	// failedAt holds when each tool last failed.
	failedAt map[runs.Name]uint64
	end      uint64
}

// callTry is the latest try at a call.
type callTry struct {
	round int
	end   uint64
}

func newTurn(caller runs.Caller) *turn {
	return &turn{caller: caller, tries: map[uint32]callTry{}, failedAt: map[runs.Name]uint64{}}
}

// add reports whether the call may be a retry, though the record does not say so.
func (t *turn) add(s *span) (mayBeRetry bool) {
	last, tried := t.tries[s.callID]
	round := last.round
	if tried && !s.beginsBefore(last.end) {
		round++
	}
	if s.callID != 0 {
		t.tries[s.callID] = callTry{round, s.end}
	} else {
		end, failed := t.failedAt[s.Tool]
		mayBeRetry = failed && !s.beginsBefore(end)
	}
	if s.Failed {
		t.failedAt[s.Tool] = s.end
	}
	if round == len(t.rounds) {
		t.rounds = append(t.rounds, nil)
	}
	t.rounds[round] = append(t.rounds[round], s.Call)
	t.end = max(t.end, s.end)
	return mayBeRetry
}

func (s *span) beginsBefore(end uint64) bool {
	const millisecond = 1_000_000
	if s.start%millisecond == 0 {
		return s.start+millisecond <= end // JavaScript rounds starts down
	}
	return s.start < end
}

// callerState is how far one caller has come, in order of time.
type callerState struct {
	models int // in the whole trace
	turn   *turn
	// asked is whether it has asked its model at all, and askedSince whether it has since its last call.
	asked, askedSince bool
}

// continues reports whether a call belongs to the caller's last turn: it ran
// beside that turn's calls, or the model had no word between them. One model
// span alone is no sign that all are recorded.
func (c *callerState) continues(s *span) bool {
	return c.turn != nil && (s.beginsBefore(c.turn.end) || c.models > 1 && c.asked && !c.askedSince)
}

// addTurns gives a run the calls of spans that are in order of time. It reports
// whether any may be a retry that is not counted as one.
func addTurns(run *runs.Run, spans []span) (mayBeRetry bool) {
	callers := map[runs.Caller]*callerState{}
	for _, s := range spans {
		if callers[s.caller] == nil {
			callers[s.caller] = &callerState{}
		}
		if s.isModel {
			callers[s.caller].models++
		}
	}
	var turns []*turn
	for i := range spans {
		s := &spans[i]
		c := callers[s.caller]
		if s.isModel {
			c.asked = true
			c.askedSince = true
		}
		if !s.isCall {
			continue
		}
		if !c.continues(s) {
			c.turn = newTurn(s.caller)
			turns = append(turns, c.turn)
		}
		mayBeRetry = c.turn.add(s) || mayBeRetry
		c.askedSince = false
	}
	for _, t := range turns {
		for _, calls := range t.rounds {
			run.AddTurn(t.caller, calls...)
		}
	}
	return mayBeRetry
}
