package doc

import (
	"math"
	"slices"
)

// Areas is panels of stacked layers, one below the other, over one axis of time that starts at 0.
type Areas struct {
	Time   Axis
	Panels []Panel
	Spells []Spell
	Behind string // the name of what the panels draw behind their layers, or ""
}

// A Panel stacks its layers from the first up.
type Panel struct {
	ID, Title string
	Layers    []Layer
	Behind    []Layer // another run's; may be nil
	Shares    bool    // each layer is drawn as its share of all
	Limit     float64 // a level to mark; 0 is none
	LimitName string
}

// A Layer has a value for each Step of time.
type Layer struct {
	Label  string
	Tone   Tone
	Step   float64
	Values []float64
}

// A Spell is stretches of time to shade, each from its first number to its second.
type Spell struct {
	Label     string
	Tone      Tone
	Hatched   bool
	Stretches [][2]float64
}

// Touches reports whether any of the spell is in that time.
func (s Spell) Touches(from, to float64) bool {
	return slices.ContainsFunc(s.Stretches, func(stretch [2]float64) bool { return stretch[0] < to && stretch[1] > from })
}

// Mean is over a stretch of time. The layer is 0 past its end.
func (l Layer) Mean(from, to float64) (mean float64) {
	for i := int(from / l.Step); i < len(l.Values) && float64(i)*l.Step < to; i++ {
		overlap := min(to, float64(i+1)*l.Step) - max(from, float64(i)*l.Step)
		mean += l.Values[i] * overlap / (to - from)
	}
	return mean
}

// Tops gives where each layer ends, over a stretch of time.
func (p Panel) Tops(from, to float64) []float64 {
	tops, total := make([]float64, len(p.Layers)), 0.0
	for i, layer := range p.Layers {
		total += layer.Mean(from, to)
		tops[i] = total
	}
	for i := 0; p.Shares && i < len(tops); i++ {
		tops[i] /= math.Max(total, math.SmallestNonzeroFloat64)
	}
	return tops
}
