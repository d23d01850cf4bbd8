package view

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/report"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// steps shows each step's part in the whole, and edits the steps. Its cursor is
// the scene's Step, since the sliders edit that one.
type steps struct{}

func (v *steps) About() About {
	return About{
		Title: "Steps", HasRows: true, Keys: v.editingKeys(),
		ListHints: keys.Hints("↑↓", "pick", "enter", "edit step", "N", "new agent", "p", "pin", "s", "save", "u", "undo", "tab", "sliders"),
	}
}

func (*steps) Update(h Host, msg tea.Msg) bool {
	const rowsPerNotch = 3
	s := h.Scene()
	rows := list{s, &s.Step, int(h.Next().Settings.Get(engine.Steps))}
	switch msg := msg.(type) {
	case Opened:
		s.InList = true
	case Enter:
		s.EditStep()
	case Wheel:
		rows.move(rowsPerNotch * msg.Down)
	case TurnPage:
		if room, ok := h.Room(); ok {
			_, room = splitHeadline(room, report.WorstStep(s.Result.Figures))
			_, table := splitSteps(s, room)
			rows.move(msg.By * max(layOutStepTable(s, table).rows.H, 1))
		}
	default:
		return rows.update(msg)
	}
	return true
}

// LayOut has its headline on a slide too, since that names the step to look at.
func (*steps) LayOut(s *scene.Scene, room canvas.Canvas) Layout {
	headline, below := splitHeadline(room, report.WorstStep(s.Result.Figures))
	picture, table := splitSteps(s, below)
	return Layout{Panels: []string{"stream", "table"}, Draw: func() {
		room.Sub(1, 0, room.W, room.H).Lines(0, headline)
		if picture.H > 0 {
			drawStream(s, picture, s.ChosenStep(s.Settings), chart.StreamKeys)
		}
		if table.H > 0 {
			layOutStepTable(s, table).draw()
		}
	}}
}

// splitSteps lists every step if that leaves the picture some room. Otherwise they share, or the one that matters more has it all.
func splitSteps(s *scene.Scene, c canvas.Canvas) (picture, table canvas.Canvas) {
	const leastPicture, leastTable, roomy = chart.LeastStream + 2, 6, 24
	spare := c.H - stepTableHeight(s, c)
	share := max(min((c.H+1)/2, c.H*2/5+3), leastPicture)
	canShare := c.H >= leastPicture+leastTable
	switch {
	case !s.Picked("table"):
		return c.SplitTop(c.H)
	case !s.Picked("stream"):
		return c.SplitTop(0)
	case spare >= share, spare >= leastPicture-1 && c.H < roomy:
		return c.SplitTop(spare)
	case s.Tour != nil && !canShare:
		return c.SplitTop(c.H)
	case !canShare, s.Editing && c.H < 2*leastPicture+leastTable:
		return c.SplitTop(0)
	}
	return c.SplitTop(share)
}

// drawStream marks the chosen step, unless that is negative.
func drawStream(s *scene.Scene, c canvas.Canvas, chosen int, captions []string) {
	stream := report.StreamChart(s.Result.Figures)
	chart.Stream(c.Box(stream.Title, false), stream, chosen)
	c.Caption(theme.Muted, captions...)
}
