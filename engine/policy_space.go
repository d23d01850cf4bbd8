package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
)

// A policySpace is every policy that is legal and can differ from the others.
type policySpace struct {
	settings *Settings
	present  policy
	kept     []Key
	// least and most bound each part but the backoff. A rung that every step sets for itself has 0.
	least, most policyParts
	backoffs    []int // the first is as it is set
	tuned       []int // the named steps whose rungs are chosen one by one
	asBuilt     bool  // it has no fallback, replan, review or key that the settings lack

	mostDuplicates float64 // a policy with a higher duplicateChance is left out once it is scored
}

func newPolicySpace(s *Settings, kept []Key) policySpace {
	now := policyOf(*s)
	space := policySpace{settings: s, present: now, kept: kept, backoffs: []int{0}, mostDuplicates: mostDuplicates(*s)}
	for _, part := range plainParts {
		switch k := policyKeys[part]; {
		case space.keeps(part):
			space.least[part] = now.parts[part]
			space.most[part] = now.parts[part]
		case part == spacingPart:
			space.most[part] = s.count(Steps) - 1
		case s.Unreached(k) < s.count(Steps):
			space.most[part] = int(keyTable[k].Max)
		}
	}
	if !space.keeps(reviewPart) && s.canAddReview() {
		space.most[reviewPart] = 1
	}
	if !space.keeps(keyPart) && s.has(Write, writeBlind) {
		space.most[keyPart] = 1
	}
	if !space.keeps(backoffPart) && s.Unreached(Backoff) < s.count(Steps) {
		space.backoffs = append(space.backoffs, otherBackoffs(s)...)
	}
	return space
}

// otherBackoffs are round waits from a small part of the longest outage to well past it.
func otherBackoffs(s *Settings) (parts []int) {
	longest := 0.0
	for _, l := range s.resolve().Links {
		longest = max(longest, l.Outage)
	}
	for _, times := range []float64{0, 1.0 / 16, 1.0 / 4, 1.0 / 2, 1, 2, 4} {
		wait := min(numfmt.Significant(times*longest, 2), keyTable[Backoff].Max)
		if longest > 0 && wait != s.values[Backoff] {
			parts = append(parts, int(wait*1000)+1)
		}
	}
	return slices.Compact(parts)
}

func (space policySpace) keeps(part policyPart) bool {
	return slices.Contains(space.kept, policyKeys[part])
}

// withNothingNew leaves out all that would have to be built.
func (space policySpace) withNothingNew() policySpace {
	space = space.withNoReviewAdded()
	space.asBuilt = true
	space.most[keyPart] = 0
	for _, part := range rungParts {
		space.most[part] = min(space.most[part], mostAsBuilt(part, space.settings.count(policyKeys[part]), space.most[part]))
	}
	return space
}

// mostAsBuilt allows more retries, and more replans where there is one. Each fallback is a tool of its own.
func mostAsBuilt(part policyPart, now, most int) int {
	if part == fallbackPart || part == replanPart && now == 0 {
		return now
	}
	return most
}

func (space policySpace) withNoReviewAdded() policySpace {
	space.most[reviewPart] = 0
	return space
}

// withStepsAlike drops the per-step choices.
func (space policySpace) withStepsAlike() policySpace {
	space.tuned = nil
	return space
}

// allows reports whether p needs nothing that the space lacks.
func (space policySpace) allows(p policy) bool {
	return !space.lacks(p, fallbackPart) && !space.lacks(p, replanPart) && !space.lacks(p, reviewPart) && !space.lacks(p, keyPart)
}

// lacks reports whether p has more of a part than both the space and the settings.
func (space policySpace) lacks(p policy, part policyPart) bool {
	for choice := range p.own.all {
		if choice.part == part && choice.rungs > space.mostAt(choice.step, part) {
			return true
		}
	}
	return p.parts[part] > max(space.most[part], space.present.parts[part])
}

// nearest clamps p to the space, and resets an order or a backoff that has no effect.
func (space policySpace) nearest(p policy) policy {
	n, s := &p.parts, space.settings
	if n[spacingPart] > space.most[spacingPart] {
		n[spacingPart] = 0
	}
	for part := range backoffPart {
		n[part] = min(max(n[part], space.least[part]), space.most[part])
	}
	p.own = space.nearestRungs(p)
	if !p.has(s, retryPart) {
		n[backoffPart] = 0
	}
	isPlain := float64(n[orderPart]) == replanFirst && !p.has(s, replanPart) ||
		float64(n[orderPart]) == triage && !s.uses(SharedCause) && !s.uses(Misclassify) && p.own == "" && s.Unreached(Replans) == 0
	if isPlain && !space.keeps(orderPart) {
		n[orderPart] = int(retryFirst)
	}
	return p
}

