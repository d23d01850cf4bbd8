package table

import (
	"slices"

	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/runs"
)

// checkReviews takes the role from a column that was guessed, and holds names or prose. It tries the other usual names first.
func (b *builder) checkReviews(rows []row) {
	names := reviewRole.names()
	for b.guessesReview && b.has(reviewRole) && !b.holdsReviews(rows) {
		refused := key(b.name(reviewRole))
		names = slices.DeleteFunc(names, func(name string) bool { return key(name) == refused })
		b.column[reviewRole] = b.free(names)
	}
}

// holdsReviews is true unless most of the column's values are neither verdicts nor scores.
func (b *builder) holdsReviews(rows []row) bool {
	balance := 0
	for _, r := range rows {
		switch cell := plain(b.cell(r.cells, reviewRole)); {
		case vocab.Review(cell).Given:
			balance++
		case !vocab.Blank(cell):
			balance--
		}
	}
	return balance >= 0
}

// addReview gives the run the row's review, if it has one.
func (c *rowReader) addReview(run *runs.Run) {
	cell := c.text(reviewRole)
	if review := vocab.Review(cell); review.Given {
		run.Review = review
	} else if cell != "" && !vocab.Blank(cell) {
		c.set.Warn("%s: some values of %q are neither verdicts nor scores. Those runs count as not reviewed.", c.source, c.name(reviewRole))
	}
}
