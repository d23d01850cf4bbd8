// Package replay counts what a policy of reviews, further tries and a second agent would have done, in repeated trials.
// Nothing is simulated, and nothing is extrapolated. docs/replay.md gives the rules.
package replay

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/policy"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

// An Agent is a set of runs.
type Agent struct {
	*runs.Set
	// FirstTrialsOnly says that how a task went decided whether it ran again.
	FirstTrialsOnly bool
	// GradedByVerdict says that its review decided whether a run was given an outcome.
	GradedByVerdict bool
}

// Trials are the runs of some agents, by task. They never change.
type Trials struct {
	// Currency is that of their costs, or "" unless all have costs in one.
	Currency string
	// Spent is what a policy's price is in. With HasSpent false, that is runs.
	Spent    runs.Measure
	HasSpent bool

	tasks  []string // in order of name
	agents []agent
	marks  []float64 // that a slider offers
	// ifUnknown has the runs with no outcome as wrong, and as right. It is nil where there are none.
	ifUnknown []*Trials
}

type agent struct {
	Facts
	trials [][]trial // by task
	// mean is what a run uses, for those that do not say. It is NaN unless most do.
	mean [measures]float64
}

// Facts are what is known of an agent's runs.
type Facts struct {
	// Tasks counts those with a trial that can be replayed, and MostTries is how many trials nine in ten of them have.
	Tasks, MostTries int
	// Runs counts those trials. Unreviewed counts those that came to a result and have no review, and NoOutcome the runs that are left out.
	Runs, NoOutcome, Unreviewed int
	// Unpriced counts the trials that lack a measure, and are given the mean.
	Unpriced        [measures]int
	FirstTrialsOnly bool
	IsSample        bool
	// HasStops says that some run was stopped, and so is flagged with no review.
	HasStops bool
}

const measures = 3

type trial struct {
	right, stopped bool
	review         runs.Review
	used           [measures]float64
}

// New lays the runs out by task.
func New(agents []Agent) *Trials {
	var all [][]*runs.Run
	for _, a := range agents {
		all = append(all, a.replayable())
	}
	t := layOut(agents, all, runs.NoOutcome)
	t.marks = marksOf(t.agents)
	if slices.ContainsFunc(t.agents, func(a agent) bool { return a.NoOutcome > 0 }) {
		t.ifUnknown = []*Trials{layOut(agents, all, runs.Failed), layOut(agents, all, runs.Succeeded)}
	}
	return t
}

func (a Agent) replayable() []*runs.Run {
	switch {
	case a.Sampled(), a.GradedByVerdict:
		return nil
	case a.FirstTrialsOnly:
		return slices.Concat(a.FirstTrials().Runs, a.Lost())
	}
	return slices.Concat(a.Runs, a.Lost())
}

// layOut takes a run with no outcome to have that one.
func layOut(agents []Agent, all [][]*runs.Run, unknown runs.Outcome) *Trials {
	t := &Trials{}
	places := t.numberTasks(all)
	for i, given := range agents {
		a := agent{trials: make([][]trial, len(t.tasks)), mean: meansOf(all[i])}
		a.FirstTrialsOnly = given.FirstTrialsOnly
		a.IsSample = given.Sampled() || given.GradedByVerdict
		for j, run := range all[i] {
			if outcome := cmp.Or(run.Outcome, unknown); outcome == runs.NoOutcome {
				a.NoOutcome++
			} else {
				a.add(places[i][j], run, outcome)
			}
		}
		a.countTries()
		t.agents = append(t.agents, a)
	}
	t.chooseUnit(all)
	return t
}

// numberTasks gives the place of each run's task. A run that names none has one to itself.
func (t *Trials) numberTasks(all [][]*runs.Run) (places [][]int) {
	named := map[string]int{}
	for _, some := range all {
		for _, run := range some {
			named[run.Task] = 0
		}
	}
	delete(named, "")
	t.tasks = slices.Sorted(maps.Keys(named))
	for place, name := range t.tasks {
		named[name] = place
	}
	for _, some := range all {
		own := make([]int, len(some))
		for i, run := range some {
			own[i] = named[run.Task]
			if run.Task == "" {
				own[i] = len(t.tasks)
				t.tasks = append(t.tasks, run.Name)
			}
		}
		places = append(places, own)
	}
	return places
}

