package tui

import (
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/panel"
	"github.com/agentodds/agentodds/tui/internal/view"
)

// Layout follows from the state and the size alone, and draws nothing. Keys
// find their bounds by it, so they never act on a frame that is out of date.

const (
	leastWidth, leastHeight = 60, 20
	sidebarFrom             = 116 // narrower, a view gets a strip of sliders
)

func tooSmall(c canvas.Canvas) bool { return c.W < leastWidth || c.H < leastHeight }

func splitScreen(c canvas.Canvas) (header, body, footer canvas.Canvas) {
	header, rest := c.SplitTop(1)
	body, footer = rest.SplitTop(rest.H - 1)
	return header, body, footer
}

// A viewFrame is the slide and the sliders, and the room that they leave.
type viewFrame struct {
	room   canvas.Canvas
	panels []func()
}

func (state *State) frame(body canvas.Canvas) viewFrame {
	warning, body := state.splitWarning(body)
	s, f := &state.scene, viewFrame{body, []func(){warning}}
	if s.Tour != nil {
		slide := panel.LayOutSlide(s, body)
		f = viewFrame{slide.Below, append(f.panels, slide.Draw)}
	}
	var sliders canvas.Canvas
	widener, widens := state.views.Current().(view.Widener)
	switch own := state.views.Current().About().SidebarFrom; {
	case !s.Project.HasModel(), s.Whole() && own > 0 && body.W >= own:
	case s.Whole() && body.W >= sidebarFrom && (!widens || !widener.IsWide(s)):
		sliders, f.room = panel.SplitSidebar(f.room)
		f.panels = append(f.panels, func() { panel.Sidebar(s, sliders, panel.Outcome, panel.Observed) })
	default:
		f.room, sliders = panel.SplitStrip(s, f.room)
		f.panels = append(f.panels, func() { panel.Strip(s, sliders) })
	}
	return f
}

// overlay is the place of a box over the view: in the middle, and towards the top.
func overlay(body canvas.Canvas, width, height int) canvas.Canvas {
	if width > body.W-8 { // no sliver of the view beside it
		width = body.W
	}
	return body.Sub((body.W-width)/2, max(body.H-height, 0)/3, width, height)
}

// layOut lays out the open view in its frame.
func (state *State) layOut(body canvas.Canvas) view.Layout {
	f := state.frame(body)
	layout := state.views.Current().LayOut(&state.scene, f.room)
	f.panels = append(f.panels, layout.Draw)
	layout.Draw = func() {
		for _, draw := range f.panels {
			draw()
		}
	}
	return layout
}

// measureBody returns a body with no cells, unless there is nothing to lay out.
func (m *Model) measureBody() (body canvas.Canvas, ok bool) {
	c := canvas.Measure(m.display.width, m.display.height, m.display.ASCII)
	_, body, _ = splitScreen(c)
	return body, !tooSmall(c) && m.state.scene.Result != nil
}

func (m *Model) layout() view.Layout {
	body, ok := m.measureBody()
	if !ok {
		return view.Layout{}
	}
	return m.state.layOut(body)
}
