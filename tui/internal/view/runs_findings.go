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
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/chart"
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

// parts lists the view's panels, with as many rows as fit. A zoomed one has more rows, and its notes in full.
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

func visibleParts(s *scene.Scene, parts []part) []part {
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
	picks, _ := picksOf(visibleParts(s, parts))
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
		next := ": 4 compares them."
		if !comparesSets(s, s.Draft) {
			next = "."
		}
		headline += fmt.Sprintf(" This is %s, one of %d sets%s", text.ShortenMiddle(set.Name, 24), sets, next)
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

// A grid has a mark for each trial, in a group for each task. Tasks have their names where there is room for all.
type grid struct {
	set    *project.Set
	chosen int
	cursor card.Cursor

	name, marks int // the widths of a task's parts
	across      int
}

const gridGap = 2

func (g grid) card() card.Card {
	const usualRows = 6
	return card.Card{
		ID: gridID, Title: "Tasks by trials, the least successful first", Caption: g.legend(),
		LayOut: func(sheet *canvas.Sheet, width int) card.Block {
			rows := g.fitted(sheet, width, usualRows).rows()
			block := card.Block{Height: min(rows, usualRows) + 1, Draw: g.draw}
			block.Growth = card.Growth{Step: 1, Most: g.named(sheet, width).rows() + 1 - block.Height}
			if g.cursor.Focused && g.hasCursor() {
				block.Cursor = 1
			}
			return block
		},
	}
}

func (g grid) hasCursor() bool { return g.cursor.At == g.cursor.First }

func (g grid) legend() string {
	o, words := g.set.Figures, []string{"■ succeeded", "✗ failed"}
	if o.ToolCalls > 0 && o.FailuresWithoutError > 0 {
		words = []string{"■ succeeded", "✗ failed, with an error", "○ with none"}
	}
	if o.RunsWithOutcome < o.Runs {
		words = append(words, "? unknown")
	}
	return strings.Join(words, " · ")
}

// runMark is a run's glyph. Where no calls were recorded, a failure is only that.
func runMark(set *project.Set, run *runs.Run) (string, theme.Style) {
	switch {
	case run.Outcome == runs.NoOutcome:
		return "?", theme.Muted
	case run.Outcome == runs.Succeeded:
		return "■", theme.Good
	case set.Figures.ToolCalls > 0 && run.Detail >= runs.Counts && run.Errors == 0:
		return "○", theme.Warning
	}
	return "✗", theme.Bad
}

func (g grid) pitch() int { return g.name + g.marks + min(g.name+g.marks, gridGap) }
func (g grid) rows() int  { return (len(g.set.ByTask) + g.across - 1) / g.across }

func (g grid) spaced(name, width int) grid {
	g.name = name
	g.marks = max(min(g.set.MostTrials, width-name-gridGap), 1)
	g.across = max((width-1)/g.pitch(), 1)
	return g
}

func (g grid) named(sheet *canvas.Sheet, width int) grid {
	const longestName, enoughTasks = 32, 500
	name := 0
	for task := range min(len(g.set.ByTask), enoughTasks) {
		name = max(name, sheet.Width(text.ShortenMiddle(g.nameOf(task), longestName)))
	}
	return g.spaced(min(name, width/2)+1, width)
}

// fitted shortens the names, or drops them, if they would need more than that many rows and the marks alone fewer.
func (g grid) fitted(sheet *canvas.Sheet, width, rows int) grid {
	const leastName = 20
	named, bare := g.named(sheet, width), g.spaced(0, width)
	for named.rows() > max(rows, bare.rows()) {
		if named.name <= leastName {
			return bare
		}
		named = g.spaced(max(named.name-4, leastName), width)
	}
	return named
}

func (g grid) nameOf(task int) string {
	return strings.TrimPrefix(analysis.TaskName(g.set.ByTask[task]), g.set.SharedFolder)
}

func (g grid) draw(c canvas.Canvas) {
	area, below := c.SplitTop(c.H - 1)
	g = g.fitted(c.Sheet, c.W, area.H)
	first := card.ScrolledTo(g.chosen/g.across, g.rows(), area.H) * g.across
	end := min(first+area.H*g.across, len(g.set.ByTask))
	down := canvas.Clamp(area.H/g.rows(), 1, 3)
	for task := first; task < end; task++ {
		g.drawTask(area.Sub(1+task%g.across*g.pitch(), (task-first)/g.across*down, g.pitch(), 1), task)
	}
	if end-first < len(g.set.ByTask) {
		shown := fmt.Sprintf("  %s–%s of %s", numfmt.Count(first+1), numfmt.Count(end), numfmt.Count(len(g.set.ByTask)))
		below.Right(below.W, 0, shown, theme.Muted)
		below, _ = below.SplitLeft(below.W - c.Width(shown))
	}
	below.Mark(canvas.OnRow, g.cursor.First)
	style := card.DrawCursor(below, g.hasCursor(), g.cursor.Focused)
	below.Text(2, 0, c.Fit(answer.TaskInWords(g.set.ByTask[g.chosen]), max(below.W-2, 0)), style)
}

func (g grid) drawTask(c canvas.Canvas, task int) {
	trials := g.set.ByTask[task]
	c.Mark(canvas.OnView, task)
	style := theme.Muted
	if task == g.chosen {
		style = theme.Title
		c.Put(0, 0, "▸", style)
	}
	if g.name > 0 {
		c.Right(g.name, 0, c.Fit(text.ShortenMiddle(g.nameOf(task), g.name-1), g.name-1), style)
	}
	for i, run := range trials[:min(len(trials), g.marks)] {
		glyph, style := runMark(g.set, run)
		if i == g.marks-1 && len(trials) > g.marks {
			glyph, style = "…", theme.Muted
		}
		c.Put(1+g.name+i, 0, glyph, style)
	}
}

// timelinePart has the charts over time side by side, and is one row of the list.
func timelinePart(o *analysis.Figures, room canvas.Canvas) part {
	over := answer.OverTimeCharts(o)
	if len(over.Charts) == 0 {
		return part{}
	}
	const id, leastRows, usualRows = "time", 7, 11
	rows := canvas.Clamp(room.H/3, leastRows, usualRows)
	return part{id, []answer.Pick{over.Pick}, func(cursor card.Cursor) card.Card {
		block := card.Block{Height: rows, Growth: card.Growth{Step: 1, Most: room.H, Shrinks: true}, Draw: func(c canvas.Canvas) {
			c.Mark(canvas.OnRow, cursor.First)
			drawTimeline(c, over)
		}}
		if cursor.Focused && cursor.At == cursor.First {
			block.Cursor = 1
		}
		return card.Card{ID: id, Title: over.Title, Caption: over.Caption, LayOut: func(*canvas.Sheet, int) card.Block { return block }}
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
