package engine

import "math"

// hopWeights is a chance split by the number of hops taken.
type hopWeights [hopBins]float64

// addProduct adds scale times the distribution of the hops of a and b together.
func (h *hopWeights) addProduct(a, b *hopWeights, scale float64) {
	used := hopBins
	for used > 0 && b[used-1] == 0 {
		used--
	}
	for i, x := range a {
		if x == 0 {
			continue
		}
		x *= scale
		for j, y := range b[:used] {
			h[min(i+j, hopBins-1)] += x * y
		}
	}
}

// rungCosts is what was spent on retries, fallbacks and replans.
type rungCosts [3]float64

// An ending is a set of ways in which a visit can end: their chance, and
// their hops and rung costs, each weighted by that chance.
type ending struct {
	chance float64
	hops   hopWeights
	spent  rungCosts
}

func (e *ending) add(chance float64, at *progress) {
	e.chance += chance
	e.hops[min(at.hops, hopBins-1)] += chance
	for kind, cost := range at.spent {
		e.spent[kind] += chance * cost
	}
}

// A visit is the odds of one visit to a step, given why it is stuck or not.
// Only blind writes count as landing here, since only they can duplicate.
type visit struct {
	chance float64 // of this cause

	fine       ending  // moves on right, and landed at most once
	spoiled    float64 // moves on wrong, or landed twice
	quietMove  ending  // moves on, and never landed
	quietStop  ending  // is exhausted, and never landed
	move, stop float64 // moves on, or is exhausted, in any way

	unflagged               float64 // the first attempt ends the visit
	attempts, cost, seconds float64 // means
	tried, resolved         [rungSlots]float64
}

// progress is a visit that has been flagged at every attempt so far.
type progress struct {
	open        [2][3]float64 // by whether the last attempt failed, and by landings: 0, 1, more
	hops        int
	spent       rungCosts
	lastFailure float64 // how long the last attempt took, if it failed
}

// An attempt is one rung as the closed form sees it.
type attempt struct {
	kind       EventKind
	slot       int
	fails      [2]float64 // by whether the attempt before it failed
	lostAck    float64
	multiplier float64
	wait       float64
}

// visitOdds works out a visit to one step.
type visitOdds struct {
	*link
	visit
	cause      Cause
	fallbackUp bool
	f, factor  float64
}

// visitsTo lists the visits to a step, one for each cause that it can have.
func visitsTo(l *link, q, factor float64, into []visit) []visit {
	stuck, f := q*l.sharedCause, 0.0
	if stuck < 1 {
		f = (q - stuck) / (1 - stuck)
	}
	tool, overlap := stuck*(1-l.dependencyShare), 0.0
	if l.fallbacks > 0 {
		overlap = l.overlap
	}
	for _, c := range [...]struct {
		chance     float64
		cause      Cause
		fallbackUp bool
	}{
		{1 - stuck, Transient, true},
		{tool * (1 - overlap), StuckTool, true},
		{tool * overlap, StuckTool, false},
		{stuck * l.dependencyShare, BrokenDependency, false},
	} {
		if c.chance > 0 {
			o := visitOdds{link: l, visit: visit{chance: c.chance}, cause: c.cause, fallbackUp: c.fallbackUp, f: f, factor: factor}
			o.walk()
			into = append(into, o.visit)
		}
	}
	return into
}

func (o *visitOdds) walk() {
	var at progress
	at.open[0][0] = 1
	o.try(&at, o.onOwnTool(FirstAttempt, [2]float64{o.f, o.f}))
	o.unflagged = o.fine.chance + o.spoiled
	switch o.policy {
	case retryFirst:
		o.climb(at, 1, Retry, Fallback, Replan)
	case replanFirst:
		o.climb(at, 1, Replan, Retry, Fallback)
	default:
		o.triage(at)
	}
	// Built from the quiet endings, so that where nothing can land they match to the bit.
	o.move += o.quietMove.chance
	o.stop += o.quietStop.chance
}

func (o *visitOdds) triage(at progress) {
	asTransient, other := o.misclassify, Fallback
	switch o.cause {
	case Transient:
		asTransient = 1 - o.misclassify
	case BrokenDependency:
		other = Replan
	}
	o.climb(at, asTransient, Retry, Fallback)
	o.climb(at, 1-asTransient, other)
}

