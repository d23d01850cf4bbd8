package exact

import (
	"math"

	"github.com/agentodds/agentodds/engine/internal/chain"
)

// rungCosts is what was spent on retries, fallbacks and replans.
type rungCosts [3]float64

// An ending is a set of ways in which a visit can end: their chance, and
// their hops and rung costs, each weighted by that chance.
type ending struct {
	chance float64
	hops   hopWeights
	spent  rungCosts
}

func (e *ending) add(chance float64, p *progress) {
	e.chance += chance
	e.hops[min(p.hops, chain.HopBins-1)] += chance
	for kind, cost := range p.spent {
		e.spent[kind] += chance * cost
	}
}

// meanSpent is what a visit that ends so has spent on one kind of rung.
func (e *ending) meanSpent(kind int) float64 {
	if e.chance == 0 {
		return 0
	}
	return e.spent[kind] / e.chance
}

// visitOdds are the odds of one visit to a stage, given why it is stuck or not.
// Only blind writes count as landing here, since only they can duplicate.
type visitOdds struct {
	chance float64 // of this cause

	all, quiet passOdds // in any way; and with no landing
	spoiled    moveOdds // moves on wrong, or landed twice
	smooth     moveOdds // moves on with no hop

	fine ending // moves on right, and landed at most once
	// These never landed. A move is right or wrong, and a stop is exhausted.
	quietRight, quietWrong, quietMove, quietStop ending

	attempts, cost, seconds float64 // means
	tried, resolved         [chain.RungSlots]float64
}

func (v *visitOdds) fineMoves() moveOdds {
	return moveOdds{staysClean: v.fine.chance, staysMarked: v.fine.chance}
}

// An outcome divides the visits to a step, or its branches, by how they end.
type outcome struct{ right, wrong, stop float64 }

func (o outcome) ways() passOdds {
	return passOdds{staysClean: o.right, getsMarked: o.wrong, staysMarked: o.right + o.wrong, stopsClean: o.stop, stopsMarked: o.stop}
}

// setWays sets the odds by way from the endings, given the visits that landed a write, those that were right
// and landed twice, and those with no hop. Where nothing can land, all and quiet are bit for bit equal.
func (v *visitOdds) setWays(landed outcome, twice float64, smooth outcome) {
	quiet := outcome{v.quietRight.chance, v.quietWrong.chance, v.quietStop.chance}
	all := outcome{quiet.right + landed.right, quiet.wrong + landed.wrong, quiet.stop + landed.stop}
	v.quiet = quiet.ways()
	v.all = all.ways()
	v.spoiled = moveOdds{staysClean: twice, getsMarked: all.wrong, staysMarked: twice + all.wrong}
	v.smooth = new(smooth.ways()).moves()
}

// reviewVisits gives a review the form of a step, with one cause.
func reviewVisits(r chain.Review) []visitOdds {
	ways := passOdds{staysClean: 1 - r.FalseAlarm, stopsClean: r.FalseAlarm, staysMarked: 1 - r.Recall, stopsMarked: r.Recall}
	return []visitOdds{{
		chance: 1, all: ways, quiet: ways, smooth: ways.moves(), fine: ending{chance: 1 - r.FalseAlarm},
		cost: r.Cost, seconds: r.Seconds,
	}}
}

// progress is the state of a visit whose attempts have all been flagged so far.
type progress struct {
	open        [2][3]float64 // by whether the last attempt failed, and by landings: 0, 1, more
	hops        int
	spent       rungCosts
	lastFailure float64 // how long the last attempt took, if it failed
}

// An attempt is one rung as the closed form sees it.
type attempt struct {
	kind       chain.Kind
	slot       int
	fails      [2]float64 // by whether the attempt before it failed
	lostAck    float64
	multiplier float64
	wait       float64
}

// A ladderWalk works out one branch of a visit to a step.
type ladderWalk struct {
	*chain.Link
	visitOdds
	cause      chain.Cause
	fallbackUp bool
	f          float64
	class      chain.Class

	landed outcome // the endings that are not quiet
	twice  float64 // moves on right, and landed twice
	smooth outcome // the endings with no hop
}

// appendVisits adds the visits to a step, one for each cause that it can have.
func appendVisits(into []visitOdds, l *chain.Link, q float64, class chain.Class) []visitOdds {
	stuck, f := q*l.SharedCause, 0.0
	if stuck < 1 {
		f = (q - stuck) / (1 - stuck)
	}
	tool, overlap := stuck*(1-l.DependencyShare), 0.0
	if l.Fallbacks > 0 {
		overlap = l.FallbackOverlap
	}
	for _, c := range [...]struct {
		chance     float64
		cause      chain.Cause
		fallbackUp bool
	}{
		{1 - stuck, chain.Transient, true},
		{tool * (1 - overlap), chain.StuckTool, true},
		{tool * overlap, chain.StuckTool, false},
		{stuck * l.DependencyShare, chain.BrokenDependency, false},
	} {
		if c.chance > 0 {
			o := ladderWalk{Link: l, visitOdds: visitOdds{chance: c.chance}, cause: c.cause, fallbackUp: c.fallbackUp, f: f, class: class}
			o.walk()
			if l.Branches > 1 {
				o.visitOdds = ofBranches(l.Rules, &o.visitOdds, o.smooth)
			}
			into = append(into, o.visitOdds)
		}
	}
	return into
}

