package trace

import (
	"strings"

	"github.com/agentodds/agentodds/internal/runs"
)

// isFlagging reads a review's verdict. Any but "passed" sends the work back.
func isFlagging(verdict string) bool {
	return verdict != "" && !strings.EqualFold(verdict, runs.ReviewPassed)
}

// countReviews takes the call after a flagged review for a restart, unless it says what it is.
// The spans must be in order of time.
func (t *trace) countReviews() (reviews runs.Reviews) {
	for i := range t.spans {
		switch s := &t.spans[i]; {
		case s.isReview:
			reviews.Made++
			reviews.Rejected = s.flags
			if s.flags {
				reviews.Flagged++
			}
		case s.isCall && reviews.Rejected:
			reviews.Rejected = false
			if s.Kind == runs.Unstated && s.Step != 0 {
				s.Kind = runs.Restart
			}
		}
	}
	return reviews
}
