package answer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

// Ending says in a word or two how a run ended.
func Ending(run *runs.Run) string {
	return [...]string{
		runs.NoOutcome: "no outcome", runs.Succeeded: "succeeded", runs.Failed: "failed",
		runs.SilentlyWrong: "silently wrong", runs.GivenUp: "gave up",
	}[run.Outcome]
}

// RunLabel names a run, and its task unless its name does. A name may have the task without its domain.
func RunLabel(run *runs.Run) string {
	_, inDomain, _ := strings.Cut(run.Task, "/")
	if strings.Contains(run.Name, run.Task) {
		return text.Clean(run.Name)
	}
	return text.Clean("task " + run.Task + ", " + strings.TrimPrefix(run.Name, "task "+inDomain+", "))
}

// TaskInWords says how a task's trials ended.
func TaskInWords(trials []*runs.Run) string {
	successes, failures := runs.CountOutcomes(trials)
	if len(trials) == 1 || successes+failures == 0 {
		return taskLabel(trials) + ": " + Ending(trials[0])
	}
	return taskLabel(trials) + ": " + numfmt.OutOf(successes, successes+failures) + " succeed"
}

// A Story tells a run's calls in order.
type Story struct {
	set     *project.Set
	run     *runs.Run
	steps   map[uint32]int
	repeats []runs.Repeat
	numbers []int
	// faults is empty unless the run is explained. The first is the one that it counts by.
	faults []analysis.Fault
}

// A ToldCall is one call of a Story.
type ToldCall struct {
	// Number is that of the call or, where steps are marked, of its step.
	Number, Tool string
	// Remark says why it was made, and how it failed. It is "" for a first attempt that gave no error.
	Remark string
	Failed bool
	// IsFault says that it is a bad write.
	IsFault bool
	Took    string // "" if that is not recorded
}

// StoryOf is quick, since each call is worded only when it is asked for.
func StoryOf(set *project.Set, run *runs.Run) Story {
	s := Story{set: set, run: run, steps: stepNumbers(run), repeats: run.Repeats()}
	for _, number := range run.NumberedCalls() {
		s.numbers = append(s.numbers, number)
	}
	if fault, isExplained := set.Figures.Faults[run]; isExplained {
		s.faults = append([]analysis.Fault{fault}, fault.Later...)
	}
	return s
}

// Call tells the one at that place.
func (s Story) Call(place int) ToldCall {
	call := s.run.Calls[place]
	told := ToldCall{Number: "call " + numfmt.Count(place+1), Tool: text.Shorten(text.Clean(s.set.Text(call.Tool)), 40), Failed: call.Failed}
	if s.run.Detail == runs.MarkedSteps {
		told.Number = "step " + numfmt.Count(s.steps[call.Step])
	}
	if call.Branch > 0 {
		told.Number += fmt.Sprint(", branch ", call.Branch)
	}
	if call.Seconds >= 0.05 {
		told.Took = duration(float64(call.Seconds))
	}
	if s.run.Detail < runs.MarkedSteps && call.Kind == runs.Retry { // a guess, since any next call to the tool counts as one
		call.Kind = runs.First
	}
	remarks := attemptInWords(call, s.numbers[place], s.repeats[place])
	if pattern := s.set.Pattern(call.Message); call.Failed && pattern != "" {
		remarks = append(remarks, `fails: "`+pattern+`"`)
	} else if call.Failed {
		remarks = append(remarks, "fails")
	}
	told.Remark = strings.Join(remarks, ", ")
	told.IsFault = s.faultAt(place) >= 0
	return told
}

func (s Story) faultAt(place int) int {
	return slices.IndexFunc(s.faults, func(f analysis.Fault) bool { return f.Call == place })
}

// Headline says how the run ended and, if that is known, what it did wrong.
func (s Story) Headline() string {
	words := text.Capitalised(text.ShortenMiddle(RunLabel(s.run), 60)) + " " + s.ending() + "."
	if s.run.Message != 0 {
		words += ` It has the error "` + s.set.Pattern(s.run.Message) + `".`
	}
	return words
}

