package analysis

import (
	"cmp"
	"slices"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

// Findings are the figures that say what went wrong.
type Findings struct {
	// FailuresWithError counts the failed runs in which a call failed.
	FailuresWithError int `json:"failures_with_error"`
	// StoppedWithoutError counts those in which none did, and that gave up or were stopped: their failure was no secret.
	StoppedWithoutError int `json:"stopped_without_error"`
	// SuccessBounds is success if all the runs with no outcome failed, and if all succeeded. It is nil if there are none.
	SuccessBounds *[2]float64 `json:"success_bounds"`

	Errors []ErrorGroup `json:"errors"` // most failed runs first
	Loops  Loops        `json:"loops"`
	Stuck  Stuck        `json:"stuck"`
	// Spending is nil where neither money nor tokens are recorded.
	Spending *Spending `json:"spending"`

	// Of the tasks with an outcome, those that succeed in no trial, in some, and in all.
	TasksNever       int       `json:"tasks_never"`
	TasksSometimes   int       `json:"tasks_sometimes"`
	TasksAlways      int       `json:"tasks_always"`
	TaskNames        TaskNames `json:"task_names"`
	RunsOfTasksNever int       `json:"runs_of_tasks_never"`
	TasksTriedOnce   int       `json:"tasks_tried_once"`
	// MostByRerunning is the share of them that succeed at least once. It is nil unless most have several trials.
	MostByRerunning *float64 `json:"most_by_rerunning"`

	StopAfter []CallCap `json:"stop_after"`
	OtherCaps []Caps    `json:"caps"`
}

// JudgedTasks counts the tasks that have an outcome.
func (f *Findings) JudgedTasks() int { return f.TasksNever + f.TasksSometimes + f.TasksAlways }

// TaskNames names the tasks of each kind.
type TaskNames struct {
	Never     []string `json:"never"`
	Sometimes []string `json:"sometimes"`
	Always    []string `json:"always"`
}

// Loops counts the calls that repeat, with the same arguments, one that failed.
type Loops struct {
	Repeats     int `json:"repeats"`
	FailedAgain int `json:"failed_again"`
	// Of those, the ones that were the very next call to their tool.
	RepeatsAtOnce     int `json:"repeats_at_once"`
	FailedAgainAtOnce int `json:"failed_again_at_once"`
	// Runs are those in which a repeat failed again.
	Runs       int `json:"runs"`
	FailedRuns int `json:"failed_runs"`
}

// TaskName is that of a task's trials or, for a run that stands alone, of the run.
func TaskName(trials []*runs.Run) string { return text.Clean(cmp.Or(trials[0].Task, trials[0].Name)) }

func findingsOf(set *runs.Set, tasks [][]*runs.Run) Findings {
	f := Findings{Errors: errorGroups(set)}
	var all, successes, unknown float64
	for _, run := range set.Runs {
		all += run.Weight
		successes += one(succeeded(run)) * run.Weight
		unknown += one(run.Outcome == runs.NoOutcome) * run.Weight
		if run.HasFailed() && run.Errors > 0 {
			f.FailuresWithError++
		}
		if run.Outcome == runs.GivenUp && hasCounts(run) && run.Errors == 0 {
			f.StoppedWithoutError++
		}
		f.Loops.count(run)
		f.Stuck.count(set, run)
	}
	if unknown > 0 {
		f.SuccessBounds = &[2]float64{successes / all, (successes + unknown) / all}
	}
	f.sortTasks(tasks, set.Sampled())
	return f
}

// HasLoop reports whether a call of the run failed, and failed again with the same arguments.
func HasLoop(run *runs.Run) bool {
	var l Loops
	l.count(run)
	return l.Runs > 0
}

func (l *Loops) count(run *runs.Run) {
	if run.Errors == 0 {
		return
	}
	before := l.FailedAgain
	for i, repeat := range run.Repeats() {
		failed := int(one(run.Calls[i].Failed))
		if repeat != runs.NoRepeat {
			l.Repeats++
			l.FailedAgain += failed
		}
		if repeat == runs.RepeatedNext {
			l.RepeatsAtOnce++
			l.FailedAgainAtOnce += failed
		}
	}
	if l.FailedAgain > before {
		l.Runs++
		l.FailedRuns += int(one(run.HasFailed()))
	}
}

func (f *Findings) sortTasks(tasks [][]*runs.Run, sampled bool) {
	names := TaskNames{Never: []string{}, Sometimes: []string{}, Always: []string{}}
	for _, trials := range tasks {
		successes, failures := runs.CountOutcomes(trials)
		switch {
		case successes > 0 && failures > 0:
			names.Sometimes = append(names.Sometimes, TaskName(trials))
		case successes > 0:
			names.Always = append(names.Always, TaskName(trials))
		case failures > 0:
			names.Never = append(names.Never, TaskName(trials))
			f.RunsOfTasksNever += failures
		}
		f.TasksTriedOnce += int(one(successes+failures == 1))
	}
	for _, list := range [][]string{names.Never, names.Sometimes, names.Always} {
		slices.SortFunc(list, text.CompareNames)
	}
	f.TaskNames = names
	f.TasksNever = len(names.Never)
	f.TasksSometimes = len(names.Sometimes)
	f.TasksAlways = len(names.Always)
	if judged := f.JudgedTasks(); 2*f.TasksTriedOnce < judged && !sampled {
		f.MostByRerunning = new(float64(judged-f.TasksNever) / float64(judged))
	}
}
