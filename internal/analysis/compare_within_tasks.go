package analysis

import (
	"cmp"
	"maps"
	"slices"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/text"
)

// fallWithinTasks asks about these very tasks, where the sign flips ask about others like them.
func (c pairing) fallWithinTasks(of figure) *Fall {
	if c.shared == nil {
		return nil
	}
	strata := c.strata(of, of)
	fall := &Fall{P: min(stats.FallWithin(strata)*float64(c.count), 1), Verdict: Undecided}
	if fall.P < level/2 {
		fall.Verdict = Worse
	}
	return fall
}

func (c pairing) strata(ofBefore, ofAfter figure) []stats.Stratum {
	strata := make([]stats.Stratum, len(c.shared))
	for i, pair := range c.shared {
		strata[i] = stats.Stratum{Before: pair[0].values(ofBefore), After: pair[1].values(ofAfter)}
	}
	return strata
}

// pOfUnequalTrials is the two-sided test within tasks, or 0 where each task has as many trials in both sets. Otherwise
// sign flips alone mislead: one trial of a good agent is nearly always above the mean of twenty.
func (c pairing) pOfUnequalTrials(ofBefore, ofAfter figure, isRise bool) float64 {
	strata := c.strata(ofBefore, ofAfter)
	if !slices.ContainsFunc(strata, func(s stats.Stratum) bool { return len(s.Before) != len(s.After) }) {
		return 0
	}
	if isRise {
		for i, s := range strata {
			strata[i] = stats.Stratum{Before: s.After, After: s.Before}
		}
	}
	return min(2*stats.FallWithin(strata), 1)
}

// broken names the tasks whose lead fell by half as much as any, or more. The largest falls come first.
func (c pairing) broken() List[string] {
	type fall struct {
		task string
		by   float64
	}
	var falls []fall
	for _, pair := range c.shared {
		before, weightBefore := pair[0].mean(lead)
		after, weightAfter := pair[1].mean(lead)
		if weightBefore > 0 && weightAfter > 0 && after < before {
			falls = append(falls, fall{TaskName(pair[0]), before - after})
		}
	}
	slices.SortFunc(falls, func(a, b fall) int { return cmp.Or(cmp.Compare(b.by, a.by), text.CompareNames(a.task, b.task)) })
	names := []string{}
	for _, f := range falls {
		if f.by >= falls[0].by/2 {
			names = append(names, f.task)
		}
	}
	return List[string]{len(names), names}
}

// stoppedBy finds the error whose rise is over half of that in the share of runs that do not succeed.
func (c pairing) stoppedBy() *Stop {
	if c.before.set.NoText || c.after.set.NoText { // one set's errors cannot be matched to the other's
		return nil
	}
	var newFailures float64
	rises, stops := map[string]float64{}, map[string][2]int{}
	for i, s := range []side{c.before, c.after} {
		part := float64(2*i-1) / float64(len(s.set.Runs)) // the first set's count against the rise
		for _, run := range s.set.Runs {
			if run.Outcome == runs.Succeeded {
				continue
			}
			newFailures += part
			if pattern := s.set.Pattern(run.LastError()); pattern != "" {
				rises[pattern] += part
				counts := stops[pattern]
				counts[i]++
				stops[pattern] = counts
			}
		}
	}
	if len(rises) == 0 || newFailures*float64(len(c.after.set.Runs)) < 1 {
		return nil
	}
	most := slices.MaxFunc(slices.Sorted(maps.Keys(rises)), func(a, b string) int { return cmp.Compare(rises[a], rises[b]) })
	if rises[most] <= newFailures/2 {
		return nil
	}
	return &Stop{Pattern: most, Runs: stops[most]}
}
