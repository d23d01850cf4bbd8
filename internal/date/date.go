// Package date reads a date and time as programs, spreadsheets and people write one.
package date

import (
	"slices"
	"strings"
	"time"
)

// An Order is the layout of a date such as 01/03/2026, with dashes for its slashes.
type Order string

// The orders. With Unknown, such a date is not read.
const (
	Unknown    Order = ""
	DayFirst   Order = "2-1-2006"
	MonthFirst Order = "1-2-2006"
)

var (
	iso       = []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07", "2006-01-02T15:04", time.DateOnly}
	compact   = []string{"20060102", "200601021504", "20060102150405", "20060102_150405", "20060102-150405", "20060102T150405", "20060102T150405Z0700"}
	plainDays = []string{"2006-1-2", "2.1.2006", "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006", "2-Jan-2006", "2-Jan-06", "Mon 2 Jan 2006"}
	clocks    = []string{"", " 15:04:05", " 15:04", " 3:04:05 PM", " 3:04 PM", " 15:04:05 Z0700", " 15:04:05 Z07:00"}

	marks = strings.NewReplacer("/", "-", ",", "", " UTC", "", " GMT", "", " am", " AM", " pm", " PM", " @", "", "\u202f", " ")
)

// Parse takes a time with no zone to be in UTC.
func Parse(written string, order Order) (at time.Time, isDate bool) {
	if len(written) < len("20260301") {
		return at, false
	}
	// These two tests spare most dates a try of each layout.
	switch {
	case written[4] == '-':
		at, isDate = inAny(iso, "", strings.Replace(written, " ", "T", 1))
	case strings.HasPrefix(written, "20") && written[4] <= '1':
		at, isDate = inAny(compact, "", written)
	}
	isNumber := strings.Trim(strings.Replace(written, ".", "", 1), "0123456789") == ""
	if isDate || isNumber {
		return at, isDate
	}
	written = marks.Replace(written)
	days := plainDays
	if order != Unknown {
		days = slices.Concat([]string{string(order)}, plainDays)
	}
	for _, day := range days {
		at, isDate = inAny(clocks, day, written)
		if isDate {
			break
		}
	}
	return at, isDate
}

func inAny(layouts []string, prefix, written string) (time.Time, bool) {
	for _, layout := range layouts {
		if at, err := time.Parse(prefix+layout, written); err == nil {
			return at, true
		}
	}
	return time.Time{}, false
}

// OrderOf goes by the days past the 12th, if they all agree.
func OrderOf(dates []string) Order {
	fitsOnly := func(order, other Order) bool {
		return slices.ContainsFunc(dates, func(written string) bool {
			_, fits := Parse(written, order)
			_, fitsOther := Parse(written, other)
			return fits && !fitsOther
		})
	}
	isDayFirst, isMonthFirst := fitsOnly(DayFirst, MonthFirst), fitsOnly(MonthFirst, DayFirst)
	switch {
	case isDayFirst == isMonthFirst:
		return Unknown
	case isDayFirst:
		return DayFirst
	}
	return MonthFirst
}
