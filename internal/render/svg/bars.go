package svg

import (
	"slices"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
)

// Stacks draws bars of the same parts, one below the other. The key of a single bar gives its shares.
func Stacks(chart doc.Stacks) Picture {
	const thickness, gap = 26, 8
	bars, head := chart.Bars, 0
	if bars[0].Label != "" {
		head = lineHeight + 4
	}
	pitch := head + thickness + gap
	p := Picture{Title: chart.Title, Height: pitch*len(bars) - gap}
	for _, part := range bars[0].Segments {
		swatch := Swatch{filled(part.Tone), part.Label}
		if len(bars) == 1 {
			swatch.Label += " " + numfmt.Percent(part.Share)
		}
		p.Key = append(p.Key, swatch)
	}
	for i, bar := range bars {
		if head > 0 {
			p.rowHead(i*pitch, bar.Label, bar.Note)
		}
		corner := Spot{0, p.down(i*pitch + head)}
		for _, part := range bar.Segments {
			if part.Share > 0 {
				p.box(filled(part.Tone), corner, Share(part.Share), p.down(thickness))
				corner.X += Share(part.Share)
			}
		}
	}
	return p
}

// rowHead has the label on the left and the note on the right, from that many pixels down.
func (p *Picture) rowHead(top int, label, note string) {
	const gap = 12
	y := p.down(top + lineHeight - 3)
	p.Labels = append(p.Labels,
		Label{Spot: Spot{0, y}, Anchor: atStart, Class: "halo plain", Text: fitted(label, p.width()-widthOf(note)-gap)},
		Label{Spot: Spot{1, y}, Anchor: atEnd, Class: "halo strong", Text: note})
}

// Intervals draws each estimate as a dot on the line of its interval.
func Intervals(chart doc.Intervals) Picture {
	const pitch = 46
	p := Picture{Title: chart.Title, Height: pitch * len(chart.Rows)}
	p.xAxis(chart.Axis)
	at := func(value float64) Share { return Share(chart.Axis.Along(value)) }
	if chart.Zero != "" {
		p.line("muted dotted", Spot{at(0), 0}, Spot{at(0), 1})
		p.Caption = "The dotted line is " + chart.Zero + "."
	}
	for i, row := range chart.Rows {
		y := p.down(i*pitch + lineHeight + 15)
		p.line("rule", Spot{0, p.down(i * pitch)}, Spot{1, p.down(i * pitch)})
		p.rowHead(i*pitch+4, row.Label, row.Note)
		p.line("thick "+Class(row.Tone), Spot{at(row.Low), y}, Spot{at(row.High), y})
		p.mark(doc.Disc, row.Tone, Spot{at(row.Value), y})
	}
	return p
}

// Columns draws a histogram of shares.
func Columns(chart doc.Columns) Picture {
	const gap = 0.15 // of a column
	p := Picture{Title: chart.Title, Height: 140}
	var labels []string
	var shares []float64
	for _, part := range chart.Segments {
		labels = append(labels, part.Label)
		shares = append(shares, part.Share)
	}
	axis := doc.Around(0, slices.Max(shares), doc.PercentLabel)
	p.yAxis(axis, 5)
	p.belowEach(labels)
	width := 1 / Share(len(labels))
	for i, part := range chart.Segments {
		height := Share(axis.Along(part.Share))
		p.box(filled(part.Tone), Spot{(Share(i) + gap/2) * width, 1 - height}, (1-gap)*width, height)
	}
	return p
}
