package engine

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/stats"
)

// Advice says what to change first. Every figure in it comes from evaluating
// the changed settings.
type Advice struct {
	Levers []Move // best first
	// These two come later than the levers, and are nil until then.
	ToTarget  []Reach
	Search    *Search
	BestSoFar *Move // of the search while it is under way, or nil
	// IsCut says that runs under load took so much work that some levers or settings were not tried.
	IsCut bool
	// MeasureNext is set where the settings have ranges and are not fitted, and no lever comes first in nine draws of ten.
	MeasureNext *Measure
}

// Move is a change, with the settings that it leads to and their figures.
type Move struct {
	Key      Key    // the setting that it changes most directly
	Step     string // the one named step that it changes, or ""
	Text     string
	Settings Settings
	Figures  *Figures
	First    float64 // for a lever of uncertain settings, the share of draws in which it gains most
	// IsYardstick says that it only supposes a better rate, and names nothing to build or set.
	IsYardstick bool
	// AddsDuplicates says that more tasks would make a blind write twice. No recommended policy does.
	AddsDuplicates bool
	Assumes, Risks []string // a few words each
}

// Assumed lists the values that the move depends on and that recorded runs could not estimate.
func (m Move) Assumed() (keys []Key) {
	for _, k := range keyTable[m.Key].advised.dependsOn {
		if m.Settings.Doubt(k).Assumed {
			keys = append(keys, k)
		}
	}
	return keys
}

// Objectives judges each objective after the move, with target as the objective for success.
func (m Move) Objectives(target float64) []Objective {
	return m.Settings.with(SLOSuccess, target).objectives(func(Figure) *Figures { return m.Figures })
}

// DefaultTarget is the success that advice aims for unless told otherwise:
// the objective if there is one, and otherwise 95%.
func (s Settings) DefaultTarget() float64 {
	if s.isSet(SLOSuccess) {
		return s.values[SLOSuccess]
	}
	return 0.95
}

// newAdvice returns nil if ctx ends first.
func newAdvice(ctx context.Context, request Request, base *Figures, updates *publisher) *Advice {
	advice := &Advice{}
	advice.addLevers(ctx, request, base, updates)
	if base.uncertain {
		advice.rangeLevers(ctx, request.Settings, base, updates)
	}
	if ctx.Err() != nil {
		return nil
	}
	return advice
}

// addLevers ranks the moves by success, with those that overload the queue last. Gains within the noise keep the
// listed order.
func (a *Advice) addLevers(ctx context.Context, request Request, base *Figures, updates *publisher) {
	s := request.Settings
	listed := slices.Concat(loadLevers(s), moves(s), []Move{fixFirst(ctx, s, base, updates), addReview(s), voteOfThree(s, base), runInParallel(s)})
	listed = slices.DeleteFunc(listed, func(m Move) bool { return m.Settings.Equal(s) || request.keeps(m.Key) })
	each := pairedSampler(ctx, leverWork/float64(max(len(listed), 4))).like(base)
	all := whileAffordable(each, base, updates.meter(tryingLevers, float64(len(listed))), loadLeverWork, listed, func(each sampler, m Move) Move {
		m.Figures = each.leverFigures(m.Settings, base)
		return m.withCaveats(each, s)
	})
	clearValue := func(m Move, figure Figure) float64 {
		moved, now := m.Figures.Of(figure).Value, base.Of(figure).Value
		if math.Abs(moved-now) > m.Figures.Noise(base, figure) {
			return moved
		}
		return now
	}
	slices.SortStableFunc(all, func(a, b Move) int {
		return cmp.Or(
			cmp.Compare(switchValue(a.Figures.isOverloaded()), switchValue(b.Figures.isOverloaded())),
			cmp.Compare(numfmt.Tidy(clearValue(b, Success)), numfmt.Tidy(clearValue(a, Success))),
			cmp.Compare(clearValue(a, Cost), clearValue(b, Cost)))
	})
	a.Levers = all
	a.IsCut = len(all) < len(listed)
}

// keeps reports whether advice must leave k alone. A lever that moves several keys is kept if any of them is.
func (r *Request) keeps(k Key) bool {
	alsoMoved := map[Key][]Key{Branches: {Vote, Quorum}, Circuit: {CircuitSeconds, Fallbacks}}[k]
	return slices.ContainsFunc(r.Keep, func(kept Key) bool { return kept == k || slices.Contains(alsoMoved, kept) })
}

// moves lists the levers of single settings. Each also changes the steps' own values. One that does not apply
// returns s unchanged.
func moves(s Settings) []Move {
	var all, last []Move
	for _, row := range ranked(func(r *adviceRoles) bool { return r.leverChange != nil }) {
		k, roles := row.key, &row.advised
		if roles.offered != nil && !roles.offered(&s) || s.idleEverywhere(k) {
			continue
		}
		move := Move{Key: k, Text: roles.leverText, Settings: s.everywhere(k, row.applyLever), IsYardstick: roles.isYardstick}
		if roles.namesValues {
			move.Text += ": " + move.Settings.Format(k) + ", not " + s.Format(k)
		}
		if roles.listsLast {
			last = append(last, move)
		} else {
			all = append(all, move)
		}
	}
	return append(all, last...)
}

