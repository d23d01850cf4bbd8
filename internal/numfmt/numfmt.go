// Package numfmt writes numbers for people. Halves round up, and only a true
// 0 or 1 is shown as 0% or 100%.
package numfmt

import (
	"math"
	"strconv"
	"strings"
)

// None stands for a figure that is undefined.
const None = "n/a"

const mostDecimals = 4

// Fixed writes x with that many decimals. Halves round away from zero, also
// where binary floating point holds them a hair short.
func Fixed(x float64, decimals int) string {
	scale := math.Pow10(decimals)
	rounded := math.Round(Tidy(x*scale)) / scale
	if rounded == 0 {
		rounded = 0 // drops the sign of -0
	}
	return strconv.FormatFloat(rounded, 'f', decimals, 64)
}

// Tidy rounds x to 13 digits, which removes the noise of float arithmetic.
func Tidy(x float64) float64 { return Significant(x, 13) }

// Significant rounds x to that many digits.
func Significant(x float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64)
	return rounded
}

// Plain writes x in its shortest form, without an exponent.
func Plain(x float64) string {
	return strconv.FormatFloat(x, 'f', -1, 64)
}

// Percent writes a share with one decimal, or with as many more as it takes
// to tell it from 0% and 100%.
func Percent(share float64) string {
	switch {
	case math.IsNaN(share):
		return None
	case share <= 0:
		return "0%"
	case share >= 1:
		return "100%"
	}
	for decimals := 1; decimals <= mostDecimals; decimals++ {
		s := Fixed(share*100, decimals)
		if shown, _ := strconv.ParseFloat(s, 64); shown > 0 && shown < 100 {
			return s + "%"
		}
	}
	if share < 0.5 {
		return "<0.0001%"
	}
	return ">99.9999%"
}

// Points writes the size of a difference between shares, in percentage points.
func Points(difference float64) string {
	size := math.Abs(difference) * 100
	if size > 1e-10 && size < 0.05 {
		return "<0.1"
	}
	return Fixed(size, 1)
}

// SignedPoints is Points with a sign, and more decimals for small moves.
func SignedPoints(difference float64) string {
	size := math.Abs(difference) * 100
	switch {
	case math.IsNaN(size):
		return None
	case size <= 1e-10:
		return "0.0"
	case NoPoints(difference):
		return "≈0"
	case size < 0.005:
		return sign(difference) + Fixed(size, finestPoints)
	case size < 0.05:
		return sign(difference) + Fixed(size, 2)
	}
	return sign(difference) + Fixed(size, 1)
}

// finestPoints is the most decimals that SignedPoints gives.
const finestPoints = 3

// NoPoints reports whether the difference is too small for SignedPoints to show.
func NoPoints(difference float64) bool {
	return Fixed(math.Abs(difference)*100, finestPoints) == Fixed(0, finestPoints)
}

// leastAmount is the smallest that Amount writes without an exponent.
const leastAmount = 1e-5

// NoAmount reports whether x is too small for SignedAmount to show.
func NoAmount(x float64) bool { return math.Abs(x) < leastAmount }

// SignedAmount is Amount with a sign.
func SignedAmount(x float64) string {
	switch {
	case math.IsNaN(x):
		return None
	case math.Abs(x) < negligible:
		return "0"
	case NoAmount(x):
		return "≈0"
	}
	return sign(x) + Amount(math.Abs(x))
}

func sign(x float64) string {
	if x < 0 {
		return "-"
	}
	return "+"
}

// Count writes n with commas between thousands.
func Count(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// OutOf writes a count as part of another: "3 of 8".
func OutOf(part, all int) string { return Count(part) + " of " + Count(all) }

// Plural writes n with its noun: "1 retry", "2 retries".
func Plural(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return Count(n) + " " + many
}

// Amount writes a mean, a price or a time with two decimals; small amounts
// get three significant digits and large ones none after the point.
func Amount(x float64) string {
	size := math.Abs(x)
	switch {
	case math.IsNaN(x):
		return None
	case size == 0:
		return "0"
	case size >= 1e9 || size < leastAmount:
		return strconv.FormatFloat(x, 'e', 1, 64)
	case size >= 1000:
		return Count(int(math.Round(x)))
	case size >= 1:
		return Fixed(x, 2)
	}
	return Fixed(x, min(6, 2-int(math.Floor(math.Log10(size)))))
}

// Short is Amount without trailing zeros.
func Short(x float64) string {
	s := Amount(x)
	if strings.Contains(s, ".") && !strings.Contains(s, "e") {
		s = strings.TrimSuffix(strings.TrimRight(s, "0"), ".")
	}
	return s
}

// Pending stands for a range that is still being worked out.
const Pending = "…"

// Between joins the written ends of a range, and gives their unit once: "33.0–51.8%".
// Signed ends are joined by a word: "-0.4 to +2.1". An end that is all but 0 or 100% is rounded outwards.
func Between(low, high string) string {
	if strings.HasPrefix(low, "<") {
		low = "0"
	}
	if strings.HasPrefix(high, ">") {
		high = "100%"
	}
	if strings.ContainsAny(low+high, "+-<>≈") {
		return low + " to " + high
	}
	return strings.TrimRight(low, "%× s") + "–" + high
}

// Range writes a range, or nothing if its ends look alike. Infinite ends are Pending.
func Range(low, high float64, format func(float64) string) string {
	switch {
	case math.IsInf(high, 1):
		return Pending
	case format(low) == format(high), high-low < negligible*math.Abs(high):
		return ""
	}
	return Between(format(low), format(high))
}

// Bracketed is Range as it follows a value: " (33.0–51.8%)".
func Bracketed(low, high float64, format func(float64) string) string {
	if written := Range(low, high, format); written != "" {
		return " (" + written + ")"
	}
	return ""
}

// Compact writes an amount with three digits, and thousands and millions as k and M.
func Compact(x float64) string {
	x = Significant(x, 3)
	switch {
	case x >= 1e6:
		return Short(x/1e6) + "M"
	case x >= 1e4:
		return Short(x/1e3) + "k"
	}
	return Short(x)
}
