package engine

import (
	"math"
	"slices"
)

// aims are what a policy must do: reach the target, and keep to every other objective that is set.
type aims struct {
	target float64
	others []aim
	// lossesAim is the success that the policy of least loss must have: the target, if that is an objective.
	lossesAim float64
}

// An aim is an objective other than success.
type aim struct {
	objectiveRule
	key   Key
	limit float64
}

// How much of its interval a simulated figure is given or docked, when it is held to an aim.
const (
	atBest  = -1
	atWorst = 1
)

func aimsOf(s *Settings, target float64) aims {
	a := aims{target: target}
	if s.isSet(SLOSuccess) {
		a.lossesAim = target
	}
	for _, k := range keyOrder {
		rule := keyTable[k].objective
		if keyTable[k].Goal != "" && k != SLOSuccess && s.isSet(k) && (s.Timed() || !rule.figure.IsTime()) {
			a.others = append(a.others, aim{rule, k, s.values[k]})
		}
	}
	return a
}

// quickOnes leaves the others out.
func (a aims) quickOnes() aims {
	a.others = slices.DeleteFunc(slices.Clone(a.others), func(other aim) bool { return other.figure != SilentWrong })
	return a
}

// butSuccess has no target.
func (a aims) butSuccess() aims {
	a.target = 0
	return a
}

// forLosses are the aims of the policy of least loss.
func (a aims) forLosses() aims {
	a.target = a.lossesAim
	return a
}

// doubted moves an estimate towards its low end, or with a negative doubt towards its high end.
func doubted(e Estimate, doubt float64) float64 {
	if doubt < 0 {
		return e.Value - doubt*(e.High-e.Value)
	}
	return e.Value - doubt*(e.Value-e.Low)
}

// miss is 0 for a figure that keeps to the aim, and up to 1 for one that does not, or is not known.
func (a aim) miss(e Estimate, doubt float64) float64 {
	if a.isCeiling {
		doubt = -doubt
	}
	value := doubted(e, doubt)
	switch {
	case math.IsNaN(value) || math.IsInf(value, 0):
		return 1
	case a.judge(exactly(value), a.limit) == Met:
		return 0
	}
	return math.Abs(value-a.limit) / (math.Abs(value) + a.limit)
}

// missed sums the misses of the aims other than success. A system that is not Sound is one.
func (a aims) missed(p *scoredPolicy, doubt float64) (sum float64) {
	if p.figures != nil && !p.figures.load.Sound() {
		sum++
	}
	for _, other := range a.others {
		sum += other.miss(p.of(other.figure), doubt)
	}
	return sum
}

func (a aims) areMet(p *scoredPolicy, doubt float64) bool {
	return meets(doubted(p.success, doubt), a.target) && a.missed(p, doubt) == 0
}

// meeting keeps the policies that meet all the aims.
func (a aims) meeting(all []scoredPolicy, doubt float64) []scoredPolicy {
	return keep(all, func(p scoredPolicy) bool { return a.areMet(&p, doubt) })
}

// then ranks the policies that meet the aims by a further goal. Below them come those
// that reach the target, by how far they miss the rest, and last the others, by success.
func (a aims) then(goal ranking) ranking {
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

// winner is the cheapest policy whose whole intervals meet the aims, or else the closest; there must be one.
func (a aims) winner(all []scoredPolicy) scoredPolicy {
	if meeting := a.meeting(all, atWorst); meeting != nil {
		return simplestOfCheapest(meeting, meanCost)
	}
	return a.closest(all)
}

// closest has the most success that the other aims allow or, if they allow none, the most of all.
func (a aims) closest(all []scoredPolicy) scoredPolicy {
	if within := a.butSuccess().meeting(all, atWorst); within != nil {
		all = within
	}
	return mostSuccessful(all)
}

// leastLoss has the lowest cost with losses, of those that meet its aims if any does.
func (a aims) leastLoss(all []scoredPolicy) scoredPolicy {
	if meeting := a.forLosses().meeting(all, atWorst); meeting != nil {
		all = meeting
	}
	return simplestOfCheapest(all, costWithLosses)
}
