package chart

import (
	"math"

	"github.com/agentodds/agentodds/internal/plot"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// Heatmap scales the grid up to fill c, and puts the legend in the last row.
func Heatmap(c canvas.Canvas, h plot.Heatmap) {
	margin := 0
	for _, label := range h.Rows {
		margin = max(margin, c.Width(label)+1)
	}
	area := c.Sub(margin, 0, c.W, c.H-2)
	if area.W < 2 || area.H < 2 {
		return
	}
	scale := h.Scale()
	shades := shadesFor(c.Sheet)
	for y := range area.H {
		row := (area.H - 1 - y) * len(h.Rows) / area.H
		for x := range area.W {
			if value := h.Values[x*len(h.Columns)/area.W][row]; !math.IsNaN(value) {
				shade := shades[min(int(scale.Along(value)*float64(len(shades))), len(shades)-1)]
				area.Put(x, y, shade.Text, shade.Style)
			}
		}
	}
	middle := func(i, n, cells int) int { return (2*i + 1) * cells / (2 * n) }
	for row, label := range h.Rows {
		if y := area.H - 1 - middle(row, len(h.Rows), area.H); c.Blank(0, y, margin) {
			c.Right(margin-1, y, label, theme.Muted)
		}
	}
	for column, label := range h.Columns {
		wide := c.Width(label)
		if x := min(margin+middle(column, len(h.Columns), area.W)-wide/2, c.W-wide); c.Blank(max(x-2, 0), area.H, wide+2) {
			c.Text(x, area.H, label, theme.Muted)
		}
	}
	x, y := middle(h.Column, len(h.Columns), area.W), area.H-1-middle(h.Row, len(h.Rows), area.H)
	area.Text(max(min(x-1, area.W-3), 0), y, "[◆]", theme.Strong)

	x = c.Text(margin, c.H-1, h.Format(scale.Min)+" ", theme.Plain)
	for _, shade := range shades {
		c.Fill(x, c.H-1, 2, shade.Text, shade.Style)
		x += 2
	}
	c.Text(x+1, c.H-1, h.Format(scale.Max), theme.Plain)
}

func shadesFor(sheet *canvas.Sheet) (shades []canvas.Span) {
	glyphs := []string{"·", "░", "▒", "▓", "█"}
	switch {
	case sheet.ASCII:
		glyphs = []string{".", ":", "-", "=", "+", "*", "%", "#"}
	case sheet.Colours:
		for level := range theme.HeatLevels {
			shades = append(shades, canvas.Span{Text: "█", Style: theme.Heat + theme.Style(level)})
		}
		return shades
	}
	for _, glyph := range glyphs {
		shades = append(shades, canvas.Span{Text: glyph, Style: theme.Accent})
	}
	return shades
}
