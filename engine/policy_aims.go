package engine

import (
	"math"
	"slices"
)

// constraints are what a policy must do: reach the target, and meet every other objective that is set.
type constraints struct {
	target float64
	others []constraint
	// lossTarget is the success that the policy of least loss must have: the target, if that is an objective.
	lossTarget float64
}

// A constraint is an objective other than success.
type constraint struct {
	objectiveRule
	key   Key
	limit float64
}

// How many margins of error count against a simulated figure when it is judged.
const (
	atBest  = -1
	atWorst = 1
)

func constraintsOf(s *Settings, target float64) constraints {
	a := constraints{target: target}
	if s.isSet(SLOSuccess) {
		a.lossTarget = target
	}
	for _, k := range keyOrder {
		rule := keyTable[k].objective
		if keyTable[k].Goal != "" && k != SLOSuccess && s.isSet(k) && (s.Timed() || !rule.figure.IsTime()) {
			a.others = append(a.others, constraint{rule, k, s.values[k]})
		}
	}
	return a
}

// exactOnly keeps the constraints whose figure exactScores gives.
func (a constraints) exactOnly() constraints {
	a.others = slices.DeleteFunc(slices.Clone(a.others), func(other constraint) bool { return other.figure != SilentWrong })
	return a
}

// withoutTarget drops the target.
func (a constraints) withoutTarget() constraints {
	a.target = 0
	return a
}

// forLosses returns the constraints on the policy of least loss.
func (a constraints) forLosses() constraints {
	a.target = a.lossTarget
	return a
}

// shifted is the value moved that many margins towards its low end or, if negative, towards its high end.
func shifted(e Estimate, margins float64) float64 {
	if margins < 0 {
		return e.Value - margins*(e.High-e.Value)
	}
	return e.Value - margins*(e.Value-e.Low)
}

// miss is the relative violation: 0 if the constraint is met, up to 1 if not or if the figure is unknown.
func (a constraint) miss(e Estimate, margins float64) float64 {
	if a.isCeiling {
		margins = -margins
	}
	value := shifted(e, margins)
	switch {
	case math.IsNaN(value) || math.IsInf(value, 0):
		return 1
	case a.judge(exactly(value), a.limit) == Met:
		return 0
	}
	return math.Abs(value-a.limit) / (math.Abs(value) + a.limit)
}

// missed sums the violations other than of success. A system that is not Sound adds 1.
func (a constraints) missed(p *scoredPolicy, margins float64) (sum float64) {
	if p.figures != nil && !p.figures.load.Sound() {
		sum++
	}
	for _, other := range a.others {
		sum += other.miss(p.of(other.figure), margins)
	}
	return sum
}

func (a constraints) areMet(p *scoredPolicy, margins float64) bool {
	return meets(shifted(p.success, margins), a.target) && a.missed(p, margins) == 0
}

// meeting keeps the policies that meet all the constraints.
func (a constraints) meeting(all []scoredPolicy, margins float64) []scoredPolicy {
	return keep(all, func(p scoredPolicy) bool { return a.areMet(&p, margins) })
}

// then ranks first the policies that meet the constraints, by goal; then those that reach the target, by their
// violations; and then the rest, by success.
func (a constraints) then(goal ranking) ranking {
	return func(p, q *scoredPolicy) bool {
		pReaches, qReaches := meets(p.success.Low, a.target), meets(q.success.Low, a.target)
		switch {
		case pReaches != qReaches:
			return pReaches
		case !pReaches:
			return moreSuccess(p, q)
		}
		if pMisses, qMisses := a.missed(p, atWorst), a.missed(q, atWorst); pMisses != qMisses {
			return pMisses < qMisses
		}
		return goal(p, q)
	}
}

// winner is the cheapest policy whose whole intervals meet the constraints, or else the closest; there must be one.
func (a constraints) winner(all []scoredPolicy) scoredPolicy {
	if meeting := a.meeting(all, atWorst); meeting != nil {
		return simplestOfCheapest(meeting, meanCost)
	}
	return a.closest(all)
}

// closest has the most success that the other aims allow or, if they allow none, the most of all.
func (a constraints) closest(all []scoredPolicy) scoredPolicy {
	if within := a.withoutTarget().meeting(all, atWorst); within != nil {
		all = within
	}
	return mostSuccessful(all)
}

// leastLoss has the lowest cost with losses, of those that meet its constraints if any does.
func (a constraints) leastLoss(all []scoredPolicy) scoredPolicy {
	if meeting := a.forLosses().meeting(all, atWorst); meeting != nil {
		all = meeting
	}
	return simplestOfCheapest(all, costWithLosses)
}
