package view

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// steps shows each step's part in the whole, and edits the steps. Its cursor is
// the scene's Step, since the sliders edit that one.
type steps struct{ timeline wish }

// A wish is what the user has asked of a panel.
type wish int

const (
	ifItHelps wish = iota
	shown
	hidden
)

// StepsTitle is the title of the view of the steps.
const StepsTitle = "Steps"

func (v *steps) About() About {
	return About{
		Title: StepsTitle, HasRows: true, Keys: v.editingKeys(),
		ListHints: keys.Hints("↑↓", "pick", "enter", "edit step", "N", "new agent", "p", "pin", "s", "save", "u", "undo", "tab", "sliders"),
	}
}

func (v *steps) Update(h Host, msg tea.Msg) bool {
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
		rows.move(msg.By * v.measure(h).rowsInSight(s))
	case ToggleTimeline:
		v.toggleTimeline(h)
	case ShowTimeline:
		v.timeline = shown
	case SlideShown:
		v.timeline = ifItHelps
		return rows.update(msg)
	default:
		return rows.update(msg)
	}
	return true
}

func (v *steps) toggleTimeline(h Host) {
	inSight := v.measure(h).timeline.H > 0
	h.Scene().Only = nil
	v.timeline = shown
	if inSight {
		v.timeline = hidden
	}
}

// measure finds no panels where there is nothing to lay out.
func (v *steps) measure(h Host) stepPanels {
	room, ok := h.Room()
	if !ok {
		return stepPanels{}
	}
	_, room = splitHeadline(room, answer.WorstStep(h.Scene().Result.Figures))
	return v.split(h.Scene(), room)
}

// LayOut has its headline on a slide too, since that names the step to look at.
func (v *steps) LayOut(s *scene.Scene, room canvas.Canvas) Layout {
	headline, below := splitHeadline(room, answer.WorstStep(s.Result.Figures))
	p := v.split(s, below)
	return Layout{Panels: []string{"stream", "table", "timeline"}, Draw: func() {
		room.Sub(1, 0, room.W, room.H).Lines(0, headline)
		if p.stream.H > 0 {
			drawStream(s, p.stream, s.ChosenStep(s.Settings), "")
			if p.timeline.H == 0 && s.Tour == nil {
				besideTitle(p.stream, answer.StreamTitle(s.Result.Figures), "b timeline")
			}
		}
		if p.timeline.H > 0 {
			drawIdealPath(s, p.timeline)
		}
		if p.table.H > 0 {
			layOutStepTable(s, p.table).draw()
		}
	}}
}

// drawStream marks the chosen step, unless that is negative. With no caption, it explains its marks.
func drawStream(s *scene.Scene, c canvas.Canvas, chosen int, caption string) {
	stream := answer.ShapedStreamChart(s.Result)
	keys := chart.Stream(c.Box(stream.Title, false), stream, chosen)
	c.Caption(theme.Muted, append([]string{caption}, keys...)...)
}
