package view

import (
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/scene"
)

// A part is a card of the findings, and the runs that each of its rows stands for.
type part struct {
	id    string
	picks []answer.Pick
	card  func(cursor card.Cursor, chosen answer.Pick) card.Card
}

const gridID, findingsID, timeID, leastFindingsWidth = "tasks", "findings", "time", 96

// A findingsPage is the parts on screen, and the names of all that a zoom can pick.
type findingsPage struct {
	parts  []part
	panels []string
}

// page has one picture and the chief findings, and then such other parts as fit beside them. A zoom shows any part whole.
func (v *recorded) page(s *scene.Scene, set *project.Set, room canvas.Canvas) findingsPage {
	const usualGridRows, gridFrame = 6, 3
	o := set.Figures
	if !s.OnStage() {
		_, room = splitHeadline(room, headlineOfRuns(s), 0)
	}
	chief := answer.ChiefFindings(o)
	findings := findingsPart(o, chief)
	gridRows := canvas.Clamp(room.H-findings.card(card.Cursor{}, answer.Pick{}).HeightIn(room)-gridFrame, 1, usualGridRows)
	grid, timeline := v.gridPart(set, gridRows), timelinePart(o, room)
	p := zoomedPage(s, o, grid, timeline)
	switch {
	case p.parts != nil:
		return p
	case len(o.Shifts) > 0 && timeline.picks != nil: // the picture is then the answer
		p.parts = []part{timeline, findings}
		p.addIfItFits(room, grid)
	case o.Success != nil && grid.picks != nil:
		p.parts = []part{grid, findings}
		p.addIfItFits(room, timeline)
	default: // the grid has only question marks
		p.parts = []part{findings}
		p.addIfItFits(room, timeline)
	}
	room, _ = room.SplitTop(room.H - len(chief) - gridRows/2) // which are for space between their lines
	for _, table := range tablesBeside(o) {
		p.addRows(room, table(o, room.H/2).Without(chief))
	}
	return p
}

// zoomedPage names all the panels, and has those that the scene picks, if it picks any.
func zoomedPage(s *scene.Scene, o *analysis.Figures, pictures ...part) (p findingsPage) {
	const mostRows = 200
	rows := 1 // which tells whether a table has any
	if s.Only != nil {
		rows = mostRows
	}
	all := []part{findingsPart(o, answer.Findings(o))}
	for _, table := range []runsTable{answer.FaultsTable, answer.ErrorsTable, answer.TimeTable, answer.ToolsTable, capsTable} {
		all = append(all, tablePart(table(o, rows), ""))
	}
	for _, part := range append(all, pictures...) {
		if part.picks == nil {
			continue
		}
		p.panels = append(p.panels, part.id)
		if slices.Contains(s.Only, part.id) {
			p.parts = append(p.parts, part)
		}
	}
	return p
}

type runsTable func(o *analysis.Figures, rows int) answer.RunsTable

// tablesBeside are those worth the room beside the findings, the most telling first.
func tablesBeside(o *analysis.Figures) []runsTable {
	switch {
	case o.FailuresExplained > 0:
		return []runsTable{answer.FaultsTable, answer.ErrorsTable, answer.TimeTable}
	case o.Success == nil:
		return []runsTable{answer.TimeTable, answer.ErrorsTable, answer.ToolsTable}
	}
	return []runsTable{answer.ErrorsTable, answer.TimeTable, answer.ToolsTable, capsTable}
}

func capsTable(o *analysis.Figures, _ int) answer.RunsTable { return answer.CapsTable(o) }

func (p *findingsPage) addIfItFits(room canvas.Canvas, more part) bool {
	longer := findingsPage{parts: append(slices.Clip(p.parts), more)}
	fits := more.picks != nil && card.Flow(room, leastFindingsWidth, longer.cards(card.Cursor{}), 0).Of == 1
	if fits {
		p.parts = longer.parts
	}
	return fits
}

// addRows adds as much of a table as fits.
func (p *findingsPage) addRows(room canvas.Canvas, whole answer.RunsTable) {
	const leastRows = 3
	for rows := len(whole.Rows); rows >= max(min(leastRows, len(whole.Rows)), 1); rows-- {
		t := whole
		t.Notes = nil
		t.Rows, t.Picks = t.Rows[:rows], t.Picks[:rows]
		caption := t.Remark
		if more := whole.More + len(whole.Rows) - rows; more > 0 {
			caption = strings.TrimPrefix(caption+" · "+numfmt.Count(more)+" more in a zoom (z)", " · ")
		}
		if p.addIfItFits(room, tablePart(t, caption)) {
			return
		}
	}
}

func tablePart(t answer.RunsTable, caption string) part {
	return part{t.ID, t.Picks, func(cursor card.Cursor, _ answer.Pick) card.Card {
		c := card.List(t.Table, cursor)
		c.Caption = caption
		layOut := c.LayOut
		c.LayOut = func(sheet *canvas.Sheet, width int) card.Block {
			block := layOut(sheet, width)
			block.Growth = card.Growth{} // thicker bars would outweigh the findings
			return block
		}
		return c
	}}
}

// pageRows are the rows that the cursor can be on.
type pageRows struct {
	picks []answer.Pick
	// first is the place of the first finding, or 0, and grid that of the grid, or -1.
	first, grid int
}

func (p findingsPage) rows() pageRows {
	rows := pageRows{grid: -1}
	for _, part := range p.parts {
		switch part.id {
		case gridID:
			rows.grid = len(rows.picks)
		case findingsID:
			rows.first = len(rows.picks)
		}
		rows.picks = append(rows.picks, part.picks...)
	}
	return rows
}

func (r pageRows) cursorAt(row int) int { return canvas.Clamp(r.first+row, 0, len(r.picks)-1) }

func (p findingsPage) cards(cursor card.Cursor) (cards []card.Card) {
	var chosen answer.Pick
	if cursor.Focused {
		chosen = p.rows().picks[cursor.At]
	}
	for _, part := range p.parts {
		cards = append(cards, part.card(cursor, chosen))
		cursor.First += len(part.picks)
	}
	return cards
}
