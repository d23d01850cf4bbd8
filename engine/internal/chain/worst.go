package chain

import (
	"math"
	"slices"
)

// WorstCase holds upper bounds for one task. Seconds is infinite where times
// vary or tasks queue, and no deadline stops them.
type WorstCase struct{ Attempts, Cost, Seconds, Calls float64 }

// WorstCase works the bounds out from the settings alone.
func (c *Chain) WorstCase() WorstCase {
	w := WorstCase{
		Attempts: c.worst(measure{attempt: func(*Link, Kind, int, float64) float64 { return 1 }, review: nothing}),
		Calls:    c.worst(measure{attempt: c.mostCalls, review: nothing}),
		Cost:     c.worst(measure{attempt: c.highestPrice, review: func(r Review) float64 { return r.Cost }}),
		Seconds:  c.worst(measure{attempt: c.longestTime, review: func(r Review) float64 { return r.Seconds }, isTime: true}),
	}
	costliestSave := 0.0
	for i := range c.Links {
		w.Cost += c.SaveCost(i)
		costliestSave = max(costliestSave, c.SaveCost(i))
	}
	if c.Budget != Unset {
		w.Cost = min(w.Cost, c.Budget+costliestSave)
	}
	if c.Any(func(r *Rules) bool { return r.TimeSigma > 0 && r.AttemptSeconds > 0 }) {
		w.Seconds = math.Inf(1)
	}
	if c.Load.IsSet && c.Load.Concurrency != Unset {
		w.Seconds = math.Inf(1)
	}
	if c.Deadline != Unset {
		w.Seconds = min(w.Seconds, c.Deadline)
	}
	return w
}

// A measure is the quantity to bound: attempts, calls, cost or time.
type measure struct {
	attempt func(l *Link, kind Kind, n int, multiplier float64) float64 // the nth of its kind, from 0
	review  func(Review) float64
	isTime  bool // so what happens at once counts once
}

func nothing(Review) float64 { return 0 }

func (c *Chain) mostCalls(_ *Link, kind Kind, _ int, _ float64) float64 {
	if kind == Fallback {
		return 0
	}
	return float64(1 + c.Load.CallRetries)
}

func (c *Chain) highestPrice(l *Link, kind Kind, _ int, multiplier float64) float64 {
	economy := 1.0
	if c.Budget != Unset {
		economy = max(1, c.EconomyCost)
	}
	if kind != First && l.Write == ReadBack {
		multiplier++
	}
	return l.AttemptCost*economy*multiplier + l.CheckCost
}

func (c *Chain) longestTime(l *Link, kind Kind, n int, multiplier float64) float64 {
	wait := 0.0
	if kind == Retry {
		wait = l.Wait(n)
	}
	for earlier := 0; kind != Fallback && earlier < c.Load.CallRetries; earlier++ {
		wait += c.Load.CallWait(l.Rules, earlier)
	}
	if l.Jitter {
		wait *= 1.5
	}
	return wait + max(l.AttemptSeconds, l.FailureSeconds)*multiplier
}

// worst bounds a measure over a task; a pool that counts every retry tightens it.
func (c *Chain) worst(size measure) float64 {
	bound := c.worstPath(size)
	if c.RetryPool == Unset || c.LostUpdates > 0 {
		return bound
	}
	costliestRetry, butRetries := 0.0, size
	butRetries.attempt = func(l *Link, kind Kind, n int, multiplier float64) float64 {
		if kind != Retry {
			return size.attempt(l, kind, n, multiplier)
		}
		costliestRetry = max(costliestRetry, size.attempt(l, kind, n, multiplier))
		return 0
	}
	others := c.worstPath(butRetries)
	return min(bound, others+float64(c.RetryPool)*costliestRetry)
}

// worstPath assumes that every rung is used, and that every restart repeats the whole of the costliest phase.
func (c *Chain) worstPath(size measure) float64 {
	var ends []float64
	if size.isTime && c.Overlaps && c.Breaker { // with no breaker, steps may yet go in a row
		ends = c.Ends(size.visit)
	}
	var total, phase, costliestPhase float64
	for i := range c.Links {
		l := &c.Links[i]
		phase += size.visit(l)
		if !c.EndsPhase(i) {
			continue
		}
		if ends != nil {
			phase = slices.Max(ends[l.Resume : i+1])
		}
		phase += size.review(l.ReviewMade())
		total += phase
		costliestPhase = max(costliestPhase, phase)
		phase = 0
	}
	return total + float64(c.Restarts)*costliestPhase
}

func (size measure) visit(l *Link) float64 {
	branch := size.attempt(l, First, 0, 1) + size.wholeLadder(l)
	if size.isTime {
		return branch
	}
	return branch * float64(l.Branches)
}

func (size measure) wholeLadder(l *Link) float64 {
	retries := 0.0
	for n := range l.Retries {
		retries += size.attempt(l, Retry, n, 1)
	}
	transient := retries + float64(l.Fallbacks)*size.attempt(l, Fallback, 0, l.FallbackCost)
	replans := float64(l.Replans) * size.attempt(l, Replan, 0, l.ReplanCost*float64(l.Replanned))
	if l.Policy == Triage {
		return max(transient, replans)
	}
	return transient + replans
}
