package tui

import (
	"cmp"

	"github.com/agentodds/agentodds/internal/answer"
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

func (d display) isTooSmall() bool { return d.width < leastWidth || d.height < leastHeight }

func splitScreen(c canvas.Canvas) (header, body, footer canvas.Canvas) {
	header, rest := c.SplitTop(1)
	body, footer = rest.SplitTop(rest.H - 1)
	return header, body, footer
}

// A viewFrame is the slide and the sliders, and the room that they leave.
type viewFrame struct {
	view.Drawing
	room canvas.Canvas
}

// fitTo unfolds the groups of sliders that a window has the room for.
func (state *State) fitTo(d display) {
	_, body, _ := d.measure()
	state.scene.SetSpread(panel.GroupsThatFit(body.Sub(0, 0, body.W, body.H-1)))
}

// hasSidebar reports whether the sliders stand beside the view. Otherwise a strip of them is below it.
func (state *State) hasSidebar(body canvas.Canvas) bool {
	s, v := &state.scene, state.views.Current()
	if widener, widens := v.(view.Widener); widens && widener.IsWide(s) {
		return false
	}
	return !s.OnRuns(s.Draft) && s.ShowsAllPanels() && body.W >= cmp.Or(v.About().SidebarFrom, sidebarFrom)
}

func (state *State) frame(body canvas.Canvas) (f viewFrame) {
	s, about := &state.scene, state.views.Current().About()
	f.room = body
	if !s.OnStage() || !s.OnRuns(s.Draft) && len(answer.Warnings(s.Project.Settings)) > 0 { // a slide keeps the row only for a warning of its own
		var status canvas.Canvas
		f.room, status = body.SplitTop(body.H - 1)
		f.Add(func() { panel.Status(s, status, state.views.Open == firstView, about.Title != view.CompareTitle) })
	}
	var sliders canvas.Canvas
	switch hasSidebar := state.hasSidebar(body); {
	case s.OnRuns(s.Draft), hasSidebar && about.SidebarFrom > 0:
	case hasSidebar:
		sliders, f.room = panel.SplitSidebar(f.room)
		var foot canvas.Canvas
		sliders, foot = panel.SplitFoot(sliders)
		if foot.H > 0 && about.LeadsWithSuccess {
			f.Add(func() { panel.Tasks(s, foot) })
		} else if foot.H > 0 {
			f.Add(func() { panel.Outcome(s, foot) })
		}
		f.Add(func() { panel.Sidebar(s, sliders) })
	default:
		f.room, sliders = panel.SplitStrip(s, f.room)
		f.Add(func() { panel.Strip(s, sliders) })
	}
	if s.OnStage() {
		slide := panel.LayOutSlide(s, f.room)
		f.room = slide.Below
		f.Add(slide.Draw)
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
	f.Add(layout.Draw)
	layout.Draw = f.Draw
	return layout
}

// measureBody returns a body with no cells, unless there is nothing to lay out.
func (m *Model) measureBody() (body canvas.Canvas, ok bool) {
	_, body, _ = m.display.measure()
	return body, !m.display.isTooSmall() && m.state.scene.Result != nil
}

func (d display) measure() (header, body, footer canvas.Canvas) {
	return splitScreen(canvas.Measure(d.width, d.height, d.ASCII))
}

func (m *Model) layout() view.Layout {
	body, ok := m.measureBody()
	if !ok {
		return view.Layout{}
	}
	return m.state.layOut(body)
}
