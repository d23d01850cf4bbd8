package answer

import (
	"cmp"
	"math"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
)

// leversWorthTaking are those that gain beyond the noise and do no harm, the best first. A fitted model has none, since it is no forecast.
func leversWorthTaking(r *engine.Result) []lever {
	all := leversOf(r)
	for _, reach := range r.Advice.ToTarget {
		if slices.Contains(limitKeys, reach.Key) || reach.Key == engine.RateLimit && reach.Reached {
			all = append(all, newLever(r, reach.Move))
		}
	}
	all = slices.DeleteFunc(all, func(l lever) bool {
		return r.Figures.Fitted() || l.IsYardstick || doesHarm(r, l) || !endsDuplicates(r, l.Move) && l.worth(r) <= 0
	})
	needsLever := r.Advice.Search != nil && r.Advice.Search.Cheapest == nil && hasTarget(r)
	tier := func(l lever) int {
		switch {
		case needsLever && meetsAll(r, l.Move):
			return -2
		case endsDuplicates(r, l.Move):
			return -1
		}
		return len(otherGoals(r, l.Move, engine.Missed))
	}
	slices.SortStableFunc(all, func(a, b lever) int {
		return cmp.Or(cmp.Compare(tier(a), tier(b)), cmp.Compare(b.worth(r), a.worth(r)))
	})
	return all
}

// limitKeys can be raised by as much as it takes, where a quarter more does nothing.
var limitKeys = []engine.Key{engine.Budget, engine.Deadline, engine.RetryPool}

// doesHarm reports whether a lever adds duplicates or losses, loses success, leaves a load that cannot be borne, or misses an objective that is met now.
func doesHarm(r *engine.Result, l lever) bool {
	metNow := otherGoals(r, noMove(r), engine.Met)
	breaksGoal := slices.ContainsFunc(otherGoals(r, l.Move, engine.Missed), func(goal string) bool { return slices.Contains(metNow, goal) })
	losesSuccess := l.success.Tone() == doc.Bad && !calms(r, l.Move)
	return l.AddsDuplicates || breaksGoal || addsLosses(r, l.Move) || !copes(l.Figures) || losesSuccess
}

func addsLosses(r *engine.Result, m engine.Move) bool {
	return pricesLosses(r.Settings) && ChangeOf(engine.TotalCost, r.Figures, m.Figures).Tone() == doc.Bad
}

func pricesLosses(s engine.Settings) bool {
	return s.Get(engine.LossWrong)+s.Get(engine.LossGivenUp) > 0
}

// copes is false where tasks succeed only by waiting for the arrivals to stop.
func copes(f *engine.Figures) bool { return f.Load().Sound() && strainOf(f) == "" }

// strainOf is a sentence if the load is too much even with no incident, and otherwise "".
func strainOf(f *engine.Figures) string {
	if l := f.Load(); l != nil {
		return cmp.Or(l.Runs[TypicalRun(l)].Strain, l.Overload)
	}
	return ""
}

// calms reports whether a move makes the load bearable.
func calms(r *engine.Result, m engine.Move) bool { return !copes(r.Figures) && copes(m.Figures) }

func duplicatesOf(r *engine.Result) engine.Estimate {
	return r.Source(engine.Duplicates).Of(engine.Duplicates)
}

func endsDuplicates(r *engine.Result, m engine.Move) bool {
	return duplicatesOf(r).Value > 0 && m.Settings.BlindWritesInWords() == ""
}

// worth ranks the levers. It is the gain in success, over how many times dearer the work gets; or, where losses have a
// price, the share of the whole cost that is saved. Calming the load counts for more. A mere saving counts for
// less, and so do fewer steps, which change the task itself.
func (l lever) worth(r *engine.Result) float64 {
	const minor = 1e-4
	dearer := share(costOf(r), r.Figures, l.Figures)
	saved := -dearer
	if timeMatters(r) {
		saved = max(saved, -share(l.time.Figure, r.Figures, l.Figures))
	}
	leastGain := 0.01 * (1 - r.Figures.Of(engine.Success).Value)
	switch gains := l.success.Tone() == doc.Good && l.success.Value >= leastGain; {
	case l.Key == engine.Steps && gains:
		return minor * l.success.Value
	case l.Key == engine.Steps:
	case calms(r, l.Move):
		return 1 + l.Figures.Of(engine.Success).Value/max(1+dearer, 1)
	case gains && pricesLosses(r.Settings):
		return -share(engine.TotalCost, r.Figures, l.Figures)
	case gains:
		return l.success.Value / max(1+dearer, 1)
	case saved >= worthSaying && l.Figures.Of(engine.Success).Value > 0.5 && l.silent.Tone() != doc.Bad: // and not by failing sooner
		return minor * saved
	}
	return 0
}

// costOf is the cost of a task or, under load, of a success, since a task that is refused costs nothing.
func costOf(r *engine.Result) engine.Figure {
	if r.Figures.Load() != nil {
		return engine.CostPerSuccess
	}
	return engine.Cost
}

// share is the change of an amount as a share of what it was, or 0 where that is noise or undefined.
func share(figure engine.Figure, from, to *engine.Figures) float64 {
	change := ChangeOf(figure, from, to)
	if was := from.Of(figure).Value; !change.Negligible() && was > 0 {
		return change.Value / was
	}
	return 0
}

// isMostOf reports whether a policy has the lever in it, and hardly gains more.
func (l lever) isMostOf(policy engine.Move) bool {
	beyond := ChangeOf(engine.Success, l.Figures, policy.Figures).Value
	return policy.Key == engine.Policy && policy.Settings.Get(l.Key) == l.Settings.Get(l.Key) && math.Abs(beyond) <= worthSaying*l.success.Value
}

// policyFor is the policy for the user's target, or the best so far. It is nil with no target, or where it would be no better.
func policyFor(r *engine.Result) *engine.Move {
	best, search := r.Advice.BestSoFar, r.Advice.Search
	if search != nil {
		best = &cmp.Or(search.Cheapest, search.Closest).Move
	}
	if !hasTarget(r) || best == nil || !isBetter(r, *best) {
		return nil
	}
	return best
}

// isBetter reports whether a policy comes closer to the aims or, where they are met already, makes a success cheaper.
func isBetter(r *engine.Result, policy engine.Move) bool {
	if meetsAll(r, noMove(r)) {
		return meetsAll(r, policy) && share(engine.CostPerSuccess, r.Figures, policy.Figures) <= -leastSaid && !addsLosses(r, policy)
	}
	success := ChangeOf(engine.Success, r.Figures, policy.Figures).Tone()
	missesLess := len(otherGoals(r, policy, engine.Missed)) < len(otherGoals(r, noMove(r), engine.Missed))
	return meetsAll(r, policy) || copes(policy.Figures) && (success == doc.Good || success != doc.Bad && missesLess)
}

func meetsAll(r *engine.Result, m engine.Move) bool {
	return againstTarget(r, m.Figures) == engine.Met && otherGoals(r, m, engine.Missed, engine.Undecided) == nil && m.Figures.Load().Sound()
}

// leverLeads reports whether the best lever reaches a target that no policy does.
func leverLeads(r *engine.Result, best []lever) bool {
	search := r.Advice.Search
	return hasTarget(r) && search != nil && search.Cheapest == nil && len(best) > 0 && meetsAll(r, best[0].Move)
}
