package engine

import "math"

// visitEnd is how a visit stands after an attempt.
type visitEnd uint8

const (
	exhausted visitEnd = iota // flagged; it stays so unless there is another rung
	movedOn
	stopped // by the budget or the deadline
)

// visiting is the state of one visit to a step.
type visiting struct {
	*rules
	stuckness
	index       int
	price       float64 // of an attempt, in the visit's mode
	fails       float64 // f, in the visit's mode
	economy     bool
	vain        bool // the task has given up, and no breaker stops it
	lastFailed  bool
	lastSeconds float64
	verdict
}

// A verdict is how one attempt went.
type verdict struct {
	failed, flagged, stillDown        bool
	wroteAnyway, duplicate, uncounted bool
}

// visit runs step i until an attempt is accepted or nothing is left to try.
func (r *runner) visit(i int, first opening) visitEnd {
	if i >= r.drawn {
		if r.drawn = i + 1; r.roll(r.odds.steps[i].stuck) {
			r.getStuck(i)
		}
	}
	v := &r.current
	v.rules, v.stuckness, v.index = r.links[i].rules, r.stuck[i], i
	v.price, v.fails, v.economy, v.vain = v.attemptCost, r.odds.steps[i].fails, false, false
	if r.cost+r.stillToPay[i] > r.economyAbove {
		r.economise(v)
	}
	if end := r.attempt(v, FirstAttempt, 1, first); end != exhausted {
		return end
	}
	for _, kind := range r.ladder(v) {
		if end := r.climb(v, kind); end != exhausted {
			return end
		}
	}
	return exhausted
}

func (r *runner) economise(v *visiting) {
	cost, risk := r.settings.values[EconomyCost], r.settings.values[EconomyFactor]
	v.price, v.fails, v.economy = v.price*cost, min(1, v.fails*risk), cost != 1 || risk != 1
	r.charges = append(r.charges, charge{v.index, FirstAttempt, v.price - v.attemptCost})
}

var (
	policyLadders = [...][]EventKind{retryFirst: {Retry, Fallback, Replan}, replanFirst: {Replan, Retry, Fallback}}
	triageLadders = [...][]EventKind{Transient: {Retry, Fallback}, StuckTool: {Fallback}, BrokenDependency: {Replan}}
)

func (r *runner) ladder(v *visiting) []EventKind {
	if v.policy != triage {
		return policyLadders[v.policy]
	}
	readAs := v.cause
	if r.maybe(v.misclassify) {
		if readAs = Transient; v.cause == Transient {
			readAs = StuckTool
		}
	}
	if r.recording {
		r.events = append(r.events, Event{Kind: triaged, Step: v.index, Cause: v.cause, readAs: readAs})
	}
	return triageLadders[readAs]
}

// climb tries the rungs of one kind.
func (r *runner) climb(v *visiting, kind EventKind) visitEnd {
	rungs := v.retries
	switch kind {
	case Fallback:
		rungs = v.fallbacks
	case Replan:
		rungs = v.replans
	}
	for n := 1; n <= rungs; n++ {
		if kind == Retry && r.poolUsed >= r.pool {
			r.note(poolEmpty, v.index, n)
			break
		}
		if end := r.attempt(v, kind, n, undrawn); end != exhausted {
			return end
		}
	}
	return exhausted
}

// runInVain is a task without a breaker: the later steps run, and all fail.
func (r *runner) runInVain(from int) {
	for i := from; i < len(r.links); i++ {
		v := &visiting{rules: r.links[i].rules, index: i, price: r.links[i].attemptCost, vain: true}
		if r.attempt(v, FirstAttempt, 1, undrawn) == stopped || r.climb(v, Retry) == stopped {
			return
		}
	}
}

