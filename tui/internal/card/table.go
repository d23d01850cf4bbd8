package card

import (
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// ToneStyles colour the tones of a report.
var ToneStyles = [...]theme.Style{
	doc.Plain: theme.Accent, doc.Accent: theme.Accent, doc.Good: theme.Good, doc.Warning: theme.Warning, doc.Bad: theme.Bad, doc.Muted: theme.Muted,
}

const cellGap, leastLabel = 2, 16

// A table is a doc.Table laid out at one width. Long labels wrap, and columns
// that do not fit go into a further table below, so nothing is cut off.
type table struct {
	doc.Table
	Cursor
	listed bool
	sheet  *canvas.Sheet
	width  int
	widths []int
	indent int
	lines  []func(row canvas.Canvas) // of the head and the rows
	notes  []canvas.Line
	marked int
}

// Table is a card that shows a doc.Table.
func Table(section doc.Table) Card { return tableCard(table{Table: section}) }

// List is Table with rows that can be chosen.
func List(section doc.Table, cursor Cursor) Card {
	return tableCard(table{Table: section, Cursor: cursor, listed: true})
}

func tableCard(empty table) Card {
	return Card{ID: empty.ID, Title: empty.Title, LayOut: func(sheet *canvas.Sheet, width int) Block {
		t := empty
		t.sheet = sheet
		t.width = width
		t.layOut()
		return Block{Height: len(t.lines) + len(t.notes), Growth: t.growth(), Cursor: t.marked, Draw: t.draw}
	}}
}

func (t *table) draw(c canvas.Canvas) {
	if growth := t.growth(); growth.Step > 0 && c.H >= len(t.lines)+len(t.notes)+growth.Step {
		t.drawThick(c)
		return
	}
	for y, line := range t.lines {
		line(c.Row(y))
	}
	c.Lines(len(t.lines), t.notes)
}

func (t *table) layOut() {
	if t.listed {
		t.indent = 2
	}
	t.measure()
	for from := 1; from < len(t.widths) && len(t.Rows) > 0; {
		to, room := from, t.width-t.indent
		for to < len(t.widths) && (to == from || room-t.widths[to]-cellGap >= min(t.widths[0], leastLabel)) {
			to, room = to+1, room-t.widths[to]-cellGap
		}
		t.addColumns(from, to, room)
		from = to
	}
	style := theme.Plain
	if len(t.Rows) > 0 {
		style = theme.Muted
	}
	for _, note := range t.Notes {
		t.notes = append(t.notes, t.sheet.Paragraph(note, t.width, style)...)
	}
}

func (t *table) measure() {
	for _, row := range append([]doc.Row{{Cells: t.Head}}, t.Rows...) {
		for i, cell := range row.Cells {
			if i == len(t.widths) {
				t.widths = append(t.widths, 0)
			}
			t.widths[i] = max(t.widths[i], t.sheet.Width(cell))
		}
	}
}

// addColumns adds the labels, in that much room, and the columns from one up to another.
func (t *table) addColumns(from, to, room int) {
	const leastBar, mostSpread = 4, 12
	label := max(min(t.widths[0], room), 1)
	if t.Bars { // a long label wraps sooner than crowd out the picture
		label = min(label, max(room*3/4, leastLabel))
	}
	spare := max(room-label, 0) // for a bar, or else to spread the columns
	bar, spread := spare, 0
	if !t.Bars || spare < leastBar {
		bar = 0
		spread = min(spare/(to-from), mostSpread)
	}
	drawCells := func(row canvas.Canvas, cells []string, style func(cell int) theme.Style) {
		x := t.indent + label + bar
		for i := from; i < min(to, len(cells)); i++ {
			x += spread + cellGap + t.widths[i]
			row.Right(x, 0, cells[i], style(i))
		}
	}
	if t.Head != nil {
		t.lines = append(t.lines, func(row canvas.Canvas) {
			row.Text(t.indent, 0, t.Head[0], theme.Muted)
			drawCells(row, t.Head, func(int) theme.Style { return theme.Muted })
		})
	}
	for i, r := range t.Rows {
		if t.chosen(i) && t.Focused && t.marked == 0 {
			t.marked = len(t.lines) + 1
		}
		for n, words := range t.sheet.Wrap(r.Cells[0], label) {
			t.lines = append(t.lines, func(row canvas.Canvas) {
				style := t.startRow(row, i, t.chosen(i) && n == 0)
				row.Text(t.indent, 0, words, style)
				if n == 0 {
					chart.Bar(row.Sub(t.indent+label+1, 0, bar-1, 1), r.Bar, r.Tone)
					drawCells(row, r.Cells, func(cell int) theme.Style { return t.cellStyle(r, cell) })
				}
			})
		}
	}
}

func (t *table) chosen(row int) bool { return t.listed && t.First+row == t.At }

func (t *table) startRow(row canvas.Canvas, i int, chosen bool) theme.Style {
	if t.listed {
		row.Mark(canvas.OnRow, t.First+i)
	}
	return DrawCursor(row, chosen, t.Focused)
}

// cellStyle gives the row's tone to its cells where no bar carries it.
func (t *table) cellStyle(r doc.Row, cell int) theme.Style {
	if cell < len(r.CellTones) {
		r.Tone = r.CellTones[cell]
	}
	if t.Bars || r.Tone == doc.Plain {
		return theme.Plain
	}
	return ToneStyles[r.Tone]
}

// Given the room, a table's bars move under their labels, take the whole width, and thicken.

const thickestBar = 7

// growth is none unless the table has bars, and each row's words fit one line.
func (t *table) growth() Growth {
	width := t.indent - cellGap
	for _, cell := range t.widths {
		width += cell + cellGap
	}
	if !t.Bars || len(t.Rows) == 0 || width > t.width {
		return Growth{}
	}
	rows := len(t.Rows)
	return Growth{Step: rows, Most: rows * thickestBar, Wanted: rows}
}

func (t *table) drawThick(c canvas.Canvas) {
	const gapFrom = 5
	drawCells := func(row canvas.Canvas, cells []string, style theme.Style) {
		x := row.W
		for i := len(cells) - 1; i > 0; i-- {
			row.Right(x, 0, cells[i], style)
			x -= t.widths[i] + cellGap
		}
	}
	if t.Head != nil {
		drawCells(c, t.Head, theme.Muted)
		_, c = c.SplitTop(1)
	}
	pitch := (c.H - len(t.notes)) / len(t.Rows)
	thickness := pitch - 1
	if pitch >= gapFrom {
		thickness--
	}
	for i, r := range t.Rows {
		area := c.Sub(0, i*pitch, c.W, pitch)
		area.Text(t.indent, 0, r.Cells[0], t.startRow(area, i, t.chosen(i)))
		drawCells(area, r.Cells, theme.Strong)
		chart.ThickBar(area.Sub(t.indent, 1, area.W, thickness), r.Bar, r.Tone)
	}
	c.Lines(len(t.Rows)*pitch, t.notes)
}
