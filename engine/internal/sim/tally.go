package engine

import (
	"math"
	"slices"
)

// Interest is a kind of task that the trace can follow.
type Interest int

// The kinds of task to follow.
const (
	NeededRecovery Interest = iota // it took a hop, or gave up
	Recovered                      // it took a hop, and succeeded
	EndedWrong
	EndedGivenUp
	interestCount
)

// mostExamples bounds the tasks of each Interest that are remembered.
const mostExamples = 1000

// A tally sums up tasks in constant memory.
type tally struct {
	cost                              [3]moments // by outcome; these also count the tasks
	attempts, seconds                 moments
	duplicates, written, uncounted    moments
	attemptsSeen, costSeen, clockSeen histogram
	noHop                             int
	hardTasks, hardSuccesses          int
	hops                              [hopBins]int
	spent                             [Restart + 1]float64 // by successes, by kind
	tried, resolved                   [rungSlots]float64
	steps                             []stepTally
	examples                          [interestCount][]int32
}

type stepTally struct{ marks, givenUp, spent float64 }

func newTally(steps int) *tally { return &tally{steps: make([]stepTally, steps)} }

// count adds the task that has just ended, as many times as it stands for.
func (r *runner) count(outcome Outcome) Outcome {
	t, times := r.tally, r.times
	t.cost[outcome].add(r.cost, times)
	t.attempts.add(float64(r.attempts), times)
	t.seconds.add(r.clock, times)
	t.attemptsSeen.add(float64(r.attempts), times)
	t.costSeen.add(r.cost, times)
	t.clockSeen.add(r.clock, times)
	if r.duplicates+r.uncounted > 0 {
		t.duplicates.add(float64(r.duplicates), times)
		t.uncounted.add(float64(r.uncounted), times)
	}
	if r.odds != r.classOdds[0] {
		if t.hardTasks += times; outcome == Succeeded {
			t.hardSuccesses += times
		}
	}
	if r.hops == 0 && outcome != GaveUp {
		t.noHop += times
	}
	switch outcome {
	case Succeeded:
		r.countSuccess()
	case SilentlyWrong:
		r.countWrong()
	}
	return outcome
}

func (r *runner) countSuccess() {
	t := r.tally
	t.hops[min(r.hops, hopBins-1)] += r.times
	for _, c := range r.charges {
		t.spent[c.kind] += c.cost * float64(r.times)
		t.steps[c.step].spent += c.cost * float64(r.times)
	}
}

func (r *runner) countWrong() {
	t := r.tally
	for _, i := range r.wrongSteps {
		if r.landings[i] < 2 {
			t.steps[i].marks += float64(r.times)
		}
	}
	if r.duplicates > 0 {
		for _, i := range r.writes {
			t.steps[i].marks += float64(r.times * int(r.landings[i]/2))
		}
	}
}

// remember keeps the number of the task under way, if the trace may want it.
func (r *runner) remember(outcome Outcome, hops int) Outcome {
	examples := &r.tally.examples
	keep := func(interest Interest) {
		if examples[interest] == nil {
			examples[interest] = make([]int32, 0, mostExamples)
		}
		examples[interest] = append(examples[interest], int32(r.number))
	}
	if own := Recovered + Interest(outcome); len(examples[own]) < mostExamples && (hops > 0 || outcome != Succeeded) {
		keep(own)
	}
	if len(examples[NeededRecovery]) < mostExamples && (hops > 0 || outcome == GaveUp) {
		keep(NeededRecovery)
	}
	return outcome
}

// merge adds the tally of the next block.
func (t *tally) merge(o *tally) {
	for i := range t.cost {
		t.cost[i].merge(o.cost[i])
	}
	t.attempts.merge(o.attempts)
	t.seconds.merge(o.seconds)
	t.duplicates.merge(o.duplicates)
	t.written.merge(o.written)
	t.uncounted.merge(o.uncounted)
	t.attemptsSeen.merge(&o.attemptsSeen)
	t.costSeen.merge(&o.costSeen)
	t.clockSeen.merge(&o.clockSeen)
	t.noHop += o.noHop
	t.hardTasks += o.hardTasks
	t.hardSuccesses += o.hardSuccesses
	addAll(t.hops[:], o.hops[:])
	addAll(t.spent[:], o.spent[:])
	addAll(t.tried[:], o.tried[:])
	addAll(t.resolved[:], o.resolved[:])
	for i, s := range o.steps {
		t.steps[i] = stepTally{t.steps[i].marks + s.marks, t.steps[i].givenUp + s.givenUp, t.steps[i].spent + s.spent}
	}
	for i, tasks := range o.examples {
		t.examples[i] = append(t.examples[i], tasks[:min(len(tasks), mostExamples-len(t.examples[i]))]...)
	}
}

func addAll[T int | float64](sums, more []T) {
	for i, x := range more {
		sums[i] += x
	}
}

