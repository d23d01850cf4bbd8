package answer

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

// longestStory is how many calls of a run are told.
const longestStory = 2000

// Ending says in a word or two how a run ended.
func Ending(run *runs.Run) string {
	return [...]string{
		runs.NoOutcome: "no outcome", runs.Succeeded: "succeeded", runs.Failed: "failed",
		runs.SilentlyWrong: "silently wrong", runs.GivenUp: "gave up",
	}[run.Outcome]
}

// RunLabel names a run, and its task unless its name does.
func RunLabel(run *runs.Run) string {
	if strings.Contains(run.Name, run.Task) {
		return text.Clean(run.Name)
	}
	return text.Clean("task " + run.Task + ", " + run.Name)
}

// TaskInWords says how a task's trials ended.
func TaskInWords(trials []*runs.Run) string {
	successes, failures := runs.CountOutcomes(trials)
	if len(trials) == 1 || successes+failures == 0 {
		return taskLabel(trials) + ": " + Ending(trials[0])
	}
	return taskLabel(trials) + ": " + numfmt.OutOf(successes, successes+failures) + " succeed"
}

// Story tells a run's calls in order, in the lines of a simulated trace.
func Story(set *runs.Set, run *runs.Run) []engine.TraceLine {
	lines := []engine.TraceLine{{Kind: "note", Text: introduction(run)}}
	repeats, steps := run.Repeats(), stepNumbers(run)
	for call, number := range run.NumberedCalls() {
		made := len(lines) - 1
		if made == longestStory {
			lines = append(lines, engine.TraceLine{Kind: "note", Text: fmt.Sprintf("%s more calls are left out.", numfmt.Count(len(run.Calls)-made))})
			break
		}
		line := engine.TraceLine{Step: steps[call.Step], Kind: call.Kind.String(), Bad: call.Failed}
		if call.Kind == runs.First && !call.Failed {
			line.Kind = "clean"
		}
		line.Text = callInWords(run, made, line.Step, set.Text(call.Tool)) + attemptInWords(call, number, repeats[made]) + resultInWords(call, set.Pattern(call.Message))
		lines = append(lines, line)
	}
	if run.Message != 0 {
		lines = append(lines, engine.TraceLine{Kind: runs.First.String(), Bad: true, Text: `The run has the error "` + set.Pattern(run.Message) + `".`})
	}
	return append(lines, conclusion(run))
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

func introduction(run *runs.Run) string {
	var facts []string
	if run.Detail >= runs.Counts {
		facts = append(facts, numfmt.Plural(int(run.CallCount), "call", "calls"), numfmt.Plural(int(run.Errors), "error", "errors"))
	}
	if reviews := run.Reviews; reviews.Made > 0 {
		facts = append(facts, numfmt.Plural(int(reviews.Made), "review", "reviews")+" ("+numfmt.Count(int(reviews.Flagged))+" flagged)")
	}
	for m, unit := range [...]string{runs.Money: cmp.Or(run.Currency, analysis.UnnamedMoney), runs.Tokens: "tokens", runs.Seconds: "s"} {
		if amount, recorded := run.Used(runs.Measure(m)); recorded {
			facts = append(facts, numfmt.Short(amount)+" "+unit)
		}
	}
	words := "Recorded in " + filepath.Base(run.Source)
	if facts != nil {
		words += ": " + text.List(facts, "and")
	}
	if run.Detail < runs.ToolCalls {
		words += ". The record does not list the calls"
	}
	return text.Clean(words + ".")
}

func callInWords(run *runs.Run, place, step int, tool string) string {
	words := "Call " + numfmt.Count(place+1)
	if run.Detail == runs.MarkedSteps {
		words = "Step " + numfmt.Count(step)
	}
	if branch := run.Calls[place].Branch; branch > 0 {
		words += fmt.Sprint(", branch ", branch)
	}
	if tool != "" {
		words += ", " + toolName(text.Clean(tool))
	}
	return words + ": "
}

func attemptInWords(call runs.Call, number int, repeat runs.Repeat) string {
	var words []string
	switch call.Kind {
	case runs.Retry, runs.Fallback, runs.Replan:
		words = append(words, fmt.Sprint(call.Kind, " ", number))
	case runs.Restart:
		words = append(words, "after a restart,")
	}
	if repeat != runs.NoRepeat {
		words = append(words, "with the arguments that failed before,")
	}
	if call.Kind == runs.Restart {
		words = append(words, "it")
	}
	return strings.Join(append(words, ""), " ")
}

func resultInWords(call runs.Call, pattern string) string {
	switch {
	case !call.Failed:
		return "gives no error."
	case pattern == "":
		return "fails."
	}
	return `fails: "` + pattern + `"`
}

func conclusion(run *runs.Run) engine.TraceLine {
	switch {
	case run.Outcome == runs.NoOutcome:
		return engine.TraceLine{Kind: "note", Text: "The record gives no outcome."}
	case run.Outcome == runs.Succeeded && run.Errors > 0:
		return engine.TraceLine{Kind: engine.Succeeded.String(), Text: "The run succeeds, in spite of " + numfmt.Plural(int(run.Errors), "error.", "errors.")}
	case run.Outcome == runs.Succeeded:
		return engine.TraceLine{Kind: engine.Succeeded.String(), Text: "The run succeeds."}
	case run.Reviews.Rejected:
		return engine.TraceLine{Bad: true, Text: "The run fails: its last review flagged the work."}
	case run.Outcome == runs.GivenUp:
		return engine.TraceLine{Bad: true, Text: "The run fails: it was stopped, or left a call failing."}
	case run.Detail >= runs.Counts && run.Errors == 0:
		return engine.TraceLine{Bad: true, Text: "The run fails, and no call gave an error: only a check on the result could have caught it."}
	case run.Outcome == runs.SilentlyWrong:
		return engine.TraceLine{Bad: true, Text: "The run gets past its errors, and fails all the same."}
	}
	return engine.TraceLine{Bad: true, Text: "The run fails."}
}
