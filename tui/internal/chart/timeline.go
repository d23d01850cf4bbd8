package chart

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// A look tells an activity from the others without colour. The tip, if any, is a span's last cell.
type look struct {
	body, tip string
	style     theme.Style
}

var looks = [doc.Activities]look{
	doc.Waiting:        {"·", "", theme.Muted},
	doc.Queueing:       {"┊", "", theme.Warning},
	doc.Refused:        {"╌", "○", theme.Bad},
	doc.WithSlack:      {"▒", "", theme.Muted},
	doc.OnCriticalPath: {"▇", "", theme.Accent},
	doc.Attempting:     {"▇", "", theme.Good},
	doc.Reviewing:      {"░", "◆", theme.Second},
	doc.Saving:         {"", "▼", theme.Accent},
	doc.FalseAlarm:     {"▇", "!", theme.Warning},
	doc.FlaggedFailure: {"▇", "✗", theme.Bad},
	doc.FlaggedReview:  {"░", "✗", theme.Bad},
	doc.MissedFailure:  {"▇", "?", theme.AmberFill},
	doc.MissedReview:   {"░", "?", theme.Warning},
	doc.Restarting:     {"", "↺", theme.Strong},
}

// TimelineLegend names the glyphs of those activities, in lines of that width.
func TimelineLegend(sheet *canvas.Sheet, activities []doc.Activity, width int) []canvas.Line {
	var items []canvas.Line
	for _, activity := range activities {
		l := looks[activity]
		items = append(items, canvas.Line{{Text: l.body + l.tip, Style: l.style}, {Text: " " + activity.String(), Style: theme.Muted}})
	}
	return sheet.Flow(items, width, 2)
}

// TimelinePitch is how high each of that many rows is in a timeline of that height.
func TimelinePitch(height, rows int) int {
	const thickest = 6
	return canvas.Clamp((height-1)/max(rows, 1), 1, thickest)
}

// Timeline draws the rows, and below them the axis in one more. The chosen row, if any, has a bold label.
func Timeline(c canvas.Canvas, t doc.Timeline, chosen int) {
	labels, notes := 0, 0
	for _, row := range t.Rows {
		labels = max(labels, min(c.Width(row.Label), max(c.W/4, 13)))
		notes = max(notes, c.Width(row.Note))
	}
	bars := c.Sub(labels+1, 0, c.W-labels-1-notes-min(notes, 1), c.H)
	if bars.W < 2 {
		return
	}
	scale := timeScale{t.Time, bars.W - 1} // the last column is for a moment at the very end
	pitch := TimelinePitch(c.H, len(t.Rows))
	scale.drawAxis(bars.Row(pitch * len(t.Rows)))
	for i, row := range t.Rows {
		y, style := i*pitch, theme.Plain
		if i == chosen {
			style = theme.Title
		}
		c.Text(0, y, c.Fit(row.Label, labels), style)
		c.Right(c.W, y, row.Note, theme.Muted)
		scale.drawSpans(bars.Sub(0, y, bars.W, max(pitch-1, 1)), row.Spans)
	}
}

type timeScale struct {
	doc.Axis
	columns int
}

func (s timeScale) column(time float64) int {
	return int(math.Round(s.Along(time) * float64(s.columns)))
}

// drawSpans gives each span a cell at least, and lets no body hide a tip.
func (s timeScale) drawSpans(row canvas.Canvas, spans []doc.Span) {
	spans = slices.SortedFunc(slices.Values(spans), func(a, b doc.Span) int { return cmp.Compare(a.Activity, b.Activity) })
	for _, span := range spans {
		l, from := looks[span.Activity], s.column(span.From)
		for y := 0; y < row.H && l.body != ""; y++ {
			row.Fill(from, y, max(s.column(span.To)-from, 1), l.body, l.style)
			l.body = strings.ReplaceAll(l.body, "▇", "█") // no stripes in a thick bar
		}
	}
	endsSpan := make([]bool, row.W)
	for _, span := range spans {
		l, x := looks[span.Activity], max(s.column(span.To)-1, s.column(span.From))
		switch {
		case l.tip == "":
			continue
		case l.body != "":
			endsSpan[x] = true
		case endsSpan[x]: // a moment stands after what led to it
			x = min(x+1, row.W-1)
		}
		row.Put(x, 0, l.tip, l.style)
	}
}

// drawAxis writes each tick's value after its mark or, at the end of the row, before it.
func (s timeScale) drawAxis(row canvas.Canvas) {
	row.Fill(0, 0, row.W, "─", theme.Border)
	if s.Label == nil || row.H == 0 {
		return
	}
	free := 0
	for _, tick := range s.Ticks(s.columns / (row.Width(s.Label(math.Ceil(s.Max))) + 4)) {
		x, label := s.column(tick), s.Label(tick)
		row.Put(x, 0, "┴", theme.Border)
		start := x + 1
		if start+row.Width(label) > row.W {
			start = x - row.Width(label)
		}
		if start > free {
			free = row.Text(start, 0, label, theme.Muted) + 1
		}
	}
}
