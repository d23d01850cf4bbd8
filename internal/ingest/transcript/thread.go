package transcript

import (
	"cmp"
	"slices"

	"github.com/agentodds/agentodds/internal/runs"
)

// A thread is the logs of one run.
type thread struct {
	Log
	first *Log
	// seen is shared with its forks. It is nil until another log is held against this one.
	seen *seen
}

func newThread(l *Log) *thread { return &thread{Log: *l, first: l} }

// ownTurns returns the turns of another log that are new, and the last of its others, if any.
func (t *thread) ownTurns(other *Log) (own []*turn, lastCopy *turn) {
	if t.seen == nil {
		t.seen = newSeen()
		t.turns, _ = t.seen.take(&t.Log)
	}
	return t.seen.take(other)
}

// addCopy takes a log that starts with some of this run. It is a sequel if it has nothing else, or has this run's end
// and does not call itself a fork.
func (t *thread) addCopy(l *Log, isSameRun bool) *thread {
	isSequel := isSameRun || l.forkOf == "" && l.repeatsEndOf(&t.Log)
	own, lastCopy := t.ownTurns(l)
	if isSequel || len(own) == 0 {
		t.addSequel(l, own, lastCopy)
		return t
	}
	fork := newThread(l)
	fork.seen = t.seen
	fork.turns = own
	fork.times = l.timesSince(lastCopy)
	fork.total = spending{cost: max(l.total.cost-max(own[0].costBefore, t.costAfter(lastCopy)), 0)}
	return fork
}

// addNext takes a step that repeats nothing, whatever its short ids.
func (t *thread) addNext(l *Log) {
	own, _ := newSeen().take(l)
	t.addSequel(l, own, nil)
	t.seen = nil
}

// costAfter is the running total between the original of a turn and the next, from which a fork counts on. copied may be nil.
func (t *thread) costAfter(copied *turn) float64 {
	if copied == nil {
		return 0
	}
	switch next := slices.IndexFunc(t.turns, copied.isSameAs) + 1; next {
	case 0:
		return 0
	case len(t.turns):
		return t.total.cost
	default:
		return t.turns[next].costBefore
	}
}

// addSequel names the run after its latest log, which has all the calls if it is a copy.
func (t *thread) addSequel(l *Log, own []*turn, lastCopy *turn) {
	t.addTotal(l.total, lastCopy == nil && (l.isOwnTotal || l.StepOf != ""))
	if len(own) == 0 && lastCopy != nil {
		t.stopped = t.stopped || l.stopped
		t.times = cmp.Or(t.times, l.times)
		t.start = cmp.Or(t.start, l.start)
		return
	}
	more := l.timesSince(lastCopy)
	t.times.Seconds += more.Seconds
	t.times.Waits += more.Waits
	t.times.Waited += more.Waited
	if t.ID != l.ID {
		t.times.FirstID = cmp.Or(t.times.FirstID, t.ID)
	}
	t.statedSeconds += l.statedSeconds
	t.turns = append(slices.Clip(t.turns), own...)
	t.Identity, t.Run = l.Identity, l.Run
	t.stopped, t.failure = l.stopped, l.failure
}

// addSubAgent gives its calls no time, since the parent's wait for it has that.
func (t *thread) addSubAgent(l *Log) {
	own, _ := t.ownTurns(l)
	for _, added := range own {
		added.caller = cmp.Or(added.caller, subAgent(l.ID))
		for _, c := range added.calls {
			c.Seconds = 0
		}
	}
	t.turns = append(t.turns, own...)
}

// timesSince leaves out what was before the end of a turn, which may be nil.
func (l *Log) timesSince(t *turn) runs.Log {
	if t == nil {
		return l.times
	}
	before := t.timesAfter
	return runs.Log{Seconds: l.times.Seconds - before.Seconds, Waits: l.times.Waits - before.Waits, Waited: l.times.Waited - before.Waited}
}
