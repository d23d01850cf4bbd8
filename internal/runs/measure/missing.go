package measure

import (
	"cmp"
	"slices"

	"github.com/agentodds/agentodds/internal/runs"
)

// unknownRun stands for a trial of which nothing is known.
var unknownRun = &runs.Run{Weight: 1}

// addMissing tests the lead again, with all that is missing as failures, and as it is at worst.
func (c comparison) addMissing(r *Result) {
	missing := &Missing{IsOfScore: c.isScored, Runs: [2]int{c.before.withoutOutcome(), c.after.withoutOutcome()}}
	r.NoOutcome = missing.Runs[0] + missing.Runs[1]
	if c.shared != nil {
		c.shared, missing.Tasks = c.everyTrial()
	}
	if r.NoOutcome+missing.Tasks == 0 || c.before.withoutOutcome() == len(c.before.set.Runs) {
		return
	}
	asFailed := orElse(c.lead, 0)
	found, _ := c.difference(c.ofShares(), asFailed, asFailed) // every run counts
	missing.Change = *c.change(found, Undecided, Worse)
	missing.OnTheseTasks = c.fallWithinTasks(asFailed)
	if missing.OnTheseTasks.IsWorse() {
		missing.Verdict = Worse
	}
	r.Missing = missing
	if lead := r.Lead(); lead != nil {
		worst, _ := c.difference(c.ofShares(), orElse(c.lead, 1), asFailed)
		r.LowAtWorst = new(min(worst.Low, lead.Low))
	}
}

// everyTrial pairs the tasks with the trials that are missing from them, and counts the tasks that the second set lacks.
func (c comparison) everyTrial() (pairs [][2]task, lacking int) {
	for _, trials := range c.before.tasks {
		if name := trials[0].Task; name != "" {
			pairs = append(pairs, [2]task{slices.Clone(trials), slices.Clone(c.after.named[name])})
		}
	}
	for _, trials := range c.after.tasks {
		if name := trials[0].Task; name != "" && c.before.named[name] == nil {
			pairs = append(pairs, [2]task{nil, slices.Clone(trials)})
		}
	}
	dealStrays(pairs, 0, c.before.strays())
	dealStrays(pairs, 1, c.after.strays())
	for i, pair := range pairs {
		if len(pair[1]) == 0 && c.NeedsEveryTask {
			pairs[i][1] = slices.Repeat(task{unknownRun}, len(pair[0]))
			lacking++
		}
	}
	return slices.DeleteFunc(pairs, func(pair [2]task) bool { return len(pair[0]) == 0 || len(pair[1]) == 0 }), lacking
}

// isStray is true of a run that names no task and has no outcome, as a trace whose root never came.
func isStray(run *runs.Run) bool { return run.Task == "" && run.Outcome == runs.NoOutcome }

func (s side) strays() int { return s.count(isStray) }

// dealStrays gives that many trials to one side of the pairs: first to the tasks that are shortest of the other side's.
func dealStrays(pairs [][2]task, side, strays int) {
	shortfall := func(pair [2]task) int { return len(pair[1-side]) - len(pair[side]) }
	slices.SortStableFunc(pairs, func(a, b [2]task) int { return cmp.Compare(shortfall(b), shortfall(a)) })
	for strays > 0 {
		most := shortfall(pairs[0])
		for i := 0; i < len(pairs) && strays > 0 && shortfall(pairs[i]) == most; i++ {
			pairs[i][side] = append(pairs[i][side], unknownRun)
			strays--
		}
	}
}
