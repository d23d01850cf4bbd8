// Package date reads a date and time as programs, spreadsheets and people write one.
package date

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// An Order is the layout of the day and the month in a date such as 01/03/2026 or 01.03.26.
type Order string

// The orders. With Unknown, such a date is read only if both give the same.
const (
	Unknown    Order = ""
	DayFirst   Order = "2-1-"
	MonthFirst Order = "1-2-"
)

var (
	iso       = []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07", "2006-01-02T15:04", time.DateOnly}
	compact   = []string{"20060102", "200601021504", "20060102150405", "20060102_150405", "20060102-150405", "20060102T150405", "20060102T150405Z0700"}
	plainDays = []string{"2006-1-2", "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006", "2-Jan-2006", "2-Jan-06", "2 Jan 06", "Mon 2 Jan 2006", "Mon Jan 2 2006"}
	clocks    = []string{"", " 15:04:05", " 15:04", " 3:04:05 PM", " 3:04 PM", " 15:04:05 Z0700", " 15:04:05 Z07:00"}
	whole     = []string{time.ANSIC, "2006-01-02T15:04:05", "2006-01-02T15:04"}

	dottedDay = regexp.MustCompile(`^(\d+)\.(\d+)\.(\d+)`)
	marks     = strings.NewReplacer("/", "-", ",", "", " am", " AM", " pm", " PM", " @", "", "\u202f", " ")
)

// Parse takes a time with no zone to be in UTC.
func Parse(written string, order Order) (at time.Time, isDate bool) {
	if len(written) < len("1/3/26") {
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
	written, offset := withoutZone(written)
	at, isDate = parseByHand(marks.Replace(dottedDay.ReplaceAllString(written, "$1-$2-$3")), order)
	return at.Add(-offset), isDate
}

// parseByHand reads what people and spreadsheets write, once its marks are plain.
func parseByHand(written string, order Order) (time.Time, bool) {
	for _, day := range plainDays {
		if at, isDate := inAny(clocks, day, written); isDate {
			return at, true
		}
	}
	if at, isDate := inAny(whole, "", written); isDate {
		return at, true
	}
	if order != Unknown {
		return order.parse(written)
	}
	at, isDate := DayFirst.parse(written)
	if other, _ := MonthFirst.parse(written); !other.Equal(at) {
		return time.Time{}, false
	}
	return at, isDate
}

func (o Order) parse(written string) (time.Time, bool) {
	// A year of two digits before this is more likely the day of a date that starts with its year.
	const earliestShortYear = 2020
	if at, isDate := inAny(clocks, string(o)+"06", written); isDate && at.Year() >= earliestShortYear {
		return at, true
	}
	return inAny(clocks, string(o)+"2006", written)
}

// NeedsOrder reports whether a date can be read only once its order is known.
func NeedsOrder(written string) bool {
	fits := func(order Order) bool {
		_, isDate := Parse(written, order)
		return isDate
	}
	return !fits(Unknown) && (fits(DayFirst) || fits(MonthFirst))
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

// FromSpreadsheet reads a spreadsheet's count of days, to the second. It takes only those from 2000 to 2099.
func FromSpreadsheet(written string) (at time.Time, isDate bool) {
	const firstDay, lastDay, dayOf1970 = 36526, 73050, 25569
	days, err := strconv.ParseFloat(written, 64)
	if err != nil || !(days >= firstDay && days <= lastDay) {
		return at, false
	}
	return time.Unix(int64((days-dayOf1970)*24*60*60+0.5), 0).UTC(), true
}
