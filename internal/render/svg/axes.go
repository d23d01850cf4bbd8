package svg

import (
	"slices"

	"github.com/agentodds/agentodds/internal/doc"
)

// A frame has the axes that turn values into spots.
type frame struct{ x, y doc.Axis }

func (f frame) spot(p doc.Point) Spot { return Spot{Share(f.x.Along(p.X)), Share(1 - f.y.Along(p.Y))} }

func (f frame) holds(p doc.Point) bool {
	return p.X >= f.x.Min && p.X <= f.x.Max && p.Y >= f.y.Min && p.Y <= f.y.Max
}

// yAxis rules the plot, with at most that many gaps. It widens the left margin, so it comes before xAxis.
func (p *Picture) yAxis(axis doc.Axis, mostGaps int) {
	const gap = 6
	gaps := slices.Max(axis.Divisions(mostGaps))
	ticks := axis.Ticks(mostGaps)
	if gaps > 1 {
		ticks = axis.Ticks(gaps)
	}
	for _, value := range ticks {
		y, label := Share(1-axis.Along(value)), axis.Label(value)
		p.line("rule", Spot{0, y}, Spot{1, y})
		p.Labels = append(p.Labels, Label{Spot: Spot{0, y}, Right: -gap, Down: 4, Anchor: atEnd, Class: "muted", Text: label})
		p.Margin.Left = max(p.Margin.Left, widthOf(label)+2*gap)
	}
}

// xAxis has as many round values as a phone has room for.
func (p *Picture) xAxis(axis doc.Axis) {
	const mostGaps, gap = 6, 8
	var ticks []float64
	for gaps := mostGaps; gaps > 0; gaps-- {
		ticks = axis.Ticks(gaps)
		widest := 0
		for _, value := range ticks {
			widest = max(widest, widthOf(axis.Label(value)))
		}
		p.Margin.Left = max(p.Margin.Left, widest/2+2)
		p.Margin.Right = widest/2 + 2
		if len(ticks) < 2 || (axis.Along(ticks[1])-axis.Along(ticks[0]))*float64(p.width()) >= float64(widest+gap) {
			break
		}
	}
	for _, value := range ticks {
		x := Share(axis.Along(value))
		p.line("axis", Spot{x, 1}, Spot{x, 1 + p.down(4)})
		p.below(x, axis.Label(value))
	}
	p.line("axis", Spot{0, 1}, Spot{1, 1})
}

func (p *Picture) below(x Share, label string) {
	p.Margin.Below = lineHeight + 6
	p.Labels = append(p.Labels, Label{Spot: Spot{x, 1}, Down: lineHeight + 1, Anchor: atMiddle, Class: "muted", Text: label})
}

// belowEach labels columns of equal width, and leaves out those that would touch.
func (p *Picture) belowEach(labels []string) {
	const gap = 8
	widest := 0
	for _, label := range labels {
		widest = max(widest, widthOf(label))
	}
	p.Margin.Right = max(widest-p.width()/len(labels), 0) / 2
	p.Margin.Left = max(p.Margin.Left, p.Margin.Right)
	every := 1 + (widest+gap)*len(labels)/(p.width()+1)
	for i := 0; i < len(labels); i += every {
		p.below((Share(i)+0.5)/Share(len(labels)), labels[i])
	}
}
