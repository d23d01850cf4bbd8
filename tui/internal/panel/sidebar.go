// Package panel draws what stands beside or above any view: the sliders, the
// outcome and a tour's slide.
package panel

import (
	"github.com/agentodds/agentodds/internal/report"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/scene"
)

// SplitSidebar returns the sidebar's part of c, and the rest.
func SplitSidebar(c canvas.Canvas) (side, rest canvas.Canvas) {
	return c.SplitLeft(canvas.Clamp(c.W*3/10, 37, 58))
}

// Sidebar draws the sliders, and in the room below them what else fits.
func Sidebar(s *scene.Scene, c canvas.Canvas, withOutcome bool) {
	const leastTable = 6
	// take leaves no gap that is too low for a table.
	take := func(height int) (panel canvas.Canvas) {
		if c.H-height < leastTable {
			height = c.H
		}
		panel, c = c.SplitTop(height)
		return panel
	}
	list := sliders{s}
	rows := list.rows()
	list.draw(take(len(rows)+explainRows+2), rows)
	if withOutcome && c.H >= 2*leastTable+4 {
		outcome := LayOutOutcome(s, c, Brief)
		outcome.Draw()
		c = outcome.Below
	}
	if observed := report.Observed(s.Scenario.Observed, s.Result); !observed.Empty() && c.H > 0 {
		observed.Rows = observed.Rows[:min(len(observed.Rows), c.H-3)]
		card.Table(observed).DrawIn(take(len(observed.Rows) + 3))
	}
	if c.H > 0 {
		Lengths(s, c)
	}
}

// Lengths tabulates success by length, and marks the present one as the curve does.
func Lengths(s *scene.Scene, c canvas.Canvas) {
	card.Table(report.Lengths(s.Result, c.H-3, " ◆")).DrawIn(c)
}
