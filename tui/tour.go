package tui

import (
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/scenarios"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/view"
)

// An aside is the user's own settings, pins and history, while a tour is on.
type aside struct {
	scene.Draft
	undo, redo []scene.Draft
}

func (m *Model) startTour(tour *scenarios.Tour) {
	if m.next.Tour == nil {
		m.beforeTour = &aside{m.next, m.undo, m.redo}
	}
	m.next.Tour = tour
	m.showSlide(0)
}

func (m *Model) leaveTour() {
	d := m.next
	d.Tour = nil
	m.undo, m.redo = nil, nil
	if own := m.beforeTour; own != nil {
		d, m.undo, m.redo = own.Draft, own.undo, own.redo
	}
	m.beforeTour = nil
	m.switchTo(firstView)
	m.state.scene.FocusOnLive(d.Settings)
	m.edit(d)
}

func (m *Model) showSlide(n int) {
	tour, s := m.next.Tour, &m.state.scene
	slide := tour.Slides[n]
	m.switchTo(m.state.views.Named(slide.View))
	s.Only = slide.Panels
	s.InList = false
	if k, ok := answer.SlideSubject(*tour, n); ok {
		s.FocusOn(scene.Item(k))
	}
	s.FocusOnLive(slide.Settings)
	for _, v := range m.state.views.All {
		v.Update(host{m}, view.SlideShown{Slide: slide})
	}
	m.undo, m.redo = nil, nil
	m.edit(scene.Draft{
		Project: project.Of(scenarios.Scenario{Name: tour.Name, Settings: slide.Settings}), Settings: slide.Settings,
		Pins: slide.Pins, Follow: slide.Follow, Tour: tour, Slide: n,
	})
}
