package analysis

import (
	"cmp"
	"slices"

	"github.com/agentodds/agentodds/internal/runs"
)

// unknownRun stands for a trial of which nothing is known.
var unknownRun = &runs.Run{Weight: 1}

// addMissing tests the lead again, with all that is missing as failures, and as it is at worst.
func (c pairing) addMissing(r *Comparison) {
	missing := &Missing{IsOfScore: c.isScored, Runs: [2]int{c.before.count(hasNoOutcome), c.after.count(hasNoOutcome)}}
	trials := [2]task{c.before.set.Runs, c.after.set.Runs}
	if c.shared != nil {
		c.shared = c.everyTrial(missing)
		trials = [2]task{}
	}
	for _, pair := range c.shared {
		trials[0] = append(trials[0], pair[0]...)
		trials[1] = append(trials[1], pair[1]...)
	}
	r.NoOutcome = missing.Runs[0] + missing.Runs[1]
	if r.NoOutcome+missing.Tasks == 0 || c.before.count(hasNoOutcome) == len(c.before.set.Runs) {
		return
	}
	for i, all := range trials {
		missing.Shares[i] = 1 - float64(all.outcomes()[1])/float64(len(all))
	}
	asFailed := orElse(lead, 0)
	found, _ := c.difference(c.ofShares(), asFailed, asFailed) // every run counts
	missing.Change = *c.change(found, Undecided, Worse)
	missing.OnTheseTasks = c.fallWithinTasks(asFailed)
	if missing.OnTheseTasks.IsWorse() {
		missing.Verdict = Worse
	}
	r.Missing = missing
	if r.Lead() != nil {
		worst, _ := c.difference(c.ofShares(), orElse(lead, 1), asFailed)
		r.LowAtWorst = new(min(worst.Low, r.Lead().Low))
	}
}

// everyTrial pairs the tasks with the trials that are missing from them, and counts those that have no record.
func (c pairing) everyTrial(missing *Missing) (pairs [][2]task) {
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
	for i, s := range []side{c.before, c.after} {
		if orphans := s.count(isOrphan); orphans > 0 {
			spreadOrphans(pairs, i, orphans)
		} else {
			missing.Runs[i] += addSkipped(pairs, i, s.firstNumber())
		}
	}
	for i, pair := range pairs {
		if len(pair[1]) == 0 && c.NeedsEveryTask {
			pairs[i][1] = slices.Repeat(task{unknownRun}, len(pair[0]))
			missing.Tasks++
		}
	}
	return slices.DeleteFunc(pairs, func(pair [2]task) bool { return len(pair[0]) == 0 || len(pair[1]) == 0 })
}

// isOrphan is true of a run with no task and no outcome, such as a trace whose root never came.
func isOrphan(run *runs.Run) bool { return run.Task == "" && run.Outcome == runs.NoOutcome }

// firstNumber is the side's lowest trial number.
func (s side) firstNumber() int32 {
	return slices.MinFunc(s.set.Runs, func(a, b *runs.Run) int { return cmp.Compare(a.Trial, b.Trial) }).Trial
}

// addSkipped gives one side of the pairs each trial that the other has, and whose number it passes over. It counts them.
func addSkipped(pairs [][2]task, side int, first int32) (skipped int) {
	has := map[int32]bool{}
	for i, pair := range pairs {
		clear(has)
		var last int32
		for _, run := range pair[side] {
			has[run.Trial] = true
			last = max(last, run.Trial)
		}
		// The sets must number the same trials, and not share them out.
		if !slices.ContainsFunc(pair[1-side], func(other *runs.Run) bool { return other.Trial == last }) {
			continue
		}
		for _, other := range pair[1-side] {
			if first > 0 && first <= other.Trial && other.Trial < last && !has[other.Trial] {
				has[other.Trial] = true
				pairs[i][side] = append(pairs[i][side], unknownRun)
				skipped++
			}
		}
	}
	return skipped
}

// spreadOrphans adds that many unknown trials to one side, first to the tasks that have the fewest against the
// other side.
func spreadOrphans(pairs [][2]task, side, orphans int) {
	shortfall := func(pair [2]task) int { return len(pair[1-side]) - len(pair[side]) }
	slices.SortStableFunc(pairs, func(a, b [2]task) int { return cmp.Compare(shortfall(b), shortfall(a)) })
	for orphans > 0 {
		most := shortfall(pairs[0])
		for i := 0; i < len(pairs) && orphans > 0 && shortfall(pairs[i]) == most; i++ {
			pairs[i][side] = append(pairs[i][side], unknownRun)
			orphans--
		}
	}
}

func hasNoOutcome(run *runs.Run) bool { return run.Outcome == runs.NoOutcome }
