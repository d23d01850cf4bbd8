package clock

import (
	"github.com/agentodds/agentodds/engine/internal/chain"
	"github.com/agentodds/agentodds/engine/internal/task"
)

// mostCredits is what the retry budget starts with, and holds.
const mostCredits = 10

// rounding is the tolerance within which a token or a credit counts as whole.
const rounding = 1e-7

// A provider applies the circuit breaker, the incident and the rate limit, and holds the retry budget.
type provider struct {
	*Plan
	now  float64
	work int // calls that fell due, and tasks that left the queue

	bucket, tokens, filledAt float64
	credits                  float64
	refusalsInARow           int
	openUntil                float64

	healthStats healthStats
	timeline    *Timeline // may be nil
}

func newProvider(p *Plan) provider {
	bucket := max(1, p.Load.RateLimit*p.Load.RateWindow)
	return provider{Plan: p, bucket: bucket, tokens: bucket, credits: mostCredits, healthStats: newHealthStats(p)}
}

// Call implements task.Provider.
func (p *provider) Call() task.Answer {
	p.work++
	answer := p.answer()
	switch answer {
	case task.CircuitOpen:
	case task.Accepted:
		p.refusalsInARow = 0
		p.credits = min(p.credits+p.Load.RetryBudget, mostCredits)
	default:
		p.countRefusal()
	}
	p.healthStats.called(p.now, answer)
	p.timeline.called(p.now, answer)
	return answer
}

func (p *provider) answer() task.Answer {
	switch {
	case p.now < p.openUntil:
		return task.CircuitOpen
	case p.now >= p.DownFrom && p.now < p.DownUntil:
		return task.Down
	case p.Load.RateLimit == chain.Unset || p.takeToken():
		return task.Accepted
	}
	return task.OverLimit
}

func (p *provider) takeToken() bool {
	p.tokens += (p.now - p.filledAt) * p.Load.RateLimit
	p.filledAt = p.now
	if p.tokens > p.bucket {
		p.tokens = p.bucket
	}
	isWhole := p.tokens >= 1-rounding
	if isWhole || p.Load.RefusalsCount {
		p.tokens--
	}
	if p.tokens < -p.bucket {
		p.tokens = -p.bucket
	}
	return isWhole
}

func (p *provider) countRefusal() {
	p.refusalsInARow++
	if p.Load.Circuit != chain.Unset && p.refusalsInARow >= p.Load.Circuit {
		p.openUntil = p.now + p.Load.CircuitSeconds
		p.timeline.opened(p.now, p.openUntil)
	}
}

// TakeCredit implements task.Provider.
func (p *provider) TakeCredit() bool {
	if p.Load.RetryBudget == chain.Unset {
		return true
	}
	isWhole := p.credits >= 1-rounding
	if isWhole {
		p.credits--
	}
	return isWhole
}
