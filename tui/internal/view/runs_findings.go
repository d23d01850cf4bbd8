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
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

func findingsPart(o *analysis.Figures, found []answer.Finding) part {
	p := part{id: findingsID}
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
	p.card = func(cursor card.Cursor, _ answer.Pick) card.Card {
		return card.Card{ID: p.id, Title: answer.FindingsTitle, Caption: answer.Explained(o), LayOut: func(sheet *canvas.Sheet, width int) card.Block {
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

func (v *recorded) gridPart(set *project.Set, mostRows int) part {
	if len(set.ByTask) == 0 {
		return part{}
	}
	return part{gridID, []answer.Pick{answer.TaskPick(v.task)}, func(cursor card.Cursor, chosen answer.Pick) card.Card {
		return grid{set: set, chosen: v.task, cursor: cursor, marked: chosen, mostRows: mostRows}.card()
	}}
}

func (v *recorded) layOutFindings(s *scene.Scene, room canvas.Canvas) Layout {
	page := v.page(s, s.Project.Current(), room)
	cards := page.cards(card.Cursor{At: page.rows().cursorAt(v.row), Focused: s.InList})
	layout := underHeadline(s, room, headlineOfRuns(s), func(room canvas.Canvas) Layout { return Cards(s, room, leastFindingsWidth, cards...) })
	layout.Panels = page.panels
	return layout
}

func headlineOfRuns(s *scene.Scene) string {
	set, sets := s.Project.Current(), len(s.Project.Sets())
	headline := strings.TrimSpace(answer.Headline(set.Figures) + " " + answer.FirstShift(set.Figures))
	headline += unfinished(s.Project.Status())
	if sets > 1 {
		next := ": 4 compares them."
		if !comparesSets(s, s.Draft) {
			next = "."
		}
		headline += fmt.Sprintf(" This is %s, one of %d sets%s", text.ShortenMiddle(set.Name, 24), sets, next)
	}
	if !set.Whole() {
		headline += " The snapshot lists " + numfmt.Count(len(set.Runs)) + " of the runs; the counts are of all."
	}
	return headline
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

// timelinePart has the charts over time side by side, and is one row of the list.
func timelinePart(o *analysis.Figures, room canvas.Canvas) part {
	over := answer.OverTimeCharts(o)
	if len(over.Charts) == 0 {
		return part{}
	}
	const leastRows, usualRows = 7, 11
	rows := canvas.Clamp(room.H/3, leastRows, usualRows)
	return part{timeID, []answer.Pick{over.Pick}, func(cursor card.Cursor, _ answer.Pick) card.Card {
		block := card.Block{Height: rows, Growth: card.Growth{Step: 1, Most: room.H, Shrinks: true}, Draw: func(c canvas.Canvas) {
			c.Mark(canvas.OnRow, cursor.First)
			drawTimeline(c, over)
		}}
		if cursor.Focused && cursor.At == cursor.First {
			block.Cursor = 1
		}
		return card.Card{ID: timeID, Title: over.Title, Caption: over.Caption, LayOut: func(*canvas.Sheet, int) card.Block { return block }}
	}}
}

func drawTimeline(c canvas.Canvas, over answer.OverTime) {
	const gap = 2
	width := (c.W + gap) / len(over.Charts)
	for i, lines := range over.Charts {
		title, below := c.Sub(i*width, 0, width-gap, c.H).SplitTop(1)
		title.Text(0, 0, c.Fit(lines.Title, title.W), theme.Strong)
		chart.Lines(below, lines)
	}
}
