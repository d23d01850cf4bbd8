// Package runs holds recorded agent runs in one form, whatever wrote them.
// A run keeps what happened and, of what was said, only the masked first lines of errors.
package runs

import (
	"cmp"
	"iter"
	"slices"
)

// Outcome is how a run ended.
type Outcome uint8

// The outcomes. Failed is a failure not known to be silent or given up.
const (
	NoOutcome Outcome = iota
	Succeeded
	Failed
	SilentlyWrong
	GivenUp
)

// Detail is how much a record says about the work in a run.
type Detail uint8

// The levels of detail, least first.
const (
	OutcomeOnly Detail = iota
	Counts             // how many calls and errors, but not their order
	ToolCalls          // each call, but not the step that it served
	MarkedSteps        // each attempt, with its step
)

// Kind is why an attempt was made.
type Kind uint8

// The kinds of attempt. Restart is the first attempt after a restart.
const (
	Unstated Kind = iota
	First
	Retry
	Fallback
	Replan
	Restart
)

var kindNames = [...]string{"", "none", "retry", "fallback", "replan", "restart"}

// String returns the name that spans and tables use for the kind.
func (k Kind) String() string { return kindNames[k] }

// Call is one attempt at a step: a tool call, or a marked attempt.
type Call struct {
	Tool Name
	// Step is any label of the step until Set.Add, which makes it the step's
	// place in the run, from 0. Each branch of a step has a place of its own.
	Step         uint32
	Tokens, Cost float32
	// Seconds is how long the call itself took, or 0 if that is not recorded. In a log, it is the wait for its result.
	Seconds   float32
	Arguments Arguments
	// content is the place in its Set of the call's outline or excerpt, from 1. It is 0 where there is none.
	content uint32
	// Message is the error's, if it failed.
	Message Message
	// Number is the attempt number where the record has one, from 1.
	Number uint16
	// Branch says which of several copies of its step it serves, from 1. It is 0 where there is one.
	Branch uint8
	Kind   Kind
	// Failed means flagged: a failure that nothing noticed is not Failed.
	Failed bool
	// Joined means made together with the call before it.
	Joined bool
}

// Reviews counts a run's reviews, which are neither calls nor hops.
type Reviews struct {
	Made    int32 `json:"made"`
	Flagged int32 `json:"flagged"`
	// Rejected says that the last was flagged, and no call followed.
	Rejected bool `json:"rejected,omitempty"`
}

// Run is one try at one task.
type Run struct {
	// Source and Name say where to find the run.
	Source, Name string
	// ID is what its record calls it, if anything. An outcome in another file finds it by that.
	ID string
	// Task is the same in all trials of a task. A run without one stands alone.
	Task         string
	Calls        []Call
	Tokens, Cost float64
	Seconds      float64
	// Score is the partial credit of a run that failed, below 1. It is 0 where a pass mark is given.
	Score float64
	// Grading and Log are nil where the record has nothing for them. Runs may share one.
	Grading *Grading
	Log     *Log
	// Review is of its result. Reviews, below, are those that it made on its way.
	Review Review
	// Start is when it began, in nanoseconds since 1970, or 0 if that is not recorded.
	Start int64
	// Currency is that of Cost, such as "USD", where the record tells it.
	Currency string
	// Weight is how many runs this one stands for: above 1 only in a sampled file.
	Weight float64
	// Set.Add counts these from Calls; a reader sets them where it has only counts.
	Steps, CallCount, Errors, Hops int32
	Reviews                        Reviews
	// Trial is 1 more than the number that the record gives it among its task's runs, or 0 if it gives none.
	Trial int32

	Outcome Outcome
	Detail  Detail
	// Message is that of an error of the run as a whole.
	Message Message
	// CutShort says that the run gave up with no tool failing. Set.Add sets it.
	CutShort bool
	// Overlaps says that marked steps, or their branches, ran at the same time.
	Overlaps bool
	// Anonymous says that only its place in the file tells the run from a copy.
	Anonymous bool

	// Zeros are the measures that the record gives as 0. Any other 0 is not recorded.
	Zeros [measureCount]bool

	// stopped says that it did not come to its own end, and unfinished that a step was left failing.
	stopped, unfinished bool
	added               bool

	labels Name
	turns  *[]turn // few runs have any, and only until they are added
}

// Log is what a transcript tells of a run's tokens and time, beyond their totals.
type Log struct {
	// CachedTokens are those of the run's that were read from a cache.
	CachedTokens float64
	// Seconds adds up the gaps between its records, but for those before a person's turn. It is 0 where they have no times.
	Seconds float64
	// Waits counts the gaps of more than LongWait between two records, and Waited adds them up.
	Waits  int
	Waited float64
	// FirstID is what the run was called before it was resumed under another ID.
	FirstID string
}

// LongWait is the seconds after which a gap in a log is more likely a wait for a person than work.
const LongWait = 5 * 60

// Measure is something that a run uses up.
type Measure uint8

// The measures.
const (
	Money Measure = iota
	Tokens
	Seconds
	measureCount
)

// Used returns how much the run used, if that is recorded.
func (r *Run) Used(m Measure) (amount float64, recorded bool) {
	amount = [...]float64{Money: r.Cost, Tokens: r.Tokens, Seconds: r.Seconds}[m]
	return amount, amount > 0 || r.Zeros[m]
}

// InputTask starts the name of a task that is known only by a digest of its input.
const InputTask = "input "

// Dollars is the Currency of the formats that price calls themselves.
const Dollars = "USD"

