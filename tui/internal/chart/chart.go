// Package chart draws the charts of package doc, progress bars and large figures
// on a canvas. ntcharts draws the data; the labels are drawn here.
package chart

import (
	ntcanvas "github.com/NimbleMarkets/ntcharts/canvas"
	"github.com/NimbleMarkets/ntcharts/canvas/runes"
	"github.com/muesli/termenv"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

var styles = [...]theme.Style{
	doc.Plain: theme.Plain, doc.Strong: theme.Strong, doc.Muted: theme.Muted, doc.Faint: theme.Border, doc.Accent: theme.Accent,
	doc.Good: theme.Good, doc.Warning: theme.Warning, doc.Bad: theme.Bad, doc.Second: theme.Second,
}

var fills = [len(styles)]theme.Style{
	doc.Plain: theme.SlateFill, doc.Strong: theme.SlateFill, doc.Muted: theme.SlateFill, doc.Faint: theme.SlateFill, doc.Accent: theme.SlateFill,
	doc.Good: theme.GreenFill, doc.Warning: theme.AmberFill, doc.Bad: theme.RedFill, doc.Second: theme.SlateFill,
}

// textures tell fills apart without colour. With colour, each is drawn on its own fill, and so looks solid.
var textures = [...]string{theme.GreenFill: "█", theme.SlateFill: "░", theme.AmberFill: "▒", theme.RedFill: "▓"}

// solid fills all of c.
func solid(c canvas.Canvas, fill theme.Style) {
	for y := range c.H {
		c.On(fill).Fill(0, y, c.W, textures[fill], fill)
	}
}

// Legend names a fill after a sample of it.
func Legend(sheet *canvas.Sheet, tone doc.Tone, label string) canvas.Line {
	sample := canvas.Span{Text: "■", Style: fills[tone]}
	if sheet.Profile == termenv.Ascii || sheet.ASCII {
		sample.Text = textures[fills[tone]]
	}
	return canvas.Line{sample, {Text: " " + label, Style: theme.Muted}}
}

// A cell of ntcharts holds a whole Lip Gloss style, of over 500 bytes. So bars
// are drawn one cell thick and then stretched.

// stretch draws one of a model's cells all over c.
func stretch(c canvas.Canvas, drawn *ntcanvas.Model, x, y int) {
	cell := drawn.Cell(ntcanvas.Point{X: x, Y: y})
	if cell.Rune == runes.Null {
		return
	}
	glyph, style := string(cell.Rune), theme.OfColour(cell.Style.GetForeground())
	if cell.Rune == runes.FullBlock && style >= theme.GreenFill && style <= theme.RedFill {
		c = c.On(style) // some fonts leave a line between rows of blocks
	}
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