func (o *ladderWalk) walk() {
	var p progress
	p.open[0][0] = 1
	o.try(&p, o.onOwnTool(chain.First, [2]float64{o.f, o.f}))
	switch o.Policy {
	case chain.RetryFirst:
		o.climb(p, 1, chain.Retry, chain.Fallback, chain.Replan)
	case chain.ReplanFirst:
		o.climb(p, 1, chain.Replan, chain.Retry, chain.Fallback)
	default:
		o.triage(p)
	}
	o.smooth.stop = o.quietStop.hops[0]
	o.setWays(o.landed, o.twice, o.smooth)
}

func (o *ladderWalk) triage(p progress) {
	asTransient, other := o.Misclassify, chain.Fallback
	switch o.cause {
	case chain.Transient:
		asTransient = 1 - o.Misclassify
	case chain.BrokenDependency:
		other = chain.Replan
	}
	o.climb(p, asTransient, chain.Retry, chain.Fallback)
	o.climb(p, 1-asTransient, other)
}

// climb takes a share of the flagged visits up the given rungs.
func (o *ladderWalk) climb(p progress, share float64, rungs ...chain.Kind) {
	if share == 0 {
		return
	}
	for failed := range p.open {
		for landings := range p.open[failed] {
			p.open[failed][landings] *= share
		}
	}
	for _, kind := range rungs {
		o.tryAll(&p, kind)
	}
	o.quietStop.add(p.open[0][0]+p.open[1][0], &p)
	o.landed.stop += p.open[0][1] + p.open[1][1] + p.open[0][2] + p.open[1][2]
}

func (o *ladderWalk) tryAll(p *progress, kind chain.Kind) {
	switch kind {
	case chain.Retry:
		for n := range o.Retries {
			o.try(p, o.retry(n, p.lastFailure))
		}
	case chain.Fallback:
		fails := 1.0
		if o.fallbackUp {
			fails = o.harder(o.FallbackSuccess)
		}
		for range o.Fallbacks {
			o.try(p, attempt{kind: chain.Fallback, slot: chain.FallbackSlot, fails: [2]float64{fails, fails}, multiplier: o.FallbackCost})
		}
	default:
		fails := o.harder(o.ReplanSuccess)
		for range o.Replans {
			o.try(p, attempt{kind: chain.Replan, slot: chain.ReplanSlot, fails: [2]float64{fails, fails}, multiplier: o.ReplanCost * float64(o.Replanned)})
		}
	}
}

func (o *ladderWalk) harder(success float64) float64 { return o.class.Harden(1 - success) }

func (o *ladderWalk) onOwnTool(kind chain.Kind, fails [2]float64) attempt {
	if o.cause != chain.Transient {
		return attempt{kind: kind, fails: [2]float64{1, 1}, multiplier: 1}
	}
	return attempt{kind: kind, fails: fails, lostAck: o.LostAck, multiplier: 1}
}

func (o *ladderWalk) retry(earlier int, lastFailure float64) attempt {
	wait := o.Wait(earlier)
	again := o.f
	if o.RetrySuccess != chain.Unset {
		again = o.harder(o.RetrySuccess)
	}
	if o.cause == chain.Transient {
		again += (1 - again) * o.outageLasts(lastFailure, wait)
	}
	a := o.onOwnTool(chain.Retry, [2]float64{o.f, again})
	a.slot, a.wait = earlier, wait
	return a
}

// outageLasts is exp(-(elapsed+wait)/outage), averaged over the jitter.
func (o *ladderWalk) outageLasts(elapsed, wait float64) float64 {
	if o.Outage == 0 {
		return 0
	}
	x := wait / o.Outage
	if !o.Jitter || x == 0 {
		return math.Exp(-elapsed/o.Outage - x)
	}
	return math.Exp(-elapsed/o.Outage-x/2) * -math.Expm1(-x) / x
}

