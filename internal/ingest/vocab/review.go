package vocab

import (
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/runs"
)

// The words of reviews, besides those of outcomes.
var (
	approving = strings.Fields("approve approved accept accepted valid verified")
	objecting = strings.Fields("flag flagged reject rejected invalid")
)

// Review reads a verdict or a score. A value that is neither gives none.
func Review(value string) runs.Review {
	if value == "" {
		return runs.Review{}
	}
	if score, ok := ParseScore(value); ok {
		return runs.Review{Score: score, Given: true}
	}
	switch word := Fold(value); {
	case slices.Contains(yes, word), slices.Contains(good, word), slices.Contains(approving, word):
		return runs.Review{Score: 1, Given: true}
	case slices.Contains(no, word), slices.Contains(bad, word), slices.Contains(objecting, word):
		return runs.Review{Given: true}
	}
	return runs.Review{}
}
