package chart

import (
	"math"

	"github.com/NimbleMarkets/ntcharts/canvas/runes"

	"github.com/agentodds/agentodds/internal/plot"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// eighths measures a bar in eighths of a cell. Only a true 0 has none.
func eighths(share float64, cells int) int {
	if !(share > 1e-12) {
		return 0
	}
	return max(int(math.Round(min(share, 1)*float64(8*cells))), 1)
}

// Bar fills that share of the first row of c.
func Bar(c canvas.Canvas, share float64, style theme.Style) {
	length := eighths(share, c.W)
	glyph, sliver := "▇", "▏" // a gap keeps the bars of neighbouring rows apart
	if c.ASCII {
		glyph, sliver = "#", "|"
	}
	whole := (length + 4) / 8
	c.Fill(0, 0, whole, glyph, style)
	if whole == 0 && length > 0 {
		c.Put(0, 0, sliver, style)
	}
}

// StackGlyphs tell the parts of a stack apart without colour.
var StackGlyphs = [...]string{"█", "▒", "░"}

// Stack divides the first row of c among the parts. Any part above 0 shows.
func Stack(c canvas.Canvas, parts plot.Stack) {
	widths := make([]int, len(parts))
	largest := 0
	used := 0
	for i, part := range parts {
		if part.Share > 0 {
			widths[i] = max(int(math.Round(part.Share*float64(c.W))), 1)
		}
		used += widths[i]
		if part.Share > parts[largest].Share {
			largest = i
		}
	}
	widths[largest] += c.W - used
	x := 0
	for i, part := range parts {
		c.Fill(x, 0, widths[i], StackGlyphs[i%len(StackGlyphs)], styles[part.Ink])
		x += widths[i]
	}
}

// Columns draws a histogram of shares, with each one's percentage on top.
func Columns(c canvas.Canvas, chart plot.Columns) {
	parts := chart.Parts
	rows := c.H - 2
	pitch := c.W / max(len(parts), 1)
	tallest := 0.0
	for _, part := range parts {
		tallest = max(tallest, part.Share)
	}
	if rows < 1 || pitch < 3 {
		return
	}
	for i, part := range parts {
		x, wide := i*pitch, pitch-1
		centred := func(y int, text string, style theme.Style) { c.Text(x+max(wide-len(text)+1, 0)/2, y, text, style) }
		centred(c.H-1, part.Label, theme.Muted)
		height, y := eighths(part.Share/tallest, rows), rows
		for ; height > 0; height, y = height-8, y-1 {
			glyph := string(runes.LowerBlockElementFromFloat64(float64(min(height, 8)) / 8))
			if c.ASCII {
				glyph = []string{"_", "#"}[min(height/4, 1)]
			}
			c.Fill(x, y, wide, glyph, styles[part.Ink])
		}
		if percent := math.Round(part.Share * 100); percent >= 1 {
			label := plot.PercentLabel(percent / 100)
			switch {
			case percent == 100 && part.Share < 1:
				label = ">99%"
			case pitch < 4:
				label = label[:len(label)-1]
			}
			centred(y, label, theme.Plain)
		}
	}
}
