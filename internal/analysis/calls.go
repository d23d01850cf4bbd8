package analysis

import (
	"cmp"
	"slices"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/text"
)

// Tool is how one tool fared. Calls that name no tool count under their own empty name.
type Tool struct {
	Name      string          `json:"name"`
	Calls     int             `json:"calls"`
	Errors    int             `json:"errors"`
	ErrorRate *stats.Estimate `json:"error_rate"`
	// The runs that call it, and how they end. This is association, and no sign of a cause.
	Runs       int             `json:"runs"`
	Successes  int             `json:"successes"`
	FailedRuns int             `json:"failed_runs"`
	Success    *stats.Estimate `json:"success"`
	// WithinTask is nil unless some task has trials that call it, and trials that do not.
	WithinTask *WithinTask `json:"within_task"`
}

// AmongTools widens one tool's interval, so that those of all the tools hold at once.
func (f *Figures) AmongTools(i stats.Estimate) stats.Estimate {
	times := stats.Test{Level: 0.05 / float64(len(f.Tools))}.Z() / stats.Z95
	return stats.Estimate{Value: i.Value, Low: i.Value - times*(i.Value-i.Low), High: i.Value + times*(i.High-i.Value)}
}

// GoesWithFailure reports whether the runs that call a tool fail more often beyond chance: than all runs do and,
// where that can be told, than the other trials of their tasks.
func (f *Figures) GoesWithFailure(t Tool) bool {
	if f.Success == nil || t.Success == nil || t.Name == "" {
		return false
	}
	return f.AmongTools(*t.Success).High < f.Success.Value && (t.WithinTask == nil || t.WithinTask.High < 0)
}

// Retry is how often the retry of one number worked, which means that it was not flagged.
type Retry struct {
	// Number is at most MostCounted, which takes in all later retries too.
	Number int             `json:"number"`
	Tried  int             `json:"tried"`
	Worked int             `json:"worked"`
	Rate   *stats.Estimate `json:"rate"`
}

// MostCounted is the last row of the retry and hop tables.
const MostCounted = 10

// tally is a ratio with its plain counts.
type tally struct {
	ratio
	part int
}

func (t *tally) count(batch int, is bool, weight float64) {
	t.add(batch, one(is), 1, weight)
	t.part += int(one(is))
}

func (f *Figures) addCalls(s *sample, set *runs.Set) {
	tools := map[runs.Name]*tally{}
	var retries [MostCounted]tally
	for batch, task := range s.tasks() {
		for _, run := range task {
			for call, retry := range run.NumberedCalls() {
				if tools[call.Tool] == nil {
					tools[call.Tool] = &tally{ratio: ratio{sample: s}}
				}
				tools[call.Tool].count(batch, call.Failed, run.Weight)
				if call.Kind == runs.Retry {
					retries[min(retry, MostCounted)-1].count(batch, !call.Failed, run.Weight)
				}
			}
		}
	}
	f.Tools, f.Retries = []Tool{}, []Retry{}
	callers := callersOf(s, set.Sampled())
	for name, t := range tools {
		tool := Tool{Name: text.Clean(set.Text(name)), Calls: int(t.trials), Errors: t.part, ErrorRate: t.share()}
		callers[name].describe(&tool, len(tools))
		f.Tools = append(f.Tools, tool)
	}
	slices.SortFunc(f.Tools, func(a, b Tool) int {
		return cmp.Or(b.Errors-a.Errors, b.Calls-a.Calls, cmp.Compare(a.Name, b.Name))
	})
	for i, t := range retries {
		t.sample = s
		if t.trials > 0 {
			f.Retries = append(f.Retries, Retry{Number: i + 1, Tried: int(t.trials), Worked: t.part, Rate: t.share()})
		}
	}
}

func (f *Figures) addHops(s *sample) {
	for hops := range int32(MostCounted + 1) {
		among := func(counts func(*runs.Run) bool) *stats.Estimate {
			return s.overRuns(func(run *runs.Run) (float64, float64) {
				return one(min(run.Hops, MostCounted) == hops), one(hasCounts(run) && counts(run))
			}).share()
		}
		if share := among(succeeded); share != nil {
			f.Hops = append(f.Hops, share.Value)
			f.HopsIntervals = append(f.HopsIntervals, share)
		}
		if share := among(hasCounts); share != nil {
			f.HopsOfAll = append(f.HopsOfAll, share.Value)
		}
	}
}

