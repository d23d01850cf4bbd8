package ingest

import (
	"cmp"
	"slices"

	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/runs"
)

func isReviewed(run *runs.Run) bool { return run.Review.Given }

// markReviews gives the set the user's mark, or the usual one if all scores are from 0 to 1.
func markReviews(set *runs.Set, judge vocab.Judge) {
	set.ReviewMark = cmp.Or(judge.ReviewMark, new(runs.UsualMark))
	passes := func(run *runs.Run) bool { return run.Review.Given && run.Review.Passes(*set.ReviewMark) }
	if judge.ReviewMark != nil && slices.ContainsFunc(set.Runs, isReviewed) && !slices.ContainsFunc(set.Runs, passes) {
		set.Warn("No review has a score of %s, so none passes. --review-mark is on the scale of the scores.", numfmt.Short(*judge.ReviewMark))
	}
	beyond := slices.IndexFunc(set.Runs, func(run *runs.Run) bool { return run.Review.Score < 0 || run.Review.Score > 1 })
	if judge.ReviewMark == nil && beyond >= 0 {
		set.ReviewMark = nil
		set.Warn("The reviews are not used, since a score of %s is not from 0 to 1. Give the least score that passes with --review-mark.",
			numfmt.Short(set.Runs[beyond].Review.Score))
	}
}
