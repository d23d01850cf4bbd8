package svg

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/doc"
)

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
