package view

import (
	"fmt"
	"math"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// comparisonRows is the table of a comparison in a box, with a bar for each row's distance from the baseline.
type comparisonRows struct {
	answer.ModelComparison
	scene   *scene.Scene
	box     canvas.Canvas
	columns []engine.Figure // those that fit
	table   doc.Table
	widths  []int // of its cells
	pitch   int   // with 1 a name stands beside its bar, and with more above it
}

const (
	cellGap    = 2
	aroundRows = 3 // the borders and the head
	markWidth  = 4 // the cursor and the pin's number
)

// layOutRows goes by the number of pins and the room for its height, so that no slider moves it.
func layOutRows(s *scene.Scene, c answer.ModelComparison, room canvas.Canvas) comparisonRows {
	const leastBar, leftBelow = 18, 8
	r := comparisonRows{ModelComparison: c, scene: s, columns: c.Columns()}
	r.pitch = canvas.Clamp((room.H-aroundRows-leftBelow+1)/len(c.Rows), 2, 3)
	if 2*len(c.Rows)+aroundRows > room.H {
		r.pitch = 1
	}
	r.box, _ = room.SplitTop(aroundRows + r.pitch*len(c.Rows) - r.pitch/3)
	for ; ; r.columns = r.columns[:len(r.columns)-1] {
		r.table = c.Table(r.columns, true)
		r.widths = r.table.Widths()
		if len(r.columns) == 0 || r.barIn(r.box.Inside()).W >= leastBar {
			return r
		}
	}
}

// barIn is the part of a row that the name and the cells leave.
func (r comparisonRows) barIn(row canvas.Canvas) canvas.Canvas {
	left, right := markWidth, 0
	if r.pitch == 1 {
		left += min(r.widths[0], row.W/3) + 1
	}
	for _, width := range r.widths[1:] {
		right += width + cellGap
	}
	return row.Sub(left, 0, row.W-left-right, 1)
}

// draw scrolls the pins with the cursor, and keeps now in sight below them.
func (r comparisonRows) draw() {
	s := r.scene
	title := "How it stands"
	if len(s.Pins) > 0 {
		title = r.box.Fit(r.table.Title, r.box.W/2)
	}
	head, body := r.box.Box(title, s.InList).SplitTop(1)
	r.drawCells(head, doc.Row{Cells: r.table.Head}, theme.Muted)
	inSight := min(len(s.Pins), max((body.H+r.pitch/3)/r.pitch-1, 0))
	first := card.ScrolledTo(s.ChosenPin(len(s.Pins)), len(s.Pins), inSight)
	for i := range inSight {
		r.drawRow(body.Sub(0, i*r.pitch, body.W, min(r.pitch, 2)), first+i)
	}
	r.drawRow(body.Sub(0, inSight*r.pitch, body.W, min(r.pitch, 2)), len(s.Pins))
	if inSight < len(s.Pins) {
		besideTitle(r.box, title, fmt.Sprintf("%d–%d of %d", first+1, first+inSight, len(s.Pins)))
	}
	switch {
	case s.InList:
		hint(s, r.box, "e caption · K J move · x remove · B make it the baseline", "e caption · K J move · x remove · B baseline")
	case len(s.Pins) > 0:
		hint(s, r.box, "tab to caption, move or remove a pin, or pick the baseline", "tab arranges the pins")
	}
}

func (r comparisonRows) drawRow(area canvas.Canvas, place int) {
	s, last := r.scene, area.Row(area.H-1)
	style, remark := theme.Strong, ""
	if place < len(s.Pins) {
		area.Mark(canvas.OnRow, place)
		style = card.DrawCursor(area, place == s.ChosenPin(len(s.Pins)), s.InList)
		area.Right(markWidth-1, 0, fmt.Sprint(place+1), theme.Muted)
	}
	bar := r.barIn(last)
	name := area.Sub(markWidth, 0, bar.X-area.X-markWidth-1, 1)
	if r.pitch > 1 {
		name = area.Sub(markWidth, 0, area.W, 1)
		remark = answer.FirstChanges(r.Rows[r.Base].Settings, r.Rows[place].Settings, 3)
	}
	forName := max(name.W-name.Width(remark)-cellGap*min(len(remark), 1), name.W*2/3)
	_, rest := name.SplitLeft(name.Text(0, 0, name.Fit(r.Rows[place].Name, forName), style) + cellGap)
	rest.Text(0, 0, rest.Fit(remark, rest.W), theme.Muted)
	r.drawBar(bar, place)
	r.drawCells(last, r.table.Rows[place], theme.Plain)
}

func (r comparisonRows) drawCells(row canvas.Canvas, cells doc.Row, plain theme.Style) {
	x := row.W
	for i := len(cells.Cells) - 1; i > 0; i-- {
		style := plain
		if i < len(cells.CellTones) && cells.CellTones[i] != doc.Plain {
			style = card.ToneStyles[cells.CellTones[i]]
		}
		row.Right(x, 0, cells.Cells[i], style)
		x -= r.widths[i] + cellGap
	}
}

// drawBar runs from the baseline's axis: right for more success, and left for less. A few points stay short.
func (r comparisonRows) drawBar(c canvas.Canvas, place int) {
	const leastSpan, label = 0.1, " baseline"
	var loss, gain float64
	for row := range r.Rows {
		change := r.Change(row, engine.Success).Value
		loss, gain = max(loss, -change), max(gain, change)
	}
	perShare := float64(c.W-1) / max(loss+gain, leastSpan)
	axis := int(math.Round(loss * perShare))
	c.Put(axis, 0, "┃", theme.Second)
	switch change := r.Change(place, engine.Success); {
	case place == r.Base && len(r.Rows) == 1:
	case place == r.Base && axis+len(label) < c.W:
		c.Text(axis+1, 0, label, theme.Second)
	case place == r.Base:
		c.Right(axis-1, 0, label[1:], theme.Second)
	case r.Tone(place, engine.Success) == doc.Plain:
	case change.Value > 0:
		chart.Bar(c.Sub(axis+1, 0, c.W, 1), change.Value*perShare/float64(max(c.W-axis-1, 1)), doc.Good)
	default:
		length := min(max(int(math.Round(-change.Value*perShare)), 1), axis)
		chart.Bar(c.Sub(axis-length, 0, length, 1), 1, doc.Bad)
	}
}
