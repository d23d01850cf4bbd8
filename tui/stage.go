package tui

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/scenarios"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
	"github.com/agentodds/agentodds/tui/internal/view"
)

// backstage is what a user gets back, besides State.offStage, when a tour ends.
type backstage struct {
	undo, redo []scene.Draft
	view       int
	inModel    bool
}

const stageKeys = "Space next · PgUp back · arrows move the sliders · r resets them · Esc ends"

// present starts a talk with the pins, or goes on with a tour. With neither, it turns the page.
func (m *Model) present() tea.Cmd {
	switch d := m.next; {
	case !d.OnStage() && len(d.Replay.Pins) > 0 && m.onRuns():
		return m.startTour(new(scenarios.TourOf(d.Project.RunsName(), d.Replay.Pins)))
	case !d.OnStage() && len(d.Pins) > 0 && d.Project.HasModel():
		return m.startTour(new(scenarios.TourOf(d.Project.Name, d.Pins)))
	case !d.OnStage() && m.layout().Pages <= 1:
		m.say("Nothing is pinned. p pins what you see as a slide, and Space presents them.")
	default:
		m.advance(1)
	}
	return nil
}

// advance moves by a slide in a tour, and otherwise by a page.
func (m *Model) advance(by int) {
	switch slide := m.next.Slide + by; {
	case !m.next.OnStage():
		m.turnPage(by)
	case slide >= len(m.next.Tour.Slides):
		m.say("That was the last slide. Esc ends.")
	case slide >= 0:
		m.showSlide(m.next.Tour, slide)
	}
}

// startTour names the keys for a moment, since the stage has no hints. A presenter's notes have them.
func (m *Model) startTour(tour *scenarios.Tour) tea.Cmd {
	const moment = 5 * time.Second
	m.showSlide(tour, 0)
	m.private.talkBegan = time.Now()
	if m.next.Tour != tour || m.options.HasAudience {
		return nil
	}
	m.say(stageKeys)
	return m.after(moment, func() {
		if m.private.status.text == stageKeys {
			m.private.status = notice{}
		}
	})
}

// after calls do in Update once that time has passed, unless the dashboard is closed first.
func (m *Model) after(wait time.Duration, do func()) tea.Cmd {
	return func() tea.Msg {
		select {
		case <-m.ctx.Done():
			return nil
		case <-time.After(wait):
		}
		return callback{m, func() tea.Cmd {
			do()
			return nil
		}}
	}
}

// keepTime redraws a presenter's clock, while it is in sight.
func (m *Model) keepTime() tea.Cmd {
	if m.isClockRunning || !m.options.HasAudience || !m.next.OnStage() {
		return nil
	}
	m.isClockRunning = true
	return m.after(time.Second-time.Since(m.private.talkBegan)%time.Second, func() { m.isClockRunning = false })
}

// showSlide also puts the user's work aside. A slide that is refused changes nothing.
func (m *Model) showSlide(tour *scenarios.Tour, n int) {
	slide, s := tour.Slides[n], &m.state.scene
	d := scene.Draft{
		Project: project.Of(scenarios.Scenario{Name: tour.Name, Settings: slide.Settings}), Settings: slide.Settings,
		Pins: slide.Pins, Follow: slide.Follow, Tour: tour, Slide: n,
	}
	if slide.Policy.IsSet() { // the runs hold still during a talk
		d.Project, d.Settings, d.Pins = m.next.Project.Unfollowed(), m.next.Project.Settings, nil
		d.Replay = project.Replay{Policy: slide.Policy, Pins: slide.Pins}
	}
	if m.refuses(d) {
		return
	}
	if !m.next.OnStage() {
		m.state.offStage = new(m.next)
		m.backstage = backstage{m.undo, m.redo, m.state.views.Open, s.InModel}
	}
	m.switchTo(m.state.views.Named(slide.View))
	s.Only = slide.Panels
	s.InList = false
	if k, ok := answer.SlideSubject(*tour, n); ok {
		s.FocusOn(scene.Item(k))
	}
	s.FocusOnEffective(slide.Settings)
	if slide.View == "sweep" {
		slide.Vary = answer.SweptOnSlide(*tour, n)
	}
	for _, v := range m.state.views.All {
		v.Update(host{m}, view.SlideShown{Slide: slide})
	}
	m.undo, m.redo = nil, nil
	m.adopt(d)
}

// slidesAhead are the requests of the next slide and of the one before, if they are allowed.
func (m *Model) slidesAhead() (requests []engine.Request) {
	for _, n := range []int{m.next.Slide + 1, m.next.Slide - 1} {
		if !m.next.OnStage() || n < 0 || n >= len(m.next.Tour.Slides) || m.onRuns() {
			continue
		}
		slide := m.next.Tour.Slides[n]
		if (scene.Draft{Settings: slide.Settings, Pins: slide.Pins}).Check(m.allows) == nil {
			request := answer.SlideRequest(*m.next.Tour, n)
			request.MaxEvents = m.options.MaxEvents
			requests = append(requests, request)
		}
	}
	return requests
}

// allows says why the settings may not be worked out as they are.
func (m *Model) allows(s engine.Settings) error {
	switch limit := float64(m.options.MaxTasks); {
	case limit > 0 && s.Get(engine.TaskCount) > limit:
		return errors.New("too many tasks")
	case m.options.Refuse != nil:
		return m.options.Refuse(s)
	}
	return nil
}

func (m *Model) leaveTour() {
	d := *cmp.Or(m.state.offStage, &m.next)
	d.Tour = nil
	m.undo, m.redo = m.backstage.undo, m.backstage.redo
	m.state.scene.InModel = m.backstage.inModel
	m.switchTo(m.backstage.view)
	m.state.offStage, m.backstage = nil, backstage{}
	m.state.scene.FocusOnEffective(d.Settings)
	m.edit(d)
}

// isTalk reports whether the user's own pins are being presented.
func (m *Model) isTalk() bool {
	return m.next.OnStage() && m.next.Tour.IsOfPins && m.state.offStage != nil
}

// ownWork is what a snapshot is of: during a talk, the work whose pins are presented.
func (m *Model) ownWork() scene.Draft {
	if m.isTalk() {
		return *m.state.offStage
	}
	return m.next
}

// drawNotes is the presenter's footer: the next slide, and the time since the talk began.
func (s screen) drawNotes(c canvas.Canvas) {
	elapsed := time.Since(s.private.talkBegan)
	clock := fmt.Sprintf(" %d:%02d ", int(elapsed.Minutes()), int(elapsed.Seconds())%60)
	c, corner := c.SplitLeft(c.W - len(clock))
	corner.Text(0, 0, clock, theme.Strong)
	next := canvas.Styled("The last slide. Esc ends.", theme.Muted)
	if n := s.scene.Slide + 1; n < len(s.scene.Tour.Slides) {
		const label = "space next:"
		next = canvas.Labelled(label, c.Fit(s.scene.Tour.Slides[n].Title, max(c.W-len(label)-2, 0)))
	}
	c.Line(1, 0, next)
}
