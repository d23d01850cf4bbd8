package view

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/internal/report"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/panel"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/slider"
	"github.com/agentodds/agentodds/tui/internal/theme"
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
		ListHints:   []keys.Hint{{Key: "↑↓", Does: "scroll"}, {Key: "←→", Does: "reveal"}, {Key: "tab", Does: "sliders"}},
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
		v.trace.scroll(window, msg.By*window.lines)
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
func (v *overview) traceWindow(h Host) traceWindow {
	room, ok := h.Room()
	if !ok {
		return traceWindow{}
	}
	return v.arrange(h.Scene(), room).traceWindow
}

func (v *overview) LayOut(s *scene.Scene, room canvas.Canvas) Layout {
	a := v.arrange(s, room)
	return Layout{Panels: []string{"curve", "outcome", "trace", "lengths"}, Draw: func() {
		for _, draw := range a.panels {
			draw()
		}
	}}
}

// An arrangement is the overview's panels, each in its place.
type arrangement struct {
	*overview
	scene       *scene.Scene
	panels      []func()
	traceWindow traceWindow
}

func (v *overview) arrange(s *scene.Scene, c canvas.Canvas) *arrangement {
	const stackFrom, sideBySideFrom = 22, 78
	a := &arrangement{overview: v, scene: s}
	switch {
	case s.Whole() && c.W >= overviewSidebarFrom:
		a.withSidebar(c)
	case s.Only != nil:
		a.picked(c)
	case c.H < stackFrom && c.W >= sideBySideFrom:
		left, right := c.SplitLeft(c.W / 2)
		a.addOutcome(left, panel.Tall)
		a.addCurveOrTrace(right)
	default:
		a.addCurveOrTrace(a.addOutcome(c, panel.Full))
	}
	return a
}

func (a *arrangement) withSidebar(c canvas.Canvas) {
	const traceFrom, leastTop = 29, 22
	roomForTrace := c.H >= traceFrom
	if roomForTrace {
		var below canvas.Canvas
		c, below = c.SplitTop(max(c.H*2/3, leastTop))
		a.addTrace(below)
	}
	side, main := panel.SplitSidebar(c)
	a.add(func() { panel.Sidebar(a.scene, side, false) })
	switch {
	case roomForTrace:
		a.addCurve(a.addOutcome(main, panel.Full), "")
	case a.traceOpen:
		a.addTrace(a.addOutcome(main, panel.Brief))
	default:
		a.addCurve(a.addOutcome(main, panel.Full), "t trace · z zoom")
	}
}

// picked puts the panels of a zoom or a slide side by side.
func (a *arrangement) picked(c canvas.Canvas) {
	for i, name := range a.scene.Only {
		var area canvas.Canvas
		area, c = c.SplitLeft(c.W / (len(a.scene.Only) - i))
		switch name {
		case "curve":
			a.addCurve(area, "")
		case "outcome":
			a.addOutcome(area, panel.Tall)
		case "trace":
			a.addTrace(area)
		case "lengths":
			a.add(func() { panel.Lengths(a.scene, area) })
		}
	}
}

func (a *arrangement) add(draw func()) { a.panels = append(a.panels, draw) }

// addOutcome returns the room that it leaves below.
func (a *arrangement) addOutcome(c canvas.Canvas, size panel.OutcomeSize) canvas.Canvas {
	outcome := panel.LayOutOutcome(a.scene, c, size)
	a.add(outcome.Draw)
	return outcome.Below
}

func (a *arrangement) addCurveOrTrace(c canvas.Canvas) {
	if a.traceOpen {
		a.addTrace(c)
	} else {
		a.addCurve(c, "")
	}
}

func (a *arrangement) addCurve(c canvas.Canvas, caption string) {
	const narrow = 50
	a.add(func() {
		s := a.scene
		curves := report.LengthChart(s.Scenario, s.Result, s.Baseline(), c.W < narrow)
		chart.Lines(c.Box(curves.Title, false), curves, s.ForTheRoom())
		c.Caption(theme.Muted, caption)
	})
}

func (a *arrangement) addTrace(c canvas.Canvas) {
	window := a.trace.window(a.scene.Result, c.Inside())
	a.traceWindow = window
	a.add(func() { a.trace.draw(a.scene, c, window) })
}
