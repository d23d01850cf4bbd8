// Package chart draws the charts of package doc, progress bars and large figures
// on a canvas. ntcharts draws the data; the labels are drawn here.
package chart

import (
	"sync"

	ntcanvas "github.com/NimbleMarkets/ntcharts/canvas"
	"github.com/NimbleMarkets/ntcharts/canvas/runes"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

var styles = [...]theme.Style{
	doc.Plain: theme.Plain, doc.Strong: theme.Strong, doc.Muted: theme.Muted, doc.Faint: theme.Border, doc.Accent: theme.Accent,
	doc.Good: theme.Good, doc.Warning: theme.Warning, doc.Bad: theme.Bad, doc.Second: theme.Second,
}

// A cell of ntcharts holds a whole Lip Gloss style, of over 500 bytes. So bars
// are drawn one cell thick and then stretched, and a line chart's cells are used again.

// stretch draws one of a model's cells all over c.
func stretch(c canvas.Canvas, drawn *ntcanvas.Model, x, y int) {
	cell := drawn.Cell(ntcanvas.Point{X: x, Y: y})
	if cell.Rune == runes.Null {
		return
	}
	glyph, style := string(cell.Rune), theme.OfColour(cell.Style.GetForeground())
	for row := range c.H {
		c.Fill(0, row, c.W, glyph, style)
	}
}

// stretchColumn draws one of a model's columns as wide as c.
func stretchColumn(c canvas.Canvas, drawn *ntcanvas.Model, x int) {
	for y := range drawn.Height() {
		stretch(c.Row(y), drawn, x, y)
	}
}

var spareCells sync.Pool

// blankCells returns a model's canvas, for moveCells to take back.
func blankCells(w, h int) ntcanvas.Model {
	if spare, ok := spareCells.Get().(*ntcanvas.Model); ok && spare.Width() == w && spare.Height() == h {
		return *spare
	}
	return ntcanvas.New(w, h)
}

// moveCells copies what a model drew to the top left corner of c, and keeps its canvas for the next chart.
func moveCells(c canvas.Canvas, drawn ntcanvas.Model) {
	for y := range drawn.Height() {
		for x := range drawn.Width() {
			if at := (ntcanvas.Point{X: x, Y: y}); drawn.Cell(at).Rune != runes.Null {
				stretch(c.Sub(x, y, 1, 1), &drawn, x, y)
				drawn.SetCell(at, ntcanvas.Cell{})
			}
		}
	}
	spareCells.Put(&drawn)
}

// visible keeps a share from 0 to 1, and long enough to show in that many cells. Only a true 0 has no length.
func visible(share float64, cells int) float64 {
	if !(share > 1e-12) {
		return 0
	}
	return min(max(share, 1/float64(8*cells)), 1)
}

// centre writes text in the middle of a row of c.
func centre(c canvas.Canvas, y int, text string, style theme.Style) {
	c.Text(max(c.W-c.Width(text), 0)/2, y, text, style)
}
