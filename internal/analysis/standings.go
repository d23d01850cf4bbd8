package analysis

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/runs"
)

// Standings rank several sets of runs, the best first. Those that are apart, or have no outcomes, come last.
type Standings struct {
	Rows []Standing
	// Tasks counts those that the sets share, which the figures are of. It is 0 where each set goes by its own.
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
	// NoOutcome counts such runs, and AtWorst is the score with them as failures.
	NoOutcome int
	AtWorst   float64
	// IsApart says that it ran too few of the shared tasks to be ranked. Its figures are of its own.
	IsApart bool
	// TiedWithBest is true of the best, and of a set that a test cannot tell from it, or could not if the best's missing outcomes were failures.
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
	shared, apart := sharedByMost(sets)
	s.Tasks = len(shared)
	measure, sides := s.chooseUnit(sets), make([]side, len(sets))
	for i, set := range sets {
		set = withLost(set)
		row := Standing{Set: i, CostPerSuccess: math.NaN(), IsApart: apart[i]}
		if shared != nil && !row.IsApart {
			set.Runs = slices.DeleteFunc(slices.Clone(set.Runs), func(run *runs.Run) bool { return !shared[run.Task] })
		}
		sides[i] = sideOf(set)
		if s.Unit != "" {
			row.CostPerSuccess = sides[i].costPerSuccess(measure)
		}
		if set.TrialsFollowOutcomes() {
			sides[i] = sideOf(set.FirstTrials())
		}
		row.Success, row.Score, row.AtWorst = sides[i].mean(success), sides[i].mean(lead), sides[i].mean(orElse(lead, 0))
		row.NoOutcome = sides[i].count(func(run *runs.Run) bool { return run.Outcome == runs.NoOutcome })
		s.Rows = append(s.Rows, row)
	}
	slices.SortStableFunc(s.Rows, func(a, b Standing) int {
		return cmp.Or(cmp.Compare(one(a.IsApart), one(b.IsApart)), cmp.Compare(b.Score, a.Score), cmp.Compare(a.CostPerSuccess, b.CostPerSuccess))
	})
	for i, row := range s.Rows {
		beats := func(other Standing) bool {
			return !other.IsApart && other.AtWorst > row.Score && other.CostPerSuccess < row.CostPerSuccess
		}
		s.Rows[i].TiedWithBest = !row.IsApart && cannotBeTold(sides[s.Rows[0].Set], sides[row.Set], len(sets)-1)
		s.Rows[i].Dominated = !row.IsApart && slices.ContainsFunc(s.Rows, beats)
	}
	return s
}

// sharedByMost takes the sets with the most tasks first, and keeps the tasks that all of them ran. One that would leave
// under half of them is apart, unless no other is left. With no two that share a task, it gives none.
func sharedByMost(sets []*runs.Set) (shared map[string]bool, apart []bool) {
	tasks, order := make([]map[string]bool, len(sets)), make([]int, len(sets))
	for i, set := range sets {
		order[i], tasks[i] = i, map[string]bool{}
		for _, run := range set.Runs {
			tasks[i][run.Task] = true
		}
		delete(tasks[i], "")
	}
	slices.SortStableFunc(order, func(a, b int) int { return len(tasks[b]) - len(tasks[a]) })
	for _, least := range []int{(len(tasks[order[0]]) + 1) / 2, 1} {
		shared, apart = tasks[order[0]], make([]bool, len(sets))
		ranked := 0
		for _, i := range order {
			left := maps.Clone(shared)
			maps.DeleteFunc(left, func(task string, _ bool) bool { return !tasks[i][task] })
			apart[i] = len(left) < max(least, 1)
			if !apart[i] {
				shared = left
				ranked++
			}
		}
		if ranked > 1 && !slices.ContainsFunc(sets, (*runs.Set).Sampled) {
			return shared, apart
		}
	}
	return nil, make([]bool, len(sets))
}

// chooseUnit takes money, or else tokens.
func (s *Standings) chooseUnit(sets []*runs.Set) runs.Measure {
	allHave := func(m runs.Measure) bool {
		records := func(run *runs.Run) bool {
			_, recorded := run.Used(m)
			return recorded
		}
		return !slices.ContainsFunc(sets, func(set *runs.Set) bool { return !slices.ContainsFunc(set.Runs, records) })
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
	return numfmt.Tidy(sample.Mean())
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
	if ok && found.High < 0 {
		found, ok = c.difference(c.ofShares(), orElse(lead, 0), lead)
	}
	return ok && found.High >= 0
}
