// Package numparse reads values as people and spreadsheets write them, in any
// country: numbers, shares, times and switches.
package numparse

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/agentodds/agentodds/internal/numfmt"
)

// The reasons for which a value is refused. The caller names the value.
var (
	ErrUnreadable = errors.New("unreadable")
	ErrAmbiguous  = errors.New("could be thousands or decimals: write thousands with no separator, and decimals with a point and no trailing zeros")
)

// Style says how to read 1.234 and 1,234. Any other number shows its own decimal mark.
type Style int

// The styles, with what they make of 1.234 and of 1,234.
const (
	Unstated     Style = iota // decimals; ambiguous
	DecimalPoint              // decimals; thousands
	DecimalComma              // thousands; decimals
	Counted                   // thousands; thousands
	TypedCount                // ambiguous; thousands
	Semicolons                // ambiguous; decimals
	small                     // decimals; decimals
)

type meaning int

const (
	decimals meaning = iota
	thousands
	ambiguous
)

var meanings = [...]struct{ point, comma meaning }{
	Unstated:     {decimals, ambiguous},
	DecimalPoint: {decimals, thousands},
	DecimalComma: {thousands, decimals},
	Counted:      {thousands, thousands},
	TypedCount:   {ambiguous, thousands},
	Semicolons:   {ambiguous, decimals},
	small:        {decimals, decimals},
}

// grouped matches a number whose points or commas could all mark thousands.
var grouped = regexp.MustCompile(`^[1-9]\d{0,2}((,\d{3})+|(\.\d{3})+)$`)

// Digits removes currency signs, and the spaces and apostrophes that group digits.
func Digits(written string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Sc, r) || r == '\'' || r == '’' {
			return -1
		}
		return r
	}, written)
}

// StyleOf returns the decimal mark that a number shows, or Unstated.
func StyleOf(written string) Style {
	digits := Digits(written)
	switch last := strings.LastIndexAny(digits, ".,"); {
	case last < 0 || grouped.MatchString(digits):
		return Unstated
	case digits[last] == ',':
		return DecimalComma
	}
	return DecimalPoint
}

// Cell reads a number as a spreadsheet may have formatted it.
func Cell(written string, style Style) (float64, error) {
	digits, err := withDecimalPoint(Digits(written), style)
	if err != nil {
		return 0, err
	}
	number, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		return 0, ErrUnreadable
	}
	return number, nil
}

var dropMarks = strings.NewReplacer(".", "", ",", "")

// withDecimalPoint leaves no mark in the digits but a point before the decimals.
func withDecimalPoint(digits string, style Style) (string, error) {
	switch StyleOf(digits) {
	case DecimalPoint:
		return strings.ReplaceAll(digits, ",", ""), nil
	case DecimalComma:
		return strings.Replace(strings.ReplaceAll(digits, ".", ""), ",", ".", 1), nil
	}
	ungrouped := dropMarks.Replace(digits)
	lone := meanings[style].point
	if strings.Contains(digits, ",") {
		lone = meanings[style].comma
	}
	switch marks := len(digits) - len(ungrouped); {
	case marks != 1, lone == thousands:
		return ungrouped, nil
	case lone == ambiguous:
		return "", ErrAmbiguous
	}
	return strings.Replace(digits, ",", ".", 1), nil
}

var wellFormed = regexp.MustCompile(`^(` +
	`[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?|` +
	`[1-9]\d{0,2}([, _']\d{3})+(\.\d+)?|` +
	`[1-9]\d{0,2}([. ]\d{3})+(,\d+)?)$`)

// Number reads a number that someone typed. Unlike Cell, it refuses a separator anywhere but between
// thousands.
func Number(typed string, style Style) (float64, error) {
	typed = Plain(typed)
	if !wellFormed.MatchString(typed) {
		return 0, ErrUnreadable
	}
	return Cell(strings.ReplaceAll(typed, "_", ""), style)
}

