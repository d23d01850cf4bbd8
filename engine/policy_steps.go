package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine/internal/exact"
	"github.com/agentodds/agentodds/internal/numfmt"
)

// ownRungs holds a policy's rung counts for single named steps. It is a string so that a policy can be a map
// key: one byte for each step and kind, holding the count plus 1, or 0 for no choice. It never ends in 0.
type ownRungs string

type rungChoice struct {
	step  int // among the named ones
	part  policyPart
	rungs int
}

func placeOf(step int, part policyPart) int { return step*len(rungParts) + int(part) }

func (o ownRungs) at(step int, part policyPart) (rungs int, chosen bool) {
	if i := placeOf(step, part); i < len(o) && o[i] > 0 {
		return int(o[i]) - 1, true
	}
	return 0, false
}

// with sets one choice; a count of -1 removes it.
func (o ownRungs) with(choice rungChoice) ownRungs {
	i := placeOf(choice.step, choice.part)
	bytes := make([]byte, max(len(o), i+1))
	copy(bytes, o)
	bytes[i] = byte(choice.rungs + 1)
	return ownRungs(strings.TrimRight(string(bytes), "\x00"))
}

func (o ownRungs) all(yield func(rungChoice) bool) {
	for i := range len(o) {
		if o[i] > 0 && !yield(rungChoice{i / len(rungParts), policyPart(i % len(rungParts)), int(o[i]) - 1}) {
			return
		}
	}
}

// describe gives "2 retries and 1 fallback at search; no retry at send".
func (o ownRungs) describe(named []Step) string {
	var steps []string
	for step := 0; placeOf(step, retryPart) < len(o); step++ {
		var rungs []string
		for _, part := range rungParts {
			if n, chosen := o.at(step, part); chosen {
				rungs = append(rungs, rungsInWords(part, n))
			}
		}
		if rungs != nil {
			steps = append(steps, strings.Join(rungs, " and ")+" at "+named[step].Name)
		}
	}
	return strings.Join(steps, "; ")
}

// A namedLoss is the share of tasks that are lost at a named step, with all its copies.
type namedLoss struct {
	step, position int // among the named ones, and of its first copy
	lost           float64
}

// worstFirst lists the named steps by the tasks that they lose.
func worstFirst(s *Settings, f *Figures) (steps []namedLoss) {
	position := 0
	for i, step := range s.named {
		loss := namedLoss{step: i, position: position}
		for n := range step.Repeat {
			loss.lost += f.lostAt(position + n)
		}
		loss.lost = numfmt.Tidy(loss.lost)
		steps = append(steps, loss)
		position += step.Repeat
	}
	slices.SortStableFunc(steps, func(a, b namedLoss) int { return cmp.Compare(b.lost, a.lost) })
	return steps
}

// stepsToTune lists the steps whose rungs are chosen one by one: the blind writes, then those that lose most.
// It is nil if scoring is too slow for that.
func stepsToTune(s *Settings, f *Figures) []int {
	const most, leastPolicies = 12, 100
	if len(s.named) < 2 || exact.Work(s.resolve()) > searchWork/leastPolicies {
		return nil
	}
	var blind, others []int
	for _, loss := range worstFirst(s, f) {
		if s.valueAt(&s.named[loss.step], Write) == writeBlind {
			blind = append(blind, loss.step)
		} else {
			others = append(others, loss.step)
		}
	}
	return append(blind, others...)[:min(len(s.named), most)]
}

// mostAt is the most rungs of a kind that a named step may have.
func (space policySpace) mostAt(step int, part policyPart) int {
	now, most := space.present.inherited(space.settings, step, part), int(keyTable[policyKeys[part]].Max)
	if space.asBuilt {
		return mostAsBuilt(part, now, most)
	}
	return most
}

// stepNeighbours have one rung more or less at one step.
func (space policySpace) stepNeighbours(p policy) (near []policy) {
	for _, step := range space.tuned {
		for _, part := range rungParts {
			now := p.rungsAt(space.settings, step, part)
			for _, rungs := range []int{now + 1, now - 1} {
				if !space.keeps(part) && rungs >= 0 && rungs <= space.mostAt(step, part) {
					near = append(near, policy{parts: p.parts, own: p.own.with(rungChoice{step, part, rungs})})
				}
			}
		}
	}
	return near
}

// nearestRungs drops the choices that change nothing, or that the space does not have.
func (space policySpace) nearestRungs(p policy) ownRungs {
	own := p.own
	for choice := range p.own.all {
		if choice.rungs == p.inherited(space.settings, choice.step, choice.part) || choice.rungs > space.mostAt(choice.step, choice.part) {
			own = own.with(rungChoice{choice.step, choice.part, -1})
		}
	}
	return own
}
