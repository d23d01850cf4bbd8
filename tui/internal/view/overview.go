package view

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/slider"
)

// overview is the first screen. The trace has a place of its own where the
// screen is tall, and otherwise takes the curve's when it is asked for.
type overview struct {
	trace     trace
	traceOpen bool // it was asked for
	timeline  taskTimeline
}

const overviewSidebarFrom = 78

func (v *overview) About() About {
	return About{
		Title:       "Overview",
		Keys:        v.traceKeys(),
		ListHints:   keys.Hints("↑↓", "scroll", "←→", "reveal", "tab", "sliders"),
		SidebarFrom: overviewSidebarFrom,
	}
}

func (v *overview) Update(h Host, msg tea.Msg) bool {
	s := h.Scene()
	switch msg := msg.(type) {
	case Opened:
		v.traceOpen = false
	case SlideShown:
		*v = overview{}
	case Tab:
		v.showTrace(h)
	case Back:
		wasOpen := v.traceOpen || s.InList
		v.traceOpen = false
		s.InList = false
		return wasOpen
	case ToggleTimeline:
		v.toggleTimeline(h)
	case Move:
		v.scroll(h, msg.By, 0)
	case TurnPage:
		v.scroll(h, 0, msg.By)
	case Wheel:
		if msg.Target.Kind == canvas.OnView || msg.Target.Kind == canvas.OnViewTrack {
			v.scroll(h, msg.Down, 0)
		}
	case Adjust:
		if v.showsTimeline(s) {
			return false
		}
		v.reveal(h, msg.Direction*[...]int{slider.Fine: 1, slider.Coarse: 5, slider.ToTheEnd: 1e6}[msg.Stride])
	case Drag:
		lines, track := len(s.Result.Trace.Lines), msg.Track
		v.revealUpTo(h, 1+((msg.X-track.X)*(lines-1)+track.W/2)/max(track.W-1, 1))
	default:
		return false
	}
	return true
}

// measure finds no trace where that is out of sight.
func (v *overview) measure(h Host) *arrangement {
	room, ok := h.Room()
	if !ok {
		return &arrangement{}
	}
	return v.arrange(h.Scene(), room)
}

func (v *overview) scroll(h Host, rows, pages int) {
	switch a := v.measure(h); {
	case !v.showsTimeline(h.Scene()):
		v.trace.scroll(a.traceWindow, rows+pages*a.traceWindow.Height)
	case a.traceBox.H > 0:
		v.timeline.turn(h.Scene().Result, a.traceBox, rows+pages)
	}
}

// toggleTimeline first brings one that is out of sight back.
func (v *overview) toggleTimeline(h Host) {
	v.timeline = taskTimeline{on: !v.timeline.on || v.measure(h).traceBox.H == 0}
	v.showTrace(h)
	if r := h.Scene().Result; r != nil && r.Trace.Task == 0 {
		h.Say("No simulated task needed recovery. In the Steps view, b shows the path that they take.")
	} else if r != nil && r.Trace.IsTooLong {
		h.Say("This task is too long for a timeline on this server.")
	}
}

// showsTimeline is false with no task to show, since the story says why.
func (v *overview) showsTimeline(s *scene.Scene) bool {
	return v.timeline.on && s.Result != nil && s.Result.Trace.Task > 0 && !s.Result.Trace.IsTooLong
}
