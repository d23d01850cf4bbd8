package card

import (
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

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
