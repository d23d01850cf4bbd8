package svg

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/plot"
)

// A look tells an activity apart by its ink, and by how much of its row's height it takes.
type look struct {
	ink    plot.Ink
	isThin bool
}

var looks = [plot.Activities]look{
	plot.Waiting: {plot.Muted, true}, plot.Queueing: {plot.Faint, true}, plot.WithSlack: {plot.Muted, true},
	plot.OnCriticalPath: {plot.Accent, false}, plot.Attempting: {plot.Accent, false}, plot.Reviewing: {plot.Second, false},
	plot.Saving: {plot.Strong, false}, plot.Refused: {plot.Bad, true}, plot.FalseAlarm: {plot.Good, true},
	plot.FlaggedFailure: {plot.Bad, false}, plot.FlaggedReview: {plot.Second, true},
	plot.MissedFailure: {plot.Warning, false}, plot.MissedReview: {plot.Warning, true}, plot.Restarting: {plot.Strong, false},
}

func (l look) class() string {
	if l.isThin {
		return filled(l.ink) + " thin"
	}
	return filled(l.ink)
}

// Timeline draws a row of spans beside each label.
func Timeline(title string, chart plot.Timeline) Picture {
	const pitch, widestLabel, gap, leastWidth = 20, 126, 6, 0.006
	p := Picture{Title: title, Height: pitch * len(chart.Rows)}
	for _, activity := range chart.Legend() {
		p.Key = append(p.Key, Swatch{looks[activity].class(), activity.String()})
	}
	for i, row := range chart.Rows {
		label, middle := fitted(strings.TrimSpace(row.Label), widestLabel), p.down(i*pitch+pitch/2)
		p.Margin.Left = max(p.Margin.Left, widthOf(label)+2*gap)
		p.Labels = append(p.Labels, Label{Spot: Spot{0, middle}, Right: -gap, Down: 4, Anchor: atEnd, Class: "plain", Text: label})
		p.line("rule", Spot{0, middle}, Spot{1, middle})
		for _, span := range slices.SortedStableFunc(slices.Values(row.Spans), func(a, b plot.Span) int { return cmp.Compare(a.Activity, b.Activity) }) {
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
