package analysis

import (
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/stats"
)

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

// describe corrects the comparison within tasks for that many tools.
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
