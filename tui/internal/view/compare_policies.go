package view

import (
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// layOutPolicies has a row for each pinned policy and one for the present one, over the frontier with all of them on it.
func layOutPolicies(s *scene.Scene, room canvas.Canvas) Layout {
	const leastPicture, barsFrom = 9, 100
	if len(s.Replay.Pins) == 0 {
		return notice(s, room, CompareTitle, "Nothing is pinned yet. Press p, then change the policy in Replay, or open other runs with o.")
	}
	if s.Replays == nil || len(s.Replays.Pins) == 0 {
		return working(s, room, CompareTitle)
	}
	c := answer.ComparePolicies(s.Replays)
	chosen, subject := s.ChosenPin(len(c.Pins)), c.Subject()
	if chosen < len(c.Pins)-1 && c.Rows[chosen].Policy != c.Rows[c.Base].Policy { // the cursor rests on the last
		subject = chosen
	}
	table := c.Table()
	table.Bars = room.W >= barsFrom
	rows := card.List(table, card.Cursor{At: chosen, Focused: true})
	rows.Caption = "e caption · K J move · x remove · B baseline"
	return underRows(s, room, c.Verdict(subject), steadyRows, func(room canvas.Canvas) Layout {
		above, below := room.SplitTop(rows.HeightIn(room))
		if below.H < leastPicture || c.Search == nil || c.Search.Policies == 1 {
			return Cards(s, room, room.W, rows)
		}
		return Layout{Draw: func() {
			rows.DrawIn(above)
			frontier := c.Frontier()
			chart.Lines(below.Box(below.Fit(frontier.Title, below.W-4), false), frontier)
			below.Caption(theme.Muted, "the area is for the present review")
		}}
	})
}
