package clock

import (
	"cmp"
	"math"

	"github.com/agentodds/agentodds/engine/internal/chain"
	"github.com/agentodds/agentodds/engine/internal/task"
	"github.com/agentodds/agentodds/internal/stats"
)

// Health is how the system as a whole fared in one run. docs/model.md gives the rules.
type Health struct {
	// Storm says that retries kept a provider refusing that could have served every task.
	Storm bool
	// Recovery is the seconds from the end of the incident until the system was back to normal.
	// It is infinite if that was not before the last arrival, and NaN if no incident had ended by then.
	Recovery float64
	// Refused and Queued are the shares of calls and of tasks, shortly before the incident is due.
	Refused, Queued float64
	// Hold is the mean seconds for which the last tasks ran, not counting the queue.
	// It is NaN if any of them met its deadline, which bounds a queue.
	Hold float64
	// Crowded says that tasks waited because of the bound on memory.
	Crowded bool
}

// healthStats accumulates what Health needs, in constant memory.
type healthStats struct {
	*Plan
	refusals, waits cusum
	anyWaited       bool

	// These cover the last tenth of the arrivals.
	arrivals              int
	lastFrom, lastStart   float64
	lastArrival           float64
	sent, refused         lateCount
	firstLateTask         int
	earlyHolds, lateHolds stats.Moments
}

// A lateCount counts from the start of the last tenth of the arrivals: so far, and as of the latest arrival.
type lateCount struct{ soFar, byLastArrival int }

func newHealthStats(p *Plan) healthStats {
	const ofRefusals, ofWaits = 0.2, 0.5
	return healthStats{
		Plan: p, refusals: cusum{margin: ofRefusals}, waits: cusum{margin: ofWaits},
		lastFrom: math.Inf(1), firstLateTask: p.Tasks - p.Tasks/10,
	}
}

// A cusum finds when an event stopped being more common than before the incident: at the peak of its
// cumulative excess over a threshold. The threshold is margin of the way from the old rate to 1.
type cusum struct {
	margin        float64
	before, usual float64 // how many were seen then, and their share
	excess, peak  float64
	endedAt       float64
}

func (s *cusum) note(p *Plan, now float64, happened bool) {
	count := 0.0
	if happened {
		count = 1
	}
	switch {
	case now >= p.DownUntil:
		s.excess += count - (s.usual + s.margin*(1-s.usual))
		if s.excess > s.peak {
			s.peak = s.excess
			s.endedAt = now
		}
	case now < p.DownFrom && now >= p.DownFrom/2: // a system that starts idle takes time to be as it usually is
		s.before++
		s.usual += (count - s.usual) / s.before
	}
}

func (v *healthStats) called(now float64, answer task.Answer) {
	v.refusals.note(v.Plan, now, answer != task.Accepted)
	if now < v.lastFrom {
		return
	}
	if answer == task.OverLimit {
		v.refused.soFar++
	}
	if answer == task.OverLimit || answer == task.Accepted {
		v.sent.soFar++
	}
}

// arrived is called as a task leaves the queue.
func (v *healthStats) arrived(at, queued float64) {
	v.waits.note(v.Plan, at, queued > 0)
	v.anyWaited = v.anyWaited || queued > 0
	v.arrivals++
	if v.arrivals == v.firstLateTask {
		v.lastFrom = at + queued
	}
	v.lastArrival = at
	v.lastStart = at + queued
	v.sent.byLastArrival = v.sent.soFar
	v.refused.byLastArrival = v.refused.soFar
}

func (v *healthStats) ended(f *runningTask) {
	held := f.Clock - f.Queued
	if f.Clock == v.Deadline {
		held = math.NaN()
	}
	if f.number >= v.firstLateTask {
		v.lateHolds.Add(held, 1)
	} else {
		v.earlyHolds.Add(held, 1)
	}
}

func (s *system) health() Health {
	v := &s.healthStats
	holds := cmp.Or(v.lateHolds, v.earlyHolds) // a run that was cut has no late tasks
	h := Health{Storm: v.isStorm(), Recovery: math.NaN(), Refused: v.refusals.usual, Queued: v.waits.usual, Hold: holds.Sum / float64(holds.N)}
	h.Crowded = v.anyWaited && v.MostRunning != v.Load.Concurrency
	switch over := max(v.refusals.endedAt, v.waits.endedAt, v.DownUntil); {
	case v.Load.Downtime == 0 || v.DownUntil >= v.lastArrival:
	case h.Storm || over >= v.lastArrival:
		h.Recovery = math.Inf(1)
	default:
		h.Recovery = over - v.DownUntil
	}
	return h
}

// isStorm looks at the last tenth of the arrivals: most calls were refused, and more were sent than the limit,
// though the tasks' real need is within it.
func (v *healthStats) isStorm() bool {
	const leastCalls = 20
	limit, sent := v.Load.RateLimit, v.sent.byLastArrival
	return limit != chain.Unset && v.Need <= limit && sent >= leastCalls && 2*v.refused.byLastArrival > sent && float64(sent) > limit*(v.lastStart-v.lastFrom)
}