func meansOf(all []*runs.Run) (means [measures]float64) {
	for m := range runs.Measure(measures) {
		var sum float64
		var recorded, judged int
		for _, run := range all {
			if amount, has := run.Used(m); has {
				sum += amount
				recorded++
			}
			if run.Outcome != runs.NoOutcome {
				judged++
			}
		}
		means[m] = math.NaN()
		if 2*recorded > judged {
			means[m] = sum / float64(recorded)
		}
	}
	return means
}

func (a *agent) add(task int, run *runs.Run, outcome runs.Outcome) {
	added := trial{right: outcome == runs.Succeeded, stopped: outcome == runs.GivenUp, review: run.Review}
	for m := range runs.Measure(measures) {
		amount, recorded := run.Used(m)
		if !recorded {
			amount = a.mean[m]
			a.Unpriced[m]++
		}
		added.used[m] = amount
	}
	a.trials[task] = append(a.trials[task], added)
	a.Runs++
	if !added.stopped && !run.Review.Given {
		a.Unreviewed++
	}
	a.HasStops = a.HasStops || added.stopped
}

func (a *agent) countTries() {
	var counts []int
	for _, trials := range a.trials {
		if len(trials) > 0 {
			counts = append(counts, len(trials))
		}
	}
	slices.Sort(counts)
	a.Tasks = len(counts)
	if a.Tasks > 0 {
		a.MostTries = counts[a.Tasks/10]
	}
}

// chooseUnit takes money, or else tokens, if every agent that can be replayed has that.
func (t *Trials) chooseUnit(all [][]*runs.Run) {
	var sets []*runs.Set
	for _, some := range all {
		sets = append(sets, &runs.Set{Runs: some})
	}
	if units := analysis.Currencies(sets...); len(units) == 1 {
		t.Currency = units[0]
	}
	for _, m := range []runs.Measure{runs.Tokens, runs.Money} {
		lacks := func(a agent) bool { return a.Runs > 0 && math.IsNaN(a.mean[m]) }
		uses := func(a agent) bool { return a.mean[m] > 0 }
		if !slices.ContainsFunc(t.agents, lacks) && slices.ContainsFunc(t.agents, uses) && (m != runs.Money || t.Currency != "") {
			t.Spent, t.HasSpent = m, true
		}
	}
}

// Agents counts them.
func (t *Trials) Agents() int { return len(t.agents) }

// Of is what is known of one agent's runs.
func (t *Trials) Of(agent int) Facts { return t.agents[agent].Facts }

// Unit is that of a price.
func (t *Trials) Unit() string {
	switch {
	case !t.HasSpent:
		return "runs"
	case t.Spent == runs.Money:
		return t.Currency
	}
	return "tokens"
}

// has reports whether a task has the trials for a policy.
func (t *Trials) has(p policy.Policy, task int) bool {
	return len(t.agents[p.Agent].trials[task]) >= p.Tries && len(t.agents[p.Then].trials[task]) >= p.ThenTries
}

// LeftOut names the tasks that only one of the policy's agents ran, and those with too few trials for it.
func (t *Trials) LeftOut(p policy.Policy) (unshared, tooFew []string) {
	for task, name := range t.tasks {
		lacking := slices.DeleteFunc(p.Agents(), func(a int) bool { return len(t.agents[a].trials[task]) > 0 })
		switch {
		case t.has(p, task), len(lacking) == len(p.Agents()):
		case len(lacking) > 0:
			unshared = append(unshared, text.Clean(name))
		default:
			tooFew = append(tooFew, text.Clean(name))
		}
	}
	slices.SortFunc(unshared, text.CompareNames)
	slices.SortFunc(tooFew, text.CompareNames)
	return unshared, tooFew
}
