package otlp

import (
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/runs"
)

// findCallers gives each span the nearest call above it, as its place in
// t.spans from 1. It returns the places from 0, with parents before their
// children, and without any spans whose parents form a cycle.
func (t *trace) findCallers() []int {
	known := make(map[uint64]bool, len(t.spans))
	for _, s := range t.spans {
		known[s.id] = true
	}
	children := map[uint64][]int{}
	var order []int
	for i, s := range t.spans {
		if s.parent != 0 && known[s.parent] {
			children[s.parent] = append(children[s.parent], i)
		} else {
			order = append(order, i)
		}
	}
	for next := 0; next < len(order); next++ {
		parent := t.spans[order[next]]
		if parent.isCall {
			parent.caller = runs.Caller(order[next] + 1)
		}
		for _, child := range children[parent.id] {
			t.spans[child].caller = parent.caller
			order = append(order, child)
		}
	}
	return order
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
		if !inner.echoes(outer, set) {
			continue
		}
		inner.isCall = false
		// A client may try its server twice within one call: the last try counts.
		outer.Failed = outer.Failed || inner.Failed && !judged[inner.caller]
		judged[inner.caller] = true
	}
}

// echoes reports whether a call is the one above it, seen again. Frameworks
// put the server's name before that of an MCP tool.
func (s *span) echoes(outer *span, set *runs.Set) bool {
	switch {
	case s.isMarked():
		return false
	case s.isMCP:
		return outer.isMarked() || strings.HasSuffix(set.Text(outer.Tool), set.Text(s.Tool))
	}
	return s.Tool == outer.Tool
}

func (s *span) isMarked() bool { return s.Step != 0 || s.Number != 0 }
