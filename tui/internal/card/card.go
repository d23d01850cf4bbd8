// Package card is titled panels that can be laid out at any width, and flowed
// down columns and on to further pages.
package card

import (
	"math"

	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// A Card is a titled panel. Its ID, if it has one, names it in zooms and slides.
type Card struct {
	ID, Title, Caption string
	Splits             bool // it starts on a page that it does not fit, rather than leave much of that empty
	LayOut             func(sheet *canvas.Sheet, width int) Block
}

// A Block is a card's content at one width.
type Block struct {
	Height int
	Growth Growth
	Cursor int // the line that has the cursor, from 1; 0 if none has
	Draw   func(canvas.Canvas)
	Key    canvas.Line // to its colours, for the lower border
}

// Growth is how a block can use more than its height. The zero value cannot.
type Growth struct {
	Step    int  // the rows that it takes at a time
	Most    int  // the rows that it can add in all
	Wanted  int  // the extra rows that it prefers
	Shrinks bool // it can also do with less, and so is never cut in two
}

// DrawIn draws as much of the card as fits in the area, and takes all of that.
func (c Card) DrawIn(area canvas.Canvas) {
	block := c.LayOut(area.Sheet, area.Inside().W)
	piece{c, block, 0, min(block.Height, area.Inside().H)}.draw(area)
}

// HeightIn is the least height of the card alone at the area's width, with its border.
func (c Card) HeightIn(area canvas.Canvas) int {
	return c.LayOut(area.Sheet, area.Inside().W).Height + 2
}

// Chart is a card that takes at least that height, and any more it can get.
func Chart(id, title string, height int, draw func(canvas.Canvas)) Card {
	growth := Growth{Step: 1, Most: math.MaxInt, Wanted: height / 2, Shrinks: true}
	return Card{ID: id, Title: title, LayOut: func(*canvas.Sheet, int) Block { return Block{Height: height, Growth: growth, Draw: draw} }}
}

// Text is a card of paragraphs.
func Text(title string, paragraphs ...string) Card {
	return Card{Title: title, LayOut: func(sheet *canvas.Sheet, width int) Block {
		var lines []canvas.Line
		for _, paragraph := range paragraphs {
			lines = append(lines, sheet.Paragraph(paragraph, width, theme.Plain)...)
			lines = append(lines, nil)
		}
		return Block{Height: len(lines) - 1, Draw: func(c canvas.Canvas) { c.Lines(0, lines) }}
	}}
}

// A Cursor is a place in a list that may run on through several tables.
type Cursor struct {
	First   int // the index in the list of this table's first row
	At      int
	Focused bool
}

// ScrolledTo returns the first row to show, so that the cursor is mid-screen.
func ScrolledTo(cursor, rows, height int) int { return canvas.Clamp(cursor-height/2, 0, rows-height) }

// DrawCursor marks a row if it is chosen, and returns the style for its label.
func DrawCursor(row canvas.Canvas, chosen, focused bool) theme.Style {
	switch {
	case !chosen:
		return theme.Plain
	case focused:
		row.Put(0, 0, "▸", theme.Title)
		return theme.Title
	}
	row.Put(0, 0, "·", theme.Strong)
	return theme.Strong
}
