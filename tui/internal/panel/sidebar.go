// Package panel draws what stands beside or above any view: the sliders, the
// outcome and a tour's slide.
package panel

import (
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/scene"
)

// SplitSidebar returns the sidebar's part of c, and the rest.
func SplitSidebar(c canvas.Canvas) (side, rest canvas.Canvas) {
	return c.SplitLeft(canvas.Clamp(c.W/3, 37, 58))
}

// An Aside fits a panel into at most that much room, and says how high it is. It is 0 high if it does not fit.
type Aside func(s *scene.Scene, room canvas.Canvas) (height int, draw func(canvas.Canvas))

// Sidebar draws the sliders, and below them each aside that fits. The sliders take the rows that are left.
func Sidebar(s *scene.Scene, c canvas.Canvas, asides ...Aside) {
	list := sliders{s}
	rows := list.rows()
	_, room := c.SplitTop(len(rows) + explainRows + 2)
	var heights []int
	var draws []func(canvas.Canvas)
	used := 0
	for _, aside := range asides {
		if height, draw := aside(s, room.Sub(0, used, room.W, room.H)); height > 0 {
			heights = append(heights, height)
			draws = append(draws, draw)
			used += height
		}
	}
	top, rest := c.SplitTop(c.H - used)
	list.draw(top, rows)
	for i, draw := range draws {
		var area canvas.Canvas
		area, rest = rest.SplitTop(heights[i])
		draw(area)
	}
}

// tableAside shows as many of a section's rows as fit, if that is a few at least.
func tableAside(room canvas.Canvas, section func(rows int) doc.Table) (int, func(canvas.Canvas)) {
	const leastHeight = 6
	for rows := room.H - 2; room.H >= leastHeight && rows > 0; rows-- {
		shown := section(rows)
		table := card.Table(shown)
		if height := table.HeightIn(room); height <= room.H && !shown.Empty() {
			return height, table.DrawIn
		}
	}
	return 0, nil
}

// Observed puts the figures of recorded runs, if there are any, beside the model's.
func Observed(s *scene.Scene, room canvas.Canvas) (int, func(canvas.Canvas)) {
	whole := answer.Observed(s.Project.Observed, s.Result)
	return tableAside(room, func(rows int) doc.Table {
		part := whole
		part.Rows = whole.Rows[:min(len(whole.Rows), rows)]
		return part
	})
}

// Lengths tabulates success by length, and marks the present one as the curve does.
func Lengths(s *scene.Scene, room canvas.Canvas) (int, func(canvas.Canvas)) {
	return tableAside(room, func(rows int) doc.Table { return answer.Lengths(s.Result, rows, " ◆") })
}

// CostliestSteps lists the steps that lose the most tasks.
func CostliestSteps(s *scene.Scene, room canvas.Canvas) (int, func(canvas.Canvas)) {
	return tableAside(room, func(rows int) doc.Table { return answer.CostliestSteps(s.Result.Figures, rows) })
}

// Outcome is the fullest form of the outcome that fits.
func Outcome(s *scene.Scene, room canvas.Canvas) (int, func(canvas.Canvas)) {
	const thickestBar = 3
	for _, size := range []OutcomeSize{Narrow, Full, Brief} {
		o := newOutcome(s, room, size)
		if o.height() <= room.H {
			return min(o.height()+thickestBar-1, room.H), o.draw
		}
	}
	return 0, nil
}
