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
