package engine

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/stats"
)

// Doubt is the uncertainty of a setting: a range, draws or an assumption. A certain value has Low and High
// equal to At, and nothing else.
type Doubt struct {
	At float64 // the value, as the slider has it
	// Without Draws, the setting is any value from Low to High, evenly. With
	// them, these are worked out, and hold the middle 95% of those that are not Unset.
	Low, High float64
	// Draws are plausible values. Those with the same index, of all settings, belong
	// together. The slice is shared, and must not be changed.
	Draws []float64
	// Assumed says that recorded runs could not estimate the value. It holds only at that value.
	Assumed bool
}

func certainly(value float64) Doubt { return Doubt{At: value, Low: value, High: value} }

// Open reports whether the setting may have more values than one.
func (d Doubt) Open() bool { return d.Low < d.High }

func (d Doubt) isCertain() bool { return !d.Open() && !d.Assumed }

func (d Doubt) equal(other Doubt) bool {
	return d.At == other.At && d.Low == other.Low && d.High == other.High && d.Assumed == other.Assumed && slices.Equal(d.Draws, other.Draws)
}

// takesRange reports whether k is an amount that can move the figures.
func (k Key) takesRange() bool {
	row := &keyTable[k]
	return !row.Moot && row.Kind != Switch && row.Kind != Choice
}

// uniformDoubt is a uniform range, with its value in the middle.
func uniformDoubt(k Key, low, high float64) Doubt {
	return Doubt{At: k.nearest(numfmt.Tidy((low + high) / 2)), Low: low, High: high}
}

// nearest is the value of k that is closest to x.
func (k Key) nearest(x float64) float64 {
	row := &keyTable[k]
	if row.Kind == Count {
		x = math.Round(x)
	}
	return min(max(x, row.Min), row.Max)
}

// checked validates d, and sets Low and High from any draws.
func (d Doubt) checked(k Key) (Doubt, error) {
	if d.Draws != nil || d.Assumed {
		d.Low, d.High = d.At, d.At
	}
	for _, value := range append([]float64{d.At, d.Low, d.High}, d.Draws...) {
		if !k.accepts(value) {
			return d, k.rangeError(numfmt.Plain(value))
		}
	}
	if set := slices.DeleteFunc(slices.Clone(d.Draws), func(x float64) bool { return x == Unset }); len(set) > 0 {
		d.Low, d.High = stats.Middle95(set)
	}
	switch {
	case d.Open() && !k.takesRange():
		return d, fmt.Errorf("%s takes one value, not a range", k)
	case d.Assumed && d.Draws != nil:
		return d, errors.New(k.String() + " is either assumed or has draws, not both")
	case d.Draws == nil && (d.Low > d.At || d.At > d.High || d.Open() && d.Low == Unset):
		return d, fmt.Errorf("the range of %s must run from a number up to a larger one", k)
	}
	return d, nil
}

// movedTo returns the doubt of a slider that has moved to that value.
func (d Doubt) movedTo(k Key, value float64) Doubt {
	switch {
	case value == d.At:
		return d
	case !d.Open() || value == Unset || d.At == Unset:
		return certainly(value)
	case d.Draws != nil:
		return d.mapped(k, value, linearMap(k, d.At, value))
	}
	// A range that would pass an end shrinks on both sides, so that the value stays its middle.
	row := &keyTable[k]
	low, high := d.Low+value-d.At, d.High+value-d.At
	over := max(row.Min-low, high-row.Max, 0)
	tidy := func(x float64) float64 { return k.nearest(numfmt.Tidy(x+1) - 1) }
	return Doubt{At: value, Low: min(numfmt.Tidy(tidy(low+over)), value), High: max(numfmt.Tidy(tidy(high-over)), value)}
}

// linearMap returns the linear map that takes from to to, and leaves fixed the end of the key's range in that
// direction.
func linearMap(k Key, from, to float64) change {
	end := keyTable[k].Min
	if keyTable[k].Kind == Share && to > from {
		end = 1
	}
	if from == end {
		return func(x float64) float64 { return x + to - from }
	}
	return func(x float64) float64 { return end + (x-end)*(to-end)/(from-end) }
}

// mapped returns the doubt at a new value, with its range or draws mapped by the same change.
func (d Doubt) mapped(k Key, value float64, by change) Doubt {
	moved := func(x float64) float64 {
		if x == Unset {
			return x
		}
		return k.nearest(by(x))
	}
	low, high := moved(d.Low), moved(d.High)
	if low == high || value == Unset {
		return certainly(value)
	}
	if d.Draws == nil {
		return Doubt{At: value, Low: min(low, high, value), High: max(low, high, value)}
	}
	draws := make([]float64, len(d.Draws))
	for i, x := range d.Draws {
		draws[i] = moved(x)
	}
	d, _ = Doubt{At: value, Draws: draws}.checked(k) // they are all within the key's range
	return d
}

// format writes a range as it is typed, and any other value as it is.
func (d Doubt) format(k Key) string {
	if d.Open() && d.Draws == nil {
		return k.Format(d.Low) + ".." + k.Format(d.High)
	}
	return k.Format(d.At)
}

// Range writes the range of an open doubt about k: the whole of a typed one, and the middle 95% of draws.
func (d Doubt) Range(k Key) string {
	format := k.Format
	switch {
	case d.Draws == nil:
	case keyTable[k].Kind == Share:
		format = numfmt.Percent
	default:
		format = func(x float64) string { return k.Format(k.nearest(numfmt.Significant(x, 3))) }
	}
	written := numfmt.Between(format(d.Low), format(d.High))
	if slices.Contains(d.Draws, Unset) {
		return "unset, or " + written
	}
	return written
}
