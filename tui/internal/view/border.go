package view

import (
	"slices"

	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// besideTitle writes in a box's upper border, on the right, the first text that fits.
func besideTitle(box canvas.Canvas, title string, texts ...string) {
	box.Sub(box.Width(title)+1, 0, box.W, 1).Caption(theme.Muted, texts...)
}

// inBorder writes a line in its own styles on the right of a border.
func inBorder(border canvas.Canvas, line canvas.Line) {
	space := canvas.Styled(" ", theme.Plain)
	line = slices.Concat(space, line, space)
	border.Line(max(border.W-1-border.LineWidth(line), 0), 0, line)
}