// Simulation is a run of simulated tasks.
type Simulation struct {
	*Figures
	Succeeded, SilentlyWrong, GaveUp int

	examples [interestCount][]int32
}

// Next returns the number of the next task of that interest after the given
// one, going round to the first; 0 if there is none. The first 1,000 of each
// interest are known.
func (s *Simulation) Next(interest Interest, after int) int {
	tasks := s.examples[interest]
	if len(tasks) == 0 {
		return 0
	}
	i, _ := slices.BinarySearch(tasks, int32(after+1))
	return int(tasks[i%len(tasks)])
}

func (t *tally) simulation(c *chain) *Simulation {
	s := &Simulation{newFigures(c), t.cost[Succeeded].n, t.cost[SilentlyWrong].n, t.cost[GaveUp].n, t.examples}
	f, tasks := s.Figures, t.attempts.n
	f.Tasks = tasks
	for figure, count := range map[Figure]int{
		Success: s.Succeeded, SilentWrong: s.SilentlyWrong, GivenUp: s.GaveUp,
		ReportedSuccess: tasks - s.GaveUp, ZeroRecovery: t.noHop,
	} {
		f.values[figure] = proportion(count, tasks)
	}
	undone, orphaned := moments{}, t.written
	if c.settings.values[Compensate] == 1 {
		undone, orphaned = orphaned, undone
	}
	for figure, m := range map[Figure]moments{
		Attempts: t.attempts, Seconds: t.seconds, Cost: t.costWith(0, 0, 0),
		TotalCost:  t.costWith(0, c.settings.values[LossWrong], c.settings.values[LossGivenUp]),
		Duplicates: t.duplicates, OrphanedWrites: orphaned, Undos: undone, UncountedRetries: t.uncounted,
	} {
		m.n = tasks // the tasks that were never added had 0
		mean := m.mean()
		mean.Low = max(mean.Low, 0)
		f.values[figure] = mean
	}
	for median, seen := range map[Figure]*histogram{AttemptsMedian: &t.attemptsSeen, CostMedian: &t.costSeen, SecondsMedian: &t.clockSeen} {
		for i, percent := range []int64{50, 95, 99} {
			f.values[median+Figure(i)] = seen.percentile(tasks, percent)
		}
	}
	t.fillParts(f, c)
	if s.Succeeded > 0 {
		t.fillPerSuccess(f)
	}
	return s
}

// costWith is the cost of all tasks, with an amount added for each outcome.
func (t *tally) costWith(ifRight, ifWrong, ifGivenUp float64) (all moments) {
	for outcome, extra := range [...]float64{ifRight, ifWrong, ifGivenUp} {
		all.merge(t.cost[outcome].shifted(extra))
	}
	return all
}

func (t *tally) fillParts(f *Figures, c *chain) {
	tasks := float64(f.Tasks)
	tried, resolved := t.tried, t.resolved
	for slot := range tried {
		tried[slot] /= tasks
		resolved[slot] /= tasks
	}
	f.setRungs(c, &tried, &resolved)
	marks := make([]float64, len(t.steps))
	for i, step := range t.steps {
		marks[i], f.Steps[i].GivenUp = step.marks, step.givenUp/tasks
	}
	f.shareOutSilentWrong(marks)
	if easy := f.Tasks - t.hardTasks; easy > 0 {
		f.addPasses(float64(easy)/tasks, float64(t.cost[Succeeded].n-t.hardSuccesses)/float64(easy))
	}
	if t.hardTasks > 0 {
		f.addPasses(float64(t.hardTasks)/tasks, float64(t.hardSuccesses)/float64(t.hardTasks))
	}
}

func (t *tally) fillPerSuccess(f *Figures) {
	per := 1 / float64(t.cost[Succeeded].n)
	r := RecoverySplit{t.spent[Retry] * per, t.spent[Fallback] * per, t.spent[Replan] * per, t.spent[Restart] * per, t.spent[FirstAttempt] * per}
	f.Recovery = r
	extra := t.cost[Succeeded].shifted(-f.IdealCost).mean()
	if r == (RecoverySplit{}) && math.Abs(extra.Value) < slack*max(1, f.IdealCost) {
		extra = around(0, extra.Margin()) // all that is left is rounding
	}
	f.setRecoveryCost(extra)

	// A ratio of two means: its error is that of cost less ratio × success.
	ratio := t.costWith(0, 0, 0).sum * per
	f.values[CostPerSuccess] = around(ratio, t.costWith(-ratio, 0, 0).mean().Margin()/f.values[Success].Value)
	for _, n := range t.hops {
		f.Hops = append(f.Hops, float64(n)/float64(t.cost[Succeeded].n))
	}
	for i, step := range t.steps {
		f.Steps[i].RecoveryCost = step.spent * per
	}
}
