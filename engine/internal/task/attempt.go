package task

import (
	"math"

	"github.com/agentodds/agentodds/engine/internal/chain"
)

// An attempt is known before it is made, but for its luck.
type attempt struct {
	kind       chain.Kind
	number     int // of its kind in the visit, from 1
	wait       float64
	multiplier float64 // of its price and time
	price      float64 // with its check and its read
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

// Luck is how one attempt went.
type Luck struct {
	Failed    bool
	Flagged   bool // rightly or not
	StillDown bool // it failed because an outage was not over
	LostAck   bool // it failed, and wrote all the same
	Duplicate bool // a blind write landed again
	Uncounted bool // the pool failed to count it
}

// prepare makes an attempt the visit's next. It sets field by field, since a
// literal of this size is built aside and copied, which is slow.
func (v *visit) prepare(kind chain.Kind, number int, wait, multiplier float64) {
	v.next.kind = kind
	v.next.number = number
	v.next.wait = wait
	v.next.multiplier = multiplier
	v.next.price = v.price*multiplier + v.CheckCost
	if kind != chain.First && v.Write == chain.ReadBack {
		v.next.price += v.price
	}
}

// affords reports whether the budget allows for the planned attempt.
func (t *Task) affords() bool { return t.Cost+t.visit.next.price <= t.plan.mostCost }

// beginAttempt pays for the planned attempt, that much later than was due, and
// draws how it will go.
func (t *Task) beginAttempt(delay float64) {
	v := &t.visit
	v.next.wait += delay
	t.Attempts++
	t.Cost += v.next.price
	afterFailure := v.luck.Failed
	v.luck = Luck{}
	switch {
	case t.vain:
		v.luck = Luck{Failed: true, Flagged: true}
	case t.opening == OpensFailed, t.opening == Undrawn && t.drawFailure(afterFailure):
		v.luck.Failed = true
		v.luck.Flagged = t.dice.Roll(v.Recall)
	default:
		v.luck.Flagged = t.opening == OpensFalseAlarm || Maybe(t.dice, v.FalseAlarm)
	}
	t.opening = Undrawn
	if v.Write != chain.NoWrite && !t.vain {
		t.drawLanding()
	}
	v.seconds = v.AttemptSeconds * v.next.multiplier
	if v.luck.Failed {
		v.seconds = v.FailureSeconds * v.next.multiplier
	}
	if v.next.kind != chain.First {
		t.countHop()
	}
	if t.Log != nil {
		t.logAttempt()
	}
	t.stage = attempting
	t.due = t.Clock + v.seconds
}

func (t *Task) drawFailure(afterFailure bool) bool {
	v := &t.visit
	switch kind := v.next.kind; {
	case kind == chain.Replan:
		return Maybe(t.dice, t.harder(v.ReplanSuccess))
	case kind == chain.Fallback:
		return v.fallbackDown || Maybe(t.dice, t.harder(v.FallbackSuccess))
	case v.cause != chain.Transient:
		return true
	case kind == chain.First || !afterFailure:
		return t.dice.Roll(v.fails)
	}
	v.luck.StillDown = v.Outage > 0 && Maybe(t.dice, math.Exp(-(v.seconds+v.next.wait)/v.Outage))
	switch {
	case v.luck.StillDown:
		return true
	case v.RetrySuccess != chain.Unset:
		return t.dice.Roll(t.harder(v.RetrySuccess))
	}
	return t.dice.Roll(v.fails)
}

// harder is the chance of failure behind a success, in this task's class.
func (t *Task) harder(success float64) float64 { return t.plan.Odds[t.Class].Harden(1 - success) }

func (t *Task) drawLanding() {
	v := &t.visit
	onOwnTool := v.next.kind == chain.First || v.next.kind == chain.Retry
	v.luck.LostAck = v.luck.Failed && onOwnTool && v.cause == chain.Transient && Maybe(t.dice, v.LostAck)
	if !v.luck.Failed || v.luck.LostAck {
		v.luck.Duplicate = t.land(t.step)
	}
}

func (t *Task) countHop() {
	v := &t.visit
	t.Hops++
	hop := Hop{Kind: v.next.kind, Slot: v.next.slot()}
	if !v.luck.Failed && !v.luck.Flagged {
		hop.Resolved = 1
	}
	t.Charges = append(t.Charges, Charge{t.step, v.next.price, hop})
	if v.next.kind != chain.Retry || t.plan.RetryPool == chain.Unset {
		return
	}
	v.luck.Uncounted = Maybe(t.dice, t.plan.LostUpdates)
	if v.luck.Uncounted {
		t.Uncounted++
	} else {
		t.retries++
	}
}
