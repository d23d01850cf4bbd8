package task

import (
	"math"

	"github.com/agentodds/agentodds/engine/internal/chain"
)

// An attempt is what is known of one before its result is drawn.
type attempt struct {
	price      float64 // with its check and its read
	kind       chain.Kind
	number     int // of its kind in the visit, from 1
	wait       float64
	multiplier float64 // of its price and time
	uncounted  bool    // by the pool
}

func (a *attempt) slot() int8 {
	switch a.kind {
	case chain.Fallback:
		return chain.FallbackSlot
	case chain.Replan:
		return chain.ReplanSlot
	}
	return int8(a.number - 1)
}

// Result is how one attempt went.
type Result struct {
	Failed    bool
	Flagged   bool // rightly or not
	StillDown bool // it failed because an outage was not over
	LostAck   bool // it failed, and wrote all the same
	Duplicate bool // a blind write landed again
	Uncounted bool // the pool failed to count it
	// TurnedAway says that no call was accepted. Such an attempt has Failed, and is Flagged.
	TurnedAway bool
}

// prepare makes an attempt the branch's next. It sets field by field, since a
// literal of this size is built aside and copied, which is slow.
func (b *branch) prepare(kind chain.Kind, number int, wait, multiplier float64) {
	b.next.kind = kind
	b.next.number = number
	b.next.wait = wait
	b.next.multiplier = multiplier
	b.next.price = b.price*multiplier + b.CheckCost
	b.next.uncounted = false
	if kind != chain.First && b.Write == chain.ReadBack {
		b.next.price += b.price
	}
}

// affords reports whether the budget allows for that price.
func (t *Task) affords(price float64) bool { return t.Cost+price <= t.plan.mostCost }

// beginAttempt begins the planned attempt. If the budget does not allow for it, the task stops.
func (t *Task) beginAttempt(b *branch) {
	if !t.affords(b.next.price) {
		t.stop(OverBudget, b.step)
		return
	}
	t.Attempts++
	if b.next.kind != chain.First {
		t.Hops++
	}
	if t.Log != nil {
		t.logBeginning(b)
	}
	switch {
	case b.next.kind == chain.Fallback:
		t.Unserved++
		t.makeAttempt(b)
	case t.Provider == nil:
		t.makeAttempt(b)
	default:
		t.beginCalls(b)
	}
}

// makeAttempt pays for the attempt, and draws how it will go.
func (t *Task) makeAttempt(b *branch) {
	t.Cost += b.next.price
	afterFailure := b.result.Failed && !b.result.TurnedAway
	b.result = Result{}
	switch {
	case t.vain:
		b.result = Result{Failed: true, Flagged: true}
	case t.opening == OpensFailed, t.opening == Undrawn && t.drawFailure(b, afterFailure):
		b.result.Failed = true
		b.result.Flagged = t.rng.Roll(b.Recall)
	default:
		b.result.Flagged = t.opening == OpensFalseAlarm || Maybe(t.rng, b.FalseAlarm)
	}
	t.opening = Undrawn
	if b.Write != chain.NoWrite && !t.vain {
		t.drawLanding(b)
	}
	b.seconds = b.AttemptSeconds * b.next.multiplier
	if b.result.Failed {
		b.failures++
		b.seconds = b.FailureSeconds * b.next.multiplier
	}
	if b.next.kind != chain.First {
		t.chargeHop(b)
	}
	b.stage = attempting
	b.due = t.Clock + b.seconds
	if b.TimeSigma > 0 {
		t.varyTime(b)
	}
	if t.Log != nil {
		t.logAttempt(b)
	}
}

// varyTime multiplies the attempt's time by a lognormal draw with a mean of 1.
func (t *Task) varyTime(b *branch) {
	if !b.result.Failed || !b.TimesOut {
		b.due = t.Clock + b.seconds*math.Exp(b.TimeSigma*(t.rng.Normal()-b.TimeSigma/2))
	}
}

func (t *Task) drawFailure(b *branch, afterFailure bool) bool {
	switch kind := b.next.kind; {
	case kind == chain.Replan:
		return Maybe(t.rng, t.harder(b.ReplanSuccess))
	case kind == chain.Fallback:
		return b.fallbackDown || Maybe(t.rng, t.harder(b.FallbackSuccess))
	case b.cause != chain.Transient:
		return true
	case kind == chain.First || !afterFailure:
		return t.rng.Roll(b.fails)
	}
	b.result.StillDown = b.Outage > 0 && Maybe(t.rng, math.Exp(-(b.seconds+b.next.wait+b.calls.CallWait)/b.Outage))
	switch {
	case b.result.StillDown:
		return true
	case b.RetrySuccess != chain.Unset:
		return t.rng.Roll(t.harder(b.RetrySuccess))
	}
	return t.rng.Roll(b.fails)
}

