package view

import (
	"strings"

	"github.com/charmbracelet/bubbles/viewport"

	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// layOutRuns has the list, one run's story, or both where there is room.
func (v *recorded) layOutRuns(s *scene.Scene, set *project.Set, picked []*runs.Run, room canvas.Canvas) Layout {
	const bothFrom, widestList = 110, 70
	v.run = canvas.Clamp(v.run, 0, len(picked)-1)
	if v.depth == atStory {
		return Layout{Draw: func() { v.drawStory(room, set, picked, s.InList) }}
	}
	return underHeadline(s, room, v.pick.InWords(set), func(room canvas.Canvas) Layout {
		return Layout{Draw: func() {
			if room.W >= bothFrom {
				var beside canvas.Canvas
				room, beside = room.SplitLeft(min(room.W*9/20, widestList))
				v.drawStory(beside, set, picked, false)
			}
			v.drawRuns(room, set, picked, s.InList)
		}}
	})
}

func (v *recorded) drawRuns(c canvas.Canvas, set *project.Set, picked []*runs.Run, focused bool) {
	const endingWidth, countWidth = 16, 7
	head, rows := c.Box(c.Fit(v.pick.Title(set), max(c.W-4, 0)), focused).SplitTop(1)
	c.Caption(theme.Muted, numfmt.Count(v.run+1)+" of "+numfmt.Count(len(picked)))
	hasCounts, endingAt := set.Figures.ToolCalls > 0, head.W-endingWidth
	if hasCounts {
		endingAt -= 2 * countWidth
	}
	drawCells := func(row canvas.Canvas, style theme.Style, ending, calls, errors string) {
		row.Text(endingAt+2, 0, ending, style)
		if hasCounts {
			row.Right(row.W-countWidth, 0, calls, style)
			row.Right(row.W, 0, errors, style)
		}
	}
	head.Text(2, 0, "run", theme.Muted)
	drawCells(head, theme.Muted, "ending", "calls", "errors")
	first := card.ScrolledTo(v.run, len(picked), rows.H)
	for i, run := range picked[first:min(first+rows.H, len(picked))] {
		row, room := rows.Row(i), max(endingAt-3, 1)
		row.Mark(canvas.OnRow, first+i)
		row.Text(2, 0, c.Fit(text.ShortenMiddle(answer.RunLabel(run), room), room), card.DrawCursor(row, first+i == v.run, focused))
		glyph, style := runMark(set, run)
		row.Put(endingAt, 0, glyph, style)
		calls, errors := "", ""
		if run.Detail >= runs.Counts {
			calls, errors = numfmt.Count(int(run.CallCount)), numfmt.Count(int(run.Errors))
		}
		drawCells(row, theme.Plain, answer.Ending(run), calls, errors)
	}
}

func storyWindow(set *project.Set, run *runs.Run, c canvas.Canvas, top int) viewport.Model {
	w := viewport.New(c.W, c.H)
	w.SetContent(strings.Join(traceRows(answer.Story(set.Set, run), c), "\n"))
	w.SetYOffset(top)
	return w
}

func (v *recorded) drawStory(c canvas.Canvas, set *project.Set, picked []*runs.Run, focused bool) {
	run := picked[v.run]
	inner := c.Box(c.Fit(answer.RunLabel(run), max(c.W-4, 0)), focused)
	window := storyWindow(set, run, inner, v.top)
	inner.Component(window.View())
	var captions []string
	if hidden := window.TotalLineCount() - window.YOffset - window.Height; hidden > 0 {
		captions = append(captions, numfmt.Plural(hidden, "more line", "more lines"))
	}
	if v.depth == atStory {
		captions = append(captions, "run "+numfmt.Count(v.run+1)+" of "+numfmt.Count(len(picked)))
	}
	c.Caption(theme.Muted, strings.Join(captions, " · "))
}
