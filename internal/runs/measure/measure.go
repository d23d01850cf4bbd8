// Package measure compares sets of recorded runs, with no model of them. A
// task's trials are one unit. docs/compare.md gives the method.
package measure

import (
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/stats"
)

// level is how often any of the sets may be called different when none is.
const level = 0.05

// Verdict says how a set stands against the first.
type Verdict string

// The verdicts.
const (
	Better    Verdict = "better"
	Worse     Verdict = "worse"
	Undecided Verdict = "undecided"
)

// A Change is that of one figure's mean over tasks. Its interval leaves out 0 unless it is Undecided.
type Change struct {
	Value  float64 `json:"value"`
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
	Before float64 `json:"before"`
	After  float64 `json:"after"`
	// P is corrected for the number of sets, as the interval is.
	P       float64 `json:"p"`
	Verdict Verdict `json:"verdict"`
	Unit    string  `json:"unit,omitempty"`
	// PairedTasks is how many shared tasks record the figure in both sets.
	PairedTasks int `json:"paired_tasks"`
}

// Result is one set against the first. A change is nil unless both record its figure.
type Result struct {
	Name    string `json:"name"`
	Against string `json:"against"`
	Runs    [2]int `json:"runs"` // in the first set, and in this one
	// PairedTasks is 0 where the sets are compared unpaired.
	PairedTasks int  `json:"paired_tasks"`
	Sampled     bool `json:"sampled"`
	// UnevenTrials says that a set's tasks differ in their trials, so that a mean over tasks is not one over runs.
	UnevenTrials bool `json:"uneven_trials"`
	// Comparisons is how many sets are held against the first.
	Comparisons int `json:"comparisons"`

	Success *Change  `json:"success"`
	P       *float64 `json:"p"`
	Verdict Verdict  `json:"verdict"`
	// NoOutcome counts such runs in both sets. LowAtWorst is Success.Low if all of them went against this set.
	NoOutcome  int      `json:"no_outcome"`
	LowAtWorst *float64 `json:"low_at_worst"`

	// Where success is undecided: the tasks in all, or the trials of each of
	// these tasks, that would show a difference of NeededFor four times in five.
	TasksNeeded  *int     `json:"tasks_needed"`
	TrialsNeeded *int     `json:"trials_needed"`
	NeededFor    *float64 `json:"needed_for"`

	Cost       *Change `json:"cost"`
	Tokens     *Change `json:"tokens"`
	Seconds    *Change `json:"seconds"`
	ToolCalls  *Change `json:"tool_calls"`
	ToolErrors *Change `json:"tool_errors"`
	Recovery   *Change `json:"recovery"`
	// MixesUnits says that both sets have costs, which are not in one currency.
	MixesUnits bool `json:"mixes_units"`

	// The tasks whose success rose and fell, the largest changes first; those that one set lacks; and
	// the shared ones for which one set has no outcome.
	Gained      List[Flip]   `json:"gained"`
	Lost        List[Flip]   `json:"lost"`
	OnlyInFirst List[string] `json:"only_in_first"`
	OnlyInThis  List[string] `json:"only_in_this"`
	Unjudged    List[string] `json:"unjudged"`
}

// GainMayBeUndone reports whether success is better only unless the runs with no outcome went against this set.
func (r Result) GainMayBeUndone() bool {
	return r.Verdict == Better && r.LowAtWorst != nil && *r.LowAtWorst <= 0
}

// A List has all its tasks, unless a snapshot has left some out.
type List[T Flip | string] struct {
	Count int `json:"count"`
	Tasks []T `json:"tasks"`
}

// A Flip is a task whose success changed. Each pair is of its successes and its trials.
type Flip struct {
	Task   string `json:"task"`
	Before [2]int `json:"before"`
	After  [2]int `json:"after"`
}

// Sets holds each set after the first against the first.
func Sets(sets []*runs.Set) (results []Result) {
	first := sideOf(sets[0])
	for _, set := range sets[1:] {
		results = append(results, newComparison(first, sideOf(set), len(sets)-1).result())
	}
	return results
}

// A comparison is of two sets.
type comparison struct {
	before, after side
	shared        [][2]task // nil where they are compared unpaired
	count         int       // of the comparisons that are made together
}

