// Package slider moves a value along a list of stops, and draws its track.
package slider

import (
	"math"
	"regexp"
	"slices"

	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// Slider is a value among its stops. The stops are evenly spaced on the track
// whatever their values, which gives fine steps where they matter.
type Slider struct {
	stops    []float64
	index    int
	switched bool
}

// New stretches the stops to take in the value, if it is not one of them.
// With switched, the first stop is "off", and lies well apart from the rest.
func New(stops []float64, value float64, switched bool) Slider {
	index, found := slices.BinarySearch(stops, value)
	if !found {
		stops = slices.Insert(slices.Clone(stops), index, value)
	}
	return Slider{stops, index, switched}
}

// step returns the value that many stops away.
func (s Slider) step(by int) float64 { return s.stops[min(max(s.index+by, 0), len(s.stops)-1)] }

// A Stride is how far a key moves a slider.
type Stride int

// The strides.
const (
	Fine Stride = iota
	Coarse
	ToTheEnd
)

// Stride returns the value one stride away, in the direction -1 or +1.
func (s Slider) Stride(direction int, by Stride) float64 {
	stops := [...]int{Fine: 1, Coarse: min(max(len(s.stops)/7, 2), 10), ToTheEnd: len(s.stops)}
	return s.step(direction * stops[by])
}

var bareNumber = regexp.MustCompile(`^[\d.,]+$`)

// AsPercent reads a bare number in the unit that a share's slider shows.
func AsPercent(typed string) string {
	if bareNumber.MatchString(typed) {
		return typed + "%"
	}
	return typed
}

// lead is the column of the second stop. It is never that of the first, so the knob is seen to leave it.
func (s Slider) lead(width int) float64 {
	lead := max(float64(width-1)/float64(max(len(s.stops)-1, 1)), 1)
	if s.switched {
		return max(lead, 3)
	}
	return lead
}

// pitch is the columns from each further stop to the next.
func (s Slider) pitch(width int) float64 {
	return max(float64(width-1)-s.lead(width), 1e-9) / float64(max(len(s.stops)-2, 1))
}

func (s Slider) column(index, width int) int {
	if index == 0 {
		return 0
	}
	return min(int(math.Round(s.lead(width)+float64(index-1)*s.pitch(width))), width-1)
}

// Knob is its column on a track of that width.
func (s Slider) Knob(width int) int { return s.column(s.index, width) }

// At returns the value at a column of a track of that width.
func (s Slider) At(column, width int) float64 {
	past := float64(column) - s.lead(width)
	if past <= -s.lead(width)/2 {
		return s.stops[0]
	}
	return s.stops[int(min(1+math.Round(max(past, 0)/s.pitch(width)), float64(len(s.stops)-1)))]
}

// Draw draws the track across the first row of c. The knob of a switch is hollow while it is off.
func (s Slider) Draw(c canvas.Canvas, style theme.Style) {
	knob := s.Knob(c.W)
	c.Fill(0, 0, knob, "━", style)
	c.Fill(knob, 0, c.W-knob, "─", theme.Border)
	c.Put(knob, 0, "●", style)
	if s.switched && s.index == 0 {
		c.Put(0, 0, "○", style)
	}
}

// DrawRange is Draw for an uncertain value: the track is double from low to high.
func (s Slider) DrawRange(c canvas.Canvas, low, high float64, style theme.Style) {
	from, _ := slices.BinarySearch(s.stops, low)
	to, _ := slices.BinarySearch(s.stops, high)
	knob := s.Knob(c.W)
	first, last := s.column(from, c.W), s.column(min(to, len(s.stops)-1), c.W)
	// A range narrower than a cell still shows, on each side to which it reaches.
	if low < s.stops[s.index] {
		first = min(first, knob-1)
	}
	if high > s.stops[s.index] {
		last = max(last, knob+1)
	}
	c.Fill(0, 0, c.W, "─", theme.Border)
	c.Fill(first, 0, last-first+1, "═", style)
	c.Put(knob, 0, "●", style)
}
