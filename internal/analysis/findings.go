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

	Explanations

	Errors []ErrorGroup `json:"errors"` // most failed runs first
	Loops  Loops        `json:"loops"`
	Cycles Cycles       `json:"cycles"`
	Stuck  Stuck        `json:"stuck"`
	// Spending is nil where neither money nor tokens are recorded.
	Spending *Spending `json:"spending"`
	// These are nil unless logs record them.
	Caching *Caching `json:"caching,omitempty"`
	TimeUse *TimeUse `json:"time_use,omitempty"`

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
	f := Findings{Explanations: explanationsOf(set, tasks), Errors: errorGroups(set), Caching: cachingOf(set), TimeUse: timeUseOf(set)}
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
		f.Cycles.count(set, run)
		f.Stuck.count(set, run)
	}
	if unknown > 0 {
		f.SuccessBounds = &[2]float64{successes / all, (successes + unknown) / all}
	}
	f.sortTasks(tasks, set.Sampled())
	return f
}

// FirstFailedRepeat is the place of the first call that had failed, and failed again with the same arguments, or NoCall.
func FirstFailedRepeat(run *runs.Run) int {
	if run.Errors == 0 {
		return NoCall
	}
	for i, repeat := range run.Repeats() {
		if repeat != runs.NoRepeat && run.Calls[i].Failed {
			return i
		}
	}
	return NoCall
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

// StuckAfter is how many failures make a step stuck.
const StuckAfter = 3

// Stuck counts the steps that kept failing, whatever their arguments.
type Stuck struct {
	Steps int `json:"steps"`
	Runs  int `json:"runs"`
	// MostFailures is that of the worst such step, and Tool is what it called last.
	MostFailures int    `json:"most_failures"`
	Tool         string `json:"tool"`
}

// FirstStuckCall is the place of the first call at which a step has failed StuckAfter times, or NoCall.
func FirstStuckCall(run *runs.Run) int {
	if run.Errors < StuckAfter {
		return NoCall
	}
	failures := map[uint32]int{}
	return slices.IndexFunc(run.Calls, func(call runs.Call) bool {
		failures[call.Step] += int(one(call.Failed))
		return failures[call.Step] == StuckAfter
	})
}

func (s *Stuck) count(set *runs.Set, run *runs.Run) {
	if run.Errors < StuckAfter {
		return
	}
	before, failures := s.Steps, map[uint32]int{}
	for _, call := range run.Calls {
		if !call.Failed {
			continue
		}
		failures[call.Step]++
		if failures[call.Step] == StuckAfter {
			s.Steps++
		}
		if failures[call.Step] > max(s.MostFailures, StuckAfter-1) {
			s.MostFailures = failures[call.Step]
			s.Tool = text.Clean(set.Text(call.Tool))
		}
	}
	if s.Steps > before {
		s.Runs++
	}
}

// ErrorGroup is the errors of one tool whose messages share a pattern.
type ErrorGroup struct {
	Tool string `json:"tool"`
	// OfRun says that the error is recorded for whole runs, and not for calls.
	OfRun bool `json:"of_run"`
	// Pattern is empty where no message was recorded, or none was kept.
	Pattern            string `json:"pattern"`
	Count              int    `json:"count"`
	Runs               int    `json:"runs"`
	FailedRuns         int    `json:"failed_runs"`
	RunsWithoutOutcome int    `json:"runs_without_outcome"`
	// Retries counts the errors that were followed by another attempt at their step.
	Retries       int `json:"retries"`
	RetriesWorked int `json:"retries_worked"`
	// What the failed calls used in all, or nil if that is not recorded.
	Cost   *float64 `json:"cost"`
	Tokens *float64 `json:"tokens"`
	// MostGain is what success would rise by if every failed run with this error succeeded. It is nil without outcomes.
	MostGain *float64 `json:"most_gain"`
}

type errorKey struct {
	tool    runs.Name
	message runs.Message
	ofRun   bool
}

type errorTally struct {
	ErrorGroup
	latest             *runs.Run
	cost, tokens, lost float64
}

type errorTallies map[errorKey]*errorTally

func errorGroups(set *runs.Set) []ErrorGroup {
	tallies, judged := errorTallies{}, 0.0
	for _, run := range set.Runs {
		judged += one(run.Outcome != runs.NoOutcome) * run.Weight
		if run.Errors > 0 {
			tallies.count(run)
		}
		if run.Message != 0 {
			tallies.add(errorKey{message: run.Message, ofRun: true}, run)
		}
	}
	groups := []ErrorGroup{}
	for key, t := range tallies {
		t.Tool = text.Clean(set.Text(key.tool))
		t.OfRun = key.ofRun
		t.Pattern = set.Pattern(key.message)
		if t.cost > 0 {
			t.Cost = &t.cost
		}
		if t.tokens > 0 {
			t.Tokens = &t.tokens
		}
		if judged > 0 {
			t.MostGain = new(t.lost / judged)
		}
		groups = append(groups, t.ErrorGroup)
	}
	slices.SortFunc(groups, func(a, b ErrorGroup) int {
		return cmp.Or(b.FailedRuns-a.FailedRuns, b.Count-a.Count, b.Runs-a.Runs, cmp.Compare(a.Tool, b.Tool), cmp.Compare(a.Pattern, b.Pattern),
			cmp.Compare(one(a.OfRun), one(b.OfRun)))
	})
	return groups
}

func (tallies errorTallies) count(run *runs.Run) {
	costOf := partOf(run, run.Cost, costOfCall)
	tokensOf := partOf(run, run.Tokens, tokensOfCall)
	failing := map[uint32]*errorTally{} // by step
	for _, call := range run.Calls {
		if before := failing[call.Step]; before != nil && call.Kind == runs.Retry {
			before.Retries++
			before.RetriesWorked += int(one(!call.Failed))
		}
		delete(failing, call.Step)
		if !call.Failed {
			continue
		}
		t := tallies.add(errorKey{tool: call.Tool, message: call.Message}, run)
		failing[call.Step] = t
		t.cost += costOf(call)
		t.tokens += tokensOf(call)
	}
}

// add counts one error, and returns its tally.
func (tallies errorTallies) add(key errorKey, run *runs.Run) *errorTally {
	if tallies[key] == nil {
		tallies[key] = &errorTally{}
	}
	t := tallies[key]
	t.Count++
	t.countRun(run)
	return t
}

func (t *errorTally) countRun(run *runs.Run) {
	if t.latest == run {
		return
	}
	t.latest = run
	t.Runs++
	t.RunsWithoutOutcome += int(one(run.Outcome == runs.NoOutcome))
	if run.HasFailed() {
		t.FailedRuns++
		t.lost += run.Weight
	}
}

// partOf gives a call's own amount or, where the calls have none, its even share of the run's.
func partOf(run *runs.Run, total float64, amount func(runs.Call) float32) func(runs.Call) float64 {
	if callsHaveAmounts(run, amount) {
		return func(c runs.Call) float64 { return float64(amount(c)) }
	}
	return func(runs.Call) float64 { return total / float64(max(run.Attempts(), 1)) }
}

func callsHaveAmounts(run *runs.Run, amount func(runs.Call) float32) bool {
	return slices.ContainsFunc(run.Calls, func(c runs.Call) bool { return amount(c) > 0 })
}