// Plain returns what was typed in lower case, with single plain spaces.
func Plain(typed string) string { return strings.ToLower(strings.Join(strings.Fields(typed), " ")) }

// IsUnset reports whether what was typed asks for no value.
func IsUnset(typed string) bool {
	return slices.Contains([]string{"unset", "none", "off", "null"}, Plain(typed))
}

// Switch reads true or false, in their usual spellings.
func Switch(typed string) (bool, error) {
	switch Plain(typed) {
	case "true", "on", "yes", "1":
		return true, nil
	case "false", "off", "no", "0":
		return false, nil
	}
	return false, ErrUnreadable
}

// ShareRange says in words what Share takes.
const ShareRange = "a share from 0% to 100%"

// Form is how a share was written.
type Form int

// The forms of a share.
const (
	Marked         Form = iota // 80% or 4/5; also 0, which is the same either way
	BarePercentage             // 80
	BareFraction               // 0.8
)

// Share reads a share from 0 to 1.
func Share(typed string) (float64, Form, error) {
	share, form, err := readShare(Plain(typed))
	if err == nil && !(share >= 0 && share <= 1) { // 0/0 is not a number
		err = ErrUnreadable
	}
	return share + 0, form, err // the addition turns -0 into 0
}

func readShare(typed string) (float64, Form, error) {
	if above, below, isRatio := strings.Cut(typed, "/"); isRatio {
		part, partErr := Number(above, TypedCount)
		whole, wholeErr := Number(below, TypedCount)
		return part / whole, Marked, errors.Join(partErr, wholeErr)
	}
	digits, isPercent := strings.CutSuffix(typed, "%")
	number, err := Number(digits, small)
	switch {
	case isPercent:
		return hundredth(number), Marked, err
	case number > 1:
		return hundredth(number), BarePercentage, err
	case number > 0:
		return number, BareFraction, err
	}
	return number, Marked, err
}

// hundredth moves the decimal point, so that 99.3% is the same float as 0.993.
func hundredth(x float64) float64 {
	moved, _ := strconv.ParseFloat(numfmt.Plain(x)+"e-2", 64)
	return moved
}

// Factor reads a multiplier such as 2.5 or 2.5×.
func Factor(typed string) (float64, error) {
	return Number(strings.TrimRight(Plain(typed), "x× "), Unstated)
}

var timeUnits = map[string]time.Duration{
	"": time.Second, "s": time.Second, "sec": time.Second, "second": time.Second, "seconds": time.Second,
	"ms": time.Millisecond, "m": time.Minute, "min": time.Minute, "minute": time.Minute, "minutes": time.Minute,
	"h": time.Hour,
}

// Seconds reads a time such as 2, 1.5 s, 500ms or 1m30s.
func Seconds(typed string) (float64, error) {
	typed = Plain(typed)
	digits := strings.TrimRightFunc(typed, unicode.IsLetter)
	unit, known := timeUnits[typed[len(digits):]]
	number, err := Number(digits, Unstated)
	switch {
	case !known || errors.Is(err, ErrUnreadable):
		compound, err := time.ParseDuration(typed)
		return compound.Seconds(), err
	case unit == time.Second:
		return number, err
	}
	return numfmt.Tidy(number * unit.Seconds()), err
}

var rangeDots = regexp.MustCompile(`\.{2,}|…|–`)

// Ends divides a range such as 60%..90%. A bare first number takes the unit of the second, as in 1..5%.
func Ends(typed string) (low, high string, isRange bool) {
	ends := rangeDots.Split(Plain(typed), -1)
	if len(ends) != 2 {
		return "", "", false
	}
	low, high = strings.TrimSpace(ends[0]), strings.TrimSpace(ends[1])
	if low != "" && unitOf(low) == "" && !strings.Contains(low, "/") {
		low += unitOf(high)
	}
	return low, high, true
}

func unitOf(typed string) string { return typed[strings.LastIndexFunc(typed, unicode.IsDigit)+1:] }
