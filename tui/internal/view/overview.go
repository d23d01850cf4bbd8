package view

import (
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/panel"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/slider"
	"github.com/agentodds/agentodds/tui/internal/theme"
	"github.com/charmbracelet/bubbles/viewport"
	tea "github.com/charmbracelet/bubbletea"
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

// measure lays the view out without drawing. The trace's box is empty if it is not shown.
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

// toggleTimeline shows a timeline that is on but hidden, rather than turn it off.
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

func (v *overview) LayOut(s *scene.Scene, room canvas.Canvas) Layout {
	a := v.arrange(s, room)
	panels := []string{"curve", "outcome", "trace", "lengths"}
	if !answer.LengthIsFree(s.Settings) {
		panels = []string{"stream", "outcome", "trace"}
	}
	if v.showsTimeline(s) { // it is what the user has just asked to see, so a zoom takes it first
		panels = append([]string{"trace"}, slices.DeleteFunc(panels, func(id string) bool { return id == "trace" })...)
	}
	return Layout{Panels: panels, Draw: func() {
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
	traceBox    canvas.Canvas
	traceWindow viewport.Model
}

func (v *overview) arrange(s *scene.Scene, c canvas.Canvas) *arrangement {
	const stackFrom, sideBySideFrom = 20, 78
	a := &arrangement{overview: v, scene: s}
	switch {
	case s.ShowsAllPanels() && c.W >= overviewSidebarFrom:
		a.withSidebar(c)
	case slices.Equal(s.Only, []string{"trace"}):
		a.traceAlone(c)
	case s.Only != nil:
		a.picked(c)
	case c.H < stackFrom && c.W >= sideBySideFrom:
		left, right := c.SplitLeft(c.W / 2)
		a.addOutcome(left, panel.Tall)
		if a.traceOpen {
			a.addTrace(right)
		} else {
			a.addPicture(right, "")
		}
	case a.traceOpen && a.showsTimeline(s):
		a.timelineUnderOutcome(c)
	case a.traceOpen:
		a.addTrace(a.addOutcome(c, panel.Full))
	default:
		a.addOutcomeOverPicture(c, "")
	}
	return a
}

func (a *arrangement) withSidebar(c canvas.Canvas) {
	const traceFrom, leastTop, mostTrace = 29, 22, 15
	roomForTrace := c.H >= traceFrom
	if roomForTrace {
		// A task's story keeps its room, so that the chart holds still as a slider changes the story.
		rows := min(c.H-max(c.H*2/3, leastTop), mostTrace)
		if a.scene.Result.Trace.Task == 0 {
			rows = min(rows, traceHeight(a.scene.Result, c))
		}
		var below canvas.Canvas
		c, below = c.SplitTop(c.H - rows)
		a.addTrace(below)
	}
	side, main := panel.SplitSidebar(c)
	aside := panel.Lengths
	if !answer.LengthIsFree(a.scene.Settings) {
		aside = panel.CostliestSteps
	}
	a.add(func() { panel.Sidebar(a.scene, side, panel.Observed, aside) })
	switch {
	case roomForTrace:
		a.addOutcomeOverPicture(main, "")
	case a.traceOpen:
		a.addTrace(a.addOutcome(main, panel.Brief))
	default:
		a.addOutcomeOverPicture(main, "t trace · z zoom")
	}
}

// addOutcomeOverPicture gives all of c to the outcome if too little is left for the picture.
func (a *arrangement) addOutcomeOverPicture(c canvas.Canvas, caption string) {
	outcome := panel.LayOutOutcome(a.scene, c, panel.Full)
	if outcome.Below.Inside().H < chart.LeastLines {
		a.addOutcome(c, panel.Tall)
		return
	}
	a.add(outcome.Draw)
	a.addPicture(outcome.Below, caption)
}

// timelineUnderOutcome leaves the outcome out where the timeline would be too low to read.
func (a *arrangement) timelineUnderOutcome(c canvas.Canvas) {
	const leastTimeline = 9
	if panel.LayOutOutcome(a.scene, c, panel.Brief).Below.H >= leastTimeline {
		c = a.addOutcome(c, panel.Brief)
	}
	a.addTrace(c)
}

// traceAlone gives the rows that a short trace has no use for to the outcome.
func (a *arrangement) traceAlone(c canvas.Canvas) {
	height := traceHeight(a.scene.Result, c)
	if a.showsTimeline(a.scene) {
		height = taskTimelineHeight(a.scene.Result, c)
	}
	trace, rest := c.SplitTop(height)
	switch {
	case panel.OutcomeFits(a.scene, rest, panel.Tall):
		a.addOutcome(rest, panel.Tall)
	case panel.OutcomeFits(a.scene, rest, panel.Brief):
		a.addOutcome(rest, panel.Brief)
	default:
		trace = c
	}
	a.addTrace(trace)
}

// picked puts the panels of a zoom or a slide side by side.
func (a *arrangement) picked(c canvas.Canvas) {
	for i, name := range a.scene.Only {
		var area canvas.Canvas
		area, c = c.SplitLeft(c.W / (len(a.scene.Only) - i))
		switch name {
		case "curve":
			a.addCurve(area, "")
		case "stream":
			a.addPicture(area, "")
		case "outcome":
			a.addOutcome(area, panel.Tall)
		case "trace":
			a.addTrace(area)
		case "lengths":
			a.addLengths(area)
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

func (a *arrangement) addLengths(c canvas.Canvas) {
	if height, draw := panel.Lengths(a.scene, c); height > 0 {
		a.add(func() { draw(c.Sub(0, 0, c.W, height)) })
	}
}

// addPicture shows success by length where the length is free, and else the steps.
func (a *arrangement) addPicture(c canvas.Canvas, caption string) {
	if answer.LengthIsFree(a.scene.Settings) {
		a.addCurve(c, caption)
		return
	}
	a.add(func() { drawStream(a.scene, c, -1, caption) })
}

func (a *arrangement) addCurve(c canvas.Canvas, caption string) {
	const narrow = 50
	a.add(func() {
		s := a.scene
		curves := answer.LengthChart(s.Project.Scenario, s.Result, s.Baseline(), c.W < narrow)
		chart.Lines(c.Box(curves.Title, false), curves)
		captions := []string{caption}
		if s.Result.Figures.Uncertain() {
			captions = slices.Insert(captions, 0, strings.TrimSuffix("░ 95% range · "+caption, " · "))
		}
		c.Caption(theme.Muted, captions...)
	})
}

func (a *arrangement) addTrace(c canvas.Canvas) {
	a.traceBox = c
	if a.showsTimeline(a.scene) {
		a.add(func() { a.timeline.draw(a.scene, c) })
		return
	}
	window := traceWindow(a.trace.lines(a.scene.Result), c.Inside(), a.trace.top)
	a.traceWindow = window
	a.add(func() { a.trace.draw(a.scene, c, window) })
}
