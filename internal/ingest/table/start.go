package table

import (
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/agentodds/agentodds/internal/date"
	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/runs"
)

var dateLike = regexp.MustCompile(`\d[./-]\d+[./-]\d|\pL{3}.*\b20\d\d\b`)

// addStart gives a run the earliest time of its rows.
func (c *cursor) addStart(run *runs.Run) {
	cell := c.text(startRole)
	start := startIn(cell, c.dayOrder)
	switch {
	case start == 0 && !vocab.Blank(cell) && c.warnsOfStart:
		c.warnsOfStart = false
		c.set.Warn("%s: line %d: %s under %q is not read as a date. Runs with no date are left out of the charts over time.",
			c.source, c.line, vocab.Quote(cell), c.name(startRole))
	case start != 0 && (run.Start == 0 || start < run.Start):
		run.Start = start
	}
}

// learnStarts lets go of a column in which most cells are no dates, and none is written as one: "time" may be a duration.
func (b *builder) learnStarts(rows []row) {
	var cells []string
	for _, r := range rows {
		if cell := b.cell(r.cells, startRole); !vocab.Blank(cell) {
			cells = append(cells, cell)
		}
	}
	b.dayOrder = date.OrderOf(cells)
	unread := slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return startIn(cell, b.dayOrder) != 0 })
	isWrittenDate := func(cell string) bool { return dateLike.MatchString(cell) && startIn(cell, b.dayOrder) != 0 }
	if 2*len(unread) <= len(cells) || slices.ContainsFunc(cells, isWrittenDate) {
		b.warnsOfStart = len(cells) > 0
		return
	}
	const advice = "To see the runs over time, write dates as 2026-03-01 or 2026-03-01 09:30."
	switch example := unread[0]; {
	case startIn(example, date.DayFirst) != 0 || startIn(example, date.MonthFirst) != 0:
		b.set.Warn("%s: column %q is not used, since %s may have the day or the month first. %s", b.source, b.name(startRole), vocab.Quote(example), advice)
	case dateLike.MatchString(example):
		b.set.Warn("%s: column %q is not used, since %s is in no known form. %s", b.source, b.name(startRole), vocab.Quote(example), advice)
	}
	b.column[startRole] = 0
}

// startIn reads a date, a count since 1970, or a spreadsheet's count of days, as nanoseconds since 1970. It gives 0 for all else.
func startIn(cell string, order date.Order) int64 {
	const (
		firstDay, lastDay, dayOf1970 = 36526, 73050, 25569 // a spreadsheet's, from 2000 to 2099
		leastCount                   = 946_684_800         // the seconds to 2000
	)
	if at, isDate := date.Parse(cell, order); isDate {
		return lazyjson.InstantOf(at).OfCalendar()
	}
	count, err := strconv.ParseFloat(cell, 64)
	switch {
	case err == nil && count >= firstDay && count <= lastDay:
		return int64((count-dayOf1970)*24*60*60+0.5) * int64(time.Second)
	case err == nil && count >= leastCount:
		return lazyjson.Value(strconv.Quote(cell)).Instant().OfCalendar()
	}
	return 0
}
