package trace

import (
	"cmp"
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/runs"
)

// span is the little that is kept of each span until its trace is whole.
type span struct {
	id, parent, start, end uint64
	runs.Call
	callID                          uint32
	caller                          runs.Caller
	isCall, isMCP, isModel, isAgent bool
	// isEntry says that its parent is in another service, or is no span.
	isEntry bool
	// flagged says that the review did not pass.
	isReview, flagged bool
	// hasCallID says that callID is from an id, and not from the arguments.
	hasCallID bool
}

// mayBeRoot is true of a span that is the root if its parent is in no file.
func (s *span) mayBeRoot() bool { return s.parent == 0 || s.isEntry || s.isAgent }

// duration is in seconds, and 0 unless both ends are recorded.
func (s *span) duration() float32 {
	if s.start == 0 || s.end < s.start {
		return 0
	}
	return float32(float64(s.end-s.start) / 1e9)
}

type trace struct {
	name, source                       string
	task, outcome, keepClean, attempts string
	review                             runs.Review
	// cost is the total, where a span gives it.
	cost float64
	// outcomeRank orders the spans that give an outcome, and reviewRank those with a review: the root's counts, or else the latest.
	outcomeRank, reviewRank uint64
	spans                   []span
	labels                  []label
	agent, cutOff, trimmed  bool
	lastTaken               int
	isDiscarded             bool
	// crashed is whether the last root span, being no call, ended in an error. It is known once the run is built.
	crashed bool
	// steps names the traces that it is made of, if it is a conversation.
	steps []string
	// session is that of its spans, if they name one.
	session string

	// built is the run made from the spans. Once isCounted, it has the verdict in judged and must not change.
	built               *runs.Run
	judged              verdict
	hasSpans, isCounted bool
	hasCost             bool
	unknownOutcome      error
	// isClosed says that the spans were freed after the run was built, and lostSpans that some were dropped before the
	// trace ended.
	awaitsRoot, isClosed, lostSpans bool
}

func (t *trace) add(s span, a *attributes) {
	t.spans = append(t.spans, s)
	t.agent = t.agent || a.agent
	t.cost = max(t.cost, a.taskCost)
	t.hasCost = t.hasCost || a.hasTaskCost
	rank := s.start
	if s.parent == 0 {
		rank = math.MaxUint64
		t.task = cmp.Or(a.task, t.task)
		t.addLabels(a.labels, rootRank)
	}
	if a.outcome != "" && rank >= t.outcomeRank {
		t.outcome = a.outcome
		t.outcomeRank = rank
	}
	if a.review.Given && rank >= t.reviewRank {
		t.review = a.review
		t.reviewRank = rank
	}
	t.addLabels(a.labels, s.start+1)
	t.inherit(a)
}

