// Package scene is the state that all views of a dashboard share.
package scene

import (
	"cmp"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/scenarios"
	"github.com/agentodds/agentodds/tui/internal/canvas"
)

// A Scene is a value: what it points to is replaced, and never changed.
type Scene struct {
	Draft  // the one that Result was worked out from
	Result *engine.Result
	Last   *LastChange

	Sliders
	Pin      int      // the chosen one; see Baseline
	InList   bool     // the up and down keys go to the view, and not to the sliders
	Only     []string // the panels that a zoom or a slide picks; nil is all
	Page     int      // or card.FollowCursor
	Contrast bool
}

// A Draft is what the user has asked for. The screen shows it only once its
// result has arrived, so figures never stand beside other settings.
type Draft struct {
	Project  project.Project // as it was opened
	Settings engine.Settings
	Pins     []engine.Pin
	Task     int
	Follow   engine.Interest
	Tour     *scenarios.Tour
	Slide    int
	// StepsEdited says that the user has changed the named steps since the scenario was opened.
	StepsEdited bool
	// Held are the user's own values that have outlasted a fit, even where that came to the same.
	Held []engine.Key
	// Refits counts the times that live runs have changed the scenario.
	Refits int
}

// Request is what every view needs from the engine.
func (d Draft) Request() engine.Request {
	return engine.Request{Settings: d.Settings, Pins: d.Pins, Task: d.Task, Follow: d.Follow}
}

// Check gives the first error for its settings or a pin's.
func (d Draft) Check(check func(engine.Settings) error) error {
	err := check(d.Settings)
	for _, pin := range d.Pins {
		err = cmp.Or(err, check(pin.Settings))
	}
	return err
}

// LastChange is what the figures were before the settings last changed.
type LastChange struct {
	What    string
	Figures *engine.Figures
	Limit   engine.Limit // the last that was not pending
}

// ChosenPin is the index of the baseline among that many pins.
func (s *Scene) ChosenPin(pins int) int { return canvas.Clamp(s.Pin, 0, pins-1) }

// Baseline is the pin that differences are measured from, or nil.
func (s *Scene) Baseline() *engine.Baseline {
	if len(s.Result.Baselines) == 0 {
		return nil
	}
	return &s.Result.Baselines[s.ChosenPin(len(s.Result.Baselines))]
}

// Whole reports whether the view has the screen, with no slide and no zoom.
func (s *Scene) Whole() bool { return s.Tour == nil && s.Only == nil }

// Picked reports whether a zoom or a slide leaves the panel in sight.
func (s *Scene) Picked(panel string) bool { return s.Only == nil || slices.Contains(s.Only, panel) }