func newComparison(before, after side, count int) comparison {
	c := comparison{before: before, after: after, count: count}
	// Sampling drops trials by how they went, so what is left of a task does not stand for it.
	if !before.set.Sampled() && !after.set.Sampled() {
		c.shared = sharedTasks(before, after)
	}
	return c
}

func (c comparison) result() Result {
	r := Result{
		Name: c.after.set.Name, Against: c.before.set.Name, Runs: [2]int{len(c.before.set.Runs), len(c.after.set.Runs)},
		PairedTasks: len(c.shared), Sampled: c.before.set.Sampled() || c.after.set.Sampled(), Comparisons: c.count, Verdict: Undecided,
		NoOutcome:   c.before.withoutOutcome() + c.after.withoutOutcome(),
		OnlyInFirst: c.before.lackedBy(c.after), OnlyInThis: c.after.lackedBy(c.before), Unjudged: c.unjudged(),
	}
	r.UnevenTrials = !r.Sampled && (c.before.hasUnevenTrials() || c.after.hasUnevenTrials())
	r.Gained, r.Lost = c.flips()
	c.addSuccess(&r)
	r.Tokens = c.amount(used(runs.Tokens), "tokens")
	r.Seconds = c.amount(used(runs.Seconds), "seconds")
	r.ToolCalls = c.amount(counted(func(run *runs.Run) int32 { return run.CallCount }), "calls")
	r.ToolErrors = c.amount(counted(func(run *runs.Run) int32 { return run.Errors }), "errors")
	r.Recovery = c.amount(counted(func(run *runs.Run) int32 { return run.Hops }), "actions")
	if units := currencies(c.before.set, c.after.set); len(units) == 1 {
		r.Cost = c.amount(used(runs.Money), units[0])
	} else {
		r.MixesUnits = len(units) > 1
	}
	return r
}

func (c comparison) addSuccess(r *Result) {
	test := stats.Test{Level: level / float64(c.count), OfShares: true}
	found, ok := c.difference(test, success, success)
	if !ok {
		return
	}
	r.Success = c.change(found, Better, Worse)
	r.P = &r.Success.P
	r.Verdict = r.Success.Verdict
	r.PairedTasks = r.Success.PairedTasks
	if r.NoOutcome > 0 {
		worst, _ := c.difference(test, successIfUnknown(1), successIfUnknown(0))
		r.LowAtWorst = new(min(worst.Low, found.Low))
	}
	if r.Verdict == Undecided {
		c.addNeeds(r, test, found)
	}
}

// amount is for a figure of which less is better. It is nil where neither set has any.
func (c comparison) amount(of figure, unit string) *Change {
	found, ok := c.difference(stats.Test{Level: level / float64(c.count)}, of, of)
	if !ok || found.before == 0 && found.after == 0 {
		return nil
	}
	change := c.change(found, Worse, Better)
	change.Unit = unit
	return change
}

func (c comparison) change(found finding, ifUp, ifDown Verdict) *Change {
	change := &Change{
		Value: found.Value, Low: found.Low, High: found.High, Before: found.before, After: found.after,
		P: min(found.P*float64(c.count), 1), Verdict: Undecided,
	}
	if c.shared != nil {
		change.PairedTasks = found.tasks
	}
	if found.Low > 0 {
		change.Verdict = ifUp
	} else if found.High < 0 {
		change.Verdict = ifDown
	}
	return change
}

// A finding is a difference, with the means that it is between, over that many tasks.
type finding struct {
	stats.Difference
	before, after float64
	tasks         int
}

// difference reports false where too few tasks record the figure.
func (c comparison) difference(test stats.Test, ofBefore, ofAfter figure) (finding, bool) {
	least := 2
	if test.OfShares {
		least = 1
	}
	if c.shared == nil {
		a, b := c.before.sample(ofBefore), c.after.sample(ofAfter)
		tasks := min(len(a.Values), len(b.Values))
		if tasks < least {
			return finding{}, false
		}
		return finding{test.Unpaired(a, b), a.Mean(), b.Mean(), tasks}, true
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
		return finding{}, false
	}
	return finding{test.Paired(differences), before / float64(n), after / float64(n), n}, true
}
