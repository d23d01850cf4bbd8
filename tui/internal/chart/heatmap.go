package chart

import (
	"math"

	ntcanvas "github.com/NimbleMarkets/ntcharts/canvas"
	"github.com/NimbleMarkets/ntcharts/heatmap"
	"github.com/NimbleMarkets/ntcharts/linechart"
	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// Heatmap scales the grid up to fill c, and puts the legend in the last row.
func Heatmap(c canvas.Canvas, h doc.Heatmap) {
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
	shadeOf := shadeGrid(h, scale, shades)
	for y := range area.H {
		row := (area.H - 1 - y) * len(h.Rows) / area.H
		for x := range area.W {
			if shade := shadeOf[x*len(h.Columns)/area.W][row]; shade.Text != "" {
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

// shadeGrid gives each value's shade, by column and then row. The model paints a
// cell for each, in tags, since it has only colours and the shades may be glyphs.
func shadeGrid(h doc.Heatmap, scale doc.Axis, shades []canvas.Span) [][]canvas.Span {
	var tags []lipgloss.Color
	for level := range shades {
		tags = append(tags, (theme.Heat + theme.Style(level)).TagColour())
	}
	columns, rows := len(h.Columns), len(h.Rows)
	cells := linechart.New(columns, rows, 0, float64(columns), 0, float64(rows), linechart.WithXYSteps(0, 0))
	model := heatmap.New(0, 0, heatmap.WithStyle(cells), heatmap.WithColorScale(tags), heatmap.WithValueRange(0, 1))
	grid := make([][]canvas.Span, columns)
	for column, values := range h.Values {
		grid[column] = make([]canvas.Span, rows)
		for row, value := range values {
			if !math.IsNaN(value) {
				model.DrawPoint(heatmap.NewHeatPointInt(column, row, scale.Along(value)))
				painted := model.Canvas.Cell(ntcanvas.Point{X: column, Y: rows - 1 - row}).Style.GetBackground()
				grid[column][row] = shades[theme.OfColour(painted)-theme.Heat]
			}
		}
	}
	return grid
}

func shadesFor(sheet *canvas.Sheet) (shades []canvas.Span) {
	glyphs := []string{"·", "░", "▒", "▓", "█"}
	switch {
	case sheet.ASCII:
		glyphs = []string{".", ":", "-", "=", "+", "*", "%", "#"}
	case sheet.Profile < termenv.ANSI:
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
