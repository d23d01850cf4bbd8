package svg

import (
	"cmp"
	"math"
	"slices"
	"strings"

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
			p.rowHead(i*pitch, bar.Label, "")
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

// A look tells an activity apart by its tone, and by how much of its row's height it takes.
type look struct {
	tone   doc.Tone
	isThin bool
}

var looks = [doc.Activities]look{
	doc.Waiting: {doc.Muted, true}, doc.Queueing: {doc.Faint, true}, doc.WithSlack: {doc.Muted, true},
	doc.OnCriticalPath: {doc.Accent, false}, doc.Attempting: {doc.Accent, false}, doc.Reviewing: {doc.Second, false},
	doc.Saving: {doc.Strong, false}, doc.Refused: {doc.Bad, true}, doc.FalseAlarm: {doc.Good, true},
	doc.FlaggedFailure: {doc.Bad, false}, doc.FlaggedReview: {doc.Second, true},
	doc.MissedFailure: {doc.Warning, false}, doc.MissedReview: {doc.Warning, true}, doc.Restarting: {doc.Strong, false},
}

func (l look) class() string {
	if l.isThin {
		return filled(l.tone) + " thin"
	}
	return filled(l.tone)
}

// Timeline draws a row of spans beside each label.
func Timeline(chart doc.Timeline) Picture {
	const pitch, widestLabel, gap, leastWidth = 20, 126, 6, 0.006
	p := Picture{Title: chart.Title, Height: pitch * len(chart.Rows)}
	for _, activity := range chart.Legend() {
		p.Key = append(p.Key, Swatch{looks[activity].class(), activity.String()})
	}
	for i, row := range chart.Rows {
		label, middle := fitted(strings.TrimSpace(row.Label), widestLabel), p.down(i*pitch+pitch/2)
		p.Margin.Left = max(p.Margin.Left, widthOf(label)+2*gap)
		p.Labels = append(p.Labels, Label{Spot: Spot{0, middle}, Right: -gap, Down: 4, Anchor: atEnd, Class: "plain", Text: label})
		p.line("rule", Spot{0, middle}, Spot{1, middle})
		for _, span := range slices.SortedStableFunc(slices.Values(row.Spans), func(a, b doc.Span) int { return cmp.Compare(a.Activity, b.Activity) }) {
			from, to := Share(chart.Time.Along(span.From)), Share(chart.Time.Along(span.To))
			height := p.down(pitch - gap)
			if looks[span.Activity].isThin {
				height /= 2
			}
			p.box(looks[span.Activity].class(), Spot{min(from, 1-leastWidth), middle - height/2}, max(to-from, leastWidth), height)
		}
	}
	if chart.Time.Label != nil {
		p.xAxis(chart.Time)
	}
	return p
}
