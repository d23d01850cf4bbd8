package chain

import "math"

// WorstCase holds upper bounds for one task.
type WorstCase struct{ Attempts, Cost, Seconds float64 }

// WorstCase works the bounds out from the settings alone.
func (c *Chain) WorstCase() WorstCase {
	w := WorstCase{Attempts: c.worst(oneAttempt), Cost: c.worst(c.dearestPrice), Seconds: c.worst(longestTime)}
	dearestSave := 0.0
	for i := range c.Links {
		w.Cost += c.SaveCost(i)
		dearestSave = max(dearestSave, c.SaveCost(i))
	}
	if c.Budget != Unset {
		w.Cost = min(w.Cost, c.Budget+dearestSave)
	}
	if c.Deadline != Unset {
		w.Seconds = min(w.Seconds, c.Deadline)
	}
	return w
}

// A measure sizes the nth attempt of a kind, counted from 0.
type measure func(l *Link, kind Kind, n int, multiplier float64) float64

func oneAttempt(*Link, Kind, int, float64) float64 { return 1 }

func (c *Chain) dearestPrice(l *Link, kind Kind, _ int, multiplier float64) float64 {
	economy := 1.0
	if c.Budget != Unset {
		economy = max(1, c.EconomyCost)
	}
	if kind != First && l.Write == ReadBack {
		multiplier++
	}
	return l.AttemptCost*economy*multiplier + l.CheckCost
}

func longestTime(l *Link, kind Kind, n int, multiplier float64) float64 {
	wait := 0.0
	if kind == Retry {
		wait = math.Ldexp(l.Backoff, n)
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
	dearestRetry := 0.0
	others := c.worstPath(func(l *Link, kind Kind, n int, multiplier float64) float64 {
		if kind != Retry {
			return size(l, kind, n, multiplier)
		}
		dearestRetry = max(dearestRetry, size(l, kind, n, multiplier))
		return 0
	})
	return min(bound, others+float64(c.RetryPool)*dearestRetry)
}

// worstPath climbs every ladder to the top, and spends every restart at the
// end of the dearest phase.
func (c *Chain) worstPath(size measure) float64 {
	var total, phase, dearestPhase float64
	for i := range c.Links {
		l := &c.Links[i]
		if l.Resume == i {
			phase = 0
		}
		step := size(l, First, 0, 1) + wholeLadder(l, size)
		total += step
		phase += step
		dearestPhase = max(dearestPhase, phase)
	}
	return total + float64(c.Restarts)*dearestPhase
}

func wholeLadder(l *Link, size measure) float64 {
	retries := 0.0
	for n := range l.Retries {
		retries += size(l, Retry, n, 1)
	}
	transient := retries + float64(l.Fallbacks)*size(l, Fallback, 0, l.FallbackCost)
	replans := float64(l.Replans) * size(l, Replan, 0, l.ReplanCost*float64(l.Replanned))
	if l.Policy == Triage {
		return max(transient, replans)
	}
	return transient + replans
}
