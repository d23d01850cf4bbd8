package task

import (
	"math"
	"slices"

	"github.com/agentodds/agentodds/engine/internal/chain"
)

// Slack is how far a limit may be passed before it counts.
const Slack = 1e-9

// A Plan is what the rules work out once, for all tasks. It never changes.
type Plan struct {
	chain.Chain
	Odds []ClassOdds // in the order of the chain's classes
	// AtOnce says that a task may have several things under way, and so needs an Agenda.
	AtOnce bool

	order   []precedence // by step
	canSkip bool         // a clean step's cost and time are those of path, so it can be skipped

	path     []waypoint // before each step, and after the last
	redoCost []float64  // by step
	writes   []int      // the steps that write

	// A limit that is not set is one that cannot be reached.
	mostRetries                         int
	mostCost, economyAbove, mostSeconds float64
	hasLimits                           bool // there is a budget or a deadline
}

// A waypoint is a place on the path with no failure.
type waypoint struct {
	cost, seconds float64 // so far
	writes        int     // so far
	stillToPay    float64 // for the attempts and checks from here on
	saveCost      float64 // paid after the step that follows
}

// A precedence is a step's place among the others of its phase.
type precedence struct {
	awaits    int
	awaitedBy []int
	phaseEnd  int // the last step
}

// ClassOdds are the chances at each step for one class of task.
type ClassOdds struct {
	chain.Class
	Steps []StepOdds
}

// StepOdds are the chance that a step is stuck, and that an attempt fails if it is not.
type StepOdds struct{ Stuck, Fails float64 }

// NewPlan prepares a chain for its tasks.
func NewPlan(c *chain.Chain) *Plan {
	p := &Plan{Chain: *c, redoCost: c.RedoCosts()}
	p.AtOnce = c.Overlaps || c.HasBranches()
	p.canSkip = c.Snowball == 0 && !c.Any(func(r *chain.Rules) bool { return r.Review.IsSet || r.TimeSigma > 0 })
	p.setOrder()
	p.sumCleanPath()
	p.setLimits()
	for _, class := range c.Classes() {
		p.Odds = append(p.Odds, newClassOdds(c, class))
	}
	return p
}

func (p *Plan) setOrder() {
	p.order = make([]precedence, len(p.Links))
	phaseEnd := 0
	for i := range slices.Backward(p.Links) {
		if p.EndsPhase(i) {
			phaseEnd = i
		}
		p.order[i].phaseEnd = phaseEnd
		for _, before := range p.Awaited(i) {
			p.order[i].awaits++
			p.order[before].awaitedBy = append(p.order[before].awaitedBy, i)
		}
	}
}

func (p *Plan) sumCleanPath() {
	p.path = make([]waypoint, len(p.Links)+1)
	for i, l := range p.Links {
		before, after := &p.path[i], &p.path[i+1]
		before.saveCost = p.SaveCost(i)
		after.cost = before.cost + l.AttemptCost + l.CheckCost + before.saveCost
		after.seconds = before.seconds + l.AttemptSeconds
		if l.Write != chain.NoWrite {
			p.writes = append(p.writes, i)
		}
		after.writes = len(p.writes)
	}
	for i, l := range slices.Backward(p.Links) {
		p.path[i].stillToPay = p.path[i+1].stillToPay + l.FirstCost()
	}
}

func (p *Plan) setLimits() {
	never := math.Inf(1)
	p.mostRetries = math.MaxInt
	p.mostCost = never
	p.economyAbove = never
	p.mostSeconds = never
	if p.RetryPool != chain.Unset {
		p.mostRetries = p.RetryPool
	}
	if p.Budget != chain.Unset {
		p.mostCost = p.Budget + Slack
		p.economyAbove = p.Budget*(1-p.Reserve) + Slack
	}
	if p.Deadline != chain.Unset {
		p.mostSeconds = p.Deadline + Slack
	}
	p.hasLimits = p.Budget != chain.Unset || p.Deadline != chain.Unset
}

func newClassOdds(c *chain.Chain, class chain.Class) ClassOdds {
	odds := ClassOdds{Class: class, Steps: make([]StepOdds, len(c.Links))}
	failures := c.Failures(class)
	for i, l := range c.Links {
		q, step := failures.At(i), &odds.Steps[i]
		step.Stuck = q * l.SharedCause
		if step.Stuck < 1 {
			step.Fails = (q - step.Stuck) / (1 - step.Stuck)
		}
	}
	return odds
}
