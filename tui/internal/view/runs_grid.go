package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// A grid has a mark for each trial, in a group for each task. Tasks have their names where there is room for all.
type grid struct {
	set    *project.Set
	chosen int
	cursor card.Cursor
	// marked is the pick under the cursor, whose failed runs stand out.
	marked answer.Pick
	// mostRows is what it takes, unless there are rows to spare.
	mostRows int

	name, marks int // the widths of a task's parts
	across      int
}

const gridGap = 2

func (g grid) card() card.Card {
	return card.Card{
		ID: gridID, Title: "Tasks by trials, the least successful first", Caption: g.legend(),
		LayOut: func(sheet *canvas.Sheet, width int) card.Block {
			rows := g.fitted(sheet, width, g.mostRows).rows()
			block := card.Block{Height: min(rows, g.mostRows) + 1, Draw: g.draw}
			block.Growth = card.Growth{Step: 1, Most: g.named(sheet, width).rows() + 1 - block.Height}
			if block.Growth.Most == 0 { // all is in sight, so set the rows apart
				block.Growth = card.Growth{Step: rows - 1, Most: rows - 1}
			}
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
		words = []string{"■ succeeded", "✗ failed with an error", "○ with none"}
	}
	if o.RunsWithOutcome < o.Runs {
		words = append(words, "? unknown")
	}
	if g.marked.IsOfCalls() {
		words = append(words, "● in this finding")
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
	down := canvas.Clamp((area.H+1)/g.rows(), 1, 2)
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
	var marked []*runs.Run
	if g.marked.IsOfCalls() {
		marked = g.marked.Among(g.set, trials[:min(len(trials), g.marks)])
	}
	for i, run := range trials[:min(len(trials), g.marks)] {
		glyph, style := runMark(g.set, run)
		if run.HasFailed() && slices.Contains(marked, run) {
			glyph = "●"
		}
		if i == g.marks-1 && len(trials) > g.marks {
			glyph, style = "…", theme.Muted
		}
		c.Put(1+g.name+i, 0, glyph, style)
	}
}