// attempt waits for, pays for, makes and checks the nth attempt of its kind.
func (r *runner) attempt(v *visiting, kind EventKind, n int, first opening) visitEnd {
	multiplier, wait := 1.0, 0.0
	switch kind {
	case Retry:
		wait = r.waitBefore(v, n)
	case Fallback:
		multiplier = v.fallbackCost
	case Replan:
		multiplier = v.replanCost * float64(r.links[v.index].replanned)
	}
	price := v.price*multiplier + v.checkCost
	if kind != FirstAttempt && v.write == writeReadBack {
		price += v.price
	}
	if r.cost+price > r.budget {
		r.note(overBudget, v.index, 0)
		return stopped
	}
	if r.clock += wait; r.clock > r.deadline {
		return r.timeOut(v)
	}
	r.attempts++
	r.cost += price
	v.verdict = verdict{}
	r.judge(v, kind, wait, first)
	if v.lastFailed, v.lastSeconds = v.failed, v.attemptSeconds*multiplier; v.failed {
		v.lastSeconds = v.failureSeconds * multiplier
	}
	if kind != FirstAttempt {
		r.countHop(v, kind, n, price)
	}
	if r.recording {
		r.recordAttempt(v, kind, n, wait, price)
	}
	if r.clock += v.lastSeconds; r.clock > r.deadline {
		return r.timeOut(v)
	}
	if v.flagged {
		return exhausted
	}
	if v.failed {
		r.wrongSteps = append(r.wrongSteps, v.index)
	}
	return movedOn
}

func (r *runner) waitBefore(v *visiting, retry int) float64 {
	wait := v.backoff * float64(int(1)<<(retry-1))
	if v.jitter && wait > 0 {
		wait *= r.spread()
	}
	return wait
}

func (r *runner) timeOut(v *visiting) visitEnd {
	r.clock = r.settings.values[Deadline]
	r.note(pastDeadline, v.index, 0)
	return stopped
}

// judge draws whether the attempt fails, is flagged and lands.
func (r *runner) judge(v *visiting, kind EventKind, wait float64, first opening) {
	if v.vain {
		v.failed, v.flagged = true, true
		return
	}
	v.failed = first == opensFailed || first == undrawn && r.fails(v, kind, wait)
	if v.failed {
		v.flagged = r.roll(v.recall)
	} else {
		v.flagged = first == opensFalseAlarm || r.maybe(v.falseAlarm)
	}
	if v.write != writeNone {
		v.wroteAnyway = v.failed && kind <= Retry && v.cause == Transient && r.maybe(v.lostAck)
		v.duplicate = (!v.failed || v.wroteAnyway) && r.land(v.index)
	}
}

func (r *runner) fails(v *visiting, kind EventKind, wait float64) bool {
	switch {
	case kind == Replan:
		return r.maybe((1 - v.replanSuccess) * r.odds.factor)
	case kind == Fallback:
		return v.fallbackDown || r.maybe((1-v.fallbackSuccess)*r.odds.factor)
	case v.cause != Transient:
		return true
	case kind == FirstAttempt || !v.lastFailed:
		return r.roll(v.fails)
	}
	if v.stillDown = v.outage > 0 && r.maybe(math.Exp(-(v.lastSeconds+wait)/v.outage)); v.stillDown {
		return true
	}
	if v.retrySuccess != Unset {
		return r.roll((1 - v.retrySuccess) * r.odds.factor)
	}
	return r.roll(v.fails)
}

func (r *runner) countHop(v *visiting, kind EventKind, n int, price float64) {
	r.hops++
	r.charges = append(r.charges, charge{v.index, kind, price})
	slot := fallbackSlot + int(kind-Fallback)
	if kind == Retry {
		slot = n - 1
		if v.uncounted = r.pool != math.MaxInt && r.maybe(r.settings.values[LostUpdates]); v.uncounted {
			r.uncounted++
		} else {
			r.poolUsed++
		}
	}
	r.tally.tried[slot] += float64(r.times)
	if !v.failed && !v.flagged {
		r.tally.resolved[slot] += float64(r.times)
	}
}

func (r *runner) recordAttempt(v *visiting, kind EventKind, n int, wait, price float64) {
	r.events = append(r.events, Event{
		Kind: kind, Step: v.index, Number: n, Cause: v.cause, Failed: v.failed, Flagged: v.flagged, Duplicate: v.duplicate,
		Wait: wait, Start: r.clock, Seconds: min(v.lastSeconds, r.deadline-r.clock), Cost: price,
		lostAck: v.wroteAnyway, uncounted: v.uncounted, outage: v.stillDown,
		economy: v.economy, fallbackDown: v.fallbackDown, vain: v.vain,
	})
}
