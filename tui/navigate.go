package tui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/view"
)

const firstView = 0

// homeView is where a scenario opens, and where Esc leads.
func (m *Model) homeView() int {
	if m.next.Project.ExpectsRuns() {
		return m.state.views.Named(view.RunsTitle)
	}
	return firstView
}

// openView is switchTo for a digit. It takes the replay's agent along, and fits a model if the view needs one.
func (m *Model) openView(index int) tea.Cmd {
	from, to := m.state.views.Current().About(), m.state.views.All[index].About()
	leavesReplay := from.Title == view.ReplayTitle && to.Title != view.ReplayTitle && to.Title != view.CompareTitle
	if agent := m.next.AsProject().Policy().Agent; leavesReplay && !m.next.OnStage() && m.onRuns() && agent != m.next.Project.Place() {
		host{m}.OpenSet(agent)
	}
	open := keys.With("", (*Model).switchTo, index)
	open.NeedsNoModel = to.IsOfRuns || to.Title == view.CompareTitle
	return m.do(open)
}

func (m *Model) switchTo(index int) {
	s := &m.state.scene
	s.StopEditing()
	s.Only = nil
	s.Page = 0
	m.state.views.Open = index
	if about := m.state.views.Current().About(); about.Title != view.CompareTitle {
		s.InModel = !about.IsOfRuns
	}
	s.InList = m.onRuns()
	m.toView(view.Opened{})
}

// switchPane goes to the replay's sliders, from a view of runs that has none.
func (m *Model) switchPane() {
	s := &m.state.scene
	switch {
	case !m.onRuns():
		s.InList = !s.InList && m.toView(view.Tab{})
	case !m.toView(view.Tab{}):
		m.switchTo(m.state.views.Named(view.ReplayTitle))
	}
}

func (m *Model) choose(by int) {
	if m.state.scene.InList {
		m.toView(view.Move{By: by})
	} else {
		m.state.scene.MoveFocus(by)
	}
}

// adjust acts only on the panel that has the focus.
func (m *Model) adjust(a view.Adjust) {
	switch s := &m.state.scene; {
	case !s.InList:
		m.slide(s.Focus, a.Direction, a.Stride)
	case !m.toView(a):
		m.say("Tab goes to the sliders.")
	}
}

func (m *Model) enter() {
	if m.state.scene.InList {
		m.toView(view.Enter{})
	} else {
		m.openItem()
	}
}

func (m *Model) turnPage(by int) {
	if layout := m.layout(); layout.Pages > 1 {
		m.state.scene.Page = canvas.Clamp(layout.Page+by, 0, layout.Pages-1)
	} else {
		m.toView(view.TurnPage{By: by})
	}
}

// zoom shows each panel of the view alone in turn, and then all again.
func (m *Model) zoom() {
	s, panels := &m.state.scene, m.layout().Panels
	next := 0
	if len(s.Only) == 1 {
		next = slices.Index(panels, s.Only[0]) + 1
	}
	s.Only = nil
	s.Page = 0
	if next < len(panels) {
		s.Only = panels[next : next+1]
	}
}

// toggleTimeline goes to the steps from a view that has no timeline.
func (m *Model) toggleTimeline() {
	if !m.toView(view.ToggleTimeline{}) {
		m.switchTo(m.state.views.Named(view.StepsTitle))
		m.toView(view.ShowTimeline{})
	}
}

// reorder only shows the steps, from a view that has nothing to move.
func (m *Model) reorder(by int) {
	if !m.toView(view.Reorder{By: by}) && !m.onRuns() {
		m.switchTo(m.state.views.Named(view.StepsTitle))
	}
}

// stepBack goes up a level of the view, as Esc does for all but a watcher, or else back a slide or a page.
func (m *Model) stepBack() {
	if !m.toView(view.Up{}) {
		m.advance(-1)
	}
}

// backOut closes the innermost thing that is open.
func (m *Model) backOut() tea.Cmd {
	switch s := &m.state.scene; {
	case m.private.opening != nil:
		m.say(m.private.opening.stopped)
		m.stopOpening()
	case m.options.Back != nil:
		return m.options.Back
	case s.Editing:
		s.StopEditing()
	case m.toView(view.Up{}):
	case m.zoomed():
		s.Only = nil
	case m.toView(view.Back{}):
	case m.next.OnStage():
		m.leaveTour()
	case m.state.views.Open != m.homeView():
		m.switchTo(m.homeView())
	case s.Group != "":
		s.FoldOpenGroup()
	}
	return nil
}

// zoomed reports whether the user has picked panels, and not the slide.
func (m *Model) zoomed() bool {
	only, tour := m.state.scene.Only, m.next.Tour
	return only != nil && (tour == nil || !slices.Equal(only, tour.Slides[m.next.Slide].Panels))
}