func (r *keyRow) applyLever(value float64) float64 {
	if value == Unset {
		return value
	}
	return min(r.advised.leverChange(value), r.Max)
}

// fixFirst finds the named step whose failures it pays most to halve. It says
// "first" only if that is clear of the noise.
func fixFirst(ctx context.Context, s Settings, base *Figures, updates *publisher) Move {
	type fix struct {
		Move
		success Estimate
	}
	tried := stepFixes(s, base)
	each := pairedSampler(ctx, fixFirstWork/float64(max(len(tried), 1)))
	fixes := whileAffordable(each, base, updates.meter("Trying each step", float64(len(tried))), loadFixWork, tried, func(each sampler, m Move) fix {
		return fix{m, each.success(m.Settings)}
	})
	if len(fixes) == 0 {
		return Move{Settings: s}
	}
	slices.SortStableFunc(fixes, func(a, b fix) int { return cmp.Compare(numfmt.Tidy(b.success.Value), numfmt.Tidy(a.success.Value)) })
	best := fixes[0].Move
	const rounding = 1e-12
	isFirst := len(fixes) == 1 || fixes[0].success.Value-fixes[1].success.Value > max(stats.NoiseBetween(fixes[0].success, fixes[1].success), rounding)
	best.Text += when(isFirst && len(fixes) == len(tried) && !base.Fitted(), " first") + ": halve its failures"
	return best
}

// stepFixes halves the failures of each named step in turn. Where that is too
// much work, it takes those that lose the most tasks.
func stepFixes(s Settings, base *Figures) (fixes []Move) {
	const leastTried, mostTried = 6, 24
	candidates := worstFirst(&s, base)
	tries := leastTried
	if !s.lacksClosedForm() {
		tries = min(max(affordableTries(s, fixFirstWork), leastTried), mostTried)
	}
	for _, c := range candidates[:min(len(candidates), tries)] {
		step := s.stepWithOwn(c.position, StepSuccess)
		success := step.Own[StepSuccess]
		step.mapOwn(StepSuccess, halveMisses)
		if fixed, err := s.WithStepAt(c.position, step); err == nil && success < 1 {
			copies := when(step.Repeat > 1, fmt.Sprintf(" (all %d)", step.Repeat))
			fixes = append(fixes, Move{Key: StepSuccess, Step: step.Name, Text: "Fix " + step.Name + copies, Settings: fixed, IsYardstick: true})
		}
	}
	return fixes
}

// Reachable reports whether any one setting, or any policy, meets the target and every other objective.
func (a *Advice) Reachable() bool {
	meetsAll := func(r Reach) bool {
		return r.Reached && constraintsOf(&r.Settings, 0).missed(&scoredPolicy{figures: r.Figures}, atWorst) == 0
	}
	return slices.ContainsFunc(a.ToTarget, meetsAll) || a.Search != nil && a.Search.Cheapest != nil
}

// rangeLevers adds ranges to the levers and, unless the settings are fitted, the share of draws in which each
// is best.
func (a *Advice) rangeLevers(ctx context.Context, s Settings, base *Figures, updates *publisher) {
	m, all := updates.meter(tryingLevers, float64(len(a.Levers))), []*Figures{base}
	for i := range a.Levers {
		lever := &a.Levers[i]
		lever.Figures = ranged(ctx, m, lever.Settings, lever.Figures)
		all = append(all, lever.Figures)
	}
	if ctx.Err() != nil || len(a.Levers) == 0 || base.Fitted() {
		return
	}
	firsts, wins := make([]int, sharedDraws(all...)), make([]int, len(a.Levers))
	for place := range firsts {
		firsts[place] = firstIn(a.Levers, place)
		wins[firsts[place]]++
	}
	for i, n := range wins {
		a.Levers[i].First = float64(n) / float64(len(firsts))
	}
	if float64(slices.Max(wins)) < sureShare*float64(len(firsts)) {
		a.MeasureNext = mostInformative(s, firsts)
	}
}

// firstIn is the index of the lever with the most success in one draw; of equals, the one listed first.
func firstIn(levers []Move, place int) (first int) {
	success := func(i int) float64 { return numfmt.Tidy(levers[i].Figures.inDraw(place).Of(Success).Value) }
	for i := range levers {
		if success(i) > success(first) {
			first = i
		}
	}
	return first
}

// rangeFinalists adds ranges to the changes and policies, which were found at the point values.
func (a *Advice) rangeFinalists(ctx context.Context, updates *publisher) {
	a.ToTarget = slices.Clone(a.ToTarget)
	var moves []*Move
	for i := range a.ToTarget {
		moves = append(moves, &a.ToTarget[i].Move)
	}
	for _, chosen := range []*Recommendation{a.Search.Cheapest, a.Search.LeastLoss, a.Search.Closest, a.Search.AsBuilt} {
		if chosen != nil && !slices.Contains(moves, &chosen.Move) {
			moves = append(moves, &chosen.Move)
		}
	}
	m := updates.meter(findingRanges, float64(len(moves)))
	for _, move := range moves {
		move.Figures = ranged(ctx, m, move.Settings, move.Figures)
	}
}
