package otlp

import (
	"cmp"
	"slices"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/runs/jsonstream"
)

// span is the little that is kept of each span until its trace is whole.
type span struct {
	id, parent, start uint64
	runs.Call
	isCall bool
}

type trace struct {
	name, source                       string
	task, outcome, keepClean, attempts string
	// outcomeRank orders the spans that give an outcome: the root's counts, or else the latest.
	outcomeRank            uint64
	spans                  []span
	agent, cutOff, trimmed bool
}

func (t *trace) add(s span, a attributes) {
	t.spans = append(t.spans, s)
	t.agent = t.agent || a.agent
	rank := s.start
	if s.parent == 0 {
		rank = 1<<64 - 1
		t.task = cmp.Or(a.task, t.task)
	}
	if a.outcome != "" && rank >= t.outcomeRank {
		t.outcome = a.outcome
		t.outcomeRank = rank
	}
	t.inherit(a)
}

// inherit fills in what the trace does not have yet.
func (t *trace) inherit(a attributes) {
	t.task = cmp.Or(t.task, a.task)
	t.outcome = cmp.Or(t.outcome, a.outcome)
	t.keepClean = cmp.Or(t.keepClean, a.keepClean)
	t.attempts = cmp.Or(t.attempts, a.attempts)
}

// dropRepeats removes spans that were exported twice, and counts them.
func (t *trace) dropRepeats() int {
	before := len(t.spans)
	seen := make(map[uint64]bool, before)
	t.spans = slices.DeleteFunc(t.spans, func(s span) bool {
		repeat := s.id != 0 && seen[s.id]
		seen[s.id] = true
		return repeat
	})
	return before - len(t.spans)
}

// run lists the trace's calls in order of time. A call is charged with what
// was spent since the call before it, which is the turn that asked for it.
func (t *trace) run() *runs.Run {
	slices.SortStableFunc(t.spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	t.keepDeepest(func(s *span) *float32 { return &s.Tokens })
	t.keepDeepest(func(s *span) *float32 { return &s.Cost })

	run := &runs.Run{Source: t.source, Name: "trace " + t.name, Task: t.task, Detail: runs.ToolCalls}
	var tokens, cost float32
	marked := 0
	for _, s := range t.spans {
		run.Tokens += float64(s.Tokens)
		run.Cost += float64(s.Cost)
		tokens, cost = tokens+s.Tokens, cost+s.Cost
		if s.isCall {
			s.Tokens = tokens
			s.Cost = cost
			tokens = 0
			cost = 0
			run.Calls = append(run.Calls, s.Call)
		}
		if s.Step != 0 {
			marked++
		}
	}
	if marked == len(run.Calls) && (marked > 0 || t.attempts != "") {
		run.Detail = runs.MarkedSteps
	}
	return run
}

// keepDeepest clears an amount on every span above one that has it, because
// parents repeat their children's counts.
func (t *trace) keepDeepest(amount func(*span) *float32) {
	above := make(map[uint64]*span, len(t.spans))
	var counted []*span
	for i := range t.spans {
		s := &t.spans[i]
		above[s.id] = s
		if *amount(s) > 0 {
			counted = append(counted, s)
		}
	}
	delete(above, 0)
	for _, s := range counted {
		// Each span is cleared once, which also ends a cycle of parents.
		for parent := above[s.parent]; parent != nil; parent = above[parent.parent] {
			*amount(parent) = 0
			delete(above, parent.id)
		}
	}
}

// flaw says why the trace cannot be used as a run, or nothing.
func (t *trace) flaw(run *runs.Run) string {
	switch {
	case t.cutOff:
		return "cut off"
	case !t.agent && t.outcome == "":
		return "no GenAI or OpenInference span"
	case float64(len(run.Calls)) < jsonstream.Scalar(t.attempts).Amount():
		return "some of its spans are missing"
	}
	return ""
}
