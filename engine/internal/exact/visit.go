package exact

import "github.com/agentodds/agentodds/engine/internal/chain"

// rungCosts is what was spent on retries, fallbacks and replans.
type rungCosts [3]float64

// An ending is a set of ways in which a visit can end: their chance, and
// their hops and rung costs, each weighted by that chance.
type ending struct {
	chance float64
	hops   hopWeights
	spent  rungCosts
}

func (e *ending) add(chance float64, p *progress) {
	e.chance += chance
	e.hops[min(p.hops, chain.HopBins-1)] += chance
	for kind, cost := range p.spent {
		e.spent[kind] += chance * cost
	}
}

// meanSpent is what a visit that ends so has spent on one kind of rung.
func (e *ending) meanSpent(kind int) float64 {
	if e.chance == 0 {
		return 0
	}
	return e.spent[kind] / e.chance
}

// visitOdds are the odds of one visit to a stage, given why it is stuck or not.
// Only blind writes count as landing here, since only they can duplicate.
type visitOdds struct {
	chance float64 // of this cause

	all, quiet passOdds // in any way; and with no landing
	spoiled    moveOdds // moves on wrong, or landed twice
	smooth     moveOdds // moves on with no hop

	fine ending // moves on right, and landed at most once
	// These never landed. A move is right or wrong, and a stop is exhausted.
	quietRight, quietWrong, quietMove, quietStop ending

	attempts, cost, seconds float64 // means
	tried, resolved         [chain.RungSlots]float64
}

func (v *visitOdds) fineMoves() moveOdds {
	return moveOdds{staysClean: v.fine.chance, staysMarked: v.fine.chance}
}

// An outcome divides the visits to a step, or its branches, by how they end.
type outcome struct{ right, wrong, stop float64 }

func (o outcome) ways() passOdds {
	return passOdds{staysClean: o.right, getsMarked: o.wrong, staysMarked: o.right + o.wrong, stopsClean: o.stop, stopsMarked: o.stop}
}

// setWays sets the odds by way from the endings, given the visits that landed a write, those that were right
// and landed twice, and those with no hop. Where nothing can land, all and quiet are bit for bit equal.
func (v *visitOdds) setWays(landed outcome, twice float64, smooth outcome) {
	quiet := outcome{v.quietRight.chance, v.quietWrong.chance, v.quietStop.chance}
	all := outcome{quiet.right + landed.right, quiet.wrong + landed.wrong, quiet.stop + landed.stop}
	v.quiet = quiet.ways()
	v.all = all.ways()
	v.spoiled = moveOdds{staysClean: twice, getsMarked: all.wrong, staysMarked: twice + all.wrong}
	v.smooth = new(smooth.ways()).moves()
}

// reviewVisits gives a review the form of a step, with one cause.
func reviewVisits(r chain.Review) []visitOdds {
	ways := passOdds{staysClean: 1 - r.FalseAlarm, stopsClean: r.FalseAlarm, staysMarked: 1 - r.Recall, stopsMarked: r.Recall}
	return []visitOdds{{
		chance: 1, all: ways, quiet: ways, smooth: ways.moves(), fine: ending{chance: 1 - r.FalseAlarm},
		cost: r.Cost, seconds: r.Seconds,
	}}
}
