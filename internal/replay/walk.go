package replay

import (
	"iter"

	"github.com/agentodds/agentodds/internal/policy"
	"github.com/agentodds/agentodds/internal/runs"
)

// An ending is how one task goes on average, over every order in which its trials can be drawn.
type ending struct {
	right, wrong float64
	// flagged is the chance that every try was.
	flagged float64
	runs    float64
	used    [measures]float64
}

// add adds a multiple of another ending, in all but flagged.
func (e *ending) add(other *ending, times float64) {
	e.right += times * other.right
	e.wrong += times * other.wrong
	e.runs += times * other.runs
	e.used[runs.Money] += times * other.used[runs.Money]
	e.used[runs.Tokens] += times * other.used[runs.Tokens]
	e.used[runs.Seconds] += times * other.used[runs.Seconds]
}

// scale multiplies all but flagged.
func (e *ending) scale(by float64) {
	e.right *= by
	e.wrong *= by
	e.runs *= by
	e.used[runs.Money] *= by
	e.used[runs.Tokens] *= by
	e.used[runs.Seconds] *= by
}

// then adds the tries that follow once all of these are flagged.
func (e *ending) then(next *ending) {
	e.add(next, e.flagged)
	e.flagged *= next.flagged
}

// flagged is the chance that the review flags the trial.
func (drawn *trial) flagged(review *policy.Review) float64 {
	switch {
	case drawn.stopped, review.Measured && drawn.review.Given && !drawn.review.Passes(review.Mark):
		return 1
	case review.Measured:
		return 0
	case drawn.right:
		return review.FalseAlarm
	}
	return review.Recall
}

// once sets e to the ending of a try that draws this trial.
func (t *Trials) once(e *ending, drawn *trial, review *policy.Review) {
	*e = ending{flagged: drawn.flagged(review), runs: 1, used: drawn.used}
	if drawn.right {
		e.right = 1 - e.flagged
	} else {
		e.wrong = 1 - e.flagged
	}
	if t.HasSpent {
		e.used[t.Spent] += review.Cost
	}
	e.used[runs.Seconds] += review.Seconds
}

// walk sets upTo[k] to the ending with k+1 tries. There must be as many trials as there are places in upTo.
//
// With flag chances φ over n trials, the first j tries are all flagged with chance e(j; φ) / C(n, j), where e is the
// elementary symmetric polynomial, and trial i is reached on try j with chance e(j−1; φ without i) / (n · C(n−1, j−1)).
// Both are built up a trial at a time, as means, so nothing overflows: of m trials, the newest is drawn on try j with
// chance 1/m, before it with chance (j−1)/m, and otherwise after it. That takes n · len(upTo) steps.
func (t *Trials) walk(trials []trial, review *policy.Review, upTo []ending) {
	clear(upTo) // until the sums at the end, upTo[j] has what try j+1 alone adds
	var newest ending
	for i := range trials {
		t.once(&newest, &trials[i], review)
		share := 1 / float64(i+1)
		for j := min(i, len(upTo)-1); j >= 0; j-- {
			try, after, reached := &upTo[j], float64(i-j)*share, 1.0
			try.scale(after)
			if j > 0 {
				reached = upTo[j-1].flagged
				try.add(&upTo[j-1], float64(j)*share*newest.flagged)
			}
			try.add(&newest, reached*share)
			try.flagged = after*try.flagged + (1-after)*newest.flagged*reached
		}
	}
	for j := 1; j < len(upTo); j++ {
		upTo[j].add(&upTo[j-1], 1)
	}
}

// endings yields each task that has the trials for the policy, with its ending.
func (t *Trials) endings(p policy.Policy) iter.Seq2[int, ending] {
	return func(yield func(int, ending) bool) {
		first, second := make([]ending, p.Tries), make([]ending, p.ThenTries)
		for task := range t.tasks {
			if !t.has(p, task) {
				continue
			}
			t.walk(t.agents[p.Agent].trials[task], &p.Review, first)
			e := first[p.Tries-1]
			if p.HasThen() {
				t.walk(t.agents[p.Then].trials[task], &p.Review, second)
				e.then(&second[p.ThenTries-1])
			}
			if !yield(task, e) {
				return
			}
		}
	}
}

// price is in the trials' unit.
func (t *Trials) price(e *ending) float64 {
	if t.HasSpent {
		return e.used[t.Spent]
	}
	return e.runs
}
