package runs

import "slices"

// A Review is what a judge made of a run's result, without knowing its outcome. A verdict is a score of 1 or 0.
type Review struct {
	Score float64
	Given bool
}

// UsualMark is the least score that passes, on a scale from 0 to 1.
const UsualMark = 0.5

// Passes reports whether the review has at least that score.
func (r Review) Passes(mark float64) bool { return r.Score >= mark-1e-9 }

// HasReviews reports whether some run has one, and it is known which scores pass.
func (s *Set) HasReviews() bool {
	return s.ReviewMark != nil && slices.ContainsFunc(s.Runs, func(run *Run) bool { return run.Review.Given })
}
