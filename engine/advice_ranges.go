package engine

import (
	"context"
	"slices"

	"github.com/agentodds/agentodds/internal/numfmt"
)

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