func (s Story) ending() string {
	run := s.run
	switch {
	case run.Outcome == runs.NoOutcome:
		return "has no outcome"
	case run.Outcome == runs.Succeeded && run.Errors > 0:
		return "succeeded, in spite of " + numfmt.Plural(int(run.Errors), "error", "errors")
	case run.Outcome == runs.Succeeded:
		return "succeeded"
	case s.faults != nil:
		return "failed: " + faultInWords(s.faults[0])
	case run.Reviews.Rejected:
		return "failed: its last review flagged the work"
	case run.Outcome == runs.GivenUp:
		return "failed: it was stopped, or left a call failing"
	case run.Detail >= runs.Counts && run.Errors == 0:
		return "failed, and no call gave an error"
	case run.Outcome == runs.SilentlyWrong:
		return "got past its errors, and failed all the same"
	}
	return "failed"
}

func faultInWords(f analysis.Fault) string {
	call, byTrial := "call "+numfmt.Count(f.Call+1)+", to "+toolName(f.Tool)+", ", f.Against == analysis.PassingTrial
	missed := "it did not complete a call to " + toolName(f.Tool)
	if f.IsOneOfSeveral {
		missed = "it did not complete a further call to " + toolName(f.Tool)
	}
	switch {
	case f.Kind == analysis.Unwanted && f.IsOneOfSeveral:
		return call + "repeats an earlier one, which is once too often"
	case f.Kind == analysis.Unwanted && byTrial:
		return call + "goes beyond those of a passing trial"
	case f.Kind == analysis.Unwanted:
		return call + "should not have been made"
	case f.Kind == analysis.WrongArgument && byTrial:
		return call + "differs from a passing trial's in " + toolName(f.Argument)
	case f.Kind == analysis.WrongArgument:
		return call + "has the wrong " + toolName(f.Argument)
	case f.Kind == analysis.MissingWrite && byTrial:
		return missed + " that a passing trial made"
	case f.Kind == analysis.MissingWrite:
		return missed + " that was expected"
	}
	return `it did not meet the grader's check "` + checkName(f.Check) + `"`
}

// stepNumbers counts from 1 by Call.Step. A step's further branches have the number of its first.
func stepNumbers(run *runs.Run) map[uint32]int {
	numbers, ofTool, latest := map[uint32]int{}, map[runs.Name]int{}, 0
	for _, call := range run.Calls {
		if numbers[call.Step] > 0 {
			continue
		}
		if call.Branch <= 1 || ofTool[call.Tool] == 0 {
			latest++
			ofTool[call.Tool] = latest
		}
		numbers[call.Step] = ofTool[call.Tool]
	}
	return numbers
}

// Facts are the run's counts, and what it used.
func (s Story) Facts() (facts []string) {
	run := s.run
	if run.Detail >= runs.Counts {
		facts = append(facts, numfmt.Plural(int(run.CallCount), "call", "calls"), numfmt.Plural(int(run.Errors), "error", "errors"))
	}
	if reviews := run.Reviews; reviews.Made > 0 {
		facts = append(facts, numfmt.Plural(int(reviews.Made), "review", "reviews")+" ("+numfmt.Count(int(reviews.Flagged))+" flagged)")
	}
	for m, unit := range [...]string{runs.Money: cmp.Or(run.Currency, analysis.UnnamedMoney), runs.Tokens: "tokens", runs.Seconds: "s"} {
		if amount, recorded := run.Used(runs.Measure(m)); recorded {
			facts = append(facts, numfmt.Short(amount)+" "+text.Clean(unit))
		}
	}
	if run.Log != nil && run.Log.CachedTokens > 0 {
		facts = append(facts, wholeShare(run.Log.CachedTokens/run.Tokens)+" of tokens cached")
	}
	return facts
}

func attemptInWords(call runs.Call, number int, repeat runs.Repeat) (words []string) {
	switch call.Kind {
	case runs.Retry, runs.Fallback, runs.Replan:
		words = append(words, fmt.Sprint(call.Kind, " ", number))
	case runs.Restart:
		words = append(words, "after a restart")
	}
	if repeat != runs.NoRepeat {
		words = append(words, "with the arguments that failed before")
	}
	return words
}
