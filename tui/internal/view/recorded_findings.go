package view

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// A part is a card of the findings, and the runs that each of its rows stands for.
type part struct {
	id    string
	picks []answer.Pick
	card  func(card.Cursor) card.Card
}

const gridID, leastFindingsWidth = "tasks", 96

// parts fit the room. A zoom has more rows, and the notes in full.
func (v *recorded) parts(s *scene.Scene, set *project.Set, room canvas.Canvas) []part {
	const leastRows, zoomedRows = 5, 200
	o, errorRows, toolRows := set.Figures, max(room.H/5, leastRows), max(room.H/2-2, leastRows)
	if s.Only != nil {
		errorRows, toolRows = zoomedRows, zoomedRows
	}
	listed := func(t answer.RunsTable, all int, remark string) part {
		caption := ""
		if s.Only == nil {
			t.Notes = nil
			caption = remark
		}
		if s.Only == nil && all > len(t.Rows) {
			t.Title += fmt.Sprintf(": %d of %s (z zooms for more)", len(t.Rows), numfmt.Count(all))
		}
		return part{t.ID, t.Picks, func(cursor card.Cursor) card.Card {
			c := card.List(t.Table, cursor)
			c.Caption = caption
			return c
		}}
	}
	gain, association := "most gain: points, if those failed runs all succeeded", "association, not cause"
	if o.Success == nil {
		gain, association = "", ""
	}
	all := []part{
		findingsPart(o),
		v.gridPart(set),
		listed(answer.ErrorsTable(o, errorRows), len(o.Errors), gain),
		listed(answer.ToolsTable(o, toolRows), len(o.Tools), association),
	}
	if o.Success == nil { // the grid has only question marks
		all = append(slices.Concat(all[:1], all[2:]), all[1])
	}
	timelineAt := 1
	if len(o.Shifts) > 0 { // the picture is then the answer
		timelineAt = 0
	}
	all = slices.Insert(all, timelineAt, timelinePart(o, room))
	capsAt := len(all)
	if room.W >= 2*leastFindingsWidth { // it evens out two columns
		capsAt = 3
	}
	all = slices.Insert(all, capsAt, listed(answer.CapsTable(o), 0, "a replay: on new runs a cap may lose more"))
	return slices.DeleteFunc(all, func(p part) bool { return len(p.picks) == 0 })
}

func findingsPart(o *analysis.Figures) part {
	p, found := part{id: "findings"}, answer.Findings(o)
	switch {
	case len(found) > 0:
	case o.ToolCalls == 0 && o.Successes < o.RunsWithOutcome:
		found = []answer.Finding{{Text: "These runs record no calls or errors, so they cannot say why a run fails. Enter lists the runs."}}
	default:
		found = []answer.Finding{{Text: "Nothing stands out. Enter lists the runs."}}
	}
	for _, f := range found {
		p.picks = append(p.picks, f.Pick)
	}
	p.card = func(cursor card.Cursor) card.Card {
		return card.Card{ID: p.id, Title: answer.FindingsTitle, LayOut: func(sheet *canvas.Sheet, width int) card.Block {
			return findingsBlock(found, cursor, sheet, width)
		}}
	}
	return p
}

// findingsBlock numbers the findings, and sets them apart where it has the rows.
func findingsBlock(found []answer.Finding, cursor card.Cursor, sheet *canvas.Sheet, width int) card.Block {
	const indent = 5
	block := card.Block{Growth: card.Growth{Step: len(found) - 1, Most: len(found) - 1}}
	wrapped := make([][]string, len(found))
	for i, f := range found {
		if cursor.Focused && cursor.At == cursor.First+i {
			block.Cursor = block.Height + 1
		}
		wrapped[i] = sheet.Wrap(f.Text, max(width-indent, 1))
		block.Height += len(wrapped[i])
	}
	block.Draw = func(c canvas.Canvas) {
		gap := 0
		if c.H >= block.Height+block.Growth.Most {
			gap = 1
		}
		for i, lines := range wrapped {
			var area canvas.Canvas
			area, c = c.SplitTop(len(lines) + gap)
			area.Mark(canvas.OnRow, cursor.First+i)
			chosen := cursor.At == cursor.First+i
			card.DrawCursor(area, chosen, cursor.Focused)
			area.Text(2, 0, fmt.Sprint(i+1, "."), theme.Title)
			for y, line := range lines {
				area.Line(indent, y, figuresInBold(line, chosen && cursor.Focused))
			}
		}
	}
	return block
}

