// Package analysis counts what recorded runs show, with no model of them, and compares sets of them.
// docs/runs.md gives the method of comparing.
//
// Counts are of the runs as read. Rates and means weigh a sampled run by the
// runs that it stands for, and come with 95% intervals, resampled by task.
package analysis

import (
	"slices"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/text"
)

// Figures are what a set of runs shows. A figure that they cannot give is nil.
type Figures struct {
	Runs            int `json:"runs"`
	Tasks           int `json:"tasks"`
	RunsWithOutcome int `json:"runs_with_outcome"`
	Successes       int `json:"successes"`
	// FailuresWithoutError counts the failed runs in which no call failed.
	FailuresWithoutError int `json:"failures_without_error"`
	ToolCalls            int `json:"tool_calls"`
	ToolErrors           int `json:"tool_errors"`
	// RepresentedRuns is Runs, with those that sampling dropped.
	RepresentedRuns float64 `json:"represented_runs"`

	Success *stats.Estimate `json:"success"`
	// FirstTrials is their success, where how they ended decided which tasks ran again.
	FirstTrials *stats.Estimate `json:"first_trials_success,omitempty"`
	// Score is the mean, where some run has a partial one.
	Score        *stats.Estimate `json:"score,omitempty"`
	SilentWrong  *stats.Estimate `json:"silent_wrong"`
	GivenUp      *stats.Estimate `json:"given_up"`
	ZeroRecovery *stats.Estimate `json:"zero_recovery"`
	Steps        *stats.Estimate `json:"steps"` // of the runs that did not give up
	Attempts     *stats.Estimate `json:"attempts"`
	ErrorRate    *stats.Estimate `json:"tool_error_rate"`
	// Count first visits to a step: the share of first attempts that were flagged,
	// and of retries that were not. Restarts return most to the worst steps.
	FirstErrorRate *stats.Estimate `json:"first_attempt_error_rate"`
	RetriesWorked  *stats.Estimate `json:"retries_worked"`

	// Review is nil unless some run has a judge's verdict.
	Review *Review `json:"review,omitempty"`

	// What a run used. Cost is nil too where the runs mix currencies.
	Cost            *Used `json:"cost"`
	Tokens          *Used `json:"tokens"`
	Seconds         *Used `json:"seconds"`
	MixesCurrencies bool  `json:"-"`

	Findings

	// Timeline is nil unless enough runs have a time. Shifts are by figure, and then in order of time.
	Timeline *Timeline `json:"over_time"`
	Shifts   []Shift   `json:"shifts"`
	// MixChanges are like Shifts, but come from which tasks ran. Their figures are of all the runs.
	MixChanges []Shift `json:"mix_changes"`

	Tools   []Tool  `json:"tools"` // most errors first
	Retries []Retry `json:"retries"`

	// The shares with 0, 1, … 10 or more hops: of the successes, and of all runs.
	Hops          []float64         `json:"hops"`
	HopsIntervals []*stats.Estimate `json:"hops_intervals"`
	HopsOfAll     []float64         `json:"hops_all_runs"`

	RecoveryPerSuccess Recovery `json:"recovery_per_success"`
	RecoveryPerRun     Recovery `json:"recovery_per_run"`

	// PassAll and PassAny are pass^k and pass@k from k = 1, as far as the trials go.
	PassAll []float64 `json:"pass_all"`
	PassAny []float64 `json:"pass_any"`
	Passes  []Pass    `json:"pass_k"`

	NoOutcome []string        `json:"no_outcome"`
	LeftOut   []runs.Omission `json:"left_out"`
	// UnreadFiles were skipped for a fault, so runs may be missing.
	UnreadFiles []string `json:"unread_files,omitempty"`
}

// Count works out the figures of a set that is not empty.
func Count(set *runs.Set) *Figures {
	tasks := set.Tasks()
	f := &Figures{Runs: len(set.Runs), Tasks: len(tasks), NoOutcome: []string{}, LeftOut: []runs.Omission{}, UnreadFiles: set.Unread}
	for _, run := range set.Runs {
		f.count(run)
	}
	for _, left := range set.LeftOut {
		f.LeftOut = append(f.LeftOut, runs.Omission{Run: text.Clean(left.Run), Reason: left.Reason})
	}
	f.Findings = findingsOf(set, tasks)
	s := newSample(tasks)
	f.addOutcomes(s)
	f.addReview(s, set)
	if set.HasPartialScores() {
		f.Score = s.mean((*runs.Run).Credit)
	}
	f.addWork(s)
	f.addCalls(s, set)
	f.addUsed(s, set)
	firstTrialsOnly := hasUnevenTrials(tasks) && set.TrialsFollowOutcomes() // the first is the quicker to tell
	stopsAtSuccess := f.Successes == f.TasksSometimes+f.TasksAlways
	f.addTimeline(set, tasks, firstTrialsOnly && stopsAtSuccess)
	f.addSpending(set)
	f.addCaps(set)
	f.addHops(s)
	if firstTrialsOnly {
		firsts := newSample(set.FirstTrials().Tasks())
		f.FirstTrials = shareEnding(firsts, runs.Succeeded)
		f.addPasses(firsts, false)
	} else {
		f.addPasses(s, set.Sampled())
	}
	f.RecoveryPerRun = recovery(s, func(*runs.Run) bool { return true })
	f.RecoveryPerSuccess = recovery(s, succeeded)
	return f
}

