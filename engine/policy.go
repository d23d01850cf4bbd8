package engine

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine/internal/exact"
	"github.com/agentodds/agentodds/internal/numfmt"
)

// A policy is the settings that the search may change.
type policy struct {
	parts policyParts
	own   ownRungs
	load  loadChanges
}

type policyParts [partCount]int

type policyPart int

const (
	retryPart policyPart = iota
	fallbackPart
	replanPart
	orderPart
	spacingPart
	restartPart
	reviewPart  // 1 if one is added
	keyPart     // 1 if the blind writes are keyed
	backoffPart // in milliseconds, plus 1; 0 is as it is set
	partCount
)

var policyKeys = [partCount]Key{
	retryPart: Retries, fallbackPart: Fallbacks, replanPart: Replans, orderPart: Policy,
	spacingPart: Checkpoint, restartPart: Restarts, reviewPart: ReviewRecall, keyPart: Write, backoffPart: Backoff,
}

var (
	rungParts = []policyPart{retryPart, fallbackPart, replanPart}
	// countedParts say how many of something there are.
	countedParts = []policyPart{retryPart, fallbackPart, replanPart, restartPart}
	// plainParts hold their keys' values.
	plainParts = []policyPart{retryPart, fallbackPart, replanPart, orderPart, spacingPart, restartPart}
)

func policyOf(s Settings) (p policy) {
	for _, part := range plainParts {
		p.parts[part] = s.count(policyKeys[part])
	}
	return p
}

func (p policy) with(part policyPart, value int) policy {
	p.parts[part] = value
	return p
}

func (p policy) compare(other policy) int {
	if order := slices.Compare(p.parts[:], other.parts[:]); order != 0 {
		return order
	}
	return cmp.Or(strings.Compare(string(p.own), string(other.own)), p.load.compare(other.load))
}

func (p policy) backoff() float64 { return float64(p.parts[backoffPart]-1) / 1000 }

// apply returns s with the policy's values. They become certain, except for the kept keys.
func (p policy) apply(s Settings, kept ...Key) Settings {
	set := func(k Key, value float64) {
		s.values[k] = value
		if s.doubts[k].Open() && !slices.Contains(kept, k) {
			s = s.Certain(k)
		}
	}
	for _, part := range plainParts {
		set(policyKeys[part], float64(p.parts[part]))
	}
	if p.parts[reviewPart] > 0 {
		s = s.withAddedReview()
	}
	if p.parts[keyPart] > 0 {
		s = s.everywhere(Write, keyIfBlind)
	}
	if p.parts[backoffPart] > 0 {
		set(Backoff, p.backoff())
	}
	for k, value := range p.load.made {
		set(k, value)
	}
	if p.own != "" {
		s.named = slices.Clone(s.named)
	}
	for choice := range p.own.all {
		step, k := &s.named[choice.step], policyKeys[choice.part]
		own := map[Key]float64{}
		maps.Copy(own, step.Own)
		own[k] = float64(choice.rungs)
		step.Own = own
		step.Doubts = doubts(step.Doubts).with(k, certainly(own[k]))
	}
	return s
}

// inherited is how many rungs of a kind a named step has, unless the policy chooses for that step.
func (p policy) inherited(s *Settings, step int, part policyPart) int {
	if value, own := s.named[step].Own[policyKeys[part]]; own {
		return int(value)
	}
	return p.parts[part]
}

// rungsAt is how many rungs of a kind a named step has.
func (p policy) rungsAt(s *Settings, step int, part policyPart) int {
	if rungs, chosen := p.own.at(step, part); chosen {
		return rungs
	}
	return p.inherited(s, step, part)
}

// has reports whether some step has a rung of that kind.
func (p policy) has(s *Settings, part policyPart) bool {
	for step := range s.named {
		if p.rungsAt(s, step, part) > 0 {
			return true
		}
	}
	return s.named == nil && p.parts[part] > 0
}

// complexity scores how much there is to build: a new tool counts double a raised count, and each named step
// needs its own tools.
func (p policy) complexity(s *Settings) int {
	counts := p.parts[retryPart] + p.parts[restartPart] + min(p.parts[backoffPart], 1) + p.parts[keyPart]
	for choice := range p.own.all {
		counts += 2 // a per-step exception is more to maintain than a count
		if choice.part == retryPart {
			counts += max(choice.rungs-p.inherited(s, choice.step, retryPart), 0)
		}
	}
	tools := min(p.parts[orderPart], 1) + min(p.parts[spacingPart], 1) + p.parts[reviewPart]
	if s.named == nil {
		tools += p.parts[fallbackPart] + p.parts[replanPart]
	}
	for step := range s.named {
		tools += p.rungsAt(s, step, fallbackPart) + p.rungsAt(s, step, replanPart)
	}
	return counts + 2*tools + p.load.complexity()
}

func rungsInWords(part policyPart, n int) string {
	names := [...][2]string{retryPart: {"retry", "retries"}, fallbackPart: {"fallback", "fallbacks"}, replanPart: {"replan", "replans"}}[part]
	if n == 0 {
		return "no " + names[0]
	}
	return numfmt.Plural(n, names[0], names[1])
}

// describe lists the policy's parts. An empty policy is not called "no recovery", since that figure ignores
// false alarms, limits and the steps' own rungs.
func (p policy) describe(s *Settings) string {
	n := &p.parts
	var parts []string
	if n[keyPart] > 0 {
		parts = append(parts, "a key on "+s.BlindWritesInWords())
	}
	for _, part := range rungParts {
		parts = append(parts, when(n[part] > 0, rungsInWords(part, n[part])))
	}
	parts = append(parts,
		when(n[backoffPart] > 0, "a backoff of "+Backoff.Format(p.backoff())),
		when(float64(n[orderPart]) != retryFirst, orderInWords(float64(n[orderPart]))),
		when(n[restartPart] > 0, numfmt.Plural(n[restartPart], "restart", "restarts")),
		when(n[spacingPart] > 0, "a checkpoint every "+strings.TrimPrefix(numfmt.Plural(n[spacingPart], "step", "steps"), "1 ")),
		when(n[reviewPart] > 0, "a review "+p.apply(*s).whereReviewed()),
	)
	parts = append(withoutBlanks(parts), p.load.describe(p.apply(*s))...)
	byStep, dropped := p.own.describe(s.named), strings.Join(p.dropped(s), ", ")
	switch bare := p.apply(*s); {
	case byStep != "":
		return strings.Join(withoutBlanks([]string{strings.Join(parts, ", "), byStep, when(dropped != "", "otherwise "+dropped)}), "; ")
	case len(parts) > 0:
		return strings.Join(withoutBlanks(append(parts, dropped)), ", ")
	case bare.uses(Retries) || bare.uses(Fallbacks) || bare.uses(Replans):
		return "only the steps' own recovery"
	}
	return "give up at the first flag"
}

// dropped names what the policy removes from the settings.
func (p policy) dropped(s *Settings) (words []string) {
	now := policyOf(*s)
	for part, name := range [...]string{retryPart: "retry", fallbackPart: "fallback", replanPart: "replan", spacingPart: "checkpoint", restartPart: "restart"} {
		if name != "" && now.parts[part] > 0 && p.parts[part] == 0 {
			words = append(words, "no "+name)
		}
	}
	return words
}

// orderInWords says what triage is, since its name does not.
func orderInWords(order float64) string {
	if order == triage {
		return "by diagnosis (triage)"
	}
	return Policy.Format(order)
}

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
