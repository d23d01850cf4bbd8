package table

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"

	"github.com/agentodds/agentodds/internal/date"
	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/runs"
)

var dateLike = regexp.MustCompile(`\d[./-]\d+[./-]\d|\pL{3}.*\b20\d\d\b`)

// addStart gives a run the earliest time of its rows.
func (c *rowReader) addStart(run *runs.Run) {
	cell := c.text(startRole)
	start := c.startIn(cell)
	switch {
	case start == 0 && !vocab.Blank(cell) && c.warnsOfStart:
		c.warnsOfStart = false
		c.set.Warn("%s: line %d: %s under %q is not read as a date. Runs with no date are left out of the charts over time.",
			c.source, c.line, vocab.Quote(cell), c.name(startRole))
	case start != 0 && (run.Start == 0 || start < run.Start):
		run.Start = start
	}
}

// learnStarts drops a start column that is mostly not dates and has none written out: "time" may be a duration.
func (b *builder) learnStarts(rows []row) {
	var cells []string
	for _, r := range rows {
		if cell := b.cell(r.cells, startRole); !vocab.Blank(cell) {
			cells = append(cells, cell)
		}
	}
	b.dayOrder = cmp.Or(b.locale.DateOrder, date.OrderOf(cells))
	unread := slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return b.startIn(cell) != 0 })
	isWrittenDate := func(cell string) bool { return dateLike.MatchString(cell) && b.startIn(cell) != 0 }
	if i := slices.IndexFunc(unread, date.NeedsOrder); i >= 0 && b.dayOrder == date.Unknown {
		b.set.Warn("%s: column %q is not used, since %s may have the day or the month first. To see the runs over time, add --date-order day or --date-order month.",
			b.source, b.name(startRole), vocab.Quote(unread[i]))
		b.column[startRole] = 0
		return
	}
	if 2*len(unread) <= len(cells) || slices.ContainsFunc(cells, isWrittenDate) {
		b.warnsOfStart = len(cells) > 0
		return
	}
	if dateLike.MatchString(unread[0]) {
		b.set.Warn("%s: column %q is not used, since %s is in no known form. To see the runs over time, write dates as 2026-03-01 or 2026-03-01 09:30.",
			b.source, b.name(startRole), vocab.Quote(unread[0]))
	}
	b.column[startRole] = 0
}

// startIn reads a date, a count since 1970, or a spreadsheet's count of days, as nanoseconds since 1970. It gives 0 for all else.
func (b *builder) startIn(cell string) int64 {
	const leastCount = 946_684_800 // the seconds to 2000
	if cell == "" {                // as in every row of a table with no dates
		return 0
	}
	if at, isDate := date.Parse(cell, b.dayOrder); isDate {
		return lazyjson.InstantOf(at).DateNanos()
	}
	if at, isDate := date.FromSpreadsheet(cell); isDate && b.keyOf(startRole) != "time" { // which is more often milliseconds
		return at.UnixNano()
	}
	if count, err := strconv.ParseFloat(cell, 64); err == nil && count >= leastCount {
		return lazyjson.Value(strconv.Quote(cell)).Instant().DateNanos()
	}
	return 0
}