func hasUnevenTrials(tasks [][]*runs.Run) bool {
	return slices.ContainsFunc(tasks, func(trials []*runs.Run) bool { return len(trials) != len(tasks[0]) })
}

// SuccessAtWorst is the interval of success, widened for runs with no outcome and to include that of first trials.
func (f *Figures) SuccessAtWorst() *stats.Estimate {
	if f.FirstTrials == nil {
		return f.AtWorst(f.Success)
	}
	return f.AtWorst(new(f.Success.Holding(f.FirstTrials.Low, f.FirstTrials.High)))
}

// AtWorst widens the interval of an outcome, which may be nil, so that it holds however the runs with none ended.
func (f *Figures) AtWorst(share *stats.Estimate) *stats.Estimate {
	if share == nil || f.SuccessBounds == nil {
		return share
	}
	unknown := max(f.SuccessBounds[1]-f.SuccessBounds[0]-float64(f.Imputed())/float64(f.Runs), 0)
	return &stats.Estimate{Value: share.Value, Low: share.Low * (1 - unknown), High: share.High*(1-unknown) + unknown}
}

func succeeded(run *runs.Run) bool { return run.Outcome == runs.Succeeded }
func hasCounts(run *runs.Run) bool { return run.Detail >= runs.Counts }

func usedNoRecovery(run *runs.Run) bool { return run.Hops == 0 && run.Outcome != runs.GivenUp }

func (f *Figures) count(run *runs.Run) {
	f.RepresentedRuns += run.Weight
	f.ToolCalls += int(run.CallCount)
	f.ToolErrors += int(run.Errors)
	if run.Outcome == runs.NoOutcome {
		f.NoOutcome = append(f.NoOutcome, text.Clean(run.Label()))
		return
	}
	f.RunsWithOutcome++
	if succeeded(run) {
		f.Successes++
	} else if hasCounts(run) && run.Errors == 0 {
		f.FailuresWithoutError++
	}
}

func shareEnding(s *sample, outcome runs.Outcome) *stats.Estimate {
	return s.overRuns(func(run *runs.Run) (float64, float64) {
		return one(run.Outcome == outcome), one(run.Outcome != runs.NoOutcome)
	}).share()
}

func (f *Figures) addOutcomes(s *sample) {
	f.Success = shareEnding(s, runs.Succeeded)
	// The two kinds of failure have shares only if every failure is of a known kind.
	if unsplit := shareEnding(s, runs.Failed); unsplit != nil && unsplit.Value == 0 {
		f.SilentWrong = shareEnding(s, runs.SilentlyWrong)
		f.GivenUp = shareEnding(s, runs.GivenUp)
	}
}

func (f *Figures) addWork(s *sample) {
	f.Steps = s.overRuns(func(run *runs.Run) (float64, float64) {
		return float64(run.Steps), one(run.Steps > 0 && run.Outcome != runs.GivenUp)
	}).mean()
	f.Attempts = s.overRuns(func(run *runs.Run) (float64, float64) {
		return float64(run.Attempts()), one(hasCounts(run))
	}).mean()
	f.ErrorRate = s.overRuns(func(run *runs.Run) (float64, float64) {
		return float64(run.Errors), float64(run.CallCount)
	}).share()
	f.ZeroRecovery = s.overRuns(func(run *runs.Run) (float64, float64) {
		return one(usedNoRecovery(run)), one(hasCounts(run))
	}).share()
	f.FirstErrorRate = s.overRuns((*runs.Run).FirstErrors).share()
	f.RetriesWorked = s.overRuns(firstVisitRetries).share()
}

// firstVisitRetries counts the retries in first visits to steps, and those that worked.
func firstVisitRetries(run *runs.Run) (worked, tried float64) {
	if run.Hops == 0 || run.Detail < runs.ToolCalls {
		return 0, 0
	}
	visits := make([]int, run.Steps)
	for _, call := range run.Calls {
		if call.Kind == runs.First || call.Kind == runs.Restart {
			visits[call.Step]++
		} else if call.Kind == runs.Retry && visits[call.Step] == 1 {
			worked += one(!call.Failed)
			tried++
		}
	}
	return worked, tried
}

func one(is bool) float64 {
	if is {
		return 1
	}
	return 0
}
