package table

import (
	"cmp"
	"strings"

	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/runs"
)

// checkReviews gives the role to the first of the usual columns that holds verdicts or scores. One of names or prose loses it.
func (b *builder) checkReviews(rows []row) {
	if !b.guessesReview {
		return
	}
	b.column[reviewRole] = 0
	chosen := 0
	for _, name := range reviewRole.names() {
		column := b.free([]string{name})
		switch balance := reviewsOverOthers(rows, column); {
		case balance > 0:
			b.column[reviewRole] = column
			return
		case balance == 0: // its values may be yet to come
			chosen = cmp.Or(chosen, column)
		}
	}
	b.column[reviewRole] = chosen
}

// reviewsOverOthers counts a column's verdicts and scores, less its other values.
func reviewsOverOthers(rows []row, column int) (balance int) {
	for _, r := range rows {
		if column == 0 || column > len(r.cells) {
			continue
		}
		switch cell := plain(strings.TrimSpace(r.cells[column-1])); {
		case vocab.Review(cell).Given:
			balance++
		case !vocab.Blank(cell):
			balance--
		}
	}
	return balance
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
