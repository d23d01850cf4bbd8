package trace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

// family lists the places in t.spans with parents before their children, and
// gives the children of each span id. Spans whose parents form a cycle are in no order.
func (t *trace) family() (order []int, children map[uint64][]int) {
	known := make(map[uint64]bool, len(t.spans))
	for _, s := range t.spans {
		known[s.id] = true
	}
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

// findCallers gives each span the nearest call or agent above it, as its place
// in t.spans from 1, and returns the order of family. An agent with no call
// within it does not count, since some graphs call only their model's node so.
func (t *trace) findCallers() []int {
	order, children := t.family()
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

// identify takes an agent that is invoked again, once it has ended, for the same one.
func (a agentSpans) identify(s *span, fresh runs.Caller) runs.Caller {
	key := agentName{s.caller, s.Tool}
	if last, known := a[key]; known && last.end <= s.start {
		fresh = last.caller
	}
	a[key] = agentSpan{fresh, s.end}
	return fresh
}

// mergeEchoes keeps one span of each call, the outermost. A framework, an MCP
// client and its server may each record the same call, one within the other.
func (t *trace) mergeEchoes(set *runs.Set) {
	order := t.findCallers()
	runsAgent := map[runs.Caller]bool{}
	for _, s := range t.spans {
		runsAgent[s.caller] = runsAgent[s.caller] || s.isModel
	}
	judged := map[runs.Caller]bool{}
	for _, i := range slices.Backward(order) {
		inner := &t.spans[i]
		if !inner.isCall || inner.caller == 0 || runsAgent[inner.caller] {
			continue
		}
		outer := &t.spans[inner.caller-1]
		if !outer.isCall || !inner.echoes(outer, set) {
			continue
		}
		inner.isCall = false
		// A client may try its server twice within one call: the last try counts.
		outer.Failed = outer.Failed || inner.Failed && !judged[inner.caller]
		judged[inner.caller] = true
		outer.Arguments = cmp.Or(outer.Arguments, inner.Arguments)
		if outer.Failed {
			outer.Message = cmp.Or(outer.Message, inner.Message)
		}
	}
}

// echoes reports whether a call is the one above it, seen again. Frameworks
// put the server's name before that of an MCP tool.
func (s *span) echoes(outer *span, set *runs.Set) bool {
	switch {
	case s.isMarked():
		return false
	case s.isMCP:
		return outer.isMarked() || strings.HasSuffix(text.Fold(set.Text(outer.Tool)), text.Fold(set.Text(s.Tool)))
	}
	return s.Tool == outer.Tool
}

func (s *span) isMarked() bool { return s.Step != 0 || s.Number != 0 }
