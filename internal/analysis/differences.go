package analysis

import (
	"cmp"
	"maps"
	"slices"

	"github.com/agentodds/agentodds/internal/runs"
)

// The kinds of difference between what a run wrote and a reference.
const (
	Unwanted      = "unwanted"
	WrongArgument = "wrong_argument"
	MissingWrite  = "missing"
)

// What a run is held against.
const (
	ExpectedActions = "expected_actions"
	PassingTrial    = "passing_trial"
)

// A Difference is the failed runs whose first bad write, or else missing one, is of one kind, tool and argument.
type Difference struct {
	Kind     string `json:"kind"`
	Tool     string `json:"tool"`
	Argument string `json:"argument"`
	Affected
	// PassingRuns counts those that differ so too, from the expected actions.
	PassingRuns int    `json:"passing_runs"`
	Against     string `json:"against"`
}

// Affected counts some failed runs, and their tasks.
type Affected struct {
	FailedRuns int `json:"failed_runs"`
	Tasks      int `json:"tasks"`
}

// A FailedCheck is the failed runs that show no difference, and in which one check of the grader's failed first.
type FailedCheck struct {
	Check string `json:"check"`
	Affected
}

// Explanations say what the failed runs did wrong. Each run counts once.
type Explanations struct {
	Differences       []Difference  `json:"differences"`   // most failed runs first
	FailedChecks      []FailedCheck `json:"failed_checks"` // likewise
	FailuresExplained int           `json:"failures_explained"`
	// Faults has one for each run that is explained.
	Faults map[*runs.Run]Fault `json:"-"`
}

// A Fault is where one failed run went wrong.
type Fault struct {
	Cause
	// Call is the place of the bad write among the run's calls, or NoCall.
	Call int
	// Trial is the passing run that it was held against, if any. Reference is the place of the call that it
	// should have made, among that run's calls or else the expected ones, or NoCall.
	Trial     *runs.Run
	Reference int
	// IsOneOfSeveral says that an unwanted write repeats a wanted one, or that the run made others of a missing one's tool.
	IsOneOfSeveral bool
	// Wrong names all the arguments of the call that differ.
	Wrong []string
	// Later are the run's further faults, by which it does not count.
	Later []Fault
}

// NoCall is the place of a call that was not made.
const NoCall = -1

// A Cause is what the runs of a Difference or a FailedCheck share.
type Cause struct {
	Kind     string
	Tool     string
	Argument string
	Against  string
	Check    string
}

// Cause is that of its runs.
func (d Difference) Cause() Cause {
	return Cause{Kind: d.Kind, Tool: d.Tool, Argument: d.Argument, Against: d.Against}
}

// Cause is that of its runs.
func (c FailedCheck) Cause() Cause { return Cause{Check: c.Check} }

// explanationsOf holds each run against its expected actions, or else against a passing trial of its task.
func explanationsOf(set *runs.Set, tasks [][]*runs.Run) Explanations {
	c := newWriteComparer(set)
	c.learnFromPassingRuns(tasks)
	faults, affected := map[*runs.Run]Fault{}, map[Cause]Affected{}
	for _, trials := range tasks {
		ofTask := map[Cause]bool{}
		for run, fault := range c.explain(trials) {
			faults[run] = fault
			counts := affected[fault.Cause]
			counts.FailedRuns++
			counts.Tasks += int(one(!ofTask[fault.Cause]))
			affected[fault.Cause] = counts
			ofTask[fault.Cause] = true
		}
	}
	e := Explanations{Differences: []Difference{}, FailedChecks: []FailedCheck{}, FailuresExplained: len(faults), Faults: faults}
	for _, cause := range slices.SortedFunc(maps.Keys(affected), func(a, b Cause) int {
		return cmp.Or(affected[b].FailedRuns-affected[a].FailedRuns, affected[b].Tasks-affected[a].Tasks, cmp.Compare(a.Tool, b.Tool),
			cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Argument, b.Argument), cmp.Compare(a.Against, b.Against), cmp.Compare(a.Check, b.Check))
	}) {
		if cause.Check != "" {
			e.FailedChecks = append(e.FailedChecks, FailedCheck{cause.Check, affected[cause]})
			continue
		}
		e.Differences = append(e.Differences, Difference{
			Kind: cause.Kind, Tool: cause.Tool, Argument: cause.Argument, Affected: affected[cause], PassingRuns: c.passing[cause], Against: cause.Against,
		})
	}
	return e
}

// explain finds the faults in the trials of one task. A difference explains nothing if a passing trial
// of the task shows it too, or most passing runs do.
func (c *writeComparer) explain(trials []*runs.Run) map[*runs.Run]Fault {
	const mostKept = 20
	faults := map[*runs.Run]Fault{}
	if !slices.ContainsFunc(trials, (*runs.Run).HasFailed) {
		return faults
	}
	harmless, free := map[Cause]bool{}, freeArguments{}
	for _, run := range passingOf(trials) {
		for _, f := range c.againstExpected(run, nil) {
			harmless[f.Cause] = true
			free.add(f)
		}
	}
	var reference *runs.Run
	if c.trialsAgree {
		reference = c.agreedTrial(trials)
	}
	for _, run := range trials {
		if !run.HasFailed() {
			continue
		}
		found := slices.DeleteFunc(c.againstExpected(run, free), func(f Fault) bool { return harmless[f.Cause] || 2*c.passing[f.Cause] > c.successes })
		if run.Expected() == nil && reference != nil {
			found = c.againstTrial(run, reference, c.freeInTrials)
		}
		if run.Grading != nil && run.Grading.FailedCheck != 0 {
			found = append(found, Fault{Cause: Cause{Check: c.nameOf(run.Grading.FailedCheck)}, Call: NoCall, Reference: NoCall})
		}
		if len(found) > 0 {
			found[0].Later = slices.Clone(found[1:min(len(found), mostKept)])
			faults[run] = found[0]
		}
	}
	return faults
}
