package card

import (
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// Given the room, a table's bars move under their labels, take the whole width, and thicken.

const thickestBar = 7

// growth is none unless the table has bars, and each row's words fit one line.
func (t *table) growth() Growth {
	width := t.indent - cellGap
	for _, cell := range t.widths {
		width += cell + cellGap
	}
	if !t.Bars || len(t.Rows) == 0 || width > t.width {
		return Growth{}
	}
	rows := len(t.Rows)
	return Growth{Step: rows, Most: rows * thickestBar, Wanted: rows}
}

func (t *table) drawThick(c canvas.Canvas) {
	const gapFrom = 5
	drawCells := func(row canvas.Canvas, cells []string, style theme.Style) {
		x := row.W
		for i := len(cells) - 1; i > 0; i-- {
			row.Right(x, 0, cells[i], style)
			x -= t.widths[i] + cellGap
		}
	}
	if t.Head != nil {
		drawCells(c, t.Head, theme.Muted)
		_, c = c.SplitTop(1)
	}
	pitch := (c.H - len(t.notes)) / len(t.Rows)
	thickness := pitch - 1
	if pitch >= gapFrom {
		thickness--
	}
	for i, r := range t.Rows {
		area := c.Sub(0, i*pitch, c.W, pitch)
		area.Text(t.indent, 0, r.Cells[0], t.startRow(area, i, t.chosen(i)))
		drawCells(area, r.Cells, theme.Strong)
		chart.ThickBar(area.Sub(t.indent, 1, area.W, thickness), r.Bar, ToneStyles[r.Tone])
	}
	c.Lines(len(t.Rows)*pitch, t.notes)
}
