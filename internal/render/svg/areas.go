package svg

import (
	"slices"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
)

// Areas draws each panel as a picture of its own, with their axes of time in line.
func Areas(chart doc.Areas) (pictures []Picture) {
	for _, panel := range chart.Panels {
		pictures = append(pictures, panelPicture(chart, panel))
	}
	return pictures
}

// topsByLayer has, for each layer, where it ends in each of some equal stretches of time.
func topsByLayer(panel doc.Panel, length float64) [][]float64 {
	const stretches = 120
	layers := make([][]float64, len(panel.Layers))
	for i := range stretches {
		for layer, top := range panel.Tops(length*float64(i)/stretches, length*float64(i+1)/stretches) {
			layers[layer] = append(layers[layer], top)
		}
	}
	return layers
}

func panelPicture(chart doc.Areas, panel doc.Panel) Picture {
	const leftMargin = 62 // enough for 100,000
	p := Picture{Title: panel.Title, Height: 140, Margin: Margin{Left: leftMargin}}
	layers, behind := topsByLayer(panel, chart.Time.Max), topsByLayer(doc.Panel{Layers: panel.Behind}, chart.Time.Max)
	axis := doc.Around(0, max(slices.Max(slices.Concat(slices.Concat(layers, behind)...)), panel.Limit), numfmt.Short)
	if panel.Shares {
		axis = doc.Shares
		p.Height = 60
	}
	p.yAxis(axis, p.Height/24)
	p.xAxis(chart.Time)
	for _, layer := range panel.Layers {
		p.Key = append(p.Key, Swatch{filled(layer.Tone), layer.Label})
	}
	for i, layer := range slices.Backward(panel.Layers) {
		p.steppedArea(layer.Tone, axis, layers[i])
	}
	for _, spell := range chart.Spells {
		p.spell(chart.Time, spell)
	}
	if len(behind) > 0 {
		p.line("second", steps(axis, behind[len(behind)-1])...)
		p.Key = append(p.Key, Swatch{"stroke second", fitted(chart.Behind, narrowest/2)})
	}
	if panel.Limit > 0 {
		y := Share(1 - axis.Along(panel.Limit))
		p.line("strong dotted", Spot{0, y}, Spot{1, y})
		p.Key = append(p.Key, Swatch{"stroke strong", panel.LimitName})
	}
	return p
}

// steps is the outline of values that each hold for an equal part of the width.
func steps(axis doc.Axis, values []float64) (spots []Spot) {
	for i, value := range values {
		y, end := Share(1-axis.Along(value)), Share(i+1)/Share(len(values))
		if i > 0 && spots[len(spots)-1].Y == y {
			spots[len(spots)-1].X = end
			continue
		}
		spots = append(spots, Spot{Share(i) / Share(len(values)), y}, Spot{end, y})
	}
	return spots
}

func (p *Picture) steppedArea(tone doc.Tone, axis doc.Axis, tops []float64) {
	p.area(filled(tone), append(steps(axis, tops), Spot{1, 1}, Spot{0, 1})...)
}

// spell shades the whole height, or for a hatched one a strip along the top, so that both show where they meet.
func (p *Picture) spell(time doc.Axis, spell doc.Spell) {
	class, top, bottom := "spell", Share(0), Share(1)
	if spell.Hatched {
		class, top, bottom = "fill second", p.down(-6), 0
	}
	p.Key = append(p.Key, Swatch{class, spell.Label})
	for _, stretch := range spell.Stretches {
		from, to := Share(time.Along(stretch[0])), Share(time.Along(stretch[1]))
		p.area(class, Spot{from, top}, Spot{to, top}, Spot{to, bottom}, Spot{from, bottom})
	}
}

// Stream stacks the lanes step by step, from the stream's floor up.
func Stream(chart doc.Stream) Picture {
	p := Picture{Title: chart.Title, Height: 160, Caption: "The share of tasks after each step."}
	axis := doc.Shares
	p.yAxis(axis, 5)
	var numbers []string
	for i := range chart.Stages {
		numbers = append(numbers, numfmt.Count(i+1))
	}
	p.belowEach(numbers)
	tops := make([][]float64, len(chart.Lanes))
	for i, lane := range chart.Lanes {
		p.Key = append(p.Key, Swatch{filled(lane.Tone), lane.Label + " " + lane.Value})
		tops[i] = slices.Clone(lane.Shares)
		for stage := 0; i > 0 && stage < len(tops[i]); stage++ {
			tops[i][stage] += tops[i-1][stage]
		}
	}
	for i, lane := range slices.Backward(chart.Lanes) {
		p.steppedArea(lane.Tone, axis, tops[i])
	}
	return p
}