// inherit fills in what the trace does not have yet.
func (t *trace) inherit(a *attributes) {
	t.task = cmp.Or(t.task, a.task)
	t.outcome = cmp.Or(t.outcome, a.outcome)
	t.review = cmp.Or(t.review, a.review)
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

func (t *trace) bareRun() *runs.Run {
	name := "trace " + t.name
	if t.isConversation() {
		name = "conversation " + t.name
	}
	return &runs.Run{Source: t.source, Name: name, ID: t.name, Task: t.task, Detail: runs.ToolCalls}
}

func (t *trace) sortSpans() {
	slices.SortStableFunc(t.spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
}

// findRoots makes roots of the spans that were entered from another service, or of one that holds all the others, if
// the trace has no root of its own.
func (t *trace) findRoots() {
	if slices.ContainsFunc(t.spans, func(s span) bool { return s.parent == 0 }) {
		return
	}
	known := t.spanIDs()
	var tops []*span
	for i := range t.spans {
		if s := &t.spans[i]; !known[s.parent] {
			tops = append(tops, s)
		}
	}
	holdsAll := len(tops) == 1 && len(t.spans) > 1
	for _, s := range tops {
		if s.mayBeRoot() || holdsAll {
			s.parent = 0
		}
	}
}

func (t *trace) spanIDs() map[uint64]bool {
	known := make(map[uint64]bool, len(t.spans))
	for _, s := range t.spans {
		known[s.id] = true
	}
	return known
}

// hasCrashed goes by the last root. The spans must be in order of time.
func (t *trace) hasCrashed() bool {
	for _, s := range slices.Backward(t.spans) {
		if s.parent == 0 && !s.isCall {
			return s.Failed
		}
	}
	return false
}

// run lists the trace's calls in order of time, and uses up its spans. It reports whether any call may be a retry that is not counted as one.
func (t *trace) run(set *runs.Set, logged []loggedCall) (run *runs.Run, mayBeRetry bool) {
	t.sortSpans()
	t.findRoots()
	t.crashed = t.hasCrashed()
	t.keepDeepest(func(s *span) *float32 { return &s.Tokens })
	t.keepDeepest(func(s *span) *float32 { return &s.Cost })
	for i, s := range t.spans {
		t.spans[i].isModel = s.isModel || s.Tokens > 0 && !s.isCall
	}
	if t.hasUnmarkedCall() {
		t.mergeNestedCalls(set)
	}
	t.takeLoggedCalls(set, logged)
	run = t.bareRun()
	run.Seconds = t.seconds()
	run.Start = t.start()
	if len(t.spans) == 0 {
		run.Detail = runs.OutcomeOnly
	}
	for _, l := range t.labels {
		set.Label(run, l.column, l.value)
	}
	if t.attempts == "" { // our own spans are priced in their scenario's unit, and their roots name no error
		run.Currency = runs.Dollars
		run.Message = t.crashMessage()
	}
	t.charge(run)
	run.Reviews = t.countReviews()
	if t.hasUnmarkedCall() {
		return run, addTurns(run, t.spans)
	}
	var busyUntil uint64
	for _, s := range t.spans {
		if s.isCall {
			run.Calls = append(run.Calls, s.Call)
			run.Overlaps = run.Overlaps || s.beginsBefore(busyUntil)
			busyUntil = max(busyUntil, s.end)
		}
	}
	if len(run.Calls) > 0 || t.attempts != "" {
		run.Detail = runs.MarkedSteps
	}
	return run, false
}

// crashMessage is the error of the root, unless the last call failed and so tells more. The spans must be in order of time.
func (t *trace) crashMessage() (message runs.Message) {
	lastCallFailed := false
	for _, s := range t.spans {
		if s.isCall {
			lastCallFailed = s.Failed
		} else if s.parent == 0 {
			message = s.Message
		}
	}
	if lastCallFailed {
		return 0
	}
	return message
}

// start is that of the first span with a date. The spans must be in order of time.
func (t *trace) start() int64 {
	for _, s := range t.spans {
		if start := lazyjson.Instant(s.start).DateNanos(); start != 0 {
			return start
		}
	}
	return 0
}

// seconds is how long the root took or, without one, all the spans together.
func (t *trace) seconds() float64 {
	var start, end uint64
	for _, s := range t.spans {
		switch {
		case s.start == 0 || s.end < s.start:
		case s.parent == 0 && !t.isConversation():
			return float64(s.end-s.start) / 1e9
		default:
			start = cmp.Or(start, s.start)
			end = max(end, s.end)
		}
	}
	return float64(end-start) / 1e9
}

func (t *trace) hasUnmarkedCall() bool {
	return slices.ContainsFunc(t.spans, func(s span) bool { return s.isCall && s.Step == 0 })
}

// charge adds up what the run spent. Each call is charged what was spent since the call before it: the turn that
// asked for it, or the review that sent it back.
func (t *trace) charge(run *runs.Run) {
	var tokens, cost float32
	for i := range t.spans {
		s := &t.spans[i]
		run.Tokens += float64(s.Tokens)
		run.Cost += float64(s.Cost)
		if s.isReview && !s.flagged {
			continue
		}
		tokens += s.Tokens
		cost += s.Cost
		if s.isCall {
			s.Tokens = tokens
			s.Cost = cost
			tokens = 0
			cost = 0
		}
	}
	run.Cost = cmp.Or(t.cost, run.Cost)
	run.Zeros[runs.Money] = t.hasCost && run.Cost == 0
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

// countReviews takes the call after a flagged review for a restart, unless it says what it is.
// The spans must be in order of time.
func (t *trace) countReviews() (reviews runs.Reviews) {
	for i := range t.spans {
		switch s := &t.spans[i]; {
		case s.isReview:
			reviews.Made++
			reviews.Rejected = s.flagged
			if s.flagged {
				reviews.Flagged++
			}
		case s.isCall && reviews.Rejected:
			reviews.Rejected = false
			if s.Kind == runs.Unstated && s.Step != 0 {
				s.Kind = runs.Restart
			}
		}
	}
	return reviews
}
