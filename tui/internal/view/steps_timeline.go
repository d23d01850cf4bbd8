package view

import (
	"fmt"
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

func criticalPathLines(s *scene.Scene, box canvas.Canvas) []canvas.Line {
	return box.Paragraph(answer.CriticalPath(s.Result), box.Inside().W, theme.Strong)
}

// aroundIdealPath counts the panel's rows that are not steps: its borders, its sentence and its axis.
func aroundIdealPath(s *scene.Scene, box canvas.Canvas) int {
	return 3 + len(criticalPathLines(s, box))
}

// idealPathHeight is what the timeline needs to show every step.
func idealPathHeight(s *scene.Scene, room canvas.Canvas) int {
	return len(s.Result.Schedule) + aroundIdealPath(s, room)
}

func idealPathRows(s *scene.Scene, box canvas.Canvas) int {
	return canvas.Clamp(box.H-aroundIdealPath(s, box), 1, len(s.Result.Schedule))
}

// drawIdealPath scrolls with the chosen step, and its axis with it.
func drawIdealPath(s *scene.Scene, c canvas.Canvas) {
	title := "Timeline with no failure, at mean times"
	if !s.Settings.Timed() {
		title = "Timeline with no failure"
	}
	inner := c.Box(title, false)
	_, inner = inner.SplitTop(inner.Lines(0, criticalPathLines(s, c)))

	steps, rows, cursor := len(s.Result.Schedule), idealPathRows(s, c), s.ChosenStep(s.Settings)
	top := card.ScrolledTo(cursor, steps, rows)
	pitch := chart.TimelinePitch(inner.H, rows)
	for i := range rows {
		row := inner.Sub(0, i*pitch, inner.W, pitch)
		row.Mark(canvas.OnRow, top+i)
		card.DrawCursor(row, top+i == cursor, s.InList)
	}
	timeline := answer.IdealTimeline(s.Result, top, rows)
	chart.Timeline(inner.Sub(2, 0, inner.W, inner.H), timeline, cursor-top)
	if rows < steps {
		besideTitle(c, title, fmt.Sprintf("%d–%d of %d", top+1, top+rows, steps))
	}
	legend := slices.Concat(chart.TimelineLegend(c.Sheet, timeline.Legend(), math.MaxInt)...)
	hinted := slices.Concat(legend, canvas.Styled(" · b hides", theme.Muted))
	if s.Whole() && c.LineWidth(hinted)+4 <= c.W {
		legend = hinted
	}
	inBorder(c.Row(c.H-1), legend)
}
