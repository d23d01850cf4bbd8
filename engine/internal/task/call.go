package task

import "github.com/agentodds/agentodds/engine/internal/chain"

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
