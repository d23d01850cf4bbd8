// Package vocab reads the words and scores in which records say how things went.
package vocab

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/agentodds/agentodds/internal/mask"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

// Spreadsheets write TRUE and FALSE in the user's language.
var (
	yes = strings.Fields("true t yes y wahr ja vrai oui verdadero verdadeiro sí si sim vero waar")
	no  = strings.Fields("false f no n falsch nein faux non falso não onwaar nee")

	good = strings.Fields("pass passed success succeeded successful ok correct right resolved solved c ✓ ✔ ✅")
	bad  = strings.Fields("fail failed failure incorrect wrong unresolved unsolved unsuccessful partial i ✗ ✘ ❌")
	// stopped are the outcomes of a run that came to no answer.
	stopped = strings.Fields("given_up gave_up error errored exception crash crashed timeout time_out timed_out abort aborted " +
		"cancelled canceled killed interrupted max_steps max_turns max_iterations step_limit limit_exceeded")

	blanks = append(strings.Fields(`- -- – — ? na n/a #n/a nan nat null none nil undefined \n unknown unset skipped pending `+
		`<nil> <na> <null> <none> <undefined> (null) (nil) (none) "" ''`), "")
)

// Fold is text.Fold with spaces as underscores too.
func Fold(word string) string { return strings.ReplaceAll(text.Fold(word), " ", "_") }

// Blank reports whether a value stands for no value.
func Blank(value string) bool {
	return slices.Contains(blanks, strings.ToLower(strings.TrimSpace(value)))
}

// IsYesOrNo reports whether a value is one of those, or true or false, in any of the known languages.
func IsYesOrNo(value string) bool {
	return slices.Contains(yes, Fold(value)) || slices.Contains(no, Fold(value))
}

// Judge tells success from failure. The zero Judge knows the usual words, and
// takes a score of 1 as full marks.
type Judge struct {
	// Success lists the values that mean success; all others then mean failure.
	Success []string
	// PassMark is the least score that is a success.
	PassMark *float64
	// ReviewName is the attribute, key or score that holds a review, and ReviewMark the least score of one that passes.
	ReviewName string
	ReviewMark *float64
}

// scoreTolerance is how far from full marks a success may be, as in τ-bench.
const scoreTolerance = 1e-6

// A Grade is an outcome, with the partial score of a failure.
type Grade struct {
	Outcome runs.Outcome
	Score   float64
}

// GiveTo sets the run's outcome and score.
func (g Grade) GiveTo(run *runs.Run) {
	run.Outcome = g.Outcome
	run.Score = g.Score
}

// Grade is Outcome, and keeps a partial score unless the user has said what passes.
func (j Judge) Grade(value string) (Grade, error) {
	outcome, err := j.Outcome(value)
	grade := Grade{Outcome: outcome}
	if outcome != runs.Failed || j.PassMark != nil || len(j.Success) > 0 {
		return grade, err
	}
	if score, ok := ParseScore(value); ok {
		grade.Score = score
	}
	return grade, err
}

// Outcome reads one recorded outcome.
func (j Judge) Outcome(value string) (runs.Outcome, error) {
	word := Fold(value)
	switch {
	case slices.ContainsFunc(j.Success, func(s string) bool { return Fold(s) == word }):
		return runs.Succeeded, nil
	case Blank(value):
		return runs.NoOutcome, nil
	case word == "silently_wrong" || word == "silent_wrong":
		return runs.SilentlyWrong, nil
	case slices.Contains(stopped, word):
		return runs.GivenUp, nil
	case len(j.Success) > 0:
		return runs.Failed, nil
	}
	if score, ok := ParseScore(value); ok {
		return j.score(score, value)
	}
	switch {
	case slices.Contains(yes, word), slices.Contains(good, word):
		return runs.Succeeded, nil
	case slices.Contains(no, word), slices.Contains(bad, word):
		return runs.Failed, nil
	}
	return runs.NoOutcome, fmt.Errorf("%w whether %s is a success; "+
		"name the values that are with --success", ErrUnknownOutcome, Quote(value))
}

// ErrUnknownOutcome starts the error for a word that is neither a success nor a failure.
var ErrUnknownOutcome = errors.New("cannot tell")

func (j Judge) score(score float64, value string) (runs.Outcome, error) {
	mark := 1.0
	if j.PassMark != nil {
		mark = *j.PassMark
	} else if score < 0 || score > 1+scoreTolerance {
		return runs.NoOutcome, fmt.Errorf("the score %s is not between 0 and 1; "+
			"give the least score that is a success with --pass-mark", Quote(value))
	}
	if score >= mark-scoreTolerance {
		return runs.Succeeded, nil
	}
	return runs.Failed, nil
}

var plainDigits = strings.NewReplacer(",", ".", "−", "-")

// ParseScore reads a number. It takes a decimal point or comma, and a percent sign.
func ParseScore(value string) (float64, bool) {
	digits, percent := strings.CutSuffix(strings.TrimSpace(value), "%")
	digits = plainDigits.Replace(strings.TrimSpace(digits))
	score, err := strconv.ParseFloat(digits, 64)
	if percent {
		score /= 100
	}
	return score, err == nil && !math.IsInf(score, 0) && !math.IsNaN(score)
}

// Quote shows a value from a file in a message.
func Quote(value string) string { return `"` + text.Shorten(text.Clean(mask.Name(value)), 60) + `"` }

// IsFailedStatus reads a value that says whether an attempt went well: a word,
// 1 or 0, or an HTTP status.
func IsFailedStatus(value string) (bool, error) {
	if code, ok := ParseScore(value); ok && code >= 200 && code < 600 {
		return code >= 400, nil
	}
	if word := Fold(value); word == "completed" || word == "done" {
		return false, nil
	}
	outcome, err := Judge{}.Outcome(value)
	if err != nil {
		return false, fmt.Errorf("cannot tell whether an attempt marked %s failed; write ok or error", Quote(value))
	}
	return outcome > runs.Succeeded, nil
}

// Kind reads why an attempt was made.
func Kind(value string) (runs.Kind, error) {
	if value == "" {
		return runs.Unstated, nil
	}
	word := Fold(value)
	for kind := runs.First; kind <= runs.Restart; kind++ {
		if word == kind.String() {
			return kind, nil
		}
	}
	switch {
	case word == "first":
		return runs.First, nil
	case Blank(value):
		return runs.Unstated, nil
	}
	return runs.Unstated, fmt.Errorf("the recovery kind %s is not none, retry, fallback, replan or restart", Quote(value))
}
