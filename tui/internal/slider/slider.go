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
	stops []float64
	index int
}

// New stretches the stops to take in the value, if it is not one of them.
func New(stops []float64, value float64) Slider {
	index, found := slices.BinarySearch(stops, value)
	if !found {
		stops = slices.Insert(slices.Clone(stops), index, value)
	}
	return Slider{stops, index}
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

// At returns the value at a column of a track of that width.
func (s Slider) At(column, width int) float64 {
	along := float64(column) / float64(max(width-1, 1))
	return s.step(int(math.Round(along*float64(len(s.stops)-1))) - s.index)
}

// Draw draws the track across the first row of c.
func (s Slider) Draw(c canvas.Canvas, style theme.Style) {
	Track(c, float64(s.index)/float64(max(len(s.stops)-1, 1)), style)
}

// DrawRange is Draw for an uncertain value: the track is shaded from low to high.
func (s Slider) DrawRange(c canvas.Canvas, low, high float64, style theme.Style) {
	column := func(index int) int { return int(math.Round(float64(index*(c.W-1)) / float64(max(len(s.stops)-1, 1)))) }
	from, _ := slices.BinarySearch(s.stops, low)
	to, _ := slices.BinarySearch(s.stops, high)
	knob := column(s.index)
	first, last := column(from), column(min(to, len(s.stops)-1))
	// A range narrower than a cell still shows, on each side to which it reaches.
	if low < s.stops[s.index] {
		first = min(first, knob-1)
	}
	if high > s.stops[s.index] {
		last = max(last, knob+1)
	}
	c.Fill(0, 0, c.W, "─", theme.Border)
	c.Fill(first, 0, last-first+1, "▒", style)
	c.Put(knob, 0, "●", style)
}

// Track draws a track whose knob is that share of the way along.
func Track(c canvas.Canvas, along float64, style theme.Style) {
	knob := int(math.Round(along * float64(c.W-1)))
	c.Fill(0, 0, knob, "━", style)
	c.Fill(knob, 0, c.W-knob, "─", theme.Border)
	c.Put(knob, 0, "●", style)
}
