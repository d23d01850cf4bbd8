package chart

import (
	"github.com/NimbleMarkets/ntcharts/canvas/runes"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

const dotsInACell = 8

// A DotGroup is the tasks that ended in one way.
type DotGroup struct {
	Count int
	Tone  doc.Tone
}

// Dots draws a dot for each task, in groups from one side of c to the other. Where they are too many, it returns how many a dot
// stands for. It also returns each group's part of c, which is 0 wide if it has no task.
func Dots(c canvas.Canvas, groups []DotGroup) (perDot int, places []canvas.Canvas) {
	perColumn, total := dotsInACell*c.H, 0
	if hasLargeDots(c) {
		perColumn = c.H
	}
	for _, g := range groups {
		total += g.Count
	}
	between := 2 * (len(groups) - 1) // each further group needs a gap, and a column for its remainder
	perDot = max(divideUp(total, max((c.W-between)*perColumn, 1)), 1)
	if perDot > 5 {
		grain := int(doc.RoundUp(float64(perDot) / 10))
		perDot = divideUp(perDot, grain) * grain
	}
	widths, spare := make([]int, len(groups)), c.W
	for i, g := range groups {
		widths[i] = divideUp(divideUp(g.Count, perDot), max(perColumn, 1))
		spare -= widths[i]
	}
	x := 0
	for i, g := range groups {
		places = append(places, c.Sub(x+spare*i/max(len(groups)-1, 1), 0, widths[i], c.H))
		drawDots(places[i], divideUp(g.Count, perDot), g.Tone)
		x += widths[i]
	}
	return perDot, places
}

// hasLargeDots reports whether a dot takes a whole cell.
func hasLargeDots(c canvas.Canvas) bool {
	const tall = 6
	return c.ASCII || c.H >= tall
}

func divideUp(a, b int) int { return (a + b - 1) / b }

// drawDots fills c by columns, from the bottom of each.
func drawDots(c canvas.Canvas, dots int, tone doc.Tone) {
	style := fills[tone]
	if tone == doc.Good { // its fill is too dull for a dot
		style = theme.Bright
	}
	if hasLargeDots(c) {
		glyph := "●"
		if c.ASCII {
			glyph = [...]string{doc.Good: "o", doc.Warning: "?", doc.Bad: "x"}[tone]
		}
		for i := range min(dots, c.W*c.H) {
			c.Put(i/c.H, c.H-1-i%c.H, glyph, style)
		}
		return
	}
	high := 4 * c.H
	grid := runes.NewPatternDotsGrid(2*c.W, high)
	for i := range min(dots, dotsInACell*c.W*c.H) {
		grid.Set(i/high, high-1-i%high)
	}
	for y, row := range grid.BraillePatterns() {
		for x, pattern := range row {
			if pattern != runes.BrailleBlockOffset {
				c.Put(x, y, string(pattern), style)
			}
		}
	}
}
