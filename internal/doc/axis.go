package doc

import (
	"math"

	"github.com/agentodds/agentodds/internal/numfmt"
)

// Axis is a range of values, and how to write one.
type Axis struct {
	Min, Max float64
	Label    func(float64) string
	Whole    bool // ticks fall on whole numbers only
}

// Shares is the axis from 0% to 100%.
var Shares = Axis{Min: 0, Max: 1, Label: PercentLabel}

// PercentLabel writes a round share.
func PercentLabel(share float64) string { return numfmt.Plain(numfmt.Tidy(share*100)) + "%" }

// Around returns an axis with round ends that holds both values.
func Around(low, high float64, label func(float64) string) Axis {
	if !(high-low > 1e-9*math.Abs(high)) { // also if they are not numbers
		low = min(0, orZero(low))
		high = max(1, orZero(high))
	}
	step := roundStep((high - low) / 4)
	return Axis{Min: numfmt.Tidy(math.Floor(low/step+1e-9) * step), Max: numfmt.Tidy(math.Ceil(high/step-1e-9) * step), Label: label}
}

func orZero(x float64) float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return 0
	}
	return x
}

// roundStep is the least of 1, 2, 2.5 and 5 times a power of ten that is at
// least that large.
func roundStep(least float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(least))))
	for _, times := range []float64{1, 2, 2.5, 5} {
		if times*power >= least*(1-1e-9) {
			return times * power
		}
	}
	return 10 * power
}

// Ticks returns round values, with at most that many gaps between them.
func (a Axis) Ticks(gaps int) (values []float64) {
	if a.Max <= a.Min {
		return []float64{a.Min}
	}
	step := roundStep((a.Max - a.Min) / float64(max(gaps, 1)))
	if a.Whole && step != math.Trunc(step) {
		step = max(1, 2*step*math.Floor(step/2))
	}
	for i := math.Ceil(a.Min/step - 1e-9); i*step <= a.Max+1e-9*step && len(values) <= gaps; i++ {
		values = append(values, numfmt.Tidy(i*step)+0)
	}
	return values
}

// Spanning runs from the least value to the greatest. Both are NaN if no value is a number.
func Spanning(values []float64, label func(float64) string) Axis {
	axis := Axis{Min: math.NaN(), Max: math.NaN(), Label: label}
	for _, value := range values {
		switch {
		case math.IsNaN(axis.Min):
			axis.Min, axis.Max = value, value
		case !math.IsNaN(value):
			axis.Min = min(axis.Min, value)
			axis.Max = max(axis.Max, value)
		}
	}
	return axis
}

// Divisions lists the numbers of gaps, up to that many, at which both ends and
// all between are round values. It starts with 1.
func (a Axis) Divisions(most int) []int {
	divisions := []int{1}
	for gaps := 2; gaps <= most; gaps++ {
		if ticks := a.Ticks(gaps); len(ticks) == gaps+1 && ticks[0] == a.Min && ticks[gaps] == a.Max {
			divisions = append(divisions, gaps)
		}
	}
	return divisions
}

// At is the value that lies that share of the way from Min to Max.
func (a Axis) At(along float64) float64 {
	width := numfmt.Tidy(along * (a.Max - a.Min))
	return numfmt.Tidy(a.Min+width) + 0
}

// Along is the share of the way from Min to Max at which a value lies. Far-off
// values stay at the ends.
func (a Axis) Along(value float64) float64 {
	return min(max(orZero((value-a.Min)/(a.Max-a.Min)), 0), 1)
}

// RoundUp goes by 1, 2 and 5, so that a range holds still while a slider moves within it.
func RoundUp(x float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(x))))
	for _, times := range []float64{1, 2, 5} {
		if numfmt.Tidy(x/power) <= times {
			return times * power
		}
	}
	return 10 * power
}