func figuresInBold(words string, chosen bool) (line canvas.Line) {
	plain, bold := theme.Plain, theme.Strong
	if chosen {
		plain, bold = theme.Accent, theme.Title
	}
	for word := range strings.SplitAfterSeq(words, " ") {
		style := plain
		if strings.IndexFunc(strings.TrimLeft(word, "(+-"), unicode.IsDigit) == 0 {
			style = bold
		}
		line = append(line, canvas.Span{Text: word, Style: style})
	}
	return line
}

func (v *recorded) gridPart(set *project.Set) part {
	if len(set.ByTask) == 0 {
		return part{}
	}
	return part{gridID, []answer.Pick{answer.TaskPick(v.task)}, func(cursor card.Cursor) card.Card {
		return grid{set: set, chosen: v.task, cursor: cursor}.card()
	}}
}

func inSight(s *scene.Scene, parts []part) []part {
	return slices.DeleteFunc(slices.Clone(parts), func(p part) bool { return !s.Picked(p.id) })
}

// picksOf also gives the row of the grid, or -1.
func picksOf(parts []part) (picks []answer.Pick, grid int) {
	grid = -1
	for _, p := range parts {
		if p.id == gridID {
			grid = len(picks)
		}
		picks = append(picks, p.picks...)
	}
	return picks, grid
}

func (v *recorded) layOutFindings(s *scene.Scene, room canvas.Canvas) Layout {
	set, sets := s.Project.Current(), len(s.Project.Sets())
	parts := v.parts(s, set, room)
	picks, _ := picksOf(inSight(s, parts))
	cursor := card.Cursor{At: canvas.Clamp(v.row, 0, len(picks)-1), Focused: s.InList}
	var cards []card.Card
	for _, p := range parts {
		cards = append(cards, p.card(cursor))
		if s.Picked(p.id) {
			cursor.First += len(p.picks)
		}
	}
	headline := strings.TrimSpace(answer.Headline(set.Figures) + " " + answer.FirstShift(set.Figures))
	headline += unfinished(s.Project.Status())
	if sets > 1 {
		headline += fmt.Sprintf(" This is %s, one of %d sets: 4 compares them.", text.ShortenMiddle(set.Name, 24), sets)
	}
	if !set.Whole() {
		headline += " The snapshot lists " + numfmt.Count(len(set.Runs)) + " of the runs; the counts are of all."
	}
	return underHeadline(s, room, headline, func(room canvas.Canvas) Layout { return Cards(s, room, leastFindingsWidth, cards...) })
}

func unfinished(status project.Status) string {
	if status.Unfinished == 0 {
		return ""
	}
	return " " + numfmt.Plural(status.Unfinished, "trace is", "traces are") + " unfinished."
}

// firstFindings is a card for beside the model's advice, if there are runs and they show something.
func firstFindings(s *scene.Scene) []card.Card {
	const most = 3
	set := s.Project.Current()
	if set == nil {
		return nil
	}
	found := answer.Findings(set.Figures)
	found = slices.DeleteFunc(found, func(f answer.Finding) bool { return !f.Pick.NamesATool() })
	section := doc.Table{ID: "findings", Title: "Counted in the runs"}
	for _, f := range found[:min(len(found), most)] {
		section.Note("%s", f.Text)
	}
	if section.Empty() {
		return nil
	}
	c := card.Table(section)
	c.Caption = "7 has the rest"
	return []card.Card{c}
}
