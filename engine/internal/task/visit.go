package task

import (
	"slices"

	"github.com/agentodds/agentodds/engine/internal/chain"
)

// beginVisit sets up the first branch of a visit, of which any others are
// copies, and returns how many there are.
func (t *Task) beginVisit(b *branch, step int) (branches int) {
	for t.drawn <= step && !t.vain {
		t.drawn++
		if t.rng.Roll(t.odds[t.drawn-1].Stuck) {
			t.GetStuck(t.drawn - 1)
		}
	}
	b.Rules = t.plan.Links[step].Rules
	b.stuckness = t.stuck[step]
	b.step = step
	b.price = b.AttemptCost
	b.fails = t.odds[step].Fails
	if t.plan.Snowball > 0 {
		b.fails = min(1, b.fails+t.plan.Snowball*float64(t.failures))
	}
	b.economy = false
	b.failures = 0
	branches = b.Branches
	switch {
	case t.vain:
		b.stuckness = stuckness{}
		branches = 1
	case t.Cost+t.plan.path[step].stillToPay > t.plan.economyAbove:
		t.economise(b)
	}
	b.prepare(chain.First, 1, 0, 1)
	return branches
}

func (t *Task) economise(b *branch) {
	p := t.plan
	b.price *= p.EconomyCost
	b.fails = min(1, b.fails*p.EconomyFactor)
	b.economy = p.EconomyCost != 1 || p.EconomyFactor != 1
	saved := float64(b.Branches) * (b.price - b.AttemptCost)
	t.Charges = append(t.Charges, Charge{b.step, saved, Hop{Kind: chain.First, Slot: NoRung}})
}

// results counts how the branches of a visit ended.
type results struct{ right, wrong, failures int }

func (r *results) add(b *branch) {
	r.failures += b.failures
	switch {
	case b.stage == exhausted:
	case b.result.Failed:
		r.wrong++
	default:
		r.right++
	}
}

// endVisit combines the branches once the last has ended. It reports false if the step is exhausted.
func (t *Task) endVisit(last *branch, r results) bool {
	t.failures += r.failures
	enough := r.right+r.wrong >= last.Quorum
	isWrong := enough && r.wrong > 0 && (!last.Vote || r.wrong >= r.right)
	if isWrong {
		t.mark(last.step)
	}
	if t.Log != nil && last.Branches > 1 && !t.vain {
		t.noteOf(last, Event{Type: Joined, Right: r.right, Wrong: r.wrong, Result: Result{Failed: isWrong, Flagged: !enough}})
	}
	return enough
}

// mark records a missed failure, keeping Spoiled sorted though parallel steps may end in any order.
func (t *Task) mark(step int) {
	t.Spoiled = append(t.Spoiled, step)
	if t.plan.Overlaps {
		slices.Sort(t.Spoiled)
	}
}

// beginReview pays for the review of the phase that ends with b's step, and draws how it will go.
func (t *Task) beginReview(b *branch) {
	l := &t.plan.Links[b.step]
	if !t.affords(l.Review.Cost) {
		t.stop(ReviewOverBudget, b.step)
		return
	}
	t.Cost += l.Review.Cost
	holdsMark := len(t.Spoiled) > 0 && t.Spoiled[len(t.Spoiled)-1] >= l.Resume
	chance := l.Review.FalseAlarm
	if holdsMark {
		chance = l.Review.Recall
	}
	b.result = Result{Failed: holdsMark, Flagged: Maybe(t.rng, chance)}
	b.stage = reviewing
	b.due = t.Clock + l.Review.Seconds
	if t.Log != nil {
		b.event = len(*t.Log)
		t.Log.add(Event{Type: Reviewed, Step: b.step, Number: 1, Start: t.Clock, Result: b.result, Seconds: t.secondsLeftOf(b), Cost: l.Review.Cost})
	}
}

