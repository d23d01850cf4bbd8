package table

import (
	"strconv"
	"strings"
	"time"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/runs/node"
	"github.com/agentodds/agentodds/internal/runs/words"
)

// addStart gives a run the earliest time of its rows.
func (c *cursor) addStart(run *runs.Run) {
	if start := parseStart(c.text(startRole)); start != 0 && (run.Start == 0 || start < run.Start) {
		run.Start = start
	}
}

// checkStarts lets go of a column in which most cells are no dates: "time" may be a duration.
func (b *builder) checkStarts(rows []row) {
	var dates, others int
	var example string
	for _, r := range rows {
		switch cell := b.cell(r.cells, startRole); {
		case words.Blank(cell):
		case parseStart(cell) != 0:
			dates++
		default:
			others++
			example = cell
		}
	}
	if others <= dates {
		return
	}
	if strings.Count(example, "/") == 2 || strings.Count(example, ".") == 2 {
		b.set.Warn("%s: column %q is not used, since %s may have the day or the month first. To see the runs over time, write dates as 2026-03-01 or 2026-03-01 09:30.",
			b.source, b.name(startRole), words.Quote(example))
	}
	b.column[startRole] = 0
}

// parseStart reads a date that has its year first, a count since 1970, or a spreadsheet's count of days. It gives 0 for all else.
func parseStart(cell string) int64 {
	const (
		firstDay, lastDay, dayOf1970 = 36526, 73050, 25569 // a spreadsheet's, from 2000 to 2099
		leastCount                   = 946_684_800         // the seconds to 2000
	)
	if len(cell) < len("36526") {
		return 0
	}
	cell = strings.ReplaceAll(strings.TrimSuffix(cell, " UTC"), "/", "-")
	count, err := strconv.ParseFloat(cell, 64)
	switch {
	case err == nil && count >= firstDay && count <= lastDay:
		return int64((count-dayOf1970)*24*60*60+0.5) * int64(time.Second)
	case err == nil && count < leastCount:
		return 0
	}
	return node.Value(strconv.Quote(cell)).Instant().OfCalendar()
}
