package view

import (
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// timelinePart has the charts over time side by side, and is one row of the list.
func timelinePart(o *analysis.Figures, room canvas.Canvas) part {
	over := answer.OverTimeCharts(o)
	if len(over.Charts) == 0 {
		return part{}
	}
	const id, leastRows, usualRows = "time", 7, 11
	rows := canvas.Clamp(room.H/3, leastRows, usualRows)
	return part{id, []answer.Pick{over.Pick}, func(cursor card.Cursor) card.Card {
		block := card.Block{Height: rows, Growth: card.Growth{Step: 1, Most: room.H, Shrinks: true}, Draw: func(c canvas.Canvas) {
			c.Mark(canvas.OnRow, cursor.First)
			drawTimeline(c, over)
		}}
		if cursor.Focused && cursor.At == cursor.First {
			block.Cursor = 1
		}
		return card.Card{ID: id, Title: over.Title, Caption: over.Caption, LayOut: func(*canvas.Sheet, int) card.Block { return block }}
	}}
}

func drawTimeline(c canvas.Canvas, over answer.OverTime) {
	const gap = 2
	width := (c.W + gap) / len(over.Charts)
	for i, lines := range over.Charts {
		title, below := c.Sub(i*width, 0, width-gap, c.H).SplitTop(1)
		title.Text(0, 0, c.Fit(lines.Title, title.W), theme.Strong)
		chart.Lines(below, lines)
	}
}
