package view

import (
	"github.com/charmbracelet/bubbles/viewport"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/slider"
)

// overview is the first screen. The trace has a place of its own where the
// screen is tall, and otherwise takes the curve's when it is asked for.
type overview struct {
	trace     trace
	traceOpen bool // it was asked for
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
	case Move:
		v.trace.scroll(v.traceWindow(h), msg.By)
	case TurnPage:
		window := v.traceWindow(h)
		v.trace.scroll(window, msg.By*window.Height)
	case Wheel:
		if msg.Target.Kind == canvas.OnView || msg.Target.Kind == canvas.OnViewTrack {
			v.trace.scroll(v.traceWindow(h), msg.Down)
		}
	case Adjust:
		v.reveal(h, msg.Direction*[...]int{slider.Fine: 1, slider.Coarse: 5, slider.ToTheEnd: 1e6}[msg.Stride])
	case Drag:
		lines, track := len(s.Result.Trace.Lines), msg.Track
		v.revealUpTo(h, 1+((msg.X-track.X)*(lines-1)+track.W/2)/max(track.W-1, 1))
	default:
		return false
	}
	return true
}

// traceWindow is empty where the trace is out of sight.
func (v *overview) traceWindow(h Host) viewport.Model {
	room, ok := h.Room()
	if !ok {
		return viewport.Model{}
	}
	return v.arrange(h.Scene(), room).traceWindow
}
