package task

import "github.com/agentodds/agentodds/engine/internal/chain"

// A visit is one climb of a step's ladder.
type visit struct {
	*chain.Rules
	stuckness
	price   float64 // of an attempt, in the visit's mode
	fails   float64 // f, in the visit's mode
	economy bool
	ladder  []chain.Kind // the kinds of rung not yet used up

	next attempt // planned, or under way
	// Of the attempt that began last:
	luck    Luck
	seconds float64
}

// beginVisit makes the first attempt at the step, that much later than was due.
func (t *Task) beginVisit(delay float64) {
	v, odds := &t.visit, &t.odds[t.step]
	if t.step >= t.drawn && !t.vain {
		t.drawn = t.step + 1
		if t.dice.Roll(odds.Stuck) {
			t.GetStuck(t.step)
		}
	}
	v.Rules = t.plan.Links[t.step].Rules
	v.stuckness = t.stuck[t.step]
	v.price = v.AttemptCost
	v.fails = odds.Fails
	v.economy = false
	switch {
	case t.vain:
		v.stuckness = stuckness{}
	case t.Cost+t.plan.path[t.step].stillToPay > t.plan.economyAbove:
		t.economise()
	}
	v.prepare(chain.First, 1, 0, 1)
	if t.affords() {
		t.beginAttempt(delay)
	} else {
		t.stop(OverBudget)
	}
}

func (t *Task) economise() {
	v, p := &t.visit, t.plan
	v.price *= p.EconomyCost
	v.fails = min(1, v.fails*p.EconomyFactor)
	v.economy = p.EconomyCost != 1 || p.EconomyFactor != 1
	t.Charges = append(t.Charges, Charge{t.step, v.price - v.AttemptCost, Hop{Kind: chain.First, Slot: NoRung}})
}

// endAttempt moves on if the attempt was accepted, and else up the ladder.
func (t *Task) endAttempt() {
	v := &t.visit
	if v.luck.Flagged {
		t.climb()
		return
	}
	if v.luck.Failed {
		t.Spoiled = append(t.Spoiled, t.step)
	}
	t.Cost += t.plan.path[t.step].saveCost
	t.goTo(t.step + 1)
}

// climb starts the wait for the next rung, if one is left and can be paid for.
func (t *Task) climb() {
	v := &t.visit
	number := v.next.number + 1
	if v.next.kind == chain.First {
		switch {
		case t.vain:
			v.ladder = vainLadder
		case v.Policy == chain.Triage:
			v.ladder = triageLadders[t.triage()]
		default:
			v.ladder = policyLadders[v.Policy]
		}
		number = 1
	}
	for len(v.ladder) > 0 {
		if number <= v.rungs(v.ladder[0]) {
			if v.ladder[0] != chain.Retry || t.retries < t.plan.mostRetries {
				break
			}
			t.note(PoolEmpty, t.step, number)
		}
		v.ladder = v.ladder[1:]
		number = 1
	}
	if len(v.ladder) == 0 {
		t.exhaust()
		return
	}
	kind, wait, multiplier := v.ladder[0], 0.0, 1.0
	switch kind {
	case chain.Retry:
		wait = v.Backoff * float64(int(1)<<(number-1))
		if v.Jitter && wait > 0 {
			wait *= t.dice.Spread()
		}
	case chain.Fallback:
		multiplier = v.FallbackCost
	default:
		multiplier = v.ReplanCost * float64(t.plan.Links[t.step].Replanned)
	}
	v.prepare(kind, number, wait, multiplier)
	if !t.affords() {
		t.stop(OverBudget)
		return
	}
	t.stage = waiting
	t.due = t.Clock + wait
}

var (
	policyLadders = [...][]chain.Kind{
		chain.RetryFirst:  {chain.Retry, chain.Fallback, chain.Replan},
		chain.ReplanFirst: {chain.Replan, chain.Retry, chain.Fallback},
	}
	triageLadders = [...][]chain.Kind{
		chain.Transient:        {chain.Retry, chain.Fallback},
		chain.StuckTool:        {chain.Fallback},
		chain.BrokenDependency: {chain.Replan},
	}
	vainLadder = []chain.Kind{chain.Retry}
)

// triage returns what the failure is read as.
func (t *Task) triage() chain.Cause {
	v := &t.visit
	readAs := v.cause
	if Maybe(t.dice, v.Misclassify) {
		readAs = misread(v.cause)
	}
	t.Log.add(Event{Type: Triaged, Step: t.step, Cause: v.cause, ReadAs: readAs})
	return readAs
}

func misread(cause chain.Cause) chain.Cause {
	if cause == chain.Transient {
		return chain.StuckTool
	}
	return chain.Transient
}

func (v *visit) rungs(kind chain.Kind) int {
	switch kind {
	case chain.Retry:
		return v.Retries
	case chain.Fallback:
		return v.Fallbacks
	}
	return v.Replans
}
