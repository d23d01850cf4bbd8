package vocab

import (
	"fmt"

	"github.com/agentodds/agentodds/internal/runs"
)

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