// harder turns a chance of success into this task's chance of failure.
func (t *Task) harder(success float64) float64 { return t.plan.Odds[t.Class].Harden(1 - success) }

func (t *Task) drawLanding(b *branch) {
	onOwnTool := b.next.kind == chain.First || b.next.kind == chain.Retry
	b.result.LostAck = b.result.Failed && onOwnTool && b.cause == chain.Transient && Maybe(t.rng, b.LostAck)
	if !b.result.Failed || b.result.LostAck {
		b.result.Duplicate = t.land(b.step)
	}
}

func (t *Task) chargeHop(b *branch) {
	hop := Hop{Kind: b.next.kind, Slot: b.next.slot()}
	if !b.result.Failed && !b.result.Flagged {
		hop.Resolved = 1
	}
	t.Charges = append(t.Charges, Charge{b.step, b.next.price, hop})
	if t.plan.RetryPool == chain.Unset {
		return
	}
	if !t.plan.AtOnce {
		t.drawOnPool(b)
	}
	b.result.Uncounted = b.next.uncounted
	if b.result.Uncounted {
		t.Uncounted++
	}
}

// drawOnPool takes the planned attempt from the pool, if it is a retry and is counted.
func (t *Task) drawOnPool(b *branch) {
	if b.next.kind != chain.Retry || t.plan.RetryPool == chain.Unset {
		return
	}
	b.next.uncounted = Maybe(t.rng, t.plan.LostUpdates)
	if !b.next.uncounted {
		t.retries++
	}
}

// A Provider answers the calls of tasks that share it. Its driver keeps its clock.
type Provider interface {
	Call() Answer
	// TakeCredit reports whether the retry budget allows for one more call retry.
	TakeCredit() bool
}

// An Answer is what becomes of a call.
type Answer uint8

// The answers. None is that of an attempt that makes no call.
const (
	None Answer = iota
	Accepted
	Down        // refused by the incident
	OverLimit   // refused by the rate limit
	CircuitOpen // not sent
)

// CallState is the state of an attempt's calls.
type CallState struct {
	Last        Answer
	LastRefusal Answer
	NoCredit    bool // the retry budget denied it a call retry
	Refusals    int
	CallWait    float64 // from its first call to its last
}

// beginCalls sends the first call of the planned attempt.
func (t *Task) beginCalls(b *branch) {
	b.calls = CallState{}
	t.Unserved++ // so far
	t.call(b)
}

// call sends one, and begins the attempt, waits to send another, or gives the attempt up.
func (t *Task) call(b *branch) {
	b.calls.Last = t.Provider.Call()
	switch b.calls.Last {
	case Accepted:
		t.Unserved--
		t.makeAttempt(b)
	case CircuitOpen:
		t.turnAway(b)
	default:
		t.RefusedCalls++
		t.afterRefusal(b)
	}
}

func (t *Task) afterRefusal(b *branch) {
	b.calls.Refusals++
	b.calls.LastRefusal = b.calls.Last
	switch {
	case b.calls.Refusals > t.plan.Load.CallRetries:
		t.turnAway(b)
	case !t.Provider.TakeCredit():
		b.calls.NoCredit = true
		t.turnAway(b)
	default:
		wait := t.jittered(b, t.plan.Load.CallWait(b.Rules, b.calls.Refusals-1))
		b.calls.CallWait += wait
		b.stage = calling
		b.due = t.Clock + wait
		if t.Log != nil {
			t.logCalling(b)
		}
	}
}

// callAgain checks the budget again, since other branches may have spent it during the wait.
func (t *Task) callAgain(b *branch) {
	if t.affords(b.next.price) {
		t.call(b)
	} else {
		t.stop(OverBudget, b.step)
	}
}

// turnAway ends an attempt that got no call accepted. It is flagged, and free.
func (t *Task) turnAway(b *branch) {
	b.result = Result{Failed: true, Flagged: true, TurnedAway: true}
	b.seconds = 0
	if b.next.kind == chain.First {
		t.Charges = append(t.Charges, Charge{b.step, -b.next.price, Hop{Kind: chain.First, Slot: NoRung}})
	}
	b.next.price = 0
	if b.next.kind != chain.First {
		t.chargeHop(b)
	}
	b.stage = attempting
	b.due = t.Clock
	if t.Log != nil {
		t.logAttempt(b)
	}
}
