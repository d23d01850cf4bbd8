package view

import (
	"time"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/scenarios"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/slider"
)

// These go to the view that is open.
type (
	// Opened says that it has just been switched to.
	Opened struct{}
	// Tab offers it the focus.
	Tab struct{}
	// Up asks it to leave a level that it has gone down to. It comes before the end of a zoom.
	Up struct{}
	// Back asks it to close whatever it has open.
	Back struct{}
	// ToggleTimeline asks it to show its timeline, or to put that away.
	ToggleTimeline struct{}
	// ShowTimeline asks it to show its timeline.
	ShowTimeline struct{}
	// TurnPage is sent where its Layout has no further page.
	TurnPage struct{ By int }
	// Reorder asks it to move its chosen row up or down.
	Reorder struct{ By int }
	// Search asks it to search its text, if it has any.
	Search struct{}
	// Tick moves a Player on.
	Tick struct{}
	// Click is a press on a target of its own.
	Click struct{ Target canvas.Target }
	// Drag is the mouse at a column of a policy's track, which it has pressed.
	Drag struct {
		Target canvas.Target
		Column int
	}
	// ShowTask asks it to list the trials of a task, by its place in the open set.
	ShowTask struct{ Task int }
	// Wheel turns the page, unless the view has a use for it.
	Wheel struct {
		Target canvas.Target
		Down   int
	}
)

// TickEvery is slow enough for a room of watchers.
const TickEvery = 125 * time.Millisecond

// These go to the open view while its list has the focus.
type (
	// Move is up or down.
	Move struct{ By int }
	// Adjust is left or right, or Home or End.
	Adjust struct {
		Direction int
		Stride    slider.Stride
	}
	// Enter uses the chosen row.
	Enter struct{}
)

// These go to every view.
type (
	// SlideShown says that a tour has gone to a slide.
	SlideShown struct{ Slide scenarios.Slide }
	// RunsRead says that a later reading of the same files has taken a set's place.
	RunsRead struct{ Before *project.Set }
)

// A list is that many rows, with a cursor.
type list struct {
	scene  *scene.Scene
	cursor *int
	rows   int
}

func listHints(enter string) []key.Binding {
	return keys.Hints("↑↓", "pick", "enter", enter, "tab", "sliders", "E", "report")
}

// update does what all lists do.
func (l list) update(msg tea.Msg) bool {
	switch msg := msg.(type) {
	case Tab:
	case Move:
		l.move(msg.By)
	case Adjust:
		if msg.Stride != slider.ToTheEnd {
			return false
		}
		l.move(msg.Direction * l.rows)
	case Click:
		*l.cursor = msg.Target.Index
	case SlideShown:
		*l.cursor = 0
	default:
		return false
	}
	return true
}

func (l list) move(by int) {
	*l.cursor = canvas.Clamp(canvas.Clamp(*l.cursor, 0, l.rows-1)+by, 0, l.rows-1)
	l.scene.Page = card.FollowCursor
}
