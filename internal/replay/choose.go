package replay

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/agentodds/agentodds/internal/stats"
)

// A Choice is the policy that a search picks, with what to expect of it.
type Choice struct {
	// Result has the outcomes and the gain on tasks that it was not chosen on. What it uses is counted on all.
	*Result
	// Seen is its result on the tasks that it was chosen on, which flatters it.
	Seen *Result
}

// Choose picks the cheapest policy that reaches the target, or else the best.
//
// It judges the pick by cross-validation: the same rule chooses on half the tasks and is scored on the other half,
// both ways round, over seeded splits. The halves may pick better policies than this one, so it is never given more than it shows.
func (s *Search) Choose(target float64) Choice {
	seen := s.trials.bounded(s.policyOf(pick(s.scores(s.evenWeights()), target)))
	choice := Choice{Result: seen, Seen: seen}
	if s.Tasks < 2 { // none is left to hold out
		return choice
	}
	r := new(*seen)
	r.addOutcomes(s.heldOut(target))
	if r.Success.Value > seen.Success.Value {
		return choice
	}
	choice.Result = r
	gains := make([]float64, s.Tasks)
	for task := range gains {
		gains[task] = r.success[task] - s.trials.asRecorded(r.Agent, task).right
	}
	r.Gain = difference(gains)
	// A mean over many picks varies less from task to task than any one of them does.
	r.Success = noSurerThan(r.Success, seen.Success, 0)
	r.SilentWrong = noSurerThan(r.SilentWrong, seen.SilentWrong, 0)
	r.GivenUp = noSurerThan(r.GivenUp, seen.GivenUp, 0)
	r.Gain = noSurerThan(r.Gain, seen.Gain, -1)
	return choice
}

// AtWorst is the success to expect if the runs with no outcome were all wrong.
func (c Choice) AtWorst() float64 {
	if c.Bounds == nil {
		return c.Success.Value
	}
	return c.Success.Value - max(c.Seen.Success.Value-c.Bounds[0].Success.Value, 0)
}

// noSurerThan widens an interval to the reach of another, within a least value and 1.
func noSurerThan(e, other stats.Estimate, least float64) stats.Estimate {
	shift := e.Value - other.Value
	return e.Holding(max(other.Low+shift, least), min(other.High+shift, 1))
}

// heldOut gives each task its mean ending under the policies that were chosen without it.
func (s *Search) heldOut(target float64) []ending {
	const splits = 20
	all, random := make([]ending, s.Tasks), rand.New(rand.NewPCG(1, 1))
	for range splits {
		order := random.Perm(s.Tasks)
		for _, chosenOn := range [][]int{order[:s.Tasks/2], order[s.Tasks/2:]} {
			weights := make([]float64, s.Tasks)
			for _, task := range chosenOn {
				weights[task] = 1 / float64(len(chosenOn))
			}
			for task, e := range s.trials.endings(s.policyOf(pick(s.scores(weights), target))) {
				if weights[task] == 0 {
					all[task].add(&e, 1.0/splits)
					all[task].flagged += e.flagged / splits
				}
			}
		}
	}
	return all
}

// pick gives the place of the cheapest that reaches the target or, if none does, the most success. Of equals it takes the simplest.
func pick(scores []score, target float64) int {
	most := slices.MaxFunc(scores, func(a, b score) int { return cmp.Compare(a.success, b.success) }).success
	best := score{price: math.Inf(1)}
	for _, c := range scores {
		isCheaper, isAsCheap := c.price < best.price*(1-slack), c.price <= best.price*(1+slack)
		if c.success >= min(target, most)-slack && (isCheaper || isAsCheap && c.success > best.success+slack) {
			best = c
		}
	}
	return best.place
}
