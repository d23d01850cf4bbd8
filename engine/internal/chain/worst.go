package engine

import "math"

// WorstCase holds upper bounds for one task. They follow from the settings
// alone, and no task need reach them.
type WorstCase struct{ Attempts, Cost, Seconds float64 }

func worstCase(c *chain) WorstCase {
	s := &c.settings
	economy := 1.0
	if s.isSet(Budget) {
		economy = max(1, s.values[EconomyCost])
	}
	w := WorstCase{
		Attempts: c.worst(func(*link, EventKind, int, float64) float64 { return 1 }),
		Cost: c.worst(func(l *link, kind EventKind, _ int, multiplier float64) float64 {
			if kind != FirstAttempt && l.write == writeReadBack {
				multiplier++
			}
			return l.attemptCost*economy*multiplier + l.checkCost
		}),
		Seconds: c.worst(func(l *link, kind EventKind, n int, multiplier float64) float64 {
			wait := 0.0
			if kind == Retry {
				if wait = math.Ldexp(l.backoff, n); l.jitter {
					wait *= 1.5
				}
			}
			return wait + max(l.attemptSeconds, l.failureSeconds)*multiplier
		}),
	}
	dearestSave := 0.0
	for i := range c.links {
		w.Cost += c.checkpointCost(i)
		dearestSave = max(dearestSave, c.checkpointCost(i))
	}
	if s.isSet(Budget) {
		w.Cost = min(w.Cost, s.values[Budget]+dearestSave)
	}
	if s.isSet(Deadline) {
		w.Seconds = min(w.Seconds, s.values[Deadline])
	}
	return w
}

// A measure sizes the nth attempt of a kind, counted from 0.
type measure func(l *link, kind EventKind, n int, multiplier float64) float64

// worst bounds a measure over a task; a pool that counts every retry tightens it.
func (c *chain) worst(size measure) float64 {
	bound := c.worstPath(size)
	if s := &c.settings; s.isSet(RetryPool) && s.values[LostUpdates] == 0 {
		dearestRetry := 0.0
		others := c.worstPath(func(l *link, kind EventKind, n int, multiplier float64) float64 {
			if kind != Retry {
				return size(l, kind, n, multiplier)
			}
			dearestRetry = max(dearestRetry, size(l, kind, n, multiplier))
			return 0
		})
		bound = min(bound, others+s.values[RetryPool]*dearestRetry)
	}
	return bound
}

// worstPath climbs every ladder to the top, and spends every restart at the
// end of the dearest phase.
func (c *chain) worstPath(size measure) float64 {
	var total, phase, dearestPhase float64
	for i := range c.links {
		l := &c.links[i]
		retries := 0.0
		for n := range l.retries {
			retries += size(l, Retry, n, 1)
		}
		transient := retries + float64(l.fallbacks)*size(l, Fallback, 0, l.fallbackCost)
		replans := float64(l.replans) * size(l, Replan, 0, l.replanCost*float64(l.replanned))
		ladder := transient + replans
		if l.policy == triage {
			ladder = max(transient, replans)
		}
		if l.resume == i {
			phase = 0
		}
		visit := size(l, FirstAttempt, 0, 1) + ladder
		total, phase = total+visit, phase+visit
		dearestPhase = max(dearestPhase, phase)
	}
	return total + float64(c.restarts)*dearestPhase
}
