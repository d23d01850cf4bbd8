package table

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/runs"
)

// A dayOrder is the layout of a date such as 01/03/2026, with dashes for its slashes. It is "" where the column does not tell.
type dayOrder string

const (
	dayFirst   dayOrder = "2-1-2006"
	monthFirst dayOrder = "1-2-2006"
)

var (
	plainDays = []string{"2006-1-2", "2.1.2006", "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006", "2-Jan-2006", "2-Jan-06", "Mon 2 Jan 2006"}
	clocks    = []string{"", " 15:04:05", " 15:04", " 3:04:05 PM", " 3:04 PM", " 15:04:05 Z0700", " 15:04:05 Z07:00"}
	compact   = []string{"20060102", "200601021504", "20060102150405", "20060102_150405", "20060102-150405", "20060102T150405", "20060102T150405Z0700"}

	dateMarks = strings.NewReplacer("/", "-", ",", "", " UTC", "", " GMT", "", " am", " AM", " pm", " PM", " @", "", "\u202f", " ")
	dateLike  = regexp.MustCompile(`\d[./-]\d+[./-]\d|\pL{3}.*\b20\d\d\b`)
)

// addStart gives a run the earliest time of its rows.
func (c *cursor) addStart(run *runs.Run) {
	cell := c.text(startRole)
	start := c.dayOrder.parse(cell)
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
	b.dayOrder = dayOrderOf(cells)
	unread := slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return b.dayOrder.parse(cell) != 0 })
	isWrittenDate := func(cell string) bool { return dateLike.MatchString(cell) && b.dayOrder.parse(cell) != 0 }
	if 2*len(unread) <= len(cells) || slices.ContainsFunc(cells, isWrittenDate) {
		b.warnsOfStart = len(cells) > 0
		return
	}
	const advice = "To see the runs over time, write dates as 2026-03-01 or 2026-03-01 09:30."
	switch example := unread[0]; {
	case dayFirst.parse(example) != 0 || monthFirst.parse(example) != 0:
		b.set.Warn("%s: column %q is not used, since %s may have the day or the month first. %s", b.source, b.name(startRole), vocab.Quote(example), advice)
	case dateLike.MatchString(example):
		b.set.Warn("%s: column %q is not used, since %s is in no known form. %s", b.source, b.name(startRole), vocab.Quote(example), advice)
	}
	b.column[startRole] = 0
}

// dayOrderOf goes by days past the 12th, if they all agree.
func dayOrderOf(cells []string) dayOrder {
	fitsOnly := func(order, other dayOrder) bool {
		return slices.ContainsFunc(cells, func(cell string) bool { return order.parse(cell) != 0 && other.parse(cell) == 0 })
	}
	switch isDayFirst, isMonthFirst := fitsOnly(dayFirst, monthFirst), fitsOnly(monthFirst, dayFirst); {
	case isDayFirst == isMonthFirst:
		return ""
	case isDayFirst:
		return dayFirst
	}
	return monthFirst
}

// parse reads a date, a count since 1970, or a spreadsheet's count of days. It gives 0 for all else.
func (order dayOrder) parse(cell string) int64 {
	const (
		firstDay, lastDay, dayOf1970 = 36526, 73050, 25569 // a spreadsheet's, from 2000 to 2099
		leastCount                   = 946_684_800         // the seconds to 2000
	)
	if len(cell) < len("36526") {
		return 0
	}
	if start := parseCompact(cell); start != 0 {
		return start
	}
	count, err := strconv.ParseFloat(cell, 64)
	switch {
	case err == nil && count >= firstDay && count <= lastDay:
		return int64((count-dayOf1970)*24*60*60+0.5) * int64(time.Second)
	case err == nil && count < leastCount:
		return 0
	}
	if start := lazyjson.Value(strconv.Quote(cell)).Instant().OfCalendar(); start != 0 {
		return start
	}
	return order.parseWritten(dateMarks.Replace(cell))
}

// parseCompact reads a date such as 20260301093000. As a count since 1970, none of these forms would be of our time.
func parseCompact(cell string) int64 {
	startsMonth := cell[4] == '0' || cell[4] == '1' // which spares every other date a try of each layout
	if !strings.HasPrefix(cell, "20") || !startsMonth {
		return 0
	}
	for _, layout := range compact {
		if at, err := time.Parse(layout, cell); err == nil {
			return at.UnixNano()
		}
	}
	return 0
}

// parseWritten reads a date as people and spreadsheets write one.
func (order dayOrder) parseWritten(cell string) int64 {
	for _, day := range slices.Concat([]string{string(order)}, plainDays) {
		for _, clock := range clocks {
			if at, err := time.Parse(day+clock, cell); err == nil && day != "" {
				return lazyjson.Instant(max(at.UnixNano(), 0)).OfCalendar()
			}
		}
	}
	return 0
}