// try makes one attempt on all that is open, and leaves open what is flagged.
func (o *ladderWalk) try(p *progress, a attempt) {
	price := o.AttemptCost*a.multiplier + o.CheckCost
	if a.kind != chain.First {
		if o.Write == chain.ReadBack {
			price += o.AttemptCost
		}
		p.hops++
		p.spent[a.kind-chain.Retry] += price
	}
	var right, failed [3]float64
	lands := 0
	if o.Write == chain.Blind {
		lands = 1
	}
	for last := range p.open {
		for landings, chance := range p.open[last] {
			landed := min(landings+lands, 2)
			right[landed] += chance * (1 - a.fails[last])
			failed[landed] += chance * a.fails[last] * a.lostAck
			failed[landings] += chance * a.fails[last] * (1 - a.lostAck)
		}
	}
	o.account(a, price, right[0]+right[1]+right[2], failed[0]+failed[1]+failed[2])
	for landings := range right {
		p.open[0][landings] = right[landings] * o.FalseAlarm
		p.open[1][landings] = failed[landings] * o.Recall
		o.moveOn(p, landings, right[landings]*(1-o.FalseAlarm), failed[landings]*(1-o.Recall))
	}
	p.lastFailure = o.FailureSeconds * a.multiplier
}

func (o *ladderWalk) account(a attempt, price, right, failed float64) {
	made := right + failed
	o.attempts += made
	o.cost += made * price
	o.seconds += made*a.wait + (right*o.AttemptSeconds+failed*o.FailureSeconds)*a.multiplier
	if a.kind != chain.First {
		o.tried[a.slot] += made
		o.resolved[a.slot] += right * (1 - o.FalseAlarm)
	}
}

func (o *ladderWalk) moveOn(p *progress, landings int, right, missed float64) {
	if right+missed == 0 {
		return
	}
	if p.hops == 0 {
		o.smooth.right += right
		o.smooth.wrong += missed
	}
	if landings < 2 {
		o.fine.add(right, p)
	} else {
		o.twice += right
	}
	if landings > 0 {
		o.landed.right += right
		o.landed.wrong += missed
		return
	}
	o.quietRight.add(right, p)
	o.quietWrong.add(missed, p)
	o.quietMove.add(right+missed, p)
}

// A split is how many of a visit's branches end right, wrong and exhausted.
type split struct{ right, wrong, stop int }

// verdict returns right, wrong or stop, by how the step ends with that split.
func verdict[T any](r *chain.Rules, s split, right, wrong, stop T) T {
	switch {
	case s.right+s.wrong < r.Quorum:
		return stop
	case s.wrong == 0, r.Vote && s.right > s.wrong:
		return right
	}
	return wrong
}

// eachSplit reports the chance of each split, where the branches are independent and alike.
func eachSplit(branches int, one outcome, report func(split, float64)) {
	var powers [chain.MaxBranches + 1]outcome
	powers[0] = outcome{1, 1, 1}
	for n := range branches {
		p := powers[n]
		powers[n+1] = outcome{p.right * one.right, p.wrong * one.wrong, p.stop * one.stop}
	}
	for stop := range branches + 1 {
		for wrong := range branches - stop + 1 {
			right := branches - stop - wrong
			orders := choose(branches, stop) * choose(branches-stop, wrong)
			report(split{right, wrong, stop}, orders*powers[right].right*powers[wrong].wrong*powers[stop].stop)
		}
	}
}

// ofBranches combines the odds of one branch into those of the visit; smooth is the branch's outcomes with no
// hop. A step with branches does not write. Hops and time are left out.
func ofBranches(r *chain.Rules, one *visitOdds, smooth outcome) visitOdds {
	n := float64(r.Branches)
	v := visitOdds{chance: one.chance, attempts: n * one.attempts, cost: n * one.cost}
	for slot := range v.tried {
		v.tried[slot] = n * one.tried[slot]
		v.resolved[slot] = n * one.resolved[slot]
	}
	eachSplit(r.Branches, outcome{one.quietRight.chance, one.quietWrong.chance, one.quietStop.chance}, func(s split, chance float64) {
		e := verdict(r, s, &v.quietRight, &v.quietWrong, &v.quietStop)
		e.chance += chance
		for kind := range e.spent {
			spent := float64(s.right)*one.quietRight.meanSpent(kind) + float64(s.wrong)*one.quietWrong.meanSpent(kind) + float64(s.stop)*one.quietStop.meanSpent(kind)
			e.spent[kind] += chance * spent
		}
	})
	v.fine = v.quietRight
	v.quietMove.chance = v.quietRight.chance + v.quietWrong.chance
	for kind := range v.quietMove.spent {
		v.quietMove.spent[kind] = v.quietRight.spent[kind] + v.quietWrong.spent[kind]
	}
	var allSmooth outcome
	eachSplit(r.Branches, smooth, func(s split, chance float64) {
		*verdict(r, s, &allSmooth.right, &allSmooth.wrong, &allSmooth.stop) += chance
	})
	v.setWays(outcome{}, 0, allSmooth)
	return v
}
