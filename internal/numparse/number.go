// Package numparse reads values as people and spreadsheets write them, in any
// country: numbers, shares, times and switches.
package numparse

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"unicode"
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
