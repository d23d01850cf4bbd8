package engine

import (
	"cmp"
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/budget"
	"github.com/agentodds/agentodds/internal/numfmt"
)

// loadKeys are what the search may change under load, besides a policy's parts.
var loadKeys = [...]Key{CallRetries, Jitter, RetryBudget, Concurrency, Circuit, CircuitSeconds}

// loadChanges are by loadKeys. The zero value changes nothing.
type loadChanges [len(loadKeys)]loadChange

type loadChange struct {
	isMade bool
	value  float64
}

// withLoad gives one of the loadKeys a value.
func (p policy) withLoad(s *Settings, k Key, value float64) policy {
	change := loadChange{true, value}
	if value == s.values[k] {
		change = loadChange{}
	}
	p.load[slices.Index(loadKeys[:], k)] = change
	return p
}

func (all loadChanges) compare(other loadChanges) int {
	rank := func(c loadChange) float64 {
		if c.isMade {
			return c.value
		}
		return math.Inf(-1)
	}
	return slices.CompareFunc(all[:], other[:], func(a, b loadChange) int { return cmp.Compare(rank(a), rank(b)) })
}

// made yields each key that is changed, with its value.
func (all loadChanges) made(yield func(Key, float64) bool) {
	for i, change := range all {
		if change.isMade && !yield(loadKeys[i], change.value) {
			return
		}
	}
}

// complexity scores a changed number as 1, and a new budget, cap or circuit as 2.
func (all loadChanges) complexity() (weight int) {
	for k, value := range all.made {
		weight++
		if k.isOptional() && value != Unset && k != Circuit { // a circuit's time makes it two
			weight++
		}
	}
	return weight
}

// describe words the changes. s must have them applied.
func (all loadChanges) describe(s Settings) (words []string) {
	for k, value := range all.made {
		switch {
		case k == CircuitSeconds:
		case k == CallRetries && value == 0:
			words = append(words, "no call retry")
		case k == CallRetries:
			words = append(words, numfmt.Plural(int(value), "call retry", "call retries"))
		case k == Jitter:
			words = append(words, when(value == 0, "no ")+"jitter")
		case value == Unset:
			words = append(words, map[Key]string{RetryBudget: "no retry budget", Concurrency: "no cap on concurrency", Circuit: "no circuit"}[k])
		case k == RetryBudget:
			words = append(words, "a retry budget of "+k.Format(value))
		case k == Concurrency:
			words = append(words, "at most "+k.Format(value)+" tasks at once")
		default:
			words = append(words, "a circuit that opens for "+s.Format(CircuitSeconds)+" after "+k.Format(value)+" refusals")
		}
	}
	return words
}

// loadMoves returns the moves from a policy: another value of one of the loadKeys, or one more or less of a part.
func (j *searchJob) loadMoves() func(policy) []policy {
	s := &j.settings
	running := usuallyRunning(s)
	values := map[Key][]float64{Concurrency: {Unset, roundCap(1.15 * running), roundCap(triedHeadroom * running), roundCap(2 * running)}}
	if s.mayRefuse() {
		values[CallRetries] = []float64{0, 1, 2, 4, 6, 8}
		values[Jitter] = []float64{0, 1}
		values[RetryBudget] = []float64{Unset, triedBudget}
	}
	isFree := func(k Key) bool { return !slices.Contains(j.whole.kept, k) }
	return func(p policy) (near []policy) {
		for _, k := range loadKeys {
			for _, value := range append(values[k], s.values[k]) {
				if isFree(k) && values[k] != nil {
					near = append(near, p.withLoad(s, k, value))
				}
			}
		}
		if s.mayRefuse() && isFree(Circuit) && isFree(CircuitSeconds) {
			near = append(near, circuitsFor(s, p)...)
		}
		for _, part := range countedParts {
			near = append(near, p.with(part, p.parts[part]+1), p.with(part, p.parts[part]-1))
		}
		return append(near, p.with(keyPart, 1-p.parts[keyPart]), p.with(reviewPart, 1-p.parts[reviewPart]), p.with(spacingPart, 1-min(p.parts[spacingPart], 1)))
	}
}

// circuitsFor lists p with the circuit as it is set, with none, and with one and a fallback.
func circuitsFor(s *Settings, p policy) []policy {
	asSet := p.withLoad(s, Circuit, s.values[Circuit]).withLoad(s, CircuitSeconds, s.values[CircuitSeconds])
	guarded := asSet
	if !s.isSet(Circuit) {
		guarded = p.withLoad(s, Circuit, triedCircuit).withLoad(s, CircuitSeconds, triedCircuitSeconds)
	}
	return []policy{asSet, asSet.withLoad(s, Circuit, Unset), guarded.with(fallbackPart, max(p.parts[fallbackPart], 1))}
}

// underLoad adds what is known without a search to what a climb finds, if the runs are small enough for one.
func (j *searchJob) underLoad() (found findings) {
	const fewestPolicies = 8
	if fewestPolicies*fewestRuns*j.base.repeats.workEach <= loadClimbWork {
		found = j.climbUnderLoad()
	}
	for _, known := range j.knownPolicies() {
		if !slices.Contains(policiesOf(found.candidates), known.policy) {
			found.candidates = append(found.candidates, known)
			found.others = append(found.others, known)
		}
	}
	found.tried = max(found.tried, len(found.candidates))
	return found
}

// knownPolicies are the present one, and the levers that are policies.
func (j *searchJob) knownPolicies() []scoredPolicy {
	s := &j.settings
	known := []scoredPolicy{scoreOf(policyOf(*s), s, j.base)}
	for _, lever := range j.advice.Levers {
		p := policyOf(lever.Settings)
		for _, k := range loadKeys {
			p = p.withLoad(s, k, lever.Settings.values[k])
		}
		if !lever.AddsDuplicates && j.apply(p).Equal(lever.Settings) {
			known = append(known, scoreOf(p, s, lever.Figures))
		}
	}
	return known
}

// climbUnderLoad climbs from the present policy, first with nothing new built. Every policy is scored on the same
// few runs. It also tries the best policies for no load, combined with the best load settings found.
func (j *searchJob) climbUnderLoad() findings {
	const workEach, mostSteps = climbWork / 100, 4
	free := j.bestWithoutLimits()
	c := samplingClimber(j.whole, pairedSampler(j.ctx, workEach).onStream(climbStream), nil)
	goal, moves := j.then(cheaperOrSimpler), j.loadMoves()
	spaces := []policySpace{j.whole.withNothingNew(), j.whole}
	for i, space := range spaces {
		c.space = space
		c.stopAt = loadClimbWork * float64(i+1) / float64(len(spaces))
		tried := c.try([]policy{policyOf(j.settings)})
		for step := 0; step < budget.Scale(j.ctx, mostSteps, 2) && c.hasWorkLeft(); step++ {
			at := goal.best(tried)
			near := moves(at.policy)
			for _, p := range free {
				p.load = at.load
				if step > 0 && space.allows(p) {
					near = append(near, p)
				}
			}
			tried = append([]scoredPolicy{at}, c.try(near)...)
			j.meter.add(climbWork / mostSteps)
			j.tellBestSoFar(c)
		}
	}
	if j.ctx.Err() != nil {
		return findings{}
	}
	return j.confirm(c.all, nil)
}

// cheaperOrSimpler treats costs within the noise as equal, since few runs make that noise large.
func cheaperOrSimpler(a, b *scoredPolicy) bool {
	return a.policy != b.policy && simplestOfCheapest([]scoredPolicy{*b, *a}, meanCost).policy == a.policy
}
