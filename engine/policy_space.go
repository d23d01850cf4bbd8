package engine

import (
	"fmt"
	"slices"

	"github.com/agentodds/agentodds/internal/numfmt"
)

// A policySpace is every policy that is legal and can differ from the others.
type policySpace struct {
	// most holds the most of each part: 0 for a rung that every step sets for itself.
	most     policy
	settings *Settings
}

func newPolicySpace(s *Settings) policySpace {
	space := policySpace{settings: s}
	for part, k := range policyKeys {
		if s.Unreached(k) < s.count(Steps) {
			space.most[part] = int(keyTable[k].Max)
		}
	}
	space.most[spacingPart] = s.count(Steps) - 1
	return space
}

// holds reports whether p is in the space.
func (space policySpace) holds(p policy) bool { return p == space.nearest(p) }

// nearest returns p within the bounds, and with the plain order if its own does nothing else.
func (space policySpace) nearest(p policy) policy {
	if p[spacingPart] > space.most[spacingPart] {
		p[spacingPart] = 0
	}
	for part := range p {
		p[part] = min(max(p[part], 0), space.most[part])
	}
	s := space.settings
	mayReplan := p[replanPart] > 0 || s.Unreached(Replans) > 0
	if float64(p[orderPart]) == replanFirst && !mayReplan ||
		float64(p[orderPart]) == triage && !s.uses(SharedCause) && !s.uses(Misclassify) && s.Unreached(Replans) == 0 {
		p[orderPart] = int(retryFirst)
	}
	return p
}

// ladders lists the policies with no checkpoint and no restart.
func (space policySpace) ladders() []policy {
	all := []policy{{}}
	for _, part := range []policyPart{retryPart, fallbackPart, replanPart, orderPart} {
		var longer []policy
		for _, p := range all {
			longer = append(longer, space.along(p, part)...)
		}
		all = longer
	}
	return slices.DeleteFunc(all, func(p policy) bool { return !space.holds(p) })
}

// along lists p with each value of one part.
func (space policySpace) along(p policy, part policyPart) (line []policy) {
	for value := range space.most[part] + 1 {
		line = append(line, p.with(part, value))
	}
	return line
}

// evenSpacing is the closest spacing that cuts the chain into no more than that many phases.
func (space policySpace) evenSpacing(phases int) int {
	phases = max(phases, 1)
	return (space.settings.count(Steps) + phases - 1) / phases
}

func (space policySpace) phases(p policy) int {
	if p[spacingPart] == 0 {
		return 1
	}
	return space.evenSpacing(p[spacingPart])
}

// starts are policies far apart: each order with light and heavy ladders, and with few and many checkpoints.
func (space policySpace) starts() (all []policy) {
	for _, every := range []int{1, 0, space.evenSpacing(6)} {
		for _, p := range []policy{
			{retryPart: 2, restartPart: 2},
			{retryPart: 1, fallbackPart: 2, restartPart: 5},
			space.most.with(orderPart, int(retryFirst)),
			{retryPart: 2, fallbackPart: 1, replanPart: 1, orderPart: int(triage), restartPart: 2},
			{replanPart: 2, orderPart: int(replanFirst), restartPart: 2},
			{},
		} {
			all = append(all, p.with(spacingPart, every))
		}
	}
	return all
}

// neighbours are a step from p: one more or less of a part, one rung in place
// of another, another order, or a checkpoint more or less.
func (space policySpace) neighbours(p policy) (near []policy) {
	for _, part := range countedParts {
		near = append(near, p.with(part, p[part]+1), p.with(part, p[part]-1))
	}
	phases := space.phases(p)
	for _, n := range []int{phases + 1, phases - 1, phases * 2, phases / 2, phases} {
		near = append(near, p.with(spacingPart, space.evenSpacing(n)))
	}
	near = append(near, p.with(spacingPart, p[spacingPart]+1), p.with(spacingPart, p[spacingPart]-1))
	near = append(near, space.along(p, orderPart)...)
	for _, less := range countedParts {
		for _, more := range countedParts {
			if less != more && p[less] > 0 {
				near = append(near, p.with(less, p[less]-1).with(more, p[more]+1))
			}
		}
	}
	return near
}

// lines are the policies that differ from p in one part, by any amount, but for uneven spacings.
func (space policySpace) lines(p policy) (far []policy) {
	for _, part := range countedParts {
		far = append(far, space.along(p, part)...)
	}
	for _, q := range space.along(p, spacingPart) {
		if q[spacingPart] == 0 || q[spacingPart] == space.evenSpacing(space.phases(q)) {
			far = append(far, q)
		}
	}
	return far
}

func (space policySpace) String() string {
	most := space.most
	return fmt.Sprintf("up to %d retries, %d fallbacks, %s and %d restarts, in each order, with any spacing of checkpoints",
		most[retryPart], most[fallbackPart], numfmt.Plural(most[replanPart], "replan", "replans"), most[restartPart])
}
