package view

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/scenarios"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/panel"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/slider"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// overview is the first screen. Its panels follow from the size alone. The trace has one of
// its own where the screen is tall, and otherwise takes the picture's place when it is asked for.
type overview struct {
	trace     trace
	traceOpen bool // it was asked for
	timeline  taskTimeline
}

const overviewSidebarFrom = 78

func (v *overview) About() About {
	return About{
		Title:       "Overview",
		Actions:     v.traceActions(),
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
		*v = overview{timeline: taskTimeline{on: slices.Contains(msg.Slide.Panels, "timeline")}}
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
		if msg.Target.Kind == canvas.OnView {
			v.scroll(h, msg.Down, 0)
		}
	case Click:
		v.click(h, msg.Target)
	case Adjust:
		v.reveal(h, msg.Direction*[...]int{slider.Fine: 1, slider.Coarse: 5, slider.ToTheEnd: 1e6}[msg.Stride])
	default:
		return false
	}
	return true
}

// Keep remembers a trace that was asked for, and the kind of task in it.
func (v *overview) Keep(s *scene.Scene, shown *scenarios.Shown) {
	switch isTraced := v.traceOpen && s.Only == nil || len(s.Only) == 1 && isTrace(s.Only[0]); {
	case !isTraced:
		return
	case v.showsTimeline(s):
		shown.Panels = []string{"timeline"}
	default:
		shown.Panels = []string{"trace"}
	}
	if s.Task > 0 {
		byOutcome := [...]engine.Interest{engine.Succeeded: engine.Recovered, engine.SilentlyWrong: engine.EndedWrong, engine.GaveUp: engine.EndedGivenUp}
		shown.Follow = byOutcome[told(s.Result).Outcome]
	}
}

func (v *overview) click(h Host, target canvas.Target) {
	switch outcome := engine.Outcome(target.Index); {
	case target.Kind != canvas.OnDots:
		h.Scene().InList = true
	case outcome == engine.Succeeded:
		v.follow(h, (*engine.Simulation).NextRight, "ended right")
	case outcome == engine.SilentlyWrong:
		v.followInterest(h, engine.EndedWrong)
	default:
		v.followInterest(h, engine.EndedGivenUp)
	}
}

// traceBox is empty if the trace is not shown.
func (v *overview) traceBox(h Host) canvas.Canvas {
	room, ok := h.Room()
	if !ok {
		return canvas.Canvas{}
	}
	return v.arrange(h.Scene(), room).traceBox
}

func (v *overview) scroll(h Host, rows, pages int) {
	switch box, r := v.traceBox(h), h.Scene().Result; {
	case box.H == 0:
	case v.showsTimeline(h.Scene()):
		v.timeline.turn(r, box, rows+pages)
	default:
		_, text := splitTrace(box.Inside())
		window := v.trace.window(r, text)
		window.SetYOffset(window.YOffset + rows + pages*window.Height)
		v.trace.back = max(window.TotalLineCount()-window.Height, 0) - window.YOffset
	}
}

// toggleTimeline shows a timeline that is on but hidden, rather than turn it off.
func (v *overview) toggleTimeline(h Host) {
	v.timeline = taskTimeline{on: !v.timeline.on || v.traceBox(h).H == 0}
	v.showTrace(h)
	if r := h.Scene().Result; r != nil && r.Trace.Task == 0 {
		h.Say("No simulated task needed recovery. In the Steps view, b shows the path that they take.")
	} else if r != nil && r.Trace.IsTooLong {
		h.Say("This task is too long for a timeline on this server.")
	}
}

// showsTimeline reports whether the timeline alone is on, and there is one to show.
func (v *overview) showsTimeline(s *scene.Scene) bool {
	return v.timeline.on && s.Result != nil && hasTimeline(s.Result)
}

func hasTimeline(r *engine.Result) bool { return r.Trace.Task > 0 && !r.Trace.IsTooLong }

func (v *overview) LayOut(s *scene.Scene, room canvas.Canvas) Layout {
	a := v.arrange(s, room)
	panels := []string{"curve", "outcome", "trace"}
	if !answer.LengthIsFree(s.Settings) {
		panels[0] = "stream"
	}
	if v.showsTimeline(s) { // it is what the user has just asked to see, so a zoom takes it first
		slices.Reverse(panels)
	}
	return Layout{Panels: panels, Draw: a.Draw}
}

// An arrangement is the overview's panels, each in its place.
type arrangement struct {
	*overview
	scene *scene.Scene
	Drawing
	traceBox canvas.Canvas
}

