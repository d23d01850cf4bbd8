package chart

import (
	"slices"

	ntcanvas "github.com/NimbleMarkets/ntcharts/canvas"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// A labeller writes inside the axes, to which the model's cells are offset.
type labeller struct {
	canvas.Canvas
	axes   *axes
	offset ntcanvas.Point
}

func (l labeller) label(chart doc.Lines) {
	for _, m := range chart.Markers {
		l.near([]doc.Point{m.Point}, m.Label, styles[m.Tone], 3)
	}
	for i, s := range slices.Backward(chart.Series) {
		if s.Label == "" {
			continue
		}
		alone, shared, hidden := l.placesOn(chart.Series, i)
		if hidden {
			s.Label += " (covered)"
		}
		if !l.near(alone, s.Label, styles[s.Tone], 1) && !l.near(append(alone, shared...), s.Label, styles[s.Tone], 2) {
			l.inKey(s)
		}
	}
}

// placesOn finds points for the label of one series: where it runs alone, and
// where another runs with it. It is hidden if later ones are drawn over it at all of them.
func (l labeller) placesOn(all []doc.Series, index int) (alone, shared []doc.Point, hidden bool) {
	covered := 0
	for _, along := range []float64{0.7, 0.55, 0.85, 0.4, 1, 0.3, 0.2, 0.1} {
		at, ok := all[index].At(along)
		meets := func(other doc.Series) bool {
			there, ok := other.At(along)
			return ok && l.axes.cell(there) == l.axes.cell(at)
		}
		switch {
		case !ok:
		case slices.ContainsFunc(all[index+1:], meets):
			covered++
			shared = append(shared, at)
		case slices.ContainsFunc(all[:index], meets):
			shared = append(shared, at)
		default:
			alone = append(alone, at)
		}
	}
	return alone, shared, covered > 0 && covered == len(alone)+len(shared)
}

// inKey writes a label that has no room by its line towards the top right, after a piece of that line.
func (l labeller) inKey(s doc.Series) {
	sample := "─ "
	if s.Main || !l.axes.allowsThin(l.ASCII) {
		sample = "▄ "
	}
	wide := l.Width(sample + s.Label)
	for y := range l.H {
		for x := l.W - wide; x > 0; x-- {
			if l.Blank(x-1, y, min(wide+2, l.W-x+1)) {
				l.Text(x, y, sample+s.Label, styles[s.Tone])
				return
			}
		}
	}
}

// near writes a label in the blank space nearest to any of the places, and reports whether there was one.
func (l labeller) near(places []doc.Point, label string, style theme.Style, furthest int) bool {
	wide := l.Width(label)
	for rows := 1; rows <= furthest && label != ""; rows++ {
		for _, place := range places {
			at := l.axes.cell(place).Add(l.offset)
			x, y := at.X, at.Y
			for _, try := range [][2]int{{x + 1, y - rows}, {x - wide, y + rows}, {x + 3, y + 1 - rows}, {x - wide - 2, y - 1 + rows}, {x - wide, y - rows}, {x + 1, y + rows}} {
				before, after := min(try[0], 2), min(l.W-try[0]-wide, 2) // room on each side, but for the edges
				if before >= 0 && after >= 0 && l.Blank(try[0]-before, try[1], wide+before+after) {
					l.Text(try[0], try[1], label, style)
					return true
				}
			}
		}
	}
	return false
}