// Abort notes that the run was stopped before its end, as by a limit or a crash, so a failure counts as given up.
// Call it once Outcome is set.
func (r *Run) Abort() {
	r.stopped = true
	if r.Outcome == Failed {
		r.Outcome = GivenUp
	}
}

// HasFailed is false of a run with no outcome too.
func (r *Run) HasFailed() bool { return r.Outcome != Succeeded && r.Outcome != NoOutcome }

// Credit is 1 for a success, and otherwise the run's partial score. It reports false with no outcome.
func (r *Run) Credit() (credit float64, known bool) {
	if r.Outcome == Succeeded {
		return 1, true
	}
	return r.Score, r.Outcome != NoOutcome
}

// LastError is that of the run as a whole or, if it ended on a call that failed, of that call.
func (r *Run) LastError() Message {
	if last := len(r.Calls) - 1; r.Message == 0 && last >= 0 && r.Calls[last].Failed {
		return r.Calls[last].Message
	}
	return r.Message
}

// Copy returns a run that can be added to a set without changing this one.
func (r *Run) Copy() *Run {
	clone := *r
	clone.Calls = slices.Clone(r.Calls)
	return &clone
}

// Join gives a run in the set the outcome from another record of it, and fills in what else it lacks.
func (s *Set) Join(run, other *Run) {
	if other.Outcome != NoOutcome {
		run.Outcome = other.Outcome
		run.Score = other.Score
	}
	run.Review = cmp.Or(other.Review, run.Review)
	run.Grading = cmp.Or(run.Grading, other.Grading)
	run.Trial = cmp.Or(run.Trial, other.Trial)
	run.Task = cmp.Or(other.Task, run.Task)
	run.Message = cmp.Or(run.Message, other.Message)
	run.Tokens = cmp.Or(run.Tokens, other.Tokens)
	run.Seconds = cmp.Or(run.Seconds, other.Seconds)
	run.Start = cmp.Or(run.Start, other.Start)
	if run.Cost == 0 && other.Cost > 0 {
		run.Cost = other.Cost
		run.Currency = other.Currency
	}
	for column, value := range s.Labels(other) {
		s.Label(run, column, value)
	}
	if run.stopped || other.stopped {
		run.Abort()
	}
	run.classifyFailure()
}

// Attempts counts the run's calls and, where steps are not marked, its final answer.
func (r *Run) Attempts() int {
	if r.Detail == ToolCalls {
		return int(r.CallCount) + 1
	}
	return int(r.CallCount)
}

// FirstErrors counts the run's steps, and those whose very first attempt failed. It needs each call.
func (r *Run) FirstErrors() (failed, steps float64) {
	if r.Detail < ToolCalls {
		return 0, 0
	}
	var next uint32
	for _, call := range r.Calls {
		if call.Step != next {
			continue
		}
		next++
		if call.Failed {
			failed++
		}
	}
	return failed, float64(r.Steps)
}

// Label names the run for people.
func (r *Run) Label() string { return r.Source + ": " + r.Name }

// NumberedCalls yields each call with how many of its kind the visit to its
// step has had, itself included: 2 for a second retry.
func (r *Run) NumberedCalls() iter.Seq2[Call, int] {
	return func(yield func(Call, int) bool) {
		counts := map[uint32][Restart + 1]int{}
		for _, call := range r.Calls {
			number := 1
			if call.Kind == First || call.Kind == Restart {
				delete(counts, call.Step)
			} else {
				made := counts[call.Step]
				made[call.Kind]++
				counts[call.Step] = made
				number = made[call.Kind]
			}
			if !yield(call, number) {
				return
			}
		}
	}
}

// Caller tells the agents of one run apart. The zero Caller is the main agent.
type Caller uint32

// turn is the calls from start up to end, which one caller made together.
type turn struct {
	start, end int
	caller     Caller
}

// AddTurn adds calls that were made together, before any of their results was
// seen. A call that is appended to Calls is the main agent's, in a turn of its own.
func (r *Run) AddTurn(caller Caller, calls ...Call) {
	start := len(r.Calls)
	r.Calls = append(r.Calls, calls...)
	for i := start + 1; i < len(r.Calls); i++ {
		r.Calls[i].Joined = true
	}
	if len(calls) > 1 || len(calls) == 1 && caller != 0 {
		r.turns = new(append(r.notedTurns(), turn{start: start, end: len(r.Calls), caller: caller}))
	}
}

func (r *Run) notedTurns() []turn {
	if r.turns == nil {
		return nil
	}
	return *r.turns
}

// eachTurn yields the calls of each turn, as a part of Calls.
func (r *Run) eachTurn() iter.Seq2[Caller, []Call] {
	return func(yield func(Caller, []Call) bool) {
		noted := r.notedTurns()
		for start := 0; start < len(r.Calls); {
			next := turn{start: start, end: start + 1}
			if len(noted) > 0 && noted[0].start == start {
				next = noted[0]
				noted = noted[1:]
			}
			if !yield(next.caller, r.Calls[next.start:next.end]) {
				return
			}
			start = next.end
		}
	}
}

// shareAmounts gives each call of a turn an even part of what the turn used,
// so that their order does not matter.
func shareAmounts(calls []Call) {
	var tokens, cost float64
	for _, call := range calls {
		tokens += float64(call.Tokens)
		cost += float64(call.Cost)
	}
	for i := range calls {
		calls[i].Tokens = float32(tokens / float64(len(calls)))
		calls[i].Cost = float32(cost / float64(len(calls)))
	}
}