// ladders lists the policies with the fewest checkpoints and restarts.
func (space policySpace) ladders() []policy {
	all := []policy{{parts: space.least}}
	for _, part := range []policyPart{retryPart, fallbackPart, replanPart, orderPart, reviewPart, keyPart, backoffPart} {
		var longer []policy
		for _, p := range all {
			longer = append(longer, space.along(p, part)...)
		}
		all = longer
	}
	return slices.DeleteFunc(all, func(p policy) bool { return p != space.nearest(p) })
}

// along lists p with each value of one part.
func (space policySpace) along(p policy, part policyPart) (line []policy) {
	if part == backoffPart {
		for _, value := range space.backoffs {
			line = append(line, p.with(part, value))
		}
		return line
	}
	for value := space.least[part]; value <= space.most[part]; value++ {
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
	if p.parts[spacingPart] == 0 {
		return 1
	}
	return space.evenSpacing(p.parts[spacingPart])
}

// starts are policies far apart: each order with light and heavy ladders, and with few and
// many checkpoints. They have a review and keys if those can be added, and the heavy ones a long backoff.
func (space policySpace) starts() (all []policy) {
	longWait := space.backoffs[len(space.backoffs)*3/4]
	heaviest := policy{parts: space.most}.with(orderPart, int(retryFirst)).with(backoffPart, longWait)
	for _, every := range []int{1, 0, space.evenSpacing(6)} {
		for _, parts := range []policyParts{
			{retryPart: 2, restartPart: 2},
			{retryPart: 1, fallbackPart: 2, restartPart: 5},
			heaviest.parts,
			{retryPart: 2, fallbackPart: 1, replanPart: 1, orderPart: int(triage), restartPart: 2},
			{replanPart: 2, orderPart: int(replanFirst), restartPart: 2},
			{},
		} {
			all = append(all, policy{parts: parts}.with(spacingPart, every).with(reviewPart, space.most[reviewPart]).with(keyPart, space.most[keyPart]))
		}
	}
	return all
}

// neighbours are a step from p: one more or less of a part, one rung in place
// of another, another order or backoff, a checkpoint more or less, or no way back at all.
func (space policySpace) neighbours(p policy) []policy {
	near, n := space.stepNeighbours(p), p.parts
	for _, part := range countedParts {
		near = append(near, p.with(part, n[part]+1), p.with(part, n[part]-1))
	}
	phases := space.phases(p)
	for _, count := range []int{phases + 1, phases - 1, phases * 2, phases / 2, phases} {
		near = append(near, p.with(spacingPart, space.evenSpacing(count)))
	}
	near = append(near, p.with(spacingPart, n[spacingPart]+1), p.with(spacingPart, n[spacingPart]-1))
	near = append(near, p.with(restartPart, 0).with(spacingPart, 0))
	for _, part := range []policyPart{orderPart, reviewPart, keyPart, backoffPart} {
		near = append(near, space.along(p, part)...)
	}
	for _, less := range countedParts {
		for _, more := range countedParts {
			if less != more && n[less] > 0 {
				near = append(near, p.with(less, n[less]-1).with(more, n[more]+1))
			}
		}
	}
	return near
}

// lines lists the policies that differ from p in one part by any amount, skipping uneven spacings.
func (space policySpace) lines(p policy) (far []policy) {
	for _, part := range countedParts {
		far = append(far, space.along(p, part)...)
	}
	for _, q := range space.along(p, spacingPart) {
		if every := q.parts[spacingPart]; every == 0 || every == space.evenSpacing(space.phases(q)) {
			far = append(far, q)
		}
	}
	return far
}

func (space policySpace) String() string {
	var counts []string
	for _, part := range rungParts {
		if !space.keeps(part) {
			counts = append(counts, rungsInWords(part, int(keyTable[policyKeys[part]].Max)))
		}
	}
	if !space.keeps(restartPart) {
		counts = append(counts, fmt.Sprint(maxRestarts, " restarts"))
	}
	loaded := space.settings.isSet(Arrivals)
	scope := withoutBlanks([]string{
		cmp.Or(when(counts != nil, "up to "+text.List(counts, "and")), "the present counts"),
		when(!space.keeps(orderPart), "in each order"),
		when(!space.keeps(spacingPart), "with any spacing of checkpoints"),
		when(loaded, "with a few values of call retries, jitter, retry budget, concurrency and circuit"),
		when(space.most[reviewPart] > 0, "with a review added or not"),
		when(space.most[keyPart] > 0, "with the blind writes keyed or not"),
		when(len(space.backoffs) > 1, "with "+numfmt.Count(len(space.backoffs))+" backoffs"),
		when(space.tuned != nil, "with "+numfmt.Count(len(space.tuned))+" steps tuned one by one"),
	})
	return strings.Join(scope, ", ")
}
