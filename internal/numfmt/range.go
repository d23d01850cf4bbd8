package numfmt

import (
	"math"
	"strings"
)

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
