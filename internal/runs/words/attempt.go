package words

import (
	"fmt"
	"slices"

	"github.com/agentodds/agentodds/internal/runs"
)

// IsError reads a value that says whether there was an error. Any text but a
// word for "none" is taken as an error's message.
func IsError(value string) bool {
	if number, ok := ParseScore(value); ok {
		return number != 0
	}
	word := Fold(value)
	return word == "unknown" ||
		!Blank(value) && word != "no_error" && !slices.Contains(no, word) && !slices.Contains(good, word)
}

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
