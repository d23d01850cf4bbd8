package analysis

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/runs"
)

// Standings rank several sets of runs, the best first. Those with no outcomes come last.
type Standings struct {
	Rows []Standing
	// Tasks counts those that all the sets ran, which the figures are of. It is 0 where each set goes by its own.
	Tasks int
	// Unit is that of the costs, or "" unless all the sets have them in one.
	Unit string
	// ByScore says that some runs have partial scores, so that the mean score leads.
	ByScore bool
}

// A Standing is one set's means over tasks. A figure that it lacks is NaN.
type Standing struct {
	// Set is its place among those that were ranked.
	Set            int
	Success, Score float64
	CostPerSuccess float64
	// TiedWithBest is true of the best, and of a set that a test cannot tell from it.
	TiedWithBest bool
	// Dominated says that another set has both more success and a lower cost for each.
	Dominated bool
}

// Rank is nil with fewer than two sets.
func Rank(sets []*runs.Set) *Standings {
	if len(sets) < 2 {
		return nil
	}
	s := &Standings{ByScore: slices.ContainsFunc(sets, (*runs.Set).HasPartialScores)}
	sets, s.Tasks = onSharedTasks(sets)
	measure := s.chooseUnit(sets)
	sides := make([]side, len(sets))
	for i, set := range sets {
		sides[i] = sideOf(set)
		row := Standing{Set: i, CostPerSuccess: math.NaN()}
		if s.Unit != "" {
			row.CostPerSuccess = sides[i].costPerSuccess(measure)
		}
		if set.TrialsFollowOutcomes() {
			sides[i] = sideOf(set.FirstTrials())
		}
		row.Success, row.Score = sides[i].mean(success), sides[i].mean(lead)
		s.Rows = append(s.Rows, row)
	}
	slices.SortStableFunc(s.Rows, func(a, b Standing) int { return cmp.Compare(numfmt.Tidy(b.Score), numfmt.Tidy(a.Score)) })
	for i := range s.Rows {
		row := &s.Rows[i]
		row.TiedWithBest = cannotBeTold(sides[s.Rows[0].Set], sides[row.Set], len(sets)-1)
		row.Dominated = slices.ContainsFunc(s.Rows, func(other Standing) bool {
			return numfmt.Tidy(other.Score) > numfmt.Tidy(row.Score) && other.CostPerSuccess < row.CostPerSuccess
		})
	}
	return s
}

// onSharedTasks keeps the tasks that every set with outcomes has one for, unless those are under half of any set's.
func onSharedTasks(sets []*runs.Set) (_ []*runs.Set, tasks int) {
	setsWith, judgedSets, most := map[string]int{}, 0, 0
	for _, set := range sets {
		own := map[string]bool{}
		for _, run := range set.Runs {
			if run.Outcome != runs.NoOutcome && run.Task != "" && !own[run.Task] {
				own[run.Task] = true
				setsWith[run.Task]++
			}
		}
		judgedSets += int(one(slices.ContainsFunc(set.Runs, func(run *runs.Run) bool { return run.Outcome != runs.NoOutcome })))
		most = max(most, len(own))
	}
	maps.DeleteFunc(setsWith, func(_ string, count int) bool { return count < judgedSets })
	if len(setsWith) == 0 || 2*len(setsWith) < most || slices.ContainsFunc(sets, (*runs.Set).Sampled) {
		return sets, 0
	}
	shared := make([]*runs.Set, len(sets))
	for i, set := range sets {
		shared[i] = set.Named(set.Name)
		shared[i].Runs = slices.DeleteFunc(slices.Clone(set.Runs), func(run *runs.Run) bool { return setsWith[run.Task] == 0 })
	}
	return shared, len(setsWith)
}

// chooseUnit takes money, or else tokens.
func (s *Standings) chooseUnit(sets []*runs.Set) runs.Measure {
	allHave := func(m runs.Measure) bool {
		records := func(run *runs.Run) bool {
			_, recorded := run.Used(m)
			return recorded
		}
		return !slices.ContainsFunc(sets, func(set *runs.Set) bool { return len(set.Runs) > 0 && !slices.ContainsFunc(set.Runs, records) })
	}
	if units := Currencies(sets...); len(units) == 1 && allHave(runs.Money) {
		s.Unit = units[0]
		return runs.Money
	}
	if allHave(runs.Tokens) {
		s.Unit = "tokens"
	}
	return runs.Tokens
}

func (s side) mean(of figure) float64 {
	sample := s.sample(of)
	if len(sample.Values) == 0 {
		return math.NaN()
	}
	return sample.Mean()
}

// costPerSuccess is infinite for a set that never succeeds.
func (s side) costPerSuccess(m runs.Measure) float64 {
	var spent spending
	withAll := s.set.Sampled() || s.set.TrialsFollowOutcomes()
	for _, trials := range s.tasks {
		if priced := task(trials).priced(m); len(priced) > 0 {
			spent.add(priced, m, withAll)
		}
	}
	return spent.price()
}

// cannotBeTold tests as Compare does, corrected for that many comparisons.
func cannotBeTold(best, other side, comparisons int) bool {
	c := pairing{before: best, after: other, count: comparisons}
	if !best.set.Sampled() && !other.set.Sampled() {
		c.shared = sharedTasks(best, other)
	}
	found, ok := c.difference(c.ofShares(), lead, lead)
	return ok && found.High >= 0
}