func (v *overview) arrange(s *scene.Scene, c canvas.Canvas) *arrangement {
	const stackFrom, sideBySideFrom, outcomeRows = 20, 78, 10
	a := &arrangement{overview: v, scene: s}
	switch {
	case s.ShowsAllPanels() && c.W >= overviewSidebarFrom:
		above, foot := panel.SplitFoot(c)
		side, main := panel.SplitSidebar(above)
		a.Add(func() { panel.Sidebar(s, side) })
		a.addOutcomeOverPicture(main, foot.H == 0)
		if foot.H > 0 {
			a.addTrace(foot)
		}
	case s.OnStage() && len(s.Only) == 1 && isTrace(s.Only[0]) && c.H >= stackFrom: // a slide's trace is short
		above, below := c.SplitTop(c.H - outcomeRows)
		a.addTrace(above)
		a.Add(func() { panel.Outcome(s, below) })
	case s.Only != nil:
		a.picked(c, s.Only)
	case c.H < stackFrom && c.W >= sideBySideFrom && a.traceOpen:
		a.picked(c, []string{"outcome", "trace"})
	case c.H < stackFrom && c.W >= sideBySideFrom && !s.OnStage():
		a.picked(c, []string{"outcome", "picture"})
	default:
		a.addOutcomeOverPicture(c, true)
	}
	return a
}

// addOutcomeOverPicture has both in one box. If it hosts the trace, that covers the picture when it is asked for.
func (a *arrangement) addOutcomeOverPicture(c canvas.Canvas, hostsTrace bool) {
	s := a.scene
	_, picture := c.Inside().SplitTop(panel.OutcomeRows(s, c.Inside()))
	a.Add(func() {
		panel.OutcomeOverPicture(s, panel.OutcomeBox(s, c, "Outcome", s.Result.Figures.Basis(engine.Success)))
	})
	if hostsTrace && a.traceOpen {
		_, below := c.SplitTop(picture.Y - c.Y)
		a.addTrace(below)
		a.Add(func() {
			below.Put(0, 0, "├", theme.Border)
			below.Put(below.W-1, 0, "┤", theme.Border)
		})
		return
	}
	a.Add(func() {
		captions := drawPicture(s, picture, answer.LengthIsFree(s.Settings))
		if hostsTrace && !s.OnStage() {
			captions = append(prefixed("n trace · ", captions), "n trace")
		}
		c.Caption(theme.Muted, captions...)
	})
}

func isTrace(panel string) bool { return panel == "trace" || panel == "timeline" }

func prefixed(prefix string, texts []string) (all []string) {
	for _, text := range texts {
		all = append(all, prefix+text)
	}
	return all
}

// picked puts the panels of a zoom or a slide side by side. The lengths stand under the curve.
func (a *arrangement) picked(c canvas.Canvas, names []string) {
	s := a.scene
	if slices.Contains(names, "curve") {
		names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "lengths" })
	}
	for i, name := range names {
		var area canvas.Canvas
		area, c = c.SplitLeft(c.W / (len(names) - i))
		switch name {
		case "outcome":
			a.Add(func() { panel.Outcome(s, area) })
		case "trace", "timeline":
			a.addTrace(area)
		default:
			byLength, title := name == "curve" || name == "lengths" || name != "stream" && answer.LengthIsFree(s.Settings), answer.StreamTitle(s.Result.Figures)
			if byLength {
				title = answer.LengthTitle(s.Result.Figures)
			}
			a.Add(func() {
				area.Caption(theme.Muted, drawPicture(s, area.Box(area.Fit(title, area.W-4), false), byLength)...)
			})
		}
	}
}

// drawPicture shows success by length, or else where the steps lose tasks. It returns captions, the longest first.
func drawPicture(s *scene.Scene, c canvas.Canvas, byLength bool) (captions []string) {
	const columnsToFiveTicks = 50
	if !byLength {
		return chart.Losses(c, answer.ShapedStreamChart(s.Result))
	}
	curves := answer.LengthChart(s.Project.Scenario, s.Result, s.Baseline())
	if s.OnStage() { // the table would repeat the slide's figure
		chart.Lines(c, curves)
	} else {
		chart.LinesOverTable(c, curves, answer.LengthsUnderAxis(s.Result, 5*canvas.Clamp(c.W/columnsToFiveTicks, 1, 2)))
	}
	if curves.Bands != nil && s.Result.Figures.Uncertain() {
		return []string{"% success by length · dotted: 95% range", "dotted: 95% range"}
	}
	return []string{"% success by length"}
}

func (a *arrangement) addTrace(c canvas.Canvas) {
	a.traceBox = c
	if a.showsTimeline(a.scene) {
		a.Add(func() { a.timeline.draw(a.scene, c) })
	} else {
		a.Add(func() { a.trace.draw(a.scene, c) })
	}
}
