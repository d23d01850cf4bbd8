package svg

import (
	"math"

	"github.com/agentodds/agentodds/internal/doc"
)

// Heatmap shades each cell by its value, and writes the values in where a phone has room for them.
func Heatmap(chart doc.Heatmap) Picture {
	const rowHeight, mostHeight, gap, faintest, darkest = 26, 300, 6, 0.06, 0.9
	columns, rows, scale := len(chart.Columns), len(chart.Rows), chart.Scale()
	p := Picture{Title: chart.Title, Height: min(rowHeight*rows, mostHeight)}
	width, height := 1/Share(columns), 1/Share(rows)
	top := func(row int) Share { return 1 - Share(row+1)*height }
	for row := 0; row < rows; row += 1 + lineHeight*rows/(p.Height+1) {
		p.Labels = append(p.Labels, Label{Spot: Spot{0, top(row) + height/2}, Right: -gap, Down: 4, Anchor: atEnd, Class: "muted", Text: chart.Rows[row]})
		p.Margin.Left = max(p.Margin.Left, widthOf(chart.Rows[row])+2*gap)
	}
	p.belowEach(chart.Columns)
	if math.IsNaN(scale.Min) {
		return p
	}
	least, most := chart.Format(scale.Min), chart.Format(scale.Max)
	p.Key = []Swatch{{"heat least", least}, {"heat", most}}
	hasRoom := p.Height/rows >= lineHeight && max(widthOf(least), widthOf(most))+gap <= p.width()/columns
	for column, values := range chart.Values {
		for row, value := range values {
			if math.IsNaN(value) {
				continue
			}
			corner := Spot{Share(column) * width, top(row)}
			shade := faintest + (darkest-faintest)*Share(scale.Along(value))
			p.Boxes = append(p.Boxes, Box{Spot: corner, Width: width, Height: height, Class: "heat", Opacity: shade})
			if hasRoom {
				middle := Spot{corner.X + width/2, corner.Y + height/2}
				p.Labels = append(p.Labels, Label{Spot: middle, Down: 4, Anchor: atMiddle, Class: "halo plain", Text: chart.Format(value)})
			}
		}
	}
	return p
}
