package tui

import (
	"context"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/runs/record"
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
}

// clone returns a state that later changes do not reach.
func (s State) clone() State {
	s.views = s.views.Clone()
	return s
}

// Still returns the state in which a dashboard would open a scenario, worked
// out in full. The only error is that of ctx.
func Still(ctx context.Context, sc scenarios.Scenario) (State, error) {
	d := scene.Draft{Scenario: sc, Settings: sc.Settings, Pins: sc.Pins, Task: sc.Task}
	result, err := engine.Evaluate(ctx, d.Request(), nil)
	state := State{scene: scene.Scene{Draft: d, Result: result}, views: view.NewSet()}
	state.scene.FocusOnLive(sc.Settings)
	if hasRuns(sc) {
		state.views.Open = state.views.Named(view.RunsTitle)
		state.scene.InList = true
	}
	return state, err
}

// WithoutErrorText returns the state with nothing of the error messages in its recorded runs.
func (s State) WithoutErrorText() State {
	s.scene.Scenario.Runs = record.WithoutText(s.scene.Scenario.Runs)
	return s
}
