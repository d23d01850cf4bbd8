package analysis

import (
	"cmp"
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/text"
)

// level is the significance level, over all the sets together.
const level = 0.05

// CompareOptions say what a comparison demands. The zero Options goes by the tasks that the sets share.
type CompareOptions struct {
	// NeedsEveryTask takes each trial of a task that only the first set has as missing from the other.
	NeedsEveryTask bool
}

// Compare holds each set after the first against the first.
func Compare(sets []*runs.Set, options CompareOptions) (results []Comparison) {
	if len(sets) < 2 {
		return nil
	}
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

// A pairing is two sets that are being compared.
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
		UnreadFiles: slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.before.set.Unread, c.after.set.Unread)))),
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
		c.addSampleSizes(r, c.ofShares(), found)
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
	units := Currencies(c.before.set, c.after.set)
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

// A figure is a run's value, if it records one.
type figure func(*runs.Run) (value float64, recorded bool)

func success(run *runs.Run) (float64, bool) {
	return one(succeeded(run)), run.Outcome != runs.NoOutcome
}

// lead is the figure that a verdict goes by. It equals success where no run has partial credit.
func lead(run *runs.Run) (float64, bool) { return run.Credit() }

func orElse(of figure, guess float64) figure {
	return func(run *runs.Run) (float64, bool) {
		if value, known := of(run); known {
			return value, true
		}
		return guess, true
	}
}

func amountUsed(m runs.Measure) figure {
	return func(run *runs.Run) (float64, bool) { return run.Used(m) }
}

func counted(count func(*runs.Run) int32) figure {
	return func(run *runs.Run) (float64, bool) { return float64(count(run)), run.Detail >= runs.Counts }
}

// A task is the trials of one task.
type task []*runs.Run

// mean has a weight of 0 if no trial records the figure.
func (t task) mean(of figure) (mean, weight float64) {
	for _, run := range t {
		if value, recorded := of(run); recorded {
			mean += value * run.Weight
			weight += run.Weight
		}
	}
	return mean / cmp.Or(weight, 1), weight
}

func (t task) values(of figure) (values []float64) {
	for _, run := range t {
		if value, recorded := of(run); recorded {
			values = append(values, value)
		}
	}
	return values
}

// outcomes returns the successes, and the trials that have an outcome.
func (t task) outcomes() [2]int {
	successes, failures := runs.CountOutcomes(t)
	return [2]int{successes, successes + failures}
}

// A side is one set of a comparison.
type side struct {
	set   *runs.Set
	tasks [][]*runs.Run
	named map[string]task
}

func sideOf(set *runs.Set) side {
	s := side{set: set, tasks: set.Tasks(), named: map[string]task{}}
	for _, trials := range s.tasks {
		s.named[trials[0].Task] = trials
	}
	delete(s.named, "")
	return s
}

func sharedTasks(before, after side) (shared [][2]task) {
	for _, trials := range before.tasks {
		if other := after.named[trials[0].Task]; other != nil {
			shared = append(shared, [2]task{trials, other})
		}
	}
	return shared
}

// sample counts each task once, unless its runs stand for others.
func (s side) sample(of figure) (sample stats.Sample) {
	for _, trials := range s.tasks {
		mean, weight := task(trials).mean(of)
		if !s.set.Sampled() {
			weight = min(weight, 1)
		}
		if weight > 0 {
			sample.Values = append(sample.Values, mean)
			sample.Weights = append(sample.Weights, weight)
		}
	}
	return sample
}

func (s side) count(counts func(*runs.Run) bool) (n int) {
	for _, run := range s.set.Runs {
		if counts(run) {
			n++
		}
	}
	return n
}

// lackedBy names the tasks that the other side does not have.
func (s side) lackedBy(other side) List[string] {
	names := []string{}
	for _, trials := range s.tasks {
		if other.named[trials[0].Task] == nil && !isOrphan(trials[0]) {
			names = append(names, TaskName(trials))
		}
	}
	return listOf(names)
}

// unjudged names the shared tasks for which a side has no outcome.
func (c pairing) unjudged() List[string] {
	names := []string{}
	for _, pair := range c.shared {
		if pair[0].outcomes()[1] == 0 || pair[1].outcomes()[1] == 0 {
			names = append(names, TaskName(pair[0]))
		}
	}
	return listOf(names)
}

func listOf(names []string) List[string] {
	slices.SortFunc(names, text.CompareNames)
	return List[string]{len(names), names}
}

// hasUnevenTrials goes by the trials that have an outcome.
func (s side) hasUnevenTrials() bool {
	counts := map[int]bool{}
	for _, trials := range s.tasks {
		counts[task(trials).outcomes()[1]] = true
	}
	delete(counts, 0)
	return len(counts) > 1
}

func (f Flip) change() float64 {
	return float64(f.After[0])/float64(f.After[1]) - float64(f.Before[0])/float64(f.Before[1])
}

func (c pairing) flips() (gained, lost List[Flip]) {
	var flips []Flip
	for _, pair := range c.shared {
		if f := (Flip{TaskName(pair[0]), pair[0].outcomes(), pair[1].outcomes()}); f.Before[1] > 0 && f.After[1] > 0 {
			flips = append(flips, f)
		}
	}
	slices.SortFunc(flips, func(a, b Flip) int {
		return cmp.Or(cmp.Compare(math.Abs(b.change()), math.Abs(a.change())), text.CompareNames(a.Task, b.Task))
	})
	towards := func(sign float64) List[Flip] {
		kept := slices.DeleteFunc(append([]Flip{}, flips...), func(f Flip) bool { return f.change()*sign <= 0 })
		return List[Flip]{len(kept), kept}
	}
	return towards(1), towards(-1)
}
