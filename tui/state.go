package tui

import (
	"context"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/scenarios"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/view"
)

// State is all that a dashboard shows, apart from its size, its look and its
// user's private messages. It never changes once handed out. See Draw.
type State struct {
	scene          scene.Scene
	views          view.Set
	help           bool
	helpIsEvidence bool // its box has what the figures rest on
	helpTop        int  // the first row of it in sight
	// offStage is the user's own work while a tour is on. It is here so that a presenter who reconnects still has it.
	offStage *scene.Draft
	// namesOfRuns are those of all the sets that have been shown, which pins may be named after.
	namesOfRuns []string
}

// clone returns a state that later changes do not reach, and that anyone may see.
func (s State) clone() State {
	s.views = s.views.Clone()
	s.scene.Private = scene.Private{}
	return s
}

// Still returns the state in which a dashboard would open a project, worked
// out in full. The only error is that of ctx.
func Still(ctx context.Context, p project.Project) (State, error) {
	d := scene.DraftOf(p)
	request := d.Request()
	request.Profiled = new(scene.Sliders).Keys()
	result, err := engine.Evaluate(ctx, request, nil)
	state := State{scene: scene.Scene{Draft: d, Result: result, InModel: !p.ExpectsRuns()}, views: view.NewSet()}
	state.scene.FocusOnEffective(p.Settings)
	state.recordRunNames()
	if p.ExpectsRuns() {
		state.views.Open = openingView(state.views, p)
		state.scene.InList = true
	}
	if p.Replay.IsSet() {
		state.scene.Replays = p.Replays().Surveyed()
	}
	return state, err
}

// ForAudience returns the state as someone without a key may see it: with numbers for the messages, tasks and files of recorded runs.
func (s State) ForAudience() State {
	shown := &s.scene
	shown.Project = shown.Project.ForAudience()
	shown.Settings = project.SettingsForAudience(shown.Settings)
	shown.Pins = project.PinsForAudience(shown.Pins, s.namesOfRuns)
	shown.Replay.Pins = project.PinsForAudience(shown.Replay.Pins, s.namesOfRuns)
	if shown.Replays != nil {
		shown.Replays = new(*shown.Replays)
		shown.Replays.Project = shown.Replays.Project.ForAudience()
		shown.Replays.Project.Replay.Pins = project.PinsForAudience(shown.Replays.Project.Replay.Pins, s.namesOfRuns)
	}
	s.offStage = nil
	if shown.OnStage() && shown.Tour.IsOfPins {
		shown.Tour = new(project.TourForAudience(*shown.Tour, s.namesOfRuns))
		shown.Project.Name = shown.Tour.Name
	}
	shown.Result = new(*shown.Result)
	shown.Result.Settings = shown.Settings
	shown.Result.Pins = scenarios.Baselines(shown.Pins)
	shown.Result.Ahead = nil
	shown.Result.Baselines = slices.Clone(shown.Result.Baselines)
	for i, b := range shown.Result.Baselines {
		b.Result = new(*b.Result)
		b.Name, b.Settings = shown.Pins[i].Name, shown.Pins[i].Settings
		shown.Result.Baselines[i] = b
	}
	return s
}

// Slide is the number of the slide that is shown, from 1, or 0 if there is none.
func (s State) Slide() int {
	if !s.scene.OnStage() {
		return 0
	}
	return s.scene.Slide + 1
}

// Check gives the first error for the state's settings or a pin's.
func (s State) Check(check func(engine.Settings) error) error { return s.scene.Check(check) }

func (s *State) recordRunNames() {
	for _, name := range s.scene.Project.PrivateNames() {
		if !slices.Contains(s.namesOfRuns, name) {
			s.namesOfRuns = append(slices.Clip(s.namesOfRuns), name)
		}
	}
}
