package answer

import (
	"fmt"
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/numfmt"
)

// A Gate passes a build that ran, and is not shown to be worse.
type Gate struct {
	// Margin, if set, is the most that the build may be worse by. It must be shown to be within that.
	Margin *float64
	// CostMargin, if set, is how much dearer a success may be shown to be, as a share of what it was.
	CostMargin *float64
	// NeedsCost says that the user asked for that margin.
	NeedsCost bool
}

// Failures has a clause for each reason why the sets do not pass. It is an error if one has nothing to go by.
func (g Gate) Failures(results []analysis.Comparison) (reasons []string, err error) {
	for _, r := range results {
		if len(r.UnreadFiles) > 0 && !slices.Contains(reasons, MayBeMissing(r.UnreadFiles)) {
			reasons = append(reasons, MayBeMissing(r.UnreadFiles))
		}
		switch {
		case r.Verdict == analysis.Worse:
			reasons = append(reasons, worseInBrief(r))
		case hardlyRan(r):
			reasons = append(reasons, fmt.Sprintf("%s did not run to its end: %s.%s", setName(r.Name), whatIsMissing(r), hintOfSubset(r)))
		case r.Success == nil:
			return nil, fmt.Errorf("--check needs outcomes, and %s and %s do not both have them", r.Against, r.Name)
		case g.Margin != nil && fallAtWorst(r) > *g.Margin:
			reasons = append(reasons, g.beyondMargin(r))
		}
		switch {
		case g.CostMargin == nil:
		case r.Cost.IsWorse() && r.Cost.Before == 0:
			reasons = append(reasons, fmt.Sprintf("%s costs %s %s a run, and %s nothing.", setName(r.Name), numfmt.Amount(r.Cost.After), r.Cost.Unit, setName(r.Against)))
		case r.Price != nil && r.Price.Low > 1+*g.CostMargin:
			reasons = append(reasons, g.tooDear(r))
		case g.NeedsCost && r.Price == nil && r.Cost == nil && r.Tokens == nil && reasons == nil:
			return nil, fmt.Errorf("--cost-margin needs costs in one unit, or tokens, and %s and %s do not both have them", r.Against, r.Name)
		}
	}
	return reasons, nil
}

// hardlyRan is true where most of a set's trials are missing, and twice the first set's share. With few successes to lose, no test would show that.
func hardlyRan(r analysis.Comparison) bool {
	return r.Missing != nil && r.Missing.Shares[1] > max(0.5, 2*r.Missing.Shares[0])
}

func hintOfSubset(r analysis.Comparison) string {
	if r.Missing.Tasks == 0 {
		return ""
	}
	return " If a subset was meant, add --shared-tasks."
}

func worseInBrief(r analysis.Comparison) string {
	if r.Missing.IsWorse() && !isWorseAsRecorded(r) {
		return whyWorse(r) + hintOfSubset(r)
	}
	return whyWorse(r)
}

func fallAtWorst(r analysis.Comparison) float64 {
	low := r.Lead().Low
	if r.LowAtWorst != nil {
		low = min(low, *r.LowAtWorst)
	}
	return -low
}

func (g Gate) beyondMargin(r analysis.Comparison) string {
	smallest := math.Ceil(1000*fallAtWorst(r)+1e-6) / 1000 // a margin that is typed back must pass
	return fmt.Sprintf("%s is not shown to be within %s points of %s. The smallest margin that these runs would pass is %s%%.",
		setName(r.Name), numfmt.Points(*g.Margin), setName(r.Against), numfmt.Fixed(100*min(smallest, 1), 1))
}

func (g Gate) tooDear(r analysis.Comparison) string {
	p := r.Price
	times := func(ratio float64) string { return numfmt.Short(numfmt.Significant(ratio, 3)) }
	return fmt.Sprintf("%s costs %s times as much as %s (%s to %s), beyond the cost margin of %s%%: %s → %s %s per %s.",
		setName(r.Name), times(p.Ratio), setName(r.Against), times(p.Low), times(p.High), numfmt.Short(100**g.CostMargin),
		numfmt.Amount(p.Before), numfmt.Amount(p.After), p.Unit, p.Per)
}

// Passing says what it means that the sets pass, as a clause.
func (g Gate) Passing(results []analysis.Comparison) string {
	subject := "success"
	if title := leadTitle(results); title != subject {
		subject = "the " + title
	}
	switch {
	case g.Margin != nil:
		return subject + " is shown to be at most " + numfmt.Points(*g.Margin) + " points worse"
	case slices.ContainsFunc(results, func(r analysis.Comparison) bool { return r.Verdict == analysis.Undecided }):
		return subject + " is not shown to be worse, though it may be"
	}
	return subject + " is better"
}
