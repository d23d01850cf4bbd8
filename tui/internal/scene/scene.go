// Package scene is the state that all views of a dashboard share.
package scene

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/scenarios"
	"github.com/agentodds/agentodds/tui/internal/canvas"
)

// A Scene is a value: what it points to is replaced, and never changed.
type Scene struct {
	Draft  // the draft that Result is for
	Result *engine.Result
	Last   *LastChange
	// Profiled is the newest result that has all its profiles. Their shapes stand in for a moment, so that they do not blink.
	Profiled *engine.Result

	// Replays are of the draft's policy and its pins. They are nil unless something on screen needs them.
	Replays *project.Replays
	// InModel says that the last view to be opened, Compare aside, is one of the model's.
	InModel bool
	Sliders
	Pin      int      // the one that keys act on; see ChosenPin
	InList   bool     // the up and down keys go to the view, and not to the sliders
	Only     []string // the panels that a zoom or a slide picks; nil is all
	Page     int      // or card.FollowCursor
	Contrast bool
	Private  Private
}

// A Draft is what the user has asked for. The screen shows it only once its
// result has arrived, so figures never stand beside other settings.
type Draft struct {
	Project  project.Project // as it was opened
	Settings engine.Settings
	Pins     []scenarios.Pin
	Base     int // the place of the baseline among them
	Replay   project.Replay
	Task     int
	Follow   engine.Interest
	Tour     *scenarios.Tour
	Slide    int
	// StepsEdited says that the user has changed the named steps since the scenario was opened.
	StepsEdited bool
	// HasCaptions says that the user has typed one for a pin.
	HasCaptions bool
	// Held are the keys that the user set before a refit. They stay the user's even if a fit gives the same value.
	Held []engine.Key
	// Refits counts the times that live runs have changed the scenario.
	Refits int
}

// Request is what every view needs from the engine.
func (d Draft) Request() engine.Request {
	return engine.Request{Settings: d.Settings, Pins: scenarios.Baselines(d.Pins), Task: d.Task, Follow: d.Follow}
}

// AllPins are the model's, and then the replay's.
func (d Draft) AllPins() []scenarios.Pin { return slices.Concat(d.Pins, d.Replay.Pins) }

// OnRuns reports whether the views and the keys are those of a draft's recorded runs, and not of a model.
func (s *Scene) OnRuns(d Draft) bool {
	return d.Project.Current() != nil && (!s.InModel || !d.Project.HasModel())
}

// AsProject has the draft's pins and policy in place of those that it was opened with.
func (d Draft) AsProject() project.Project {
	p := d.Project
	p.Pins = d.Pins
	p.Baseline = d.Base
	p.Replay = d.Replay
	return p
}

// DraftOf starts from a project as it is.
func DraftOf(p project.Project) Draft {
	return Draft{Project: p, Settings: p.Settings, Pins: p.Pins, Base: p.Baseline, Replay: p.Replay, Task: p.Task}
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
}

// ChosenPin is the place of the chosen one among that many pins.
func (s *Scene) ChosenPin(pins int) int { return canvas.Clamp(s.Pin, 0, pins-1) }

// Baseline is the pin that differences are measured from, or nil.
func (s *Scene) Baseline() *engine.Baseline {
	if len(s.Result.Baselines) == 0 {
		return nil
	}
	return &s.Result.Baselines[s.Base]
}

// OnStage reports whether a slide is shown.
func (d Draft) OnStage() bool { return d.Tour != nil }

// ShowsAllPanels reports whether the view has the screen, with no slide and no zoom.
func (s *Scene) ShowsAllPanels() bool { return !s.OnStage() && s.Only == nil }

// Picked reports whether a zoom or a slide leaves the panel in sight.
func (s *Scene) Picked(panel string) bool { return s.Only == nil || slices.Contains(s.Only, panel) }

// Rebase moves the draft to a later project of the same runs, and applies the user's changes to its model.
func (d Draft) Rebase(p project.Project) Draft {
	base, own := d.Project.Settings, d.Settings
	d.Replay = d.AsProject().MovedTo(p)
	d.Project = p
	if p.Settings.Equal(base) {
		return d
	}
	d.Refits++
	d.Settings = p.Settings
	keep := func(s engine.Settings, err error) {
		if err == nil { // otherwise the new model has no room for the change
			d.Settings = s
		}
	}
	if steps := own.NamedSteps(); !reflect.DeepEqual(steps, base.NamedSteps()) {
		keep(d.Settings.WithSteps(steps))
	}
	held := d.Held
	d.Held = nil
	for _, k := range engine.Keys() {
		slid, _ := base.With(k, own.Get(k))
		switch {
		case k == engine.Unit && own.Format(k) != base.Format(k):
			keep(new(engine.Parser).Set(d.Settings, k, own.Format(k)))
		case k == engine.Unit:
			continue
		case !reflect.DeepEqual(own.Doubt(k), slid.Doubt(k)): // a value or a range was typed
			keep(d.Settings.WithDoubt(k, own.Doubt(k)))
		case own.Get(k) != base.Get(k), slices.Contains(held, k):
			keep(d.Settings.With(k, own.Get(k)))
		default:
			continue
		}
		d.Held = append(d.Held, k)
	}
	return d
}