// A branch is one copy of a step working through its recovery ladder. A review uses one too, for its step and
// time.
type branch struct {
	// A refused call reads only these, so they share a cache line.
	*chain.Rules
	stage stage
	due   float64
	calls CallState // of the attempt that began last
	next  attempt   // planned, or under way

	stuckness
	step, number int     // each from 0
	price        float64 // of an attempt, in the visit's mode
	fails        float64 // f, in the visit's mode
	economy      bool
	ladder       []chain.Kind // the kinds of rung not yet used up
	failures     int

	// Of the attempt that began last:
	result  Result
	seconds float64 // before time_spread varies it
	event   int     // its place in the log
}

// A stage is what a branch is due to do.
type stage uint8

const (
	attempting stage = iota // end its attempt
	reviewing               // end the review
	waiting                 // begin its next attempt
	calling                 // send a refused call again
	atStep                  // begin the visit
	atReview                // begin the review
	accepted                // nothing more
	exhausted               // nothing more
)

func (s stage) mayCall() bool { return s == waiting || s == calling || s == atStep }

// endAttempt ends the branch if the attempt was accepted, and else takes it up the ladder.
func (t *Task) endAttempt(b *branch) {
	if b.result.Flagged {
		t.climb(b)
	} else {
		b.stage = accepted
	}
}

// climb starts the wait for the next rung, if one is left and can be paid for.
func (t *Task) climb(b *branch) {
	number := b.next.number + 1
	if b.next.kind == chain.First {
		switch {
		case t.vain:
			b.ladder = vainLadder
		case b.Policy == chain.Triage:
			b.ladder = triageLadders[t.triage(b)]
		default:
			b.ladder = policyLadders[b.Policy]
		}
		number = 1
	}
	for len(b.ladder) > 0 {
		if number <= b.rungs(b.ladder[0]) {
			if b.ladder[0] != chain.Retry || t.retries < t.plan.mostRetries {
				break
			}
			t.noteOf(b, Event{Type: PoolEmpty, Number: number})
		}
		b.ladder = b.ladder[1:]
		number = 1
	}
	if len(b.ladder) == 0 {
		b.stage = exhausted
		return
	}
	t.planRung(b, b.ladder[0], number)
}

func (t *Task) planRung(b *branch, kind chain.Kind, number int) {
	wait, multiplier := 0.0, 1.0
	switch kind {
	case chain.Retry:
		wait = t.jittered(b, b.Wait(number-1))
	case chain.Fallback:
		multiplier = b.FallbackCost
	default:
		multiplier = b.ReplanCost * float64(t.plan.Links[b.step].Replanned)
	}
	b.prepare(kind, number, wait, multiplier)
	if !t.affords(b.next.price) {
		t.stop(OverBudget, b.step)
		return
	}
	if t.plan.AtOnce { // or another branch could take the same retry during the wait
		t.drawOnPool(b)
	}
	b.stage = waiting
	b.due = t.Clock + wait
}

func (t *Task) jittered(b *branch, wait float64) float64 {
	if b.Jitter && wait > 0 {
		return wait * t.rng.Spread()
	}
	return wait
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
func (t *Task) triage(b *branch) chain.Cause {
	readAs := b.causeOfFlag()
	if Maybe(t.rng, b.Misclassify) {
		readAs = misread(readAs)
	}
	t.noteOf(b, Event{Type: Triaged, ReadAs: readAs, Result: Result{TurnedAway: b.result.TurnedAway}})
	return readAs
}

func (b *branch) causeOfFlag() chain.Cause {
	if b.result.TurnedAway {
		return chain.Transient
	}
	return b.cause
}

func misread(cause chain.Cause) chain.Cause {
	if cause == chain.Transient {
		return chain.StuckTool
	}
	return chain.Transient
}

func (b *branch) rungs(kind chain.Kind) int {
	switch kind {
	case chain.Retry:
		return b.Retries
	case chain.Fallback:
		return b.Fallbacks
	}
	return b.Replans
}