// Recovery is the mean spent on attempts beyond each step's first.
type Recovery struct {
	Calls  *stats.Estimate `json:"calls"`
	Tokens *stats.Estimate `json:"tokens"`
	Cost   *stats.Estimate `json:"cost"`
}

// RecoveryCostIn is that of a success, or nil if the runs do not record that unit.
func (f *Figures) RecoveryCostIn(unit string) *stats.Estimate {
	switch {
	case f.Cost != nil && f.Cost.Unit == unit:
		return f.RecoveryPerSuccess.Cost
	case f.Tokens != nil && f.Tokens.Unit == unit:
		return f.RecoveryPerSuccess.Tokens
	case unit == OnCalls:
		return f.RecoveryPerSuccess.Calls
	}
	return nil
}

func recovery(s *sample, counts func(*runs.Run) bool) Recovery {
	spent := func(total func(*runs.Run) float64, amount func(runs.Call) float32) *stats.Estimate {
		return s.overRuns(func(run *runs.Run) (float64, float64) {
			if !counts(run) || !hasCounts(run) || total(run) == 0 {
				return 0, 0
			}
			return spentOnRecovery(run, total(run), amount), 1
		}).mean()
	}
	return Recovery{
		Calls: s.overRuns(func(run *runs.Run) (float64, float64) {
			return extraAttempts(run), one(counts(run) && hasCounts(run))
		}).mean(),
		Tokens: spent(func(r *runs.Run) float64 { return r.Tokens }, tokensOfCall),
		Cost:   spent(func(r *runs.Run) float64 { return r.Cost }, costOfCall),
	}
}

func extraAttempts(run *runs.Run) float64 { return float64(max(run.Attempts()-int(run.Steps), 0)) }

// spentOnRecovery shares the total evenly among the attempts where the calls
// have no amounts of their own.
func spentOnRecovery(run *runs.Run, total float64, amount func(runs.Call) float32) float64 {
	var all, extra float64
	var next uint32
	for _, call := range run.Calls {
		all += float64(amount(call))
		if call.Step == next {
			next++
		} else {
			extra += float64(amount(call))
		}
	}
	if all == 0 {
		return total * extraAttempts(run) / float64(max(run.Attempts(), 1))
	}
	return extra
}

// WithinTask is how much more often a task's trials succeed if they call a tool, as a mean over the tasks that have both kinds.
// Its interval is corrected for the number of tools.
type WithinTask struct {
	Tasks int `json:"tasks"`
	stats.Estimate
}

// callers are the runs that call one tool.
type callers struct {
	runs        int
	latest      *runs.Run
	successes   tally
	differences []float64 // one for each task that has both kinds of trial
}

type outcomes struct{ successes, trials float64 }

func callersOf(s *sample, sampled bool) map[runs.Name]*callers {
	all := map[runs.Name]*callers{}
	inTask := map[runs.Name]outcomes{}
	for batch, task := range s.tasks() {
		clear(inTask)
		for _, run := range task {
			for _, call := range run.Calls {
				if all[call.Tool] == nil {
					all[call.Tool] = &callers{successes: tally{ratio: ratio{sample: s}}}
				}
				if all[call.Tool].count(batch, run) {
					inTask[call.Tool] = outcomes{inTask[call.Tool].successes + one(succeeded(run)), inTask[call.Tool].trials + 1}
				}
			}
		}
		successes, failures := runs.CountOutcomes(task)
		for name, with := range inTask {
			without := outcomes{float64(successes) - with.successes, float64(successes+failures) - with.trials}
			if without.trials > 0 && !sampled {
				all[name].differences = append(all[name].differences, with.successes/with.trials-without.successes/without.trials)
			}
		}
	}
	return all
}

// count reports whether the run is new, and has an outcome.
func (c *callers) count(batch int, run *runs.Run) bool {
	if c.latest == run {
		return false
	}
	c.latest = run
	c.runs++
	if run.Outcome != runs.NoOutcome {
		c.successes.count(batch, succeeded(run), run.Weight)
	}
	return run.Outcome != runs.NoOutcome
}

// describe fills in the tool's figures, with a Bonferroni correction for the number of tools compared.
func (c *callers) describe(tool *Tool, compared int) {
	tool.Runs = c.runs
	tool.Successes = c.successes.part
	tool.FailedRuns = int(c.successes.trials) - c.successes.part
	tool.Success = c.successes.share()
	if c.differences != nil {
		d := stats.Test{Level: 0.05 / float64(compared), OfShares: true}.Paired(c.differences)
		tool.WithinTask = &WithinTask{len(c.differences), d.Estimate}
	}
}
