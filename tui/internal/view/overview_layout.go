package view

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/viewport"

	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/panel"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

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
	case s.Whole() && c.W >= overviewSidebarFrom:
		a.withSidebar(c)
	case slices.Equal(s.Only, []string{"trace"}):
		a.traceAlone(c)
	case s.Only != nil:
		a.picked(c)
	case c.H < stackFrom && c.W >= sideBySideFrom:
		left, right := c.SplitLeft(c.W / 2)
		a.addOutcome(left, panel.Tall)
		a.addPictureOrTrace(right)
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

func (a *arrangement) addPictureOrTrace(c canvas.Canvas) {
	if a.traceOpen {
		a.addTrace(c)
	} else {
		a.addPicture(c, "")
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
	window := a.trace.window(a.scene.Result, c.Inside())
	a.traceWindow = window
	a.add(func() { a.trace.draw(a.scene, c, window) })
}