// climb takes a share of the flagged visits up the given rungs.
func (o *visitOdds) climb(at progress, share float64, rungs ...EventKind) {
	if share == 0 {
		return
	}
	for failed := range at.open {
		for landings := range at.open[failed] {
			at.open[failed][landings] *= share
		}
	}
	for _, kind := range rungs {
		o.tryAll(&at, kind)
	}
	o.quietStop.add(at.open[0][0]+at.open[1][0], &at)
	o.stop += at.open[0][1] + at.open[1][1] + at.open[0][2] + at.open[1][2]
}

func (o *visitOdds) tryAll(at *progress, kind EventKind) {
	switch kind {
	case Retry:
		for n := range o.retries {
			o.try(at, o.retry(n, at.lastFailure))
		}
	case Fallback:
		fails := 1.0
		if o.fallbackUp {
			fails = o.harder(o.fallbackSuccess)
		}
		for range o.fallbacks {
			o.try(at, attempt{kind: Fallback, slot: fallbackSlot, fails: [2]float64{fails, fails}, multiplier: o.fallbackCost})
		}
	default:
		fails := o.harder(o.replanSuccess)
		for range o.replans {
			o.try(at, attempt{kind: Replan, slot: replanSlot, fails: [2]float64{fails, fails}, multiplier: o.replanCost * float64(o.replanned)})
		}
	}
}

func (o *visitOdds) harder(success float64) float64 { return min(1, (1-success)*o.factor) }

func (o *visitOdds) onOwnTool(kind EventKind, fails [2]float64) attempt {
	if o.cause != Transient {
		return attempt{kind: kind, fails: [2]float64{1, 1}, multiplier: 1}
	}
	return attempt{kind: kind, fails: fails, lostAck: o.lostAck, multiplier: 1}
}

func (o *visitOdds) retry(earlier int, lastFailure float64) attempt {
	wait := math.Ldexp(o.backoff, earlier)
	again := o.f
	if o.retrySuccess != Unset {
		again = o.harder(o.retrySuccess)
	}
	again += (1 - again) * o.outageLasts(lastFailure, wait)
	a := o.onOwnTool(Retry, [2]float64{o.f, again})
	a.slot, a.wait = earlier, wait
	return a
}

// outageLasts is exp(-(elapsed+wait)/outage), averaged over the jitter.
func (o *visitOdds) outageLasts(elapsed, wait float64) float64 {
	if o.outage == 0 {
		return 0
	}
	x := wait / o.outage
	if !o.jitter || x == 0 {
		return math.Exp(-elapsed/o.outage - x)
	}
	return math.Exp(-elapsed/o.outage-x/2) * -math.Expm1(-x) / x
}

// try makes one attempt on all that is open, and leaves open what is flagged.
func (o *visitOdds) try(at *progress, a attempt) {
	price := o.attemptCost*a.multiplier + o.checkCost
	if a.kind != FirstAttempt {
		if o.write == writeReadBack {
			price += o.attemptCost
		}
		at.hops++
		at.spent[a.kind-Retry] += price
	}
	var right, failed [3]float64
	lands := 0
	if o.write == writeBlind {
		lands = 1
	}
	for last := range at.open {
		for landings, chance := range at.open[last] {
			landed := min(landings+lands, 2)
			right[landed] += chance * (1 - a.fails[last])
			failed[landed] += chance * a.fails[last] * a.lostAck
			failed[landings] += chance * a.fails[last] * (1 - a.lostAck)
		}
	}
	o.account(a, price, right[0]+right[1]+right[2], failed[0]+failed[1]+failed[2])
	for landings := range right {
		at.open[0][landings], at.open[1][landings] = right[landings]*o.falseAlarm, failed[landings]*o.recall
		o.moveOn(at, landings, right[landings]*(1-o.falseAlarm), failed[landings]*(1-o.recall))
	}
	at.lastFailure = o.failureSeconds * a.multiplier
}

func (o *visitOdds) account(a attempt, price, right, failed float64) {
	made := right + failed
	o.attempts += made
	o.cost += made * price
	o.seconds += made*a.wait + (right*o.attemptSeconds+failed*o.failureSeconds)*a.multiplier
	if a.kind != FirstAttempt {
		o.tried[a.slot] += made
		o.resolved[a.slot] += right * (1 - o.falseAlarm)
	}
}

func (o *visitOdds) moveOn(at *progress, landings int, right, missed float64) {
	if right+missed == 0 {
		return
	}
	o.spoiled += missed
	if landings < 2 {
		o.fine.add(right, at)
	} else {
		o.spoiled += right
	}
	if landings == 0 {
		o.quietMove.add(right+missed, at)
	} else {
		o.move += right + missed
	}
}
