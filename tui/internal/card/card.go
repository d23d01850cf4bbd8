// Package card is titled panels that can be laid out at any width, and flowed
// down columns and on to further pages.
package card

import (
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// A Card is a titled panel. Its ID, if it has one, names it in zooms and slides.
type Card struct {
	ID, Title, Caption string
	LayOut             func(sheet *canvas.Sheet, width int) Block
}

// A Block is a card's content at one width.
type Block struct {
	Height  int
	Elastic bool // it can use more height
	Cursor  int  // the line that has the cursor, from 1; 0 if none has
	Draw    func(canvas.Canvas)
}

// DrawIn draws the card alone, in all of the area.
func (c Card) DrawIn(area canvas.Canvas) {
	inner := area.Box(c.Title, false)
	c.LayOut(area.Sheet, inner.W).Draw(inner)
}

// Chart is a card that takes at least that height, and any more it can get.
func Chart(id, title string, height int, draw func(canvas.Canvas)) Card {
	return Card{ID: id, Title: title, LayOut: func(*canvas.Sheet, int) Block { return Block{Height: height, Elastic: true, Draw: draw} }}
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
