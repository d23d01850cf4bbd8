package analysis

import (
	"slices"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/stats"
)

// level is how often any of the sets may be called different when none is.
const level = 0.05

// CompareOptions say what a comparison demands. The zero Options goes by the tasks that the sets share.
type CompareOptions struct {
	// NeedsEveryTask takes each trial of a task that only the first set has as missing from the other.
	NeedsEveryTask bool
}

// Compare holds each set after the first against the first.
func Compare(sets []*runs.Set, options CompareOptions) (results []Comparison) {
	first := sideOf(withLost(sets[0]))
	for _, set := range sets[1:] {
		r := newPairing(first, sideOf(withLost(set)), len(sets)-1, options).result()
		r.Runs = [2]int{len(sets[0].Runs), len(set.Runs)}
		results = append(results, r)
	}
	return results
}

func withLost(set *runs.Set) *runs.Set {
	whole := *set
	whole.Runs = append(slices.Clip(set.Runs), set.Lost()...)
	return &whole
}

// A pairing is of two sets.
type pairing struct {
	CompareOptions
	before, after side
	// allTrials are the sides with their later trials too, which were paid for.
	allTrials                 [2]side
	shared                    [][2]task // nil where they are compared unpaired
	count                     int       // of the comparisons that are made together
	isScored, firstTrialsOnly bool
}

func newPairing(before, after side, count int, options CompareOptions) pairing {
	c := pairing{CompareOptions: options, before: before, after: after, allTrials: [2]side{before, after}, count: count}
	c.firstTrialsOnly = before.set.TrialsFollowOutcomes() || after.set.TrialsFollowOutcomes()
	if c.firstTrialsOnly {
		c.before = sideOf(before.set.FirstTrials())
		c.after = sideOf(after.set.FirstTrials())
	}
	c.isScored = c.before.set.HasPartialScores() || c.after.set.HasPartialScores()
	// Sampling drops trials by how they went, so what is left of a task does not stand for it.
	if !before.set.Sampled() && !after.set.Sampled() {
		c.shared = sharedTasks(c.before, c.after)
	}
	return c
}

func (c pairing) result() Comparison {
	r := Comparison{
		Name: c.after.set.Name, Against: c.before.set.Name, PairedTasks: len(c.shared), Comparisons: c.count,
		UnreadFiles: c.unreadFiles(),
		Sampled:     c.before.set.Sampled() || c.after.set.Sampled(), FirstTrialsOnly: c.firstTrialsOnly,
		OnlyInFirst: c.before.lackedBy(c.after), OnlyInThis: c.after.lackedBy(c.before), Unjudged: c.unjudged(), Broken: listOf([]string{}),
	}
	r.UnevenTrials = !r.Sampled && (c.before.hasUnevenTrials() || c.after.hasUnevenTrials())
	r.Gained, r.Lost = c.flips()
	c.addOutcomes(&r)
	c.addMissing(&r)
	c.addAmounts(&r)
	r.Decide()
	if r.Verdict == Worse {
		r.StoppedBy = c.stoppedBy()
		r.TasksNeeded, r.TrialsNeeded, r.NeededFor = nil, nil, nil
	}
	return r
}

func (c pairing) ofShares() stats.Test {
	return stats.Test{Level: level / float64(c.count), OfShares: true}
}

func (c pairing) addOutcomes(r *Comparison) {
	found, ok := c.difference(c.ofShares(), success, success)
	if !ok {
		return
	}
	r.Success = c.change(found, Better, Worse)
	r.PairedTasks = r.Success.PairedTasks
	if c.isScored {
		scores, _ := c.difference(c.ofShares(), lead, lead) // the same runs have one
		r.Score = c.change(scores, Better, Worse)
	} else if r.Success.Verdict == Undecided {
		c.addNeeds(r, c.ofShares(), found)
	}
	r.P = &r.Lead().P
	r.OnTheseTasks = c.fallWithinTasks(lead)
	if r.OnTheseTasks.IsWorse() {
		r.Broken = c.broken()
	}
}

func (c pairing) addAmounts(r *Comparison) {
	r.Tokens = c.amount(amountUsed(runs.Tokens), "tokens")
	r.Seconds = c.amount(amountUsed(runs.Seconds), "seconds")
	r.ToolCalls = c.amount(counted(func(run *runs.Run) int32 { return run.CallCount }), "calls")
	r.ToolErrors = c.amount(counted(func(run *runs.Run) int32 { return run.Errors }), "errors")
	r.Recovery = c.amount(counted(func(run *runs.Run) int32 { return run.Hops }), "actions")
	units := currencies(c.before.set, c.after.set)
	r.MixesUnits = len(units) > 1
	if len(units) == 1 {
		r.Cost = c.amount(amountUsed(runs.Money), units[0])
		r.Price = c.price(runs.Money, units[0])
	}
	if r.Price == nil {
		r.Price = c.price(runs.Tokens, "tokens")
	}
}

// amount is for a figure of which less is better. It is nil where neither set has any.
func (c pairing) amount(of figure, unit string) *Change {
	found, ok := c.difference(stats.Test{Level: level / float64(c.count)}, of, of)
	if !ok || found.before == 0 && found.after == 0 {
		return nil
	}
	change := c.change(found, Worse, Better)
	change.Unit = unit
	return change
}

func (c pairing) change(found meanDifference, ifUp, ifDown Verdict) *Change {
	change := &Change{
		Estimate: found.Estimate, Before: found.before, After: found.after,
		P: min(found.P*float64(c.count), 1),
	}
	if c.shared != nil {
		change.PairedTasks = found.tasks
	}
	change.Verdict = change.verdict(ifUp, ifDown)
	return change
}

// A meanDifference is a difference, with the means that it is between, over that many tasks.
type meanDifference struct {
	stats.Difference
	before, after float64
	tasks         int
}

// difference reports false where too few tasks record the figure.
func (c pairing) difference(test stats.Test, ofBefore, ofAfter figure) (meanDifference, bool) {
	least := 2
	if test.OfShares {
		least = 1
	}
	if c.shared == nil {
		a, b := c.before.sample(ofBefore), c.after.sample(ofAfter)
		tasks := min(len(a.Values), len(b.Values))
		if tasks < least {
			return meanDifference{}, false
		}
		return meanDifference{test.Unpaired(a, b), a.Mean(), b.Mean(), tasks}, true
	}
	var before, after float64
	var differences []float64
	for _, pair := range c.shared {
		a, weightA := pair[0].mean(ofBefore)
		b, weightB := pair[1].mean(ofAfter)
		if weightA > 0 && weightB > 0 {
			before += a
			after += b
			differences = append(differences, b-a)
		}
	}
	n := len(differences)
	if n < least {
		return meanDifference{}, false
	}
	found := test.Paired(differences)
	if test.OfShares && found.P < test.Level {
		test.LeastP = c.pOfUnequalTrials(ofBefore, ofAfter, found.Value > 0)
	}
	if test.LeastP > found.P {
		found = test.Paired(differences)
	}
	return meanDifference{found, before / float64(n), after / float64(n), n}, true
}
